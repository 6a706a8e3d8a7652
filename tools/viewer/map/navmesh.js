// The layers that show the navmesh. They are drawn with the ground, in metres, and only when it or the camera changes.
import { BLOCKED } from '../recording/ground.js';
import { circle, line } from './pen.js';

/** @import { Polygon } from '../recording/ground.js' */
/** @import { Ground } from '../recording/ground.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Theme } from '../theme.js' */
/** @import { Plan } from './plan.js' */
/**
 * @typedef {object} Survey
 * @property {Ground} ground
 * @property {Plan} plan
 * @property {Theme} theme
 * @property {number} pixel In metres.
 * @property {(points: Point[]) => boolean} isShown Whether they are on the floor that is looked at.
 */
/** @typedef {(pen: CanvasRenderingContext2D, survey: Survey) => void} Chart */

// Degrees of hue from one number to the next, so that neighbours differ however many there are.
const GOLDEN_ANGLE = 137.5;
const ISLAND_HUE = 200;
const AREA_HUE = 32;

/** @param {number} hue @param {number} number @param {number} opacity */
const tint = (hue, number, opacity) => `hsl(${hue + GOLDEN_ANGLE * number} 70% 48% / ${opacity})`;

/** @param {Plan} plan @param {Point} point @returns {[number, number]} */
function onPlan(plan, point) {
  const [across, down] = plan.flatten(point);
  return [across, down];
}

/** One outline for each key. @param {Survey} survey @param {(polygon: Polygon) => number | undefined} keyOf */
function outlines({ ground, plan, isShown }, keyOf) {
  /** @type {Map<number, Path2D>} */
  const groups = new Map();
  for (const polygon of ground.polygons) {
    const key = keyOf(polygon);
    if (key === undefined || !isShown(polygon.corners)) continue;
    const outline = groups.get(key) ?? new Path2D();
    groups.set(key, outline);
    plan.trace(outline, polygon.corners);
  }
  return groups;
}

/** @type {Chart} */
function polygons(pen, survey) {
  pen.lineWidth = 0.75 * survey.pixel;
  for (const [island, outline] of outlines(survey, (polygon) => polygon.island)) {
    pen.fillStyle = tint(ISLAND_HUE, island, 0.2);
    pen.strokeStyle = tint(ISLAND_HUE, island, 0.7);
    pen.fill(outline);
    pen.stroke(outline);
  }
}

/** Plain ground that has flags is grey. @type {Chart} */
function areas(pen, survey) {
  for (const [area, outline] of outlines(survey, (each) => (each.area || each.flags ? each.area : undefined))) {
    pen.fillStyle = area ? tint(AREA_HUE, area - 1, 0.4) : 'hsl(0 0% 50% / 0.3)';
    pen.fill(outline);
  }
}

/** @type {Chart} */
function tiles(pen, { ground, plan, theme, pixel }) {
  pen.strokeStyle = theme.color('quiet');
  pen.lineWidth = 0.5 * pixel;
  for (const [low, high] of ground.tiles) {
    const [[left, top], [right, bottom]] = [onPlan(plan, low), onPlan(plan, high)];
    pen.strokeRect(left, top, right - left, bottom - top);
  }
}

/** @type {Chart} */
function obstacles(pen, { ground, plan, theme, pixel }) {
  pen.fillStyle = pen.strokeStyle = theme.color('failed');
  pen.lineWidth = 1.5 * pixel;
  for (const { isCylinder, center, halfSize, angle } of ground.volumes.filter(({ area }) => area === BLOCKED)) {
    const [across, down] = onPlan(plan, halfSize).map(Math.abs);
    pen.save();
    pen.translate(...onPlan(plan, center));
    pen.rotate(-angle);
    pen.beginPath();
    if (isCylinder) circle(pen, [0, 0], across);
    else pen.rect(-across, -down, 2 * across, 2 * down);
    pen.stroke();
    pen.globalAlpha = 0.5;
    pen.fill();
    pen.restore();
  }
}

/** An arrowhead at each end that can be gone to. @type {Chart} */
function crossings(pen, { ground, plan, theme, pixel, isShown }) {
  pen.strokeStyle = theme.color('running');
  pen.lineWidth = 2 * pixel;
  for (const link of ground.links.filter(({ from, to }) => isShown([from]) || isShown([to]))) {
    const [from, to] = [onPlan(plan, link.from), onPlan(plan, link.to)];
    line(pen, [from, to]);
    for (const [tail, tip] of link.isOneWay
      ? [[from, to]]
      : [
          [from, to],
          [to, from],
        ]) {
      const back = Math.atan2(tail[1] - tip[1], tail[0] - tip[0]);
      /** @param {number} angle @returns {[number, number]} */
      const barb = (angle) => [tip[0] + 7 * pixel * Math.cos(angle), tip[1] + 7 * pixel * Math.sin(angle)];
      line(pen, [barb(back - 0.5), tip, barb(back + 0.5)]);
    }
  }
}

/** Lowest first. @type {{ draw: Chart, title: string, isOff?: boolean }[]} */
export const CHARTS = [
  { draw: polygons, title: 'Polygons', isOff: true },
  { draw: areas, title: 'Areas' },
  { draw: tiles, title: 'Tiles', isOff: true },
  { draw: obstacles, title: 'Obstacles' },
  { draw: crossings, title: 'Crossings' },
];

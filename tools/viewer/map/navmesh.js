// The layers that show the navmesh. They are drawn with the ground, in meters, and only when it or the camera changes.
import { BLOCKED } from '../recording/ground.js';
import { arrow, circle, onPlan } from './pen.js';

/** @import { Polygon } from '../recording/ground.js' */
/** @import { Chart, Survey } from './ground.js' */

// Degrees of hue from one number to the next, so that neighbors differ however many there are.
const GOLDEN_ANGLE = 137.5;
const ISLAND_HUE = 200;
const SURFACE_HUE = 32;

/** @param {number} hue @param {number} number @param {number} opacity */
const tint = (hue, number, opacity) => `hsl(${hue + GOLDEN_ANGLE * number} 70% 48% / ${opacity})`;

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
export function polygons(pen, survey) {
  pen.lineWidth = 0.75 * survey.pixel;
  for (const [island, outline] of outlines(survey, (polygon) => polygon.island)) {
    pen.fillStyle = tint(ISLAND_HUE, island, 0.2);
    pen.strokeStyle = tint(ISLAND_HUE, island, 0.7);
    pen.fill(outline);
    pen.stroke(outline);
  }
}

/** Plain ground that has flags is grey. @type {Chart} */
export function surfaces(pen, survey) {
  for (const [surface, outline] of outlines(survey, (each) =>
    each.surface || each.flags ? each.surface : undefined,
  )) {
    pen.fillStyle = surface ? tint(SURFACE_HUE, surface - 1, 0.4) : 'hsl(0 0% 50% / 0.3)';
    pen.fill(outline);
  }
}

/** @type {Chart} */
export function tiles(pen, { ground, plan, theme, pixel }) {
  pen.strokeStyle = theme.color('quiet');
  pen.lineWidth = 0.5 * pixel;
  for (const [low, high] of ground.tiles) {
    const [[left, top], [right, bottom]] = [onPlan(plan, low), onPlan(plan, high)];
    pen.strokeRect(left, top, right - left, bottom - top);
  }
}

/** @type {Chart} */
export function obstacles(pen, { ground, plan, theme, pixel }) {
  pen.fillStyle = pen.strokeStyle = theme.color('failed');
  pen.lineWidth = 1.5 * pixel;
  for (const { isCylinder, center, halfSize, angle } of ground.volumes.filter(({ surface }) => surface === BLOCKED)) {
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
export function crossings(pen, { ground, plan, theme, pixel, isShown }) {
  pen.strokeStyle = theme.color('running');
  pen.lineWidth = 2 * pixel;
  for (const link of ground.links.filter(({ from, to }) => isShown([from]) || isShown([to]))) {
    const [from, to] = [onPlan(plan, link.from), onPlan(plan, link.to)];
    arrow(pen, from, to, 7 * pixel);
    if (!link.isOneWay) arrow(pen, to, from, 7 * pixel);
  }
}

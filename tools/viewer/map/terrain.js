// Where one can stand: positions and their cover, hints, named areas, and claims.
import { areaNamesOf, atlasAt, blockedAt, claimAt, HINTS, terrainAt } from '../recording/terrain.js';
import { arrow, circle, line, onPlan } from './pen.js';

/** @import { View } from '../view.js' */
/** @import { Chart, Survey } from './ground.js' */
/** @import { Draw } from './pen.js' */

// In meters.
const COVER_RADIUS = 0.45;
// Meters to a pixel, past which cover and hints would be a smear.
const COARSEST = 0.25;

/** @param {View} view */
export const shownAtlas = ({ recording, step }) => atlasAt(recording, step);

/** @param {Survey} survey */
function spotsOf({ view, isShown }) {
  const atlas = shownAtlas(view);
  const generated = (terrainAt(view.recording, view.step)?.spots ?? []).map((spot) => ({
    ...spot,
    hints: spot.hints & (atlas?.generatedHints ?? 0),
  }));
  return [...generated, ...(atlas?.spots ?? [])].filter(({ position }) => isShown([position]));
}

/** A dot, and an arc toward each side that has cover: thin if it can be fired over. @type {Chart} */
export function positions(pen, survey) {
  const { view, plan, theme, pixel } = survey;
  const angles = (terrainAt(view.recording, view.step)?.directions ?? []).map((direction) => {
    const [across, down] = onPlan(plan, direction);
    return Math.atan2(down, across);
  });
  const [dots, low, high] = [new Path2D(), new Path2D(), new Path2D()];
  const half = Math.PI / angles.length;
  for (const spot of spotsOf(survey)) {
    const [x, y] = onPlan(plan, spot.position);
    dots.rect(x - pixel, y - pixel, 2 * pixel, 2 * pixel);
    angles.forEach((angle, bit) => {
      if (pixel > COARSEST || !(((spot.low | spot.high) >> bit) & 1)) return;
      const arcs = (spot.high >> bit) & 1 ? high : low;
      arcs.moveTo(x + COVER_RADIUS * Math.cos(angle - half), y + COVER_RADIUS * Math.sin(angle - half));
      arcs.arc(x, y, COVER_RADIUS, angle - half, angle + half);
    });
  }
  pen.fillStyle = pen.strokeStyle = theme.color('quiet');
  pen.fill(dots);
  pen.lineWidth = 2 * pixel;
  pen.stroke(high);
  pen.strokeStyle = theme.color('running');
  pen.lineWidth = pixel;
  pen.stroke(low);
}

/** @type {Chart} */
export function hints(pen, survey) {
  const { plan, theme, pixel, label } = survey;
  pen.fillStyle = theme.color('refused');
  for (const spot of spotsOf(survey).filter((each) => each.hints)) {
    const at = onPlan(plan, spot.position);
    circle(pen, at, 2.5 * pixel);
    pen.fill();
    if (pixel <= COARSEST) label(HINTS.filter((_, bit) => (spot.hints >> bit) & 1).join(', '), at, 'refused');
  }
}

/** Each one's zones and placed positions, in a color of its own, and its name over them. @type {Chart} */
export function areas(pen, { view, plan, theme, pixel, isShown, label }) {
  const atlas = shownAtlas(view);
  pen.lineWidth = 1.5 * pixel;
  (areaNamesOf(view.step.program) ?? []).forEach((name, area) => {
    const zones = atlas?.zones.filter((zone) => zone.area === area && isShown([zone.center])) ?? [];
    const spots = atlas?.spots.filter((spot) => spot.area === area && isShown([spot.position])) ?? [];
    pen.fillStyle = pen.strokeStyle = area ? theme.character(name) : theme.color('quiet');
    for (const { center, radius } of zones) {
      circle(pen, onPlan(plan, center), radius);
      pen.globalAlpha = 0.08;
      pen.fill();
      pen.globalAlpha = 0.6;
      pen.stroke();
    }
    pen.globalAlpha = 1;
    for (const { position, facing } of spots) {
      const [[x, y], [across, down]] = [onPlan(plan, position), onPlan(plan, facing)];
      pen.strokeRect(x - 3 * pixel, y - 3 * pixel, 6 * pixel, 6 * pixel);
      if (across || down) arrow(pen, [x, y], [x + 15 * pixel * across, y + 15 * pixel * down], 5 * pixel);
    }
    const tops = [...zones, ...spots.map(({ position }) => ({ center: position, radius: 0 }))].map(
      ({ center, radius }) => [onPlan(plan, center)[0], onPlan(plan, center)[1] - radius],
    );
    if (area && tops.length) label(name, tops.sort((a, b) => a[1] - b[1])[0], 'ink');
  });
}

/** A ring in its holder's color, joined to the holder; and in red, a place that the game has blocked. @type {Draw} */
export function claims(pen, { view, markers, project, scale }) {
  pen.lineWidth = 1.5;
  for (const { agent, at, color, faint } of markers) {
    const claim = !faint && claimAt(agent, view.step);
    if (!claim) continue;
    pen.strokeStyle = color;
    pen.globalAlpha = 0.9;
    circle(pen, project(claim.center), Math.max(3, claim.radius * scale));
    pen.stroke();
    pen.globalAlpha = agent === view.agent ? 0.7 : 0.2;
    line(pen, [at, project(claim.center)]);
  }
  pen.globalAlpha = 0.3;
  pen.fillStyle = view.theme.color('failed');
  for (const { center, radius } of blockedAt(view.recording, view.step)) {
    circle(pen, project(center), Math.max(3, radius * scale));
    pen.fill();
  }
}

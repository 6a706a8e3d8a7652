// Drawing the ground, a floor at a time, and the bar that gives its scale.
import { labeller } from './pen.js';

/** @import { Ground } from '../recording/ground.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Theme } from '../theme.js' */
/** @import { View } from '../view.js' */
/** @import { Camera } from './camera.js' */
/** @import { Plan } from './plan.js' */
/**
 * @typedef {object} Survey
 * @property {View} view
 * @property {Ground} ground
 * @property {Plan} plan
 * @property {Theme} theme
 * @property {number} floor The one that is looked at, or -1 for all.
 * @property {number} pixel In meters.
 * @property {(points: Point[]) => boolean} isShown Whether they are on that floor.
 * @property {(text: string, at: number[], color: string) => void} label Above a point of the plan, if there is room.
 */
/**
 * A layer that seldom changes. It is drawn with the ground, in meters.
 * @typedef {(pen: CanvasRenderingContext2D, survey: Survey) => void} Chart
 */

/** @type {Ground} */
const OPEN_GROUND = { zIsUp: false, polygons: [], tiles: [], volumes: [], links: [] };

/** @param {Plan} plan @param {number} floor @param {Theme} theme */
export function floorColor(plan, floor, theme) {
  const rise = (100 * floor) / Math.max(1, plan.floors.length - 1);
  return `color-mix(in srgb, ${theme.color('upstairs')} ${rise}%, ${theme.color('ground')})`;
}

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Theme} theme */
function drawScale(pen, { scale, size }, theme) {
  const power = 10 ** Math.floor(Math.log10(100 / scale));
  const meters = power * ([5, 2].find((times) => times * power * scale <= 100) ?? 1);
  pen.fillStyle = theme.color('quiet');
  pen.fillRect(12, size.height - 13, meters * scale, 2);
  pen.fillText(`${Number(meters.toPrecision(1))} m`, 18 + meters * scale, size.height - 8);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Plan} plan
 * @param {Camera} camera
 * @param {number} only A floor, or -1 for all.
 * @param {View} view
 * @param {Chart[]} charts
 */
export function drawGround(pen, plan, camera, only, view, charts) {
  const { theme } = view;
  const ground = view.recording.groundAt(view.step) ?? OPEN_GROUND;
  pen.save();
  pen.translate(...camera.toScreen([0, 0]));
  pen.scale(camera.scale, camera.scale);
  plan.outlinesOf(ground).forEach((outline, floor) => {
    if (only >= 0 && floor > only) return;
    pen.globalAlpha = floor < only ? 0.3 : 1;
    // A wide stroke, then a narrower fill over it, leaves just the floor's edge and hides the seams between polygons.
    pen.strokeStyle = theme.color('edge');
    pen.lineWidth = 3 / camera.scale;
    if (floor >= only) pen.stroke(outline);
    pen.fillStyle = pen.strokeStyle = floorColor(plan, floor, theme);
    pen.lineWidth = 1.2 / camera.scale;
    pen.fill(outline);
    if (floor >= only) pen.stroke(outline);
  });
  pen.globalAlpha = 1;
  /** @type {Parameters<Survey['label']>[]} */
  const labels = [];
  for (const chart of charts) {
    pen.save();
    chart(pen, {
      view,
      ground,
      plan,
      theme,
      floor: only,
      pixel: 1 / camera.scale,
      isShown: (points) => only < 0 || plan.floorOf(points) === only,
      label: (...label) => labels.push(label),
    });
    pen.restore();
  }
  pen.restore();
  // The uppermost chart has first call on the room.
  const write = labeller(pen, view);
  for (const [text, at, color] of labels.reverse()) {
    const [x, y] = camera.toScreen(at);
    if (x > 0 && y > 0 && x < camera.size.width && y < camera.size.height) write(text, [x, y - 7], color);
  }
  if (!plan.columns) drawScale(pen, camera, theme);
}

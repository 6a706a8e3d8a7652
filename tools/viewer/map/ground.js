// Drawing the ground, a floor at a time, and the bar that gives its scale.

/** @import { Ground } from '../recording/ground.js' */
/** @import { Theme } from '../theme.js' */
/** @import { Camera } from './camera.js' */
/** @import { Chart } from './navmesh.js' */
/** @import { Plan } from './plan.js' */

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {Theme} theme */
function drawScale(pen, { scale, size }, theme) {
  const power = 10 ** Math.floor(Math.log10(100 / scale));
  const metres = power * ([5, 2].find((times) => times * power * scale <= 100) ?? 1);
  pen.fillStyle = theme.color('quiet');
  pen.fillRect(12, size.height - 13, metres * scale, 2);
  pen.fillText(`${Number(metres.toPrecision(1))} m`, 18 + metres * scale, size.height - 8);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Plan} plan
 * @param {Camera} camera
 * @param {number} only A floor, or -1 for all.
 * @param {Theme} theme
 * @param {{ ground: Ground | undefined, charts: Chart[] }} shown
 */
export function drawGround(pen, plan, camera, only, theme, { ground, charts }) {
  pen.save();
  pen.translate(...camera.toScreen([0, 0]));
  pen.scale(camera.scale, camera.scale);
  (ground ? plan.outlinesOf(ground) : []).forEach((outline, floor) => {
    if (only >= 0 && floor > only) return;
    pen.globalAlpha = floor < only ? 0.3 : 1;
    // A wide stroke, then a narrower fill over it, leaves just the floor's edge and hides the seams between polygons.
    pen.strokeStyle = theme.color('edge');
    pen.lineWidth = 3 / camera.scale;
    if (floor >= only) pen.stroke(outline);
    const rise = (100 * floor) / Math.max(1, plan.floors.length - 1);
    pen.fillStyle =
      pen.strokeStyle = `color-mix(in srgb, ${theme.color('upstairs')} ${rise}%, ${theme.color('ground')})`;
    pen.lineWidth = 1.2 / camera.scale;
    pen.fill(outline);
    if (floor >= only) pen.stroke(outline);
  });
  pen.globalAlpha = 1;
  for (const chart of charts) {
    if (ground)
      chart(pen, {
        ground,
        plan,
        theme,
        pixel: 1 / camera.scale,
        isShown: (points) => only < 0 || plan.floorOf(points) === only,
      });
  }
  pen.restore();
  if (!plan.columns) drawScale(pen, camera, theme);
}

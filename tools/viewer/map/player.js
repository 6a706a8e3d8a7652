// The layers that only a person who plays is shown.
import { angleOf, line } from './pen.js';

/** @import { Point } from '../recording/reader.js' */
/** @import { Draw } from './pen.js' */

// In metres.
const SIGHT_LINE = 14;

/** Where the body really points, which lags behind the pointer while it turns. @type {Draw} */
export function sightLine(pen, scene) {
  const { view, markers, scale } = scene;
  const own = markers.find(({ agent }) => agent === view.agent);
  const fact = view.step.program.perception?.facing ?? view.step.program.facing;
  const facing = own && fact && own.agent.valueAt(fact, view.step);
  const angle = facing ? angleOf(scene, /** @type {Point} */ (facing)) : undefined;
  if (!own || angle === undefined) return;
  pen.strokeStyle = own.color;
  pen.globalAlpha = 0.5;
  pen.setLineDash([2, 6]);
  const [x, y] = own.at;
  line(pen, [own.at, [x + SIGHT_LINE * scale * Math.cos(angle), y + SIGHT_LINE * scale * Math.sin(angle)]]);
}

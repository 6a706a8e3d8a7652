// The layers that only a person who plays is shown: his aim, the fighting, and the way to what is out of sight.
import { signsAt } from '../recording/signs.js';
import { SECOND } from '../recording/values.js';
import { angleOf, arrow, circle, line } from './pen.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Draw, Scene } from './pen.js' */

// In meters.
const SIGHT_LINE = 14;
const FLASH = 2.5;
const FLASH_TIME = SECOND / 20;
const HURT_TIME = SECOND / 4;
// In pixels. They keep the bearings clear of the display.
const INSET = { across: 70, down: 110 };

/** @param {Scene} scene @param {Agent} agent */
function facingOf(scene, agent) {
  const { step } = scene.view;
  const fact = step.program.perception?.facing ?? step.program.facing;
  const facing = fact && agent.valueAt(fact, step);
  return facing ? angleOf(scene, /** @type {Point} */ (facing)) : undefined;
}

/** @param {number[]} from @param {number} angle @param {number} length @returns {[number, number]} */
const along = ([x, y], angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];

/** Where the body really points, which lags behind the pointer while it turns. @type {Draw} */
export function sightLine(pen, scene) {
  const own = scene.markers.find(({ agent }) => agent === scene.view.agent);
  const angle = own && facingOf(scene, own.agent);
  if (!own || angle === undefined) return;
  pen.strokeStyle = own.color;
  pen.setLineDash([2, 6]);
  line(pen, [own.at, along(own.at, angle, SIGHT_LINE * scene.scale)]);
}

/** A flash as a body's fact `ammo` falls, a ring as its `health` does, and a cross when it has none. @type {Draw} */
export function fighting(pen, scene) {
  const { view, markers, radius, scale } = scene;
  const { recording, step, theme } = view;
  /** @param {Agent} agent @param {string} wanted @param {number} ago */
  const valueOf = (agent, wanted, ago = 0) => {
    const fact = step.program.names.find(({ name }) => name === wanted);
    return Number(fact && agent.valueAt(fact, ago ? recording.stepAtTime(step.time - ago) : step));
  };
  pen.lineWidth = 3;
  for (const { agent, at, faint } of markers) {
    if (faint) continue;
    const [health, angle] = [valueOf(agent, 'health'), facingOf(scene, agent)];
    pen.strokeStyle = theme.color('refused');
    if (angle !== undefined && valueOf(agent, 'ammo') < valueOf(agent, 'ammo', FLASH_TIME))
      line(pen, [along(at, angle, 2.6 * radius), along(at, angle, 2.6 * radius + FLASH * scale)]);
    pen.strokeStyle = theme.color('failed');
    circle(pen, at, radius + 7);
    if (health < valueOf(agent, 'health', HURT_TIME)) pen.stroke();
    pen.strokeStyle = theme.color('ink');
    for (const turn of health <= 0 ? [Math.PI / 4, -Math.PI / 4] : [])
      line(pen, [along(at, turn, -radius - 2), along(at, turn, radius + 2)]);
  }
}

/** An arrow at the edge of the map for each sign beyond it, with the distance as the crow flies. @type {Draw} */
export function bearings(pen, { view, project, scale, label }) {
  const middle = [pen.canvas.width, pen.canvas.height].map((size) => size / devicePixelRatio / 2);
  for (const sign of signsAt(view.recording, view.step).filter(({ radius }) => radius)) {
    const [right, down] = project(sign.position).map((part, axis) => part - middle[axis]);
    if (Math.abs(right) < middle[0] && Math.abs(down) < middle[1]) continue;
    const share = Math.min((middle[0] - INSET.across) / Math.abs(right), (middle[1] - INSET.down) / Math.abs(down));
    const [at, angle] = [[middle[0] + right * share, middle[1] + down * share], Math.atan2(down, right)];
    pen.strokeStyle = sign.character ? view.theme.character(sign.character) : view.theme.color('ink');
    pen.lineWidth = 2.5;
    arrow(pen, along(at, angle, -9), along(at, angle, 9));
    label(`${sign.text} · ${Math.round(Math.hypot(right, down) / scale)} m`, [at[0], at[1] + 24], 'quiet', true);
  }
}

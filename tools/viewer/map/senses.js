// The layers that show perception: how far senses reach, the percepts, and beliefs beside the truth.
import { recentPercepts, SENSE } from '../recording/perception.js';
import { SECOND } from '../recording/values.js';
import { arrow, caption, circle, CROWD, line, outline } from './pen.js';

/** @import { Belief } from '../recording/beliefs.js' */
/** @import { Sense } from '../recording/perception.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Draw, Marker, Scene } from './pen.js' */
/** @typedef {{ at: [number, number], radius: number, from: number, to: number, isRound: boolean }} Sector */

const RING_TIME = 0.8 * SECOND;
const MOST_WHOLE_CONES = 6;
const MOST_RINGS = 60;
// In meters, for a percept that has no reach of its own.
const SMALL_RING = 1.5;

/**
 * What a sense covers, in pixels; nothing if the agent lacks it.
 * @param {Scene} scene
 * @param {Marker} marker
 * @param {Sense} sense
 * @returns {Sector | undefined}
 */
function sectorOf({ view: { step }, project, scale }, { agent, at }, sense) {
  const range = Number(agent.parameterAt(sense.range, step).value);
  const facing = step.program.perception && agent.valueAt(step.program.perception.facing, step);
  if (!(range > 0) || !facing) return undefined;
  const [origin, ahead] = [project([0, 0, 0]), project(/** @type {Point} */ (facing))];
  const [right, down] = [ahead[0] - origin[0], ahead[1] - origin[1]];
  const degrees = right || down ? Math.max(0, Number(agent.parameterAt(sense.cone, step).value)) : 360;
  const [middle, half] = [Math.atan2(down, right), (Math.min(degrees, 360) * Math.PI) / 360];
  return { at, radius: Math.min(range * scale, 1e5), from: middle - half, to: middle + half, isRound: degrees >= 360 };
}

/** @param {CanvasRenderingContext2D} pen @param {Sector} sector */
function trace(pen, { at, radius, from, to, isRound }) {
  pen.beginPath();
  if (!isRound) pen.moveTo(...at);
  pen.arc(...at, radius, from, to);
  if (!isRound) pen.closePath();
}

/**
 * Everyone's sight. Among more than a few, whole cones would be a fog, so they show only where each looks.
 * @type {Draw}
 */
export function cones(pen, scene) {
  const { view, markers, radius } = scene;
  const sights = view.step.program.perception?.senses.filter(({ kind }) => kind === SENSE.sight) ?? [];
  if (markers.length > CROWD) return;
  const longest = markers.length > MOST_WHOLE_CONES ? 6 * radius : Infinity;
  pen.globalAlpha = longest === Infinity ? 0.06 : 0.16;
  for (const marker of markers) {
    if (marker.faint || marker.isMindless || marker.agent === view.agent) continue;
    pen.fillStyle = marker.color;
    for (const sense of sights) {
      const sector = sectorOf(scene, marker, sense);
      if (!sector || sector.isRound) continue;
      sector.radius = Math.min(sector.radius, longest);
      trace(pen, sector);
      pen.fill();
    }
  }
}

/** The selected agent's senses. @type {Draw} */
export function ranges(pen, scene) {
  const { view, markers, radius } = scene;
  const marker = markers.find(({ agent }) => agent === view.agent);
  if (!marker || marker.isMindless) return;
  pen.textAlign = 'center';
  for (const sense of view.step.program.perception?.senses ?? []) {
    const sector = sectorOf(scene, marker, sense);
    if (!sector) continue;
    pen.fillStyle = pen.strokeStyle = marker.color;
    pen.lineWidth = 1;
    pen.setLineDash(sense.kind === SENSE.sight ? [] : [2, 5]);
    trace(pen, sector);
    pen.globalAlpha = 0.09;
    if (sense.kind === SENSE.sight && !sector.isRound) pen.fill();
    pen.globalAlpha = 0.6;
    pen.stroke();
    if (sector.radius < 6 * radius) continue;
    const angle = sector.isRound ? -Math.PI / 2 : (sector.from + sector.to) / 2;
    const [x, y] = [sector.at[0] + sector.radius * Math.cos(angle), sector.at[1] + sector.radius * Math.sin(angle)];
    pen.setLineDash([]);
    pen.globalAlpha = 1;
    caption(pen, view, sense.name, x, y + 4, 'quiet');
  }
}

/** Each percept's reach, fading, and a ring that spreads to it. @type {Draw} */
export function percepts(pen, { view, project, scale }) {
  pen.strokeStyle = pen.fillStyle = view.theme.color('refused');
  const recent = recentPercepts(view.recording, view.step, { oldest: RING_TIME, most: MOST_RINGS });
  // Many rings at once would hide the level, so they share their ink.
  const ink = 1 / Math.sqrt(Math.max(1, recent.length / 2));
  for (const { position, reach, observer, age } of recent) {
    const [at, share] = [project(position), age / RING_TIME];
    const radius = Math.min((observer < 0 && reach ? reach : SMALL_RING) * scale, 1e5);
    pen.globalAlpha = 1 - share;
    circle(pen, at, 2.5);
    pen.fill();
    pen.globalAlpha = 0.8 * ink * (1 - share);
    pen.lineWidth = 1.5;
    circle(pen, at, radius * Math.sqrt(0.02 + 0.98 * share));
    pen.stroke();
    if (recent.length > 8) continue;
    pen.lineWidth = 0.75;
    circle(pen, at, radius);
    pen.stroke();
  }
}

/** @param {Belief} belief */
export const stanceColor = ({ is }) =>
  is.hostile ? 'failed' : is.friendly ? 'running' : is.identified ? 'quiet' : 'refused';

/**
 * A ghost where each thing is believed to be. The ring round it fills as awareness builds, and runs down with
 * confidence.
 * @type {Draw}
 */
export function beliefs(pen, { view, markers, project, radius }) {
  const { account, theme, step } = view;
  if (!account || !view.agent?.isPresent(step)) return;
  pen.textAlign = 'center';
  for (const belief of account.beliefs.filter(({ is }) => is.sensed)) {
    const [at, predicted] = [project(belief.position), project(belief.predicted)];
    const subject = account.subject(belief);
    const truth = subject?.positionAt(step);
    const real = truth && project(truth);
    const isApart = !real || Math.hypot(real[0] - at[0], real[1] - at[1]) > radius;
    const share = belief.is.watched ? belief.awareness : belief.confidence;
    const strength = belief.is.watched ? 1 : 0.45 + 0.55 * share;
    pen.strokeStyle = pen.fillStyle = theme.color(stanceColor(belief));
    pen.lineWidth = 1.25;
    if (isApart) {
      pen.globalAlpha = 0.7 * strength;
      pen.setLineDash([1, 4]);
      if (real) line(pen, [at, real]);
      pen.setLineDash([]);
      outline(pen, at, radius, markers.find(({ agent }) => agent === subject)?.isMindless ?? false);
      pen.globalAlpha = 0.25 * strength;
      pen.fill();
    }
    pen.globalAlpha = strength;
    if (Math.hypot(predicted[0] - at[0], predicted[1] - at[1]) > radius + 6) arrow(pen, at, predicted);
    pen.globalAlpha = 0.25;
    circle(pen, at, radius + 3.5);
    pen.stroke();
    pen.globalAlpha = strength;
    pen.lineWidth = 2;
    pen.beginPath();
    pen.arc(...at, radius + 3.5, -Math.PI / 2, 2 * Math.PI * share - Math.PI / 2);
    pen.stroke();
    // Among many, only those that the agent has selected are named.
    const isNamed = account.beliefs.length <= 6 || account.selections.some(({ choice }) => choice === belief.entity);
    if (isApart && isNamed)
      caption(pen, view, `${account.name(belief.entity)}?`, at[0], at[1] + radius + 17, stanceColor(belief));
  }
}

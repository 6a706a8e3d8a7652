// The layers that show the agents themselves, and where they have been and are going.
import { KIND } from '../recording/program.js';
import { SECOND, TYPE } from '../recording/values.js';
import { angleOf, caption, circle, CROWD, line, outline } from './pen.js';

/** @import { Point } from '../recording/reader.js' */
/** @import { Draw, Scene } from './pen.js' */

const TRAIL_TIME = 3 * SECOND;
const FOOTPRINT_TIME = SECOND / 4;
const MOST_FOOTPRINTS = 1000;
const VELOCITY_SECONDS = 0.5;
// Among more than this, trails would be one blot.
const HORDE = 2000;

/** @param {Scene} scene */
const featured = ({ view, markers }) =>
  markers.filter(({ agent, faint }) => agent === view.agent || (markers.length <= CROWD && !faint));

/** @type {Draw} */
export function trails(pen, { view, markers, project }) {
  if (markers.length > HORDE) return;
  const crowded = markers.length > CROWD;
  const samples = crowded ? 3 : 24;
  const length = crowded ? TRAIL_TIME / 3 : TRAIL_TIME;
  const steps = Array.from({ length: samples }, (_, i) =>
    view.recording.stepAtTime(view.step.time - (length * (i + 1)) / samples),
  );
  pen.lineWidth = crowded ? 1 : 2.5;
  pen.globalAlpha = 0.35;
  for (const { agent, at, color, faint } of markers) {
    if (faint) continue;
    const points = [at];
    for (const step of steps) {
      const position = agent.positionAt(step);
      if (position) points.push(project(position));
    }
    pen.strokeStyle = color;
    line(pen, points);
  }
}

/** A dot for each moment of the selected agent's past, as far back as the recording goes. @type {Draw} */
export function footprints(pen, { view, markers, project }) {
  const marker = markers.find(({ agent }) => agent === view.agent);
  if (!marker) return;
  const interval = FOOTPRINT_TIME * Math.ceil(view.step.time / FOOTPRINT_TIME / MOST_FOOTPRINTS);
  pen.fillStyle = marker.color;
  pen.globalAlpha = 0.6;
  for (let time = interval; time < view.step.time; time += interval) {
    const position = marker.agent.positionAt(view.recording.stepAtTime(time));
    if (!position) continue;
    circle(pen, project(position), 2);
    pen.fill();
  }
}

/** @type {Draw} */
export function paths(pen, scene) {
  pen.setLineDash([3, 5]);
  for (const { agent, at, color } of featured(scene)) {
    const selected = agent === scene.view.agent;
    pen.globalAlpha = selected ? 1 : 0.45;
    pen.lineWidth = selected ? 2 : 1;
    pen.strokeStyle = color;
    line(pen, [at, ...agent.pathAt(scene.view.step).map(scene.project)]);
  }
}

/** Where the velocity that each walker wants would take it in a moment. @type {Draw} */
export function velocities(pen, { view, markers, project }) {
  pen.strokeStyle = view.theme.color('ink');
  pen.globalAlpha = 0.6;
  pen.beginPath();
  for (const { agent, at, faint } of markers) {
    const [from, velocity] = [agent.positionAt(view.step), agent.velocityAt(view.step)];
    if (faint || !from || !velocity) continue;
    const [x, y, z] = from.map((part, axis) => part + velocity[axis] * VELOCITY_SECONDS);
    pen.moveTo(...at);
    pen.lineTo(...project([x, y, z]));
  }
  pen.stroke();
}

/** A line to each agent that the selected one's facts and memory name, where it believes that to be. @type {Draw} */
export function links(pen, { view, markers, project }) {
  const from = markers.find(({ agent }) => agent === view.agent);
  if (!from) return;
  const names = view.step.program.names.filter(
    ({ type, kind }) => type.kind === TYPE.entity && kind !== KIND.parameter,
  );
  const entities = names.map((name) => from.agent.valueAt(name, view.step));
  for (const entity of new Set(entities)) {
    const belief = view.account?.beliefs.find((each) => each.is.sensed && each.entity === entity);
    const to = belief ? project(belief.position) : entity && markers.find(({ agent }) => agent.entity === entity)?.at;
    if (!to) continue;
    pen.strokeStyle = view.theme.color('accent');
    pen.lineWidth = 1.5;
    line(pen, [from.at, to]);
    pen.textAlign = 'center';
    const text = names
      .filter((_, i) => entities[i] === entity)
      .map(({ name }) => name)
      .join(', ');
    caption(pen, view, text, (from.at[0] + to[0]) / 2, (from.at[1] + to[1]) / 2 + 4, 'accent');
  }
}

/** A point on each body, toward its fact `facing`. @type {Draw} */
export function noses(pen, scene) {
  const { view, markers, radius } = scene;
  const fact = view.step.program.perception?.facing ?? view.step.program.facing;
  if (!fact || markers.length > CROWD) return;
  for (const { agent, at, color, faint, isMindless, isBodiless } of markers) {
    const facing = isMindless || isBodiless ? undefined : agent.valueAt(fact, view.step);
    const angle = facing ? angleOf(scene, /** @type {Point} */ (facing)) : undefined;
    if (angle === undefined) continue;
    pen.globalAlpha = faint ? 0.22 : 1;
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(...at, radius, angle - 0.9, angle + 0.9);
    pen.lineTo(at[0] + 2.6 * radius * Math.cos(angle), at[1] + 2.6 * radius * Math.sin(angle));
    pen.fill();
  }
}

/** @type {Draw} */
export function bodies(pen, { view, markers, radius }) {
  pen.strokeStyle = view.theme.color('card');
  pen.lineWidth = 1.5;
  for (const { at, color, faint, isMindless, isBodiless } of markers) {
    if (isBodiless) continue;
    pen.globalAlpha = faint ? 0.22 : 1;
    pen.fillStyle = color;
    outline(pen, at, radius, isMindless);
    pen.fill();
    if (markers.length <= CROWD) pen.stroke();
  }
  const selected = markers.find(({ agent }) => agent === view.agent);
  if (!selected) return;
  pen.globalAlpha = 1;
  pen.strokeStyle = view.theme.color('ink');
  pen.lineWidth = 2;
  circle(pen, selected.at, radius + 3.5);
  pen.stroke();
}

/** The selected agent's first, and then each that has room. @type {Draw} */
export function names(_, scene) {
  const { view, radius, label } = scene;
  for (const { agent, at, isBodiless } of featured(scene).sort(
    (a, b) => Number(b.agent === view.agent) - Number(a.agent === view.agent),
  )) {
    if (isBodiless && agent !== view.agent) continue;
    const branch = agent === view.agent && !view.player && agent.shapeAt(view.step)?.branch;
    const text = branch ? `${agent.name} · ${branch}` : agent.name;
    label(text, [at[0], at[1] - radius - 7], agent === view.agent ? 'ink' : 'quiet', agent === view.agent);
  }
}

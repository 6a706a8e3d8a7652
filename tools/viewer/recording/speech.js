// What agents have said: their requests of an action named `say`.
import { REQUEST } from './events.js';
import { KIND } from './program.js';
import { printValue, readValue, SECOND, TYPE } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Point } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Saying
 * @property {Agent} agent
 * @property {Step} step
 * @property {string[]} lines One for each argument that is not empty, or a place.
 * @property {Point | undefined} place The last argument that is one, unless the speaker stands there.
 */

const REMEMBERED = 10 * SECOND;
// In meters.
const HERE = 0.5;

/** Undefined if the program has none. @param {Step} step */
export const speechAction = ({ program }) =>
  program.names.find(({ kind, name }) => kind === KIND.action && name === 'say');

/** @param {Agent} agent @param {number} offset Of a request. @returns {Saying | undefined} */
function readSaying(agent, offset) {
  const { recording } = agent;
  const [reader, step] = [recording.read(offset), recording.stepOf(offset)];
  const [kind, action] = [reader.number(), reader.pick(step.program.names, 1)];
  if (action.name !== 'say' || (kind !== REQUEST.start && kind !== REQUEST.instant)) return undefined;
  reader.number();
  /** @type {Saying} */
  const saying = { agent, step, lines: [], place: undefined };
  for (const { type } of action.arguments) {
    const value = readValue(reader, type);
    if (type.kind === TYPE.vec3) {
      const place = /** @type {Point} */ (value);
      const here = agent.positionAt(step);
      if (here && Math.hypot(...place.map((part, axis) => part - here[axis])) > HERE) saying.place = place;
    } else if (value !== '' && value !== 0n) {
      saying.lines.push(
        typeof value === 'string' ? value : printValue(value, type, step.time, recording.namesAt(step)),
      );
    }
  }
  return saying.lines.length ? saying : undefined;
}

/** @type {WeakMap<Recording, { step: Step, end: number, sayings: Saying[] }>} */
const known = new WeakMap();

/** Those of the last 10 s, oldest first. @param {Recording} recording @param {Step} step */
export function recentSpeech(recording, step) {
  const last = known.get(recording);
  if (last?.step === step && last.end === step.end) return last.sayings;
  const since = recording.stepAtTime(step.time - REMEMBERED).start;
  const sayings = recording.agents.flatMap((agent) => {
    const { requests } = agent.tracks;
    const offsets = requests.offsets.subarray(requests.countBefore(since), requests.countBefore(step.end));
    return [...offsets].flatMap((offset) => readSaying(agent, offset) ?? []);
  });
  sayings.sort((a, b) => a.step.index - b.step.index);
  known.set(recording, { step, end: step.end, sayings });
  return sayings;
}

// An agent's latest requests, each with how it ended.
import { carriesArguments, REQUEST } from './events.js';
import { readValue } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Step } from './recording.js' */
/** @import { Type, Value } from './values.js' */
/** @typedef {{ outcome: 'succeeded' | 'failed' | 'canceled' | 'dropped' | 'instant', step: Step }} Ending */
/**
 * @typedef {object} Request
 * @property {string} action
 * @property {{ name: string, type: Type, value: Value }[]} values
 * @property {Step} step
 * @property {Ending | undefined} ending
 */

const SUCCESS = 1;

/**
 * Newest first.
 * @param {Agent} agent
 * @param {Step} now
 * @param {number} most
 */
export function requestsUpTo(agent, now, most) {
  const {
    recording,
    tracks: { requests, results },
  } = agent;
  /** By serial. Going backward, an ending is met before its start. @type {Map<number, Ending>} */
  const endings = new Map();
  /** @type {Request[]} */
  const found = [];
  let result = results.countBefore(now.end) - 1;
  for (let i = requests.countBefore(now.end) - 1; i >= 0 && found.length < most; i--) {
    for (; result >= 0 && results.offsets[result] > requests.offsets[i]; result--) {
      const reader = recording.read(results.offsets[result]);
      const serial = reader.number();
      const outcome = reader.number() === SUCCESS ? 'succeeded' : 'failed';
      if (!endings.has(serial)) endings.set(serial, { outcome, step: recording.stepOf(results.offsets[result]) });
    }
    const reader = recording.read(requests.offsets[i]);
    const step = recording.stepOf(requests.offsets[i]);
    const [kind, action, serial] = [reader.number(), reader.pick(step.program.names, 1), reader.number()];
    if (carriesArguments(kind)) {
      const values = action.arguments.map(({ name, type }) => ({ name, type, value: readValue(reader, type) }));
      found.push({
        action: action.name,
        values,
        step,
        ending: kind === REQUEST.instant ? { outcome: 'instant', step } : endings.get(serial),
      });
    } else {
      endings.set(serial, { outcome: kind === REQUEST.cancel ? 'canceled' : 'dropped', step });
    }
  }
  return found;
}

// An agent's style and order, and the parameters that they have changed.
import { TOPIC } from './topics.js';
import { readValue } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Name } from './program.js' */
/** @import { Step } from './recording.js' */
/** @import { Value } from './values.js' */

/** Undefined if it has neither. A name is empty for none. @param {Agent} agent @param {Step} step */
export function stylingAt(agent, step) {
  if (agent.tracks.spawns.lastBefore(step.end) < step.programStart) return undefined;
  return agent.newsAt(TOPIC.style, step, (reader) => {
    if (!reader.number()) return undefined;
    /** @type {Map<Name, { value: Value, origin: string }>} */
    const skews = new Map();
    const [style, order] = ['style', 'order'].map((noun) => {
      const name = reader.text();
      const values = reader.list(() => {
        const parameter = reader.pick(step.program.names, 1);
        return /** @type {const} */ ([parameter, readValue(reader, parameter.type)]);
      });
      for (const [parameter, value] of new Map(values)) {
        const earlier = skews.get(parameter);
        skews.set(parameter, { value, origin: `${earlier ? `${earlier.origin} and` : 'from'} ${noun} ${name}` });
      }
      return name;
    });
    return { style, order, skews };
  });
}

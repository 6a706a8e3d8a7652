// A commander's objectives at a step, and the duties that it has given.
import { chainAt } from './chain.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Recording, Step } from './recording.js' */

/** Undefined if it is no commander. A duty of the reserve has no objective. @param {Agent} agent @param {Step} step */
export function strategyAt(agent, step) {
  return agent.newsAt(TOPIC.strategy, step, (reader) => {
    if (!reader.number()) return undefined;
    const objectives = reader.list(() => {
      const [name, number] = [reader.text(), reader.signed()];
      return {
        name: number ? `${name} ${number}` : name,
        place: reader.point(),
        weight: reader.number() / 100,
        ideal: reader.number(),
        ready: reader.number(),
      };
    });
    const duties = reader.list(() => {
      const holder = agent.recording.find(reader.number(), reader.number());
      const objective = reader.number();
      return {
        holder,
        objective: objective ? objectives.at(objective - 1) : undefined,
        kind: reader.text(),
        isHelp: reader.number() > 0,
        place: reader.point(),
        route: reader.list(() => reader.point()),
      };
    });
    return { objectives, duties };
  });
}

/**
 * The commander whose strategy is shown: this agent, or else its own, or else the first.
 * @param {Recording} recording
 * @param {Step} step
 * @param {Agent | undefined} agent
 */
export function commanderFor(recording, step, agent) {
  if (!recording.topics.has(TOPIC.strategy)) return undefined;
  const { members, dispatchers } = chainAt(recording, step);
  const nearFirst = agent ? [agent, ...(dispatchers.get(agent) ?? [])] : [];
  return [...nearFirst, ...members.keys()].find((each) => strategyAt(each, step));
}

/** @param {{ kind: string, isHelp: boolean }} duty */
export const wordDuty = ({ kind, isHelp }) => (isHelp ? `${kind}, to help` : kind.replace('_', ' '));

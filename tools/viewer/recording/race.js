// A race's standings at a step.
import { chainAt } from './chain.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Recording, Step } from './recording.js' */
/** @typedef {NonNullable<ReturnType<typeof raceAt>>} Race */
/** @typedef {Race['racers'][number]} Racer */

const STATES = ['finished', 'racing', 'out'];

/** Undefined if it is no race. Distances are in meters. @param {Agent} agent @param {Step} step */
export function raceAt(agent, step) {
  if (!agent.isPresent(step)) return undefined;
  return agent.newsAt(TOPIC.race, step, (reader) => {
    if (!reader.number()) return undefined;
    const [laps, lapLength] = [reader.number(), reader.signed() / 10];
    const groups = reader.list(() => reader.text());
    const racers = reader.list(() => {
      const who = agent.recording.find(reader.number(), reader.number());
      const [place, flags, group] = [reader.number(), reader.number(), reader.number()];
      const [progress, gap, aim] = [reader.signed() / 10, reader.signed() / 10, reader.signed() / 10];
      const level = reader.signed() / 1000;
      return {
        agent: who,
        place,
        state: STATES[flags >> 2],
        isPlayer: (flags & 1) !== 0,
        lap: Math.max(1, Math.min(laps, 1 + Math.floor(progress / lapLength))),
        group: group ? groups.at(group - 1) : undefined,
        progress,
        gap,
        aim: group ? aim : undefined,
        level: flags & 2 ? level : undefined,
      };
    });
    return { laps, groups, racers: racers.sort((a, b) => a.place - b.place) };
  });
}

/**
 * The race that is shown: this agent, or else its own, or else the first.
 * @param {Recording} recording
 * @param {Step} step
 * @param {Agent | undefined} agent
 */
export function raceFor(recording, step, agent) {
  if (!recording.topics.has(TOPIC.race)) return undefined;
  const { members, dispatchers } = chainAt(recording, step);
  const nearFirst = agent ? [agent, ...(dispatchers.get(agent) ?? [])] : [];
  return [...nearFirst, ...members.keys()].find((each) => raceAt(each, step));
}

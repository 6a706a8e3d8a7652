// An agent's relations.
import { KIND } from './program.js';
import { TOPIC } from './topics.js';
import { readValue } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Step } from './recording.js' */

/** Each relation of the step's program, with the agent's rows. @param {Agent} agent @param {Step} step */
export function relationsAt(agent, step) {
  const { names } = step.program;
  const isKnown = agent.tracks.spawns.lastBefore(step.end) >= step.programStart;
  const filled = new Map(
    isKnown
      ? agent.newsAt(TOPIC.rows, step, (reader) =>
          reader.list(() => {
            const relation = reader.pick(names, 1);
            const rows = reader.list(() => relation.arguments.map(({ type }) => readValue(reader, type)));
            return /** @type {const} */ ([relation, rows]);
          }),
        )
      : [],
  );
  return names
    .filter(({ kind }) => kind === KIND.relation)
    .map((relation) => ({ name: relation.name, columns: relation.arguments, rows: filled.get(relation) ?? [] }));
}

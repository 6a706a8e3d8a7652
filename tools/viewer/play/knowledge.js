// What a player's side knows of the other sides, which is all that the player is shown of them.
import { beliefsAt } from '../recording/beliefs.js';
import { SECOND } from '../recording/values.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Belief } from '../recording/beliefs.js' */
/** @import { Step } from '../recording/recording.js' */
/**
 * @typedef {object} Knowledge
 * @property {(agent: Agent) => boolean} isStranger Whether it is of another faction.
 * @property {Map<bigint, Belief>} beliefs The side's freshest, of each entity that it has sensed of late.
 */

const REMEMBERED = 3 * SECOND;

/** @type {WeakMap<Agent, { step: Step, knowledge: Knowledge }>} */
const known = new WeakMap();

/** In a program with no factions or no senses, nobody is a stranger. @param {Agent} own @param {Step} step */
export function knowledgeAt(own, step) {
  const last = known.get(own);
  if (last?.step === step) return last.knowledge;
  const fact = step.program.perception && step.program.faction;
  const side = fact && own.valueAt(fact, step);
  /** @type {Knowledge} */
  const knowledge = {
    isStranger: (agent) => fact !== undefined && agent.valueAt(fact, step) !== side,
    beliefs: new Map(),
  };
  for (const agent of own.recording.agents) {
    if (!agent.isPresent(step) || knowledge.isStranger(agent)) continue;
    for (const belief of beliefsAt(agent, step)) {
      const freshest = knowledge.beliefs.get(belief.entity)?.age ?? REMEMBERED;
      if (belief.is.sensed && belief.age < freshest) knowledge.beliefs.set(belief.entity, belief);
    }
  }
  known.set(own, { step, knowledge });
  return knowledge;
}

// Who reports to whom at a step, and what each has been told to be.
import { dispatcherKinds } from './kinds.js';
import { stylingAt } from './styles.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Chain Of the agents that are there and were recorded.
 * @property {Map<Agent, Agent[]>} members Of every dispatcher, even one that has none.
 * @property {Map<Agent, Agent[]>} dispatchers Of each that has any, with its owner first.
 * @property {(dispatcher: Agent) => boolean} owns
 * @property {string} key It differs if the links do.
 */

/** @type {WeakMap<Recording, { step: Step, end: number, chain: Chain }>} */
const known = new WeakMap();

/** @param {Recording} recording @param {Step} step @returns {Chain} */
function readChain(recording, step) {
  const kinds = dispatcherKinds(step.program);
  const present = kinds ? recording.agents.filter((agent) => agent.isPresent(step)) : [];
  const kindOf = (/** @type {Agent} */ agent) => kinds?.get(agent.characterAt(step)?.name ?? '');
  const owns = (/** @type {Agent} */ agent) => kindOf(agent)?.owns ?? false;
  /** @type {Chain} */
  const chain = {
    members: new Map(present.filter(kindOf).map((agent) => [agent, []])),
    dispatchers: new Map(),
    owns,
    key: '',
  };
  for (const agent of present) {
    const told = agent.newsAt(TOPIC.chain, step, (reader) =>
      reader.list(() => recording.find(reader.number(), reader.number())),
    );
    const above = (told ?? []).flatMap((each) => (each && chain.members.has(each) ? each : []));
    above.sort((a, b) => Number(owns(b)) - Number(owns(a)));
    for (const each of above) chain.members.get(each)?.push(agent);
    if (above.length) chain.dispatchers.set(agent, above);
    if (above.length || chain.members.has(agent))
      chain.key += `${agent.index}:${agent.generation}<${above.map(({ index }) => index)} `;
  }
  return chain;
}

/** @param {Recording} recording @param {Step} step */
export function chainAt(recording, step) {
  const last = known.get(recording);
  if (last?.step === step && last.end === step.end) return last.chain;
  const chain = readChain(recording, step);
  known.set(recording, { step, end: step.end, chain });
  return chain;
}

/** Undefined if it has none. @param {Agent} agent @param {Step} step */
export function roleAt(agent, step) {
  return agent.newsAt(TOPIC.role, step, (reader) =>
    reader.number() ? { tactic: reader.text(), role: reader.text() } : undefined,
  );
}

/** A squad has no style itself: this is its members', if they agree. @param {Agent} squad @param {Step} step */
function styleGivenBy(squad, step) {
  const members = chainAt(squad.recording, step).members.get(squad) ?? [];
  const styles = new Set(members.map((member) => stylingAt(member, step)?.style));
  return styles.size === 1 ? ([...styles][0] ?? '') : '';
}

/** Its role, its order and its style in words, for those that it has. @param {Agent} agent @param {Step} step */
export function dutyOf(agent, step) {
  const [styling, role] = [stylingAt(agent, step), roleAt(agent, step)];
  return [
    role ? `${role.role} in ${role.tactic}` : '',
    styling?.order ?? '',
    styling?.style || (styling ? styleGivenBy(agent, step) : ''),
  ].filter(Boolean);
}

// A dispatcher's mission: its schedule as planned and as it has gone, and those that it has replaced.
import { unlessDamaged } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Operation
 * @property {string} name
 * @property {string} line Of the briefing.
 * @property {string} stage
 * @property {number} start As planned, like `end`.
 * @property {number} end
 * @property {number} began As it went, like `ended`.
 * @property {number} ended
 * @property {Agent[]} units Those that are recorded.
 * @property {Point[]} places Its arguments that are positions.
 */
/**
 * @typedef {object} Mission
 * @property {string} stage
 * @property {string} name
 * @property {number} replans
 * @property {number} plannedAt
 * @property {number} duration
 * @property {string} trouble
 * @property {Operation[]} operations
 * @property {number} toldAt The time of the step that said this.
 */

const STAGES = ['', 'planning', 'under way', 'broken', 'done', 'no plan', 'gave up', 'halted'];
const OPERATION_STAGES = ['waiting', 'running', 'done', 'broken', 'canceled'];

/** @param {Mission} mission */
export const isOver = ({ stage }) => STAGES.indexOf(stage) >= STAGES.indexOf('done');

/** @param {Reader} reader @param {Recording} recording @returns {Mission | undefined} */
function readMission(reader, recording) {
  const stage = reader.pick(STAGES);
  if (!stage) return undefined;
  const { end, time } = recording.stepOf(reader.at);
  /** @type {Map<number, Agent>} */
  const seats = new Map();
  // In the order of their spawns, so a seat ends with the last to have taken it.
  for (const agent of recording.agents) if (agent.tracks.spawns.lastBefore(end)) seats.set(agent.index, agent);
  return {
    stage,
    toldAt: time,
    name: reader.text(),
    replans: reader.number(),
    plannedAt: reader.number(),
    duration: reader.number(),
    trouble: reader.text(),
    operations: reader.list(() => ({
      name: reader.text(),
      line: reader.text(),
      stage: reader.pick(OPERATION_STAGES),
      start: reader.number(),
      end: reader.number(),
      began: reader.number(),
      ended: reader.number(),
      units: reader.list(() => reader.number()).flatMap((index) => seats.get(index) ?? []),
      places: reader.list(() => reader.point()),
    })),
  };
}

/** By the offset of the event. @type {WeakMap<Agent, Map<number, Mission | undefined>>} */
const known = new WeakMap();

/** @param {Agent} agent @param {number} at */
function missionOf(agent, at) {
  const own = known.get(agent) ?? new Map();
  known.set(agent, own);
  const { recording } = agent;
  if (!own.has(at))
    own.set(
      at,
      unlessDamaged(() => readMission(recording.read(at).sized(), recording)),
    );
  return /** @type {Mission | undefined} */ (own.get(at));
}

/** It is the same object until the next event. @param {Agent} agent @param {Step} step */
export function missionAt(agent, step) {
  const at = agent.news.of(TOPIC.mission).lastBefore(step.end);
  return at > agent.tracks.spawns.lastBefore(step.end) ? missionOf(agent, at) : undefined;
}

/**
 * Whether both are of one mission. Another of its name may begin in the step in which it ends.
 * @param {Mission} earlier
 * @param {Mission} later
 */
function leadsTo(earlier, later) {
  if (earlier.name !== later.name || (isOver(earlier) && !isOver(later))) return false;
  const isNewPlan =
    earlier.stage === 'under way' && (later.stage === 'planning' || later.plannedAt !== earlier.plannedAt);
  return isNewPlan ? earlier.replans < later.replans : earlier.replans <= later.replans;
}

/**
 * A schedule that broke and was replaced within one step was last heard of while it still ran.
 * @param {Mission} mission
 * @param {number} ended
 */
function cutShort(mission, ended) {
  const operations = mission.operations.map((each) =>
    each.stage === 'running' ? { ...each, stage: 'cut short', ended } : each,
  );
  return { ...mission, operations };
}

/**
 * The last that was said of each schedule that the mission has replaced, earliest first.
 * @param {Agent} agent
 * @param {Step} step
 */
export function earlierPlans(agent, step) {
  const track = agent.news.of(TOPIC.mission);
  /** @type {Mission[]} */
  const plans = [];
  let later = missionAt(agent, step);
  let shownPlan = later?.operations.length ? later.plannedAt : undefined;
  for (let i = track.countBefore(step.end) - 2; later && i >= 0; i--) {
    const earlier = missionOf(agent, track.offsets[i]);
    if (!earlier || !leadsTo(earlier, later)) break;
    if (earlier.operations.length && earlier.plannedAt !== shownPlan) {
      plans.unshift(cutShort(earlier, later.toldAt));
      shownPlan = earlier.plannedAt;
    }
    later = earlier;
  }
  return plans;
}

/**
 * The dispatcher whose mission is shown: this agent, or else one that has booked it, or else the first that has one.
 * @param {Recording} recording
 * @param {Step} step
 * @param {Agent | undefined} agent
 */
export function plannerFor(recording, step, agent) {
  if (!recording.topics.has(TOPIC.mission)) return undefined;
  const planners = recording.agents.filter((each) => each.isPresent(step) && missionAt(each, step));
  /** @param {Agent} planner */
  const hasBooked = (planner) =>
    missionAt(planner, step)?.operations.some(({ units }) => agent && units.includes(agent));
  return planners.find((each) => each === agent) ?? planners.find(hasBooked) ?? planners.at(0);
}

// What an agent believes at any step, replayed from the recorded changes. It mirrors src/trace/beliefs.c.
import { Damaged, need } from './reader.js';
import { TOPIC } from './topics.js';
import { readValue, SECOND } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Perception, Sense } from './perception.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Step } from './recording.js' */
/** @import { Value } from './values.js' */
/**
 * @typedef {object} Slot A prop as it was told, in centimeters. Never changed, so checkpoints share them.
 * @property {bigint} entity
 * @property {number} state
 * @property {number} sensedAt Unless it is watched.
 * @property {number} awareness
 * @property {{ position: number[], velocity: number[], since: number }} course
 * @property {(number | undefined)[]} scores
 * @property {Value[]} fields
 */
/** @typedef {{ looked: number, slots: (Slot | undefined)[] }} Told */
/**
 * @typedef {object} Belief
 * @property {bigint} entity
 * @property {Record<keyof typeof STATE, boolean>} is
 * @property {Sense[]} senses Those that had it last.
 * @property {number} age
 * @property {Point} position
 * @property {Point} velocity
 * @property {Point} predicted
 * @property {number} awareness
 * @property {number} confidence
 * @property {(number | undefined)[]} scores By selection; none where it fails a requirement.
 * @property {Value[]} fields
 */

const SAYS = { new: 1, state: 2, age: 4, awareness: 8, motion: 16, scores: 32, fields: 64 };
const STATE = { sensed: 1, watched: 2, visible: 4, known: 8, identified: 16, gone: 32, hostile: 64, friendly: 128 };
const FIRST_SENSE = 256;
const THOUSANDTHS = 1000;
const MOST_PROPS = 64;
const EVENTS_PER_CHECKPOINT = 64;

/** @param {Told} told @param {Slot} slot @param {number} now */
function sensedAt({ looked }, slot, now) {
  if (!(slot.state & STATE.watched)) return slot.sensedAt;
  return looked ? looked - 1 : now;
}

/** @param {bigint} entity @param {Perception} perception @returns {Slot} */
function blankSlot(entity, { fields }) {
  const course = { position: [0, 0, 0], velocity: [0, 0, 0], since: 0 };
  return {
    entity,
    state: 0,
    sensedAt: 0,
    awareness: 0,
    course,
    scores: [],
    fields: fields.map(({ preset }) => preset),
  };
}

/** @param {Reader} news */
function readScore(news) {
  const written = news.number();
  return written ? ((written % 2 ? 1 : -1) * Math.floor(written / 2)) / THOUSANDTHS : undefined;
}

/** @param {Told} told @param {Reader} news @param {number} now @param {Perception} perception */
function apply(told, news, now, perception) {
  told.looked = news.number();
  while (!news.done) {
    const [number, says] = [news.number(), news.number()];
    if (number >= MOST_PROPS) throw new Damaged('an agent has too many props');
    const slot = says & SAYS.new ? blankSlot(news.wide(), perception) : { ...need(told.slots[number]) };
    if (says & SAYS.state) slot.state = news.number();
    if (says & SAYS.age) slot.sensedAt = now - news.number();
    if (says & SAYS.awareness) slot.awareness = news.number();
    if (says & SAYS.motion) {
      const position = slot.course.position.map((part) => part + news.signed());
      const velocity = slot.course.velocity.map((part) => part + news.signed());
      slot.course = { position, velocity, since: sensedAt(told, slot, now) };
    }
    if (says & SAYS.scores) slot.scores = perception.selections.map(() => readScore(news));
    for (let field; says & SAYS.fields && (field = news.number());) {
      const value = readValue(news, need(perception.fields[field - 1]).type);
      slot.fields = slot.fields.map((old, i) => (i === field - 1 ? value : old));
    }
    told.slots[number] = says ? slot : undefined;
  }
}

/** @type {WeakMap<Agent, { rollbacks: number, checkpoints: Told[] }>} */
const kept = new WeakMap();

/**
 * A spawn says everything anew, so this goes on from the last one, or from a checkpoint after that.
 * @param {Agent} agent
 * @param {Step} step
 * @param {Perception} perception
 */
function toldAt(agent, step, perception) {
  const { recording, tracks } = agent;
  const events = agent.news.of(TOPIC.beliefs);
  let own = kept.get(agent);
  if (own?.rollbacks !== recording.rollbacks)
    kept.set(agent, (own = { rollbacks: recording.rollbacks, checkpoints: [] }));
  const first = events.countBefore(tracks.spawns.lastBefore(step.end));
  const count = events.countBefore(step.end);
  let nearest = Math.floor(count / EVENTS_PER_CHECKPOINT);
  while (nearest > 0 && !own.checkpoints[nearest]) nearest--;
  const from = Math.max(first, nearest * EVENTS_PER_CHECKPOINT);
  const { looked, slots } = from > first ? own.checkpoints[nearest] : { looked: 0, slots: [] };
  const told = { looked, slots: slots.slice() };
  try {
    for (let i = from; i < count; i++) {
      const offset = events.offsets[i];
      apply(told, recording.read(offset).sized(), recording.stepOf(offset).time, perception);
      if ((i + 1) % EVENTS_PER_CHECKPOINT === 0)
        own.checkpoints[(i + 1) / EVENTS_PER_CHECKPOINT] = { looked: told.looked, slots: told.slots.slice() };
    }
  } catch (error) {
    // Indexing passes over these bytes, so this is their first reading. What came before the damage still stands.
    if (!(error instanceof Damaged)) throw error;
  }
  return told;
}

/** From 1 down to 0, over that length of time. @param {number} age @param {number} length */
const shareLeft = (age, length) => (age <= 0 ? 1 : age >= length ? 0 : (length - age) / length);

/** @param {(axis: number) => number} centimeters @returns {Point} */
const inMeters = (centimeters) => [centimeters(0) / 100, centimeters(1) / 100, centimeters(2) / 100];

/** @param {Agent} agent @param {Step} step @returns {Belief[]} */
export function beliefsAt(agent, step) {
  const { perception } = step.program;
  if (!perception || !agent.characterAt(step)) return [];
  const told = toldAt(agent, step, perception);
  const [fadeAfter, forgetAfter, predictFor] = [
    perception.fadeAfter,
    perception.forgetAfter,
    perception.predictFor,
  ].map((name) => Number(agent.parameterAt(name, step).value));
  return told.slots.flatMap((slot) => {
    if (!slot) return [];
    const { entity, state, scores, fields } = slot;
    const { position, velocity, since } = slot.course;
    const flags = Object.entries(STATE).map(([name, bit]) => [name, (state & bit) !== 0]);
    const is = /** @type {Belief['is']} */ (Object.fromEntries(flags));
    const sensed = sensedAt(told, slot, step.time);
    const age = step.time - sensed;
    const unwatched = is.watched ? 0 : age;
    const awareness = Math.max(0, slot.awareness / THOUSANDTHS - (1 - shareLeft(unwatched, fadeAfter)));
    /** @param {number} axis */
    const reckon = (axis) => Math.floor(position[axis] + (velocity[axis] * (sensed - since)) / SECOND + 0.5);
    const ahead = Math.max(0, Math.min(age, predictFor)) / SECOND;
    return {
      entity,
      is,
      senses: perception.senses.filter((_, i) => state & (FIRST_SENSE << i)),
      age,
      position: inMeters(reckon),
      velocity: inMeters((axis) => velocity[axis]),
      predicted: inMeters((axis) => reckon(axis) + velocity[axis] * ahead),
      awareness,
      confidence: is.known ? shareLeft(unwatched, forgetAfter) : awareness,
      scores,
      fields,
    };
  });
}

// A program's senses, selections and the fields of its props; and the percepts that were emitted.
import { Damaged, need } from './reader.js';
import { TOPIC } from './topics.js';
import { readType, readValue, TYPE } from './values.js';

/** @import { Name } from './program.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/** @import { Type, Value } from './values.js' */
/** @typedef {{ name: string, kind: number, range: Name, cone: Name }} Sense */
/** @typedef {{ name: string, truth: Name | undefined, type: Type, preset: Value }} Field */
/**
 * @typedef {object} Perception
 * @property {Name} position
 * @property {Name} facing
 * @property {Name} fadeAfter
 * @property {Name} forgetAfter
 * @property {Name} predictFor
 * @property {Sense[]} senses
 * @property {Name[]} selections The memory that holds each one's choice.
 * @property {Field[]} fields
 */
/**
 * @typedef {object} Percept
 * @property {string} sense
 * @property {number} observer The index of the only agent that it is for, or -1.
 * @property {bigint} entity
 * @property {Point} position
 * @property {number} reach In meters, or 0 if that is left to each one's range.
 * @property {number} age
 */

export const SENSE = { sight: 0, touch: 1, hearing: 2 };

/** @param {Reader} reader @param {Name[]} names @returns {Perception} */
export function readPerception(reader, names) {
  /** @param {number} kind */
  const valueOf = (kind) => {
    const name = reader.pick(names);
    if (name.type.kind !== kind) throw new Damaged('its senses have a value of the wrong type');
    return name;
  };
  return {
    position: valueOf(TYPE.vec3),
    facing: valueOf(TYPE.vec3),
    fadeAfter: valueOf(TYPE.duration),
    forgetAfter: valueOf(TYPE.duration),
    predictFor: valueOf(TYPE.duration),
    senses: reader.list(() => ({
      name: reader.pick(names).name,
      kind: reader.number(),
      range: valueOf(TYPE.float),
      cone: valueOf(TYPE.float),
    })),
    selections: reader.list(() => valueOf(TYPE.entity)),
    fields: reader.list(() => {
      const [name, truth, type] = [reader.text(), names[reader.number() - 1], readType(reader)];
      return { name, truth, type, preset: readValue(reader, type) };
    }),
  };
}

/** @param {Reader} reader @param {Name[]} names */
function readPercept(reader, names) {
  return {
    sense: need(names[reader.number() - 1]).name,
    observer: reader.number() - 1,
    entity: reader.wide(),
    position: reader.point(),
    reach: reader.number() / 100,
  };
}

/**
 * Newest first.
 * @param {Recording} recording
 * @param {Step} now
 * @param {{ oldest: number, most: number }} limits
 */
export function recentPercepts(recording, now, { oldest, most }) {
  /** @type {Percept[]} */
  const found = [];
  const percepts = recording.news.of(TOPIC.percept);
  for (let i = percepts.countBefore(now.end); i-- && found.length < most;) {
    const offset = percepts.offsets[i];
    const { time, program } = recording.stepOf(offset);
    if (time > now.time || now.time - time > oldest) break;
    found.push({ ...readPercept(recording.read(offset).sized(), program.names), age: now.time - time });
  }
  return found;
}

// Filing a step's events in tracks. Those of the systems' witnesses are filed unread, by the table in topics.js.
import { need } from './reader.js';
import { isOfAgents, isOfWorld } from './topics.js';
import { Track } from './track.js';
import { skipValue } from './values.js';

/** @import { Agent } from './agent.js' */
/** @import { Reader } from './reader.js' */
/** @import { Recording } from './recording.js' */
/** @import { Shapes } from './shapes.js' */

export const REQUEST = { start: 1, cancel: 2, instant: 3, dropped: 4, resume: 5 };
const SPAWN = 1;
const FIRST_SIZED = 16;
const KINDS = 32;
const ESCAPE = KINDS - 1;

/** @param {number} kind */
export const carriesArguments = (kind) => kind !== REQUEST.cancel && kind !== REQUEST.dropped;

/**
 * Each passes over its event, and returns the track that the event belongs in.
 * @type {Record<number, (reader: Reader, agent: Agent, shapes: Shapes) => Track | void>}
 */
const EVENTS = {
  1: function spawn(reader, agent, { program }) {
    reader.number();
    agent.character = reader.pick(program.names, 1).name;
    agent.name = `${agent.character}#${agent.index}`;
    agent.entity = reader.wide();
    const { byEntity } = agent.recording;
    if (agent.entity) byEntity.set(agent.entity, (byEntity.get(agent.entity) ?? new Set()).add(agent));
    return agent.tracks.spawns;
  },
  2: function despawn(_, agent) {
    return agent.tracks.despawns;
  },
  3: function name(reader, agent) {
    agent.name = reader.text() || `${agent.character}#${agent.index}`;
  },
  4: function value(reader, agent, { program }) {
    const { name, type } = reader.pick(program.names, 1);
    let track = agent.values.get(name);
    if (!track) agent.values.set(name, (track = new Track()));
    const at = reader.at;
    skipValue(reader, type);
    track.push(at);
  },
  5: function tuning(reader, agent, { program }) {
    for (let id; (id = reader.number());) skipValue(reader, need(program.names[id - 1]).type);
    return agent.tracks.tunings;
  },
  6: function decision(reader, agent, shapes) {
    const shape = reader.sized();
    const last = agent.shapes.at(-1);
    reader.skip(reader.number());
    agent.shapes.push(shape.done && last?.program === shapes.program ? last : shapes.intern(shape));
    return agent.tracks.decisions;
  },
  7: function request(reader, agent, { program }) {
    const kind = reader.number();
    const action = reader.pick(program.names, 1);
    reader.number();
    if (carriesArguments(kind)) for (const { type } of action.arguments) skipValue(reader, type);
    return agent.tracks.requests;
  },
  8: function result(reader, agent) {
    reader.number();
    reader.number();
    return agent.tracks.results;
  },
  9: function position(reader, agent) {
    for (let axis = 0; axis < 3; axis++) reader.number();
    return agent.tracks.positions;
  },
  10: function path(reader, agent) {
    for (let left = 3 * reader.number(); left > 0; left--) reader.number();
    return agent.tracks.paths;
  },
  11: function wait(reader, agent) {
    reader.number();
    return agent.tracks.waits;
  },
  12: function velocity(reader, agent) {
    for (let axis = 0; axis < 3; axis++) reader.number();
    return agent.tracks.velocities;
  },
};

/** @param {Reader} reader @param {Recording} recording @param {Shapes} shapes */
export function fileEvents(reader, recording, shapes) {
  while (!reader.done) {
    const tag = reader.number();
    const index = Math.floor(tag / KINDS);
    const kind = tag % KINDS === ESCAPE ? reader.number() : tag % KINDS;
    const at = reader.at;
    if (kind >= FIRST_SIZED) {
      reader.skip(reader.number());
      recording.topics.add(kind);
      if (isOfWorld(kind)) recording.news.of(kind).push(at);
      if (isOfAgents(kind)) need(recording.seats[index]).news.of(kind).push(at);
      continue;
    }
    const agent = kind === SPAWN ? recording.seat(index, recording.read(at).number()) : need(recording.seats[index]);
    need(EVENTS[kind])(reader, agent, shapes)?.push(at);
  }
}

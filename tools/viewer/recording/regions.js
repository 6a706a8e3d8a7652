// The strategic graph: regions, the gates between them and choke points; and the corridor that an agent keeps to.
import { Lattice } from './lattice.js';
import { need } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */

/** @param {Reader} reader */
function readGraph(reader) {
  const lattice = new Lattice(reader);
  const cellRegions = reader.runs(lattice.cells.length);
  const regions = reader.list(() => ({
    center: reader.point(),
    gates: reader.list(() => ({ to: reader.number(), position: reader.point() })),
  }));
  for (const { gates } of regions) for (const { to } of gates) need(regions[to]);
  const chokes = reader.list(() => ({
    ends: [reader.point(), reader.point()],
    width: reader.number() / 100,
    importance: reader.number() / 1000,
  }));
  return { lattice, cellRegions, regions, chokes };
}

/** @param {Recording} recording @param {Step} step */
export const graphAt = (recording, step) => recording.sceneAt(TOPIC.regions, step, readGraph);

/** The numbers of its regions, in order. @param {Agent} agent @param {Step} step */
export const corridorAt = (agent, step) =>
  agent.newsAt(TOPIC.corridor, step, (reader) => reader.list(() => reader.number())) ?? [];

// What the systems' witnesses speak of. A topic's number labels its events, its part of the program and its scene.
// Each has a module that reads them when they are shown, and whatever has no row here is passed over.
import { Track } from './track.js';

const OF_WORLD = {
  ground: 16,
  percept: 18,
  terrain: 19,
  regions: 20,
  influence: 21,
  blocked: 25,
  waypoints: 41,
  signs: 46,
};
const OF_AGENTS = {
  beliefs: 17,
  query: 22,
  claim: 23,
  corridor: 24,
  style: 26,
  chain: 27,
  mail: 28,
  role: 29,
  morph: 31,
  plan: 32,
  planning: 33,
  rows: 36,
  mission: 38,
  strategy: 43,
  scores: 50,
  feelings: 53,
  gaze: 55,
  demeanor: 56,
  race: 61,
  story: 57,
  storyLines: 58,
  storyReason: 59,
};

export const TOPIC = { ...OF_WORLD, ...OF_AGENTS };

const [ofWorld, ofAgents] = [OF_WORLD, OF_AGENTS].map((topics) => new Set(Object.values(topics)));
/** @param {number} topic */
export const isOfWorld = (topic) => ofWorld.has(topic);
/** @param {number} topic */
export const isOfAgents = (topic) => ofAgents.has(topic);

/** A track for each topic. */
export class Tracks {
  /** @type {Track[]} */
  #tracks = [];

  /** @param {number} topic */
  of(topic) {
    return (this.#tracks[topic] ??= new Track());
  }

  /** @param {number} start */
  dropFrom(start) {
    for (const track of Object.values(this.#tracks)) track.dropFrom(start);
  }
}

// Positions with their cover and hints, the areas that they are in, and claims on places.
import { partReader } from './program.js';
import { TOPIC } from './topics.js';

/** @import { Agent } from './agent.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Spot
 * @property {Point} position
 * @property {Point} facing Or zero.
 * @property {number} hints A bit for each.
 * @property {number} low A bit for each direction in which it has cover.
 * @property {number} high
 * @property {number} area The one that it was placed in, or 0.
 */
/** @typedef {{ center: Point, radius: number }} Ball */

export const HINTS = ['regroup', 'defend', 'snipe', 'hide', 'flank', 'suppress'];

/** @param {Reader} reader @returns {Spot[]} */
function readSpots(reader) {
  const next = reader.trail();
  return reader.list(() => ({
    position: next(),
    facing: reader.point(),
    hints: reader.number(),
    low: reader.number(),
    high: reader.number(),
    area: reader.number(),
  }));
}

/** @param {Reader} reader @returns {Ball} */
const readBall = (reader) => ({ center: reader.point(), radius: reader.number() / 100 });

/** @param {Reader} reader */
const readTerrain = (reader) => ({ directions: reader.list(() => reader.point()), spots: readSpots(reader) });

/** @param {Reader} reader */
const readAtlas = (reader) => ({
  generatedHints: reader.number(),
  spots: readSpots(reader),
  zones: reader.list(() => ({ ...readBall(reader), area: reader.number() })),
});

/** The positions that were generated, and the directions of cover. @param {Recording} recording @param {Step} step */
export const terrainAt = (recording, step) => recording.sceneAt(TOPIC.terrain, step, readTerrain);

/** What was placed, and the kinds of hint that were not. @param {Recording} recording @param {Step} step */
export const atlasAt = (recording, step) => recording.newsAt(TOPIC.terrain, step, readAtlas);

export const areaNamesOf = partReader(TOPIC.terrain, (reader) => reader.list(() => reader.text()));

/** @param {Agent} agent @param {Step} step */
export const claimAt = (agent, step) =>
  agent.newsAt(TOPIC.claim, step, (reader) => reader.list(() => readBall(reader)))?.at(0);

/** The places that the game has blocked. @param {Recording} recording @param {Step} step */
export const blockedAt = (recording, step) =>
  recording.newsAt(TOPIC.blocked, step, (reader) => reader.list(() => readBall(reader))) ?? [];

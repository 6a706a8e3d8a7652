// Influence maps, as they were last told. A layer is decoded only when it is shown.
import { Lattice } from './lattice.js';
import { unlessDamaged } from './reader.js';
import { graphAt } from './regions.js';
import { TOPIC } from './topics.js';

/** @import { Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/**
 * @typedef {object} Layer
 * @property {string} name Its faction's, or empty.
 * @property {number} top The size of its largest value.
 * @property {Reader} levels
 */
/**
 * @typedef {object} InfluenceMap
 * @property {string} name
 * @property {boolean} isCombination
 * @property {number} grid A lattice of the scene, or -1 for the regions.
 * @property {number} count Of values in a layer.
 * @property {Layer[]} layers
 * @property {number} at Where it was told.
 */

/** Levels go with the root of a value, from this many below zero to as many above. */
export const LEVELS = 31;

/** @param {number} level @param {number} top */
export const valueOfLevel = (level, top) => (top * level * Math.abs(level)) / LEVELS ** 2;

/** @param {Reader} reader @returns {InfluenceMap} */
const readMap = (reader) => ({
  at: reader.at,
  name: reader.text(),
  isCombination: reader.number() !== 0,
  grid: reader.number() - 1,
  count: reader.number(),
  layers: reader.list(() => ({ name: reader.text(), top: reader.float(), levels: reader.sized() })),
});

/** @type {WeakMap<Recording, { at: number, maps: InfluenceMap[] }>} */
const lastRead = new WeakMap();

/** Each map, from the last event that has it. @param {Recording} recording @param {Step} step */
export function mapsAt(recording, step) {
  const track = recording.news.of(TOPIC.influence);
  const at = track.lastBefore(step.end);
  if (at < step.keyStart) return [];
  const known = lastRead.get(recording);
  if (known?.at === at) return known.maps;
  // An event has a place for each map, which says how many events ago it was told.
  const newest = track.countBefore(step.end) - 1;
  /** @param {number} ago */
  const entries = (ago) => {
    const reader = recording.read(track.offsets[newest - ago] ?? 0).sized();
    return reader.list(() => ({ ago: reader.number(), told: reader.sized() }));
  };
  const maps = unlessDamaged(() => entries(0).map(({ ago, told }, i) => readMap(entries(ago)[i]?.told ?? told))) ?? [];
  lastRead.set(recording, { at, maps });
  return maps;
}

/** @param {Reader} reader */
const readGrids = (reader) => reader.list(() => new Lattice(reader));

/**
 * A level for each cell of a lattice.
 * @param {Recording} recording
 * @param {Step} step
 * @param {InfluenceMap} map
 * @param {Layer} layer
 */
export function fieldOf(recording, step, { grid, count }, { levels }) {
  const graph = grid < 0 ? graphAt(recording, step) : undefined;
  const lattice = graph?.lattice ?? recording.sceneAt(TOPIC.influence, step, readGrids)?.[grid];
  if (!lattice || count !== (graph?.regions ?? lattice.cells).length) return undefined;
  const own = unlessDamaged(() => levels.copy().runs(count));
  return own && { lattice, levels: graph ? graph.cellRegions.map((region) => own[region]) : own };
}

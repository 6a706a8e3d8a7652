// A waypoint graph, and the names of its surfaces.
import { partReader } from './program.js';
import { need } from './reader.js';
import { TOPIC } from './topics.js';

/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/** @typedef {{ from: Point, to: Point, isOneWay: boolean }} Way */
/** @typedef {{ number: number, speeds: number[], links: Way[] }} Surface Its speeds are by mobility. */
/** @typedef {{ zIsUp: boolean, positions: Point[], surfaces: Surface[] }} Waypoints */

/** @param {Reader} reader @returns {Waypoints} */
function readWaypoints(reader) {
  const zIsUp = reader.number() === 1;
  const positions = reader.list(reader.trail());
  let start = 0;
  const links = reader.list(() => {
    start += reader.signed();
    return { from: need(positions[start]), to: need(positions[start + reader.signed()]), kind: reader.number() };
  });
  /** @type {Surface[]} */
  const surfaces = reader.list((number) => ({ number, speeds: reader.list(() => reader.float()), links: [] }));
  for (const { from, to, kind } of links)
    need(surfaces[Math.floor(kind / 2)]).links.push({ from, to, isOneWay: kind % 2 === 1 });
  return { zIsUp, positions, surfaces };
}

/** @param {Recording} recording @param {Step} step */
export const waypointsAt = (recording, step) => recording.sceneAt(TOPIC.waypoints, step, readWaypoints);

/** By number. */
export const surfaceNames = partReader(
  TOPIC.waypoints,
  (reader) => new Map(reader.list(() => /** @type {const} */ ([reader.number(), reader.text()]))),
);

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
  let from = 0;
  const links = reader.list(() => {
    from += reader.signed();
    return { from: need(positions[from]), to: need(positions[from + reader.signed()]), kind: reader.number() };
  });
  /** @type {Surface[]} */
  const surfaces = reader.list((number) => ({ number, speeds: reader.list(() => reader.float()), links: [] }));
  for (const { kind, ...ends } of links)
    need(surfaces[Math.floor(kind / 2)]).links.push({ ...ends, isOneWay: kind % 2 === 1 });
  return { zIsUp, positions, surfaces };
}

/** @param {Recording} recording @param {Step} step */
export const waypointsAt = (recording, step) => recording.sceneAt(TOPIC.waypoints, step, readWaypoints);

/** By number. */
export const surfaceNames = partReader(
  TOPIC.waypoints,
  (reader) => new Map(reader.list(() => /** @type {const} */ ([reader.number(), reader.text()]))),
);

// The level as seen from above: its bounds, its floors, and where on it a point lies.
import { waypointsAt } from '../recording/waypoints.js';

/** @import { Point } from '../recording/reader.js' */
/** @import { Recording } from '../recording/recording.js' */
/** @import { Ground } from '../recording/ground.js' */

// In meters.
const LEAST_STOREY = 2;
const FLATNESS = 0.5;
// Of the flat ground. Less is the top of a crate, not a floor.
const LEAST_FLOOR_SHARE = 0.03;

/** Positive for one winding, negative for the other. @param {Point[]} corners */
function signedArea(corners) {
  return corners.reduce((sum, [x, y], i) => {
    const [nextX, nextY] = corners[(i + 1) % corners.length];
    return sum + (x * nextY - nextX * y) / 2;
  }, 0);
}

/** @param {Point[]} corners */
const heightOf = (corners) => corners.reduce((sum, corner) => sum + corner[2], 0) / corners.length;

/** The heights at which much ground lies, lowest first. @param {Point[][]} polygons */
function floorHeights(polygons) {
  /** @type {Map<number, number>} */
  const areas = new Map();
  let total = 0;
  for (const corners of polygons) {
    const height = Math.round(heightOf(corners) / FLATNESS) * FLATNESS;
    const area = Math.abs(signedArea(corners));
    areas.set(height, (areas.get(height) ?? 0) + area);
    total += area;
  }
  /** @type {number[]} */
  const heights = [];
  for (const [height, area] of [...areas].sort((a, b) => b[1] - a[1])) {
    if (heights.length && area < total * LEAST_FLOOR_SHARE) break;
    if (heights.every((other) => Math.abs(other - height) >= LEAST_STOREY)) heights.push(height);
  }
  return heights.sort((a, b) => a - b);
}

/** Enough of where agents went to frame them all. @param {Recording} recording */
function samplePositions(recording) {
  return recording.agents.flatMap((agent) => {
    const { offsets, count } = agent.moves;
    const samples = Math.min(count, 32);
    const steps = Array.from({ length: samples }, (_, i) =>
      recording.stepOf(offsets[Math.floor(((i + 1) * count) / samples) - 1]),
    );
    return steps.map((step) => agent.positionAt(step)).filter((point) => point !== undefined);
  });
}

/** @param {Point[]} points @param {number} axis */
function extent(points, axis) {
  const least = points.reduce((best, point) => Math.min(best, point[axis]), Infinity);
  const most = points.reduce((best, point) => Math.max(best, point[axis]), -Infinity);
  return points.length ? { middle: (least + most) / 2, size: most - least } : { middle: 0, size: 0 };
}

export class Plan {
  /** @param {Recording} recording */
  constructor(recording) {
    const { ground, agents } = recording;
    const graph = waypointsAt(recording, recording.steps[recording.steps.length - 1]);
    const points = ground?.polygons.length
      ? ground.polygons.flatMap(({ corners }) => corners)
      : (graph?.positions ?? samplePositions(recording));
    /** Whether its bounds are those of the ground, and not of where the agents went. */
    this.hasGround = Boolean(ground?.polygons.length || graph);
    // With no ground to say so, up is the axis along which agents move least.
    this.zIsUp = ground?.zIsUp ?? graph?.zIsUp ?? extent(points, 2).size < extent(points, 1).size;
    /** With no positions at all, the agents are set out in rows of this many. */
    this.columns = agents.some((agent) => agent.moves.count) ? 0 : Math.ceil(Math.sqrt(agents.length));
    const placed =
      this.columns && !ground && !graph
        ? agents.map((_, i) => this.seat(i))
        : points.map((point) => this.flatten(point));
    this.across = extent(placed, 0);
    this.down = extent(placed, 1);

    const polygons = (ground?.polygons ?? []).map(({ corners }) => corners.map((corner) => this.flatten(corner)));
    /** Their heights. */
    this.floors = floorHeights(polygons);
  }

  /** @type {WeakMap<Ground, Path2D[]>} */
  #outlines = new WeakMap();

  /** One for each floor. @param {Ground} ground */
  outlinesOf(ground) {
    let outlines = this.#outlines.get(ground);
    if (outlines) return outlines;
    this.#outlines.set(ground, (outlines = this.floors.map(() => new Path2D())));
    for (const { corners } of outlines.length ? ground.polygons : [])
      this.trace(outlines[this.floorOf(corners)], corners);
    return outlines;
  }

  /** Adds a polygon to an outline. @param {Path2D} outline @param {Point[]} corners */
  trace(outline, corners) {
    [...corners, ...corners.slice(0, 1)].forEach((corner, i) => {
      const [x, y] = this.flatten(corner);
      if (i) outline.lineTo(x, y);
      else outline.moveTo(x, y);
    });
  }

  /** @param {Point[]} points In the level's axes. */
  floorOf(points) {
    return this.floorAt(heightOf(points.map((point) => this.flatten(point))));
  }

  /**
   * Across, down the screen, and height.
   * @param {Point} point
   * @returns {Point}
   */
  flatten([x, y, z]) {
    return this.zIsUp ? [x, -y, z] : [x, z, y];
  }

  /** @param {number} place @returns {Point} */
  seat(place) {
    return [(place % this.columns) * 4, Math.floor(place / this.columns) * 2, 0];
  }

  /** A stair belongs to the floor below it until it nears the one above. @param {number} height */
  floorAt(height) {
    return Math.max(
      0,
      this.floors.findLastIndex((floor) => floor - LEAST_STOREY / 2 <= height),
    );
  }
}

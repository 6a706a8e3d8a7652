// Baking a navmesh, and asking it for points, paths and lines of sight.
import * as api from './api.js';
import { WitsError, isRecord, mismatch, placeOf, toCount, toOptions, toVector } from './errors.js';
import { Handle } from './handle.js';

/** @import { Vec3 } from './errors.js' */
/** @import { Runtime } from './runtime.js' */

/** By WITS_NAV_UP_*. */
export const AXES = /** @type {const} */ (['y', 'z']);

/**
 * A triangle soup. Ground is the side from which a triangle's corners run counter-clockwise.
 * @typedef {object} Geometry
 * @property {ArrayLike<number>} vertices Three numbers for each.
 * @property {ArrayLike<number>} indices Three for each triangle.
 * @property {ArrayLike<number>} [surfaces] One for each triangle.
 * @property {ArrayLike<number>} [flags] One for each triangle.
 */

/**
 * @typedef {object} BakeOptions
 * @property {'y' | 'z'} [up] 'y'.
 * @property {number} [radius] How far the ground keeps from walls and drops; 0.6.
 * @property {number} [height] The headroom that an agent needs; 2.
 * @property {number} [climb] The tallest step; 0.9.
 * @property {number} [slopeDegrees] The steepest ground; 45.
 * @property {number} [cell] A voxel's width; 0.3.
 * @property {number} [cellHeight] A voxel's height; 0.2.
 * @property {number} [tile] A tile's width in cells; 128.
 * @property {boolean} [keepsEnclosed] Keeps the ground inside sealed solids.
 * @property {(done: number, total: number) => void} [onProgress] Throwing cancels the bake.
 */

export class Navmesh {
  #runtime;
  #handle;
  #query = 0;

  /** @param {Runtime} runtime @param {number} pointer */
  constructor(runtime, pointer) {
    this.#runtime = runtime;
    this.#handle = new Handle(runtime, this, 'navmesh', pointer, () => {
      runtime.c.wits_nav_query_destroy(this.#query);
      runtime.c.wits_nav_destroy(pointer);
    });
    const out = runtime.struct(api.wits_nav_info);
    runtime.check(runtime.c.wits_nav_get_info(pointer, out));
    const info = runtime.memory.read(api.wits_nav_info, out);
    /** @readonly */
    this.up = AXES[info.up];
    /** Of the walkable ground, in square meters. @readonly */
    this.area = info.area;
  }

  /** The `wits_navmesh *`, for the low layer. */
  get pointer() {
    return this.#handle.pointer;
  }

  /** Worlds that use it go on working. */
  dispose() {
    this.#handle.dispose();
  }

  /** As a file, like those of `wits bake`. */
  save() {
    const runtime = this.#runtime;
    return runtime.call(() =>
      runtime.file((bytes, capacity, size) => {
        runtime.check(runtime.c.wits_nav_save(this.pointer, bytes, BigInt(capacity), size));
      }),
    );
  }

  /** The nearest ground, or null if there is none within reach. @param {Vec3} position @returns {Vec3 | null} */
  nearest(position, reach = Infinity) {
    return this.#runtime.call(() => {
      const point = this.#pointNear(position, reach);
      return point ? this.#runtime.memory.read(api.wits_nav_point, point).position : null;
    });
  }

  /**
   * The start, each turn and the end of the cheapest path, or null if there is none.
   * @param {Vec3} from @param {Vec3} to @param {number} reach how far off the ground they may be
   * @returns {Vec3[] | null}
   */
  findPath(from, to, reach = 2) {
    const runtime = this.#runtime;
    return runtime.call(() => {
      const [start, end] = [this.#pointNear(from, reach), this.#pointNear(to, reach)];
      this.#query ||= runtime.make((out) => runtime.c.wits_nav_query_create(this.pointer, 0, out));
      const out = runtime.struct(api.wits_nav_path);
      if (!start || !end || !this.#isFound(runtime.c.wits_nav_find_path(this.#query, start, end, out))) return null;
      const { waypoints, count } = runtime.memory.read(api.wits_nav_path, out);
      return runtime.readAll(api.wits_nav_point, waypoints, count).map(({ position }) => position);
    });
  }

  /**
   * The first of the level's triangles that is in the way, or null if the line is clear.
   * @param {Vec3} from @param {Vec3} to
   * @returns {{ position: Vec3, normal: Vec3, fraction: number, triangle: number } | null}
   */
  raycast(from, to) {
    const runtime = this.#runtime;
    return runtime.call(() => {
      const out = runtime.struct(api.wits_nav_hit);
      const status = runtime.c.wits_nav_raycast(this.pointer, this.#vector(from), this.#vector(to), out);
      if (!this.#isFound(status)) return null;
      const { position, normal, fraction, triangle } = runtime.memory.read(api.wits_nav_hit, out);
      return { position, normal, fraction, triangle };
    });
  }

  /** @param {Vec3} vector */
  #vector(vector) {
    return this.#runtime.struct(api.wits_vec3, toVector(vector));
  }

  /** @param {number} status */
  #isFound(status) {
    if (status !== api.WITS_ERROR_NOT_FOUND) this.#runtime.check(status);
    return status === api.WITS_OK;
  }

  /** @param {Vec3} position @param {number} reach */
  #pointNear(position, reach) {
    const out = this.#runtime.struct(api.wits_nav_point);
    return this.#isFound(this.#runtime.c.wits_nav_nearest(this.pointer, this.#vector(position), reach, out)) ? out : 0;
  }
}

/** @param {Runtime} runtime @param {Geometry} geometry */
function copyGeometry(runtime, geometry) {
  if (!isRecord(geometry)) throw mismatch('{ vertices, indices }', geometry);
  const { vertices, indices, surfaces, flags } = geometry;
  for (const [name, list] of Object.entries({ vertices, indices })) {
    if (list?.length % 3 !== 0) throw mismatch(`${name} in an array whose length is a multiple of 3`, list);
  }
  const triangles = indices.length / 3;
  for (const [name, list] of Object.entries({ surfaces, flags })) {
    if (list && list.length !== triangles)
      throw new WitsError('argument', `${triangles} triangles need as many ${name}`);
  }
  return runtime.struct(api.wits_nav_geometry, {
    vertex_count: vertices.length / 3,
    triangle_count: triangles,
    vertices: runtime.copy(Float32Array.from(vertices)),
    indices: runtime.copy(Uint32Array.from(indices)),
    surfaces: surfaces && runtime.copy(Uint8Array.from(surfaces)),
    flags: flags && runtime.copy(Uint16Array.from(flags)),
  });
}

/** @param {Runtime} runtime @param {Geometry} geometry @param {BakeOptions} options */
export function bake(runtime, geometry, options) {
  toOptions(options, {
    up: 'other',
    radius: 'number',
    height: 'number',
    climb: 'number',
    slopeDegrees: 'number',
    cell: 'number',
    cellHeight: 'number',
    tile: 'number',
    keepsEnclosed: 'boolean',
    onProgress: 'function',
  });
  const orNothing = (/** @type {number | undefined} */ meters) => (meters === 0 ? api.WITS_NAV_ZERO : meters);
  const report = (/** @type {number} */ done, /** @type {number} */ total) => {
    options.onProgress?.(done, total);
    return api.WITS_OK;
  };
  return runtime.during(report, (context) => {
    const soup = copyGeometry(runtime, geometry);
    const settings = runtime.struct(api.wits_nav_settings, {
      up: placeOf(AXES, options.up ?? 'y'),
      radius: orNothing(options.radius),
      height: options.height,
      climb: orNothing(options.climb),
      slope_degrees: options.slopeDegrees,
      cell: options.cell,
      cell_height: options.cellHeight,
      tile: toCount(options.tile ?? 0, "a tile's width"),
      keeps_enclosed: options.keepsEnclosed ? 1 : 0,
      progress: runtime.trampoline(api.wits_nav_on_progress, api.WITS_ERROR_ARGUMENT),
      context,
    });
    return runtime.make((out, error) => runtime.c.wits_nav_bake(soup, settings, 0, out, error));
  });
}

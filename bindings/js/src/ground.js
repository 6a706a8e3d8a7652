// Moving: the ground that a world stands on, its changes, and the velocities that `go` asks for.
import * as api from './api.js';
import { WitsError, mismatch, placeOf, toCount, toId, toOptions, toVector } from './errors.js';
import { Handle } from './handle.js';
import { AXES } from './navmesh.js';

/** @import { Vec3 } from './errors.js' */
/** @import { Agents, Link } from './link.js' */
/** @import { Navmesh } from './navmesh.js' */

/** By WITS_MOVE_*, WITS_GO_* and WITS_NAV_BOX or WITS_NAV_CYLINDER. */
const STATES = /** @type {const} */ (['standing', 'walking', 'crossing', 'yielding']);
const FAILURES = /** @type {const} */ ([
  null,
  'no-ground',
  'off-ground',
  'unreachable',
  'blocked',
  'stuck',
  'not-crossed',
]);
const SHAPES = /** @type {const} */ (['box', 'cylinder']);

/** The options that volumes and links share. */
const MARKS = /** @type {const} */ ({ surface: 'number', flags: 'number' });

/**
 * With no navmesh the ground is open: level, endless and without walls.
 * @typedef {object} GroundOptions
 * @property {Navmesh[]} [navmeshes] One level, baked for each size of agent. They may be disposed of afterwards.
 * @property {'y' | 'z'} [up] The navmeshes', or else 'y'.
 * @property {number} [tileBudget] The most tiles that a step rebuilds.
 */

/**
 * A row for each agent, and three numbers for each vector.
 * @typedef {object} Moves
 * @property {Float32Array} velocities What each wants, in meters a second.
 * @property {Float32Array} positions Where on the ground that leads, for a game with no physics.
 * @property {(typeof STATES)[number][]} states
 * @property {(typeof FAILURES)[number][]} failures Why its last `go` failed, until another finds a path.
 */

/**
 * An upright solid, which blocks the ground in it unless it has a `surface`.
 * @typedef {object} Volume
 * @property {Vec3} center
 * @property {Vec3} halfSize A cylinder's radius is its x.
 * @property {(typeof SHAPES)[number]} [shape]
 * @property {number} [angle] About the up axis, in radians.
 * @property {number} [surface]
 * @property {number} [flags]
 */

/**
 * A way that is not walked: a jump, a ladder, a door.
 * @typedef {object} NavLink
 * @property {Vec3} from
 * @property {Vec3} to
 * @property {number} [kind]
 * @property {boolean} [isOneWay]
 * @property {number} [surface]
 * @property {number} [flags]
 * @property {number} [extraCost] In meters.
 */

export class Ground {
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** Says what the agents walk on. @param {GroundOptions} options */
  configure(options) {
    toOptions(options, { navmeshes: 'other', up: 'other', tileBudget: 'number' });
    const { navmeshes = [], up = navmeshes?.[0]?.up ?? 'y', tileBudget = 0 } = options;
    if (!Array.isArray(navmeshes)) throw mismatch('navmeshes in an array', navmeshes);
    const { runtime } = this.#link;
    this.#link.do((c, world) => {
      const pointers = Uint32Array.from(navmeshes, (navmesh) => Handle.of(runtime, navmesh, 'navmesh').pointer);
      const desc = runtime.struct(api.wits_ground_desc, {
        up: placeOf(AXES, up),
        tile_budget: toCount(tileBudget, 'a budget'),
        navmesh_count: pointers.length,
        navmeshes: pointers.length && runtime.copy(pointers),
      });
      return c.wits_set_ground(world, desc);
    });
  }

  /**
   * What the last step worked out.
   * @param {Agents} agents @param {Moves} [into] an earlier answer for as many agents, which is overwritten
   * @returns {Moves}
   */
  moves(agents, into) {
    const { runtime } = this.#link;
    const { size, offsets } = api.wits_move;
    return this.#link.call((c, world, check) => {
      const rows = this.#link.agents(agents);
      const count = agents.length;
      const vectors = () => new Float32Array(3 * count);
      const moves = into ?? { velocities: vectors(), positions: vectors(), states: [], failures: [] };
      if (moves.velocities.length !== 3 * count || moves.positions.length !== 3 * count) {
        throw new WitsError('argument', `the earlier moves are not those of ${count} agents`);
      }
      const out = runtime.space(count * size);
      check(c.wits_get_moves(world, rows, out, size, count));
      const { view } = runtime.memory;
      for (let i = 0, at = out; i < count; i++, at += size) {
        for (let axis = 0; axis < 3; axis++) {
          moves.velocities[3 * i + axis] = view.getFloat32(at + offsets.velocity + 4 * axis, true);
          moves.positions[3 * i + axis] = view.getFloat32(at + offsets.position + 4 * axis, true);
        }
        moves.states[i] = STATES[view.getUint32(at + offsets.state, true)];
        moves.failures[i] = FAILURES[view.getUint32(at + offsets.failure, true)];
      }
      return moves;
    });
  }

  /** Adds an obstacle, or moves it. @param {bigint | number} id the game's own, and not zero @param {Volume} volume */
  setVolume(id, volume) {
    toOptions(volume, { center: 'other', halfSize: 'other', shape: 'other', angle: 'number', ...MARKS });
    const { center, halfSize, shape = 'box', angle, surface = api.WITS_NAV_BLOCKED, flags } = volume;
    const fields = { id: toId(id, 'an id'), shape: placeOf(SHAPES, shape), angle, surface, flags };
    const place = { center: toVector(center), half_size: toVector(halfSize) };
    this.#link.do((c, world) =>
      c.wits_set_volume(world, this.#link.runtime.struct(api.wits_nav_volume, { ...fields, ...place })),
    );
  }

  /** @param {bigint | number} id */
  removeVolume(id) {
    this.#link.do((c, world) => c.wits_remove_volume(world, toId(id, 'an id')));
  }

  /** @param {bigint | number} id the game's own, and not zero @param {NavLink} link */
  setLink(id, link) {
    toOptions(link, { from: 'other', to: 'other', kind: 'number', isOneWay: 'boolean', extraCost: 'number', ...MARKS });
    const { from, to, kind, isOneWay, surface, flags, extraCost } = link;
    const fields = { id: toId(id, 'an id'), kind, is_one_way: isOneWay ? 1 : 0, surface, flags, extra_cost: extraCost };
    const ends = { from: toVector(from), to: toVector(to) };
    this.#link.do((c, world) =>
      c.wits_set_link(world, this.#link.runtime.struct(api.wits_nav_link, { ...fields, ...ends })),
    );
  }

  /** @param {bigint | number} id */
  removeLink(id) {
    this.#link.do((c, world) => c.wits_remove_link(world, toId(id, 'an id')));
  }
}

// Perception: lines of sight, percepts, and what an agent believes.
import * as api from './api.js';
import { mismatch, placeOf, toCount, toId, toOptions, toSeconds, toVector } from './errors.js';
import { Handle } from './handle.js';
import { toAgent } from './link.js';
import { AXES } from './navmesh.js';

/** @import { Vec3 } from './errors.js' */
/** @import { Link } from './link.js' */
/** @import { Navmesh } from './navmesh.js' */

/** @typedef {{ agent: bigint, entity: bigint, from: Vec3, to: Vec3 }} Ray Who is looking, and at what. */

/**
 * Give `navmesh` or `isBlocked`. With neither, nothing is ever in the way.
 * @typedef {object} SensesOptions
 * @property {Navmesh} [navmesh] Its level's triangles block sight.
 * @property {(ray: Ray) => boolean} [isBlocked] The game's own ray cast.
 * @property {'y' | 'z'} [up] The navmesh's, or else 'y'.
 * @property {number} [rayBudget] The most rays in a step.
 */

/**
 * @typedef {object} Percept
 * @property {Vec3} position Where it seems to come from.
 * @property {bigint} [observer] The one who senses it, wherever it is; otherwise all within reach do.
 * @property {bigint} [source] The agent that it comes from.
 * @property {bigint | number} [entity] Or something that is no agent.
 * @property {number} [reach] How far it carries; otherwise as far as each one's sense.
 * @property {number} [strength] The awareness that it adds; 1 makes the source known at once.
 * @property {string} [stimulus] Also sent to each who senses it.
 */

export class Senses {
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** Says how rays are cast. @param {SensesOptions} options */
  configure(options) {
    toOptions(options, { navmesh: 'other', isBlocked: 'function', up: 'other', rayBudget: 'number' });
    const { navmesh, isBlocked, up = navmesh?.up ?? 'y', rayBudget = 0 } = options;
    const { runtime } = this.#link;
    const cast = (/** @type {number} */ pointer) => {
      const { agent, entity, from, to } = runtime.memory.read(api.wits_ray, pointer);
      const answer = isBlocked?.({ agent, entity, from, to });
      // A promise or an empty list of hits is true to JavaScript, and would blind everybody.
      if (typeof answer !== 'boolean') throw mismatch('a boolean from isBlocked', answer);
      return Number(answer);
    };
    this.#link.call((c, world, check) => {
      const ground = navmesh && Handle.of(runtime, navmesh, 'navmesh');
      this.#link.holdCallback('rays', cast, (context) => {
        const desc = runtime.struct(api.wits_senses_desc, {
          up: placeOf(AXES, up),
          ray_budget: toCount(rayBudget, 'a budget'),
          ground: ground?.pointer,
          context,
          is_blocked: isBlocked && runtime.trampoline(api.wits_senses_desc_is_blocked, 1),
        });
        check(c.wits_set_senses(world, desc));
      });
      this.#link.hold('sight', ground?.hold());
    });
  }

  /** A sound, a hit or the like, which is sensed in the next step. @param {string} sense @param {Percept} options */
  emit(sense, options) {
    toOptions(options, {
      position: 'other',
      observer: 'other',
      source: 'other',
      entity: 'other',
      reach: 'number',
      strength: 'number',
      stimulus: 'other',
    });
    const { position, observer = 0n, source = 0n, entity = 0, reach, strength, stimulus } = options;
    this.#link.do((c, world) => {
      const { names, runtime } = this.#link;
      const percept = runtime.struct(api.wits_percept, {
        sense: names.find(['sense'], sense).id,
        observer: toAgent(observer),
        source: toAgent(source),
        entity: toId(entity),
        position: toVector(position),
        reach,
        strength,
        stimulus: stimulus === undefined ? 0 : names.find(['stimulus'], stimulus).id,
      });
      return c.wits_emit_percept(world, percept);
    });
  }

  /** What the agent has sensed and not forgotten. `age` is in seconds. @param {bigint} agent */
  props(agent) {
    const { runtime } = this.#link;
    return this.#link.call((c, world, check) => {
      const [out, count] = [runtime.space(api.WITS_MAX_PROPS * api.wits_prop.size), runtime.space(4)];
      check(c.wits_get_props(world, toAgent(agent), out, api.wits_prop.size, api.WITS_MAX_PROPS, count));
      return runtime
        .readAll(api.wits_prop, out, runtime.word(count))
        .map((prop) => ({
          entity: prop.entity,
          age: toSeconds(prop.age),
          position: prop.position,
          velocity: prop.velocity,
          predicted: prop.predicted,
          awareness: prop.awareness,
          confidence: prop.confidence,
          isKnown: prop.is_known !== 0,
          isVisible: prop.is_visible !== 0,
          isIdentified: prop.is_identified !== 0,
          isHostile: prop.is_hostile !== 0,
          isGone: prop.is_gone !== 0,
        }));
    });
  }

  /** @param {bigint} agent @param {bigint | number} entity without one, it forgets everything */
  forget(agent, entity = 0) {
    this.#link.do((c, world) => c.wits_forget(world, toAgent(agent), toId(entity)));
  }
}

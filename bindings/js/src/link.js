// What the parts of a world share: its pointer, its program's names, and the things that C holds on to.
import * as api from './api.js';
import { WitsError, mismatch, toId } from './errors.js';
import { Handle } from './handle.js';
import { Names } from './program.js';

/** @import { Program } from './program.js' */
/** @import { Runtime } from './runtime.js' */

/** @typedef {{ release(): void }} Held */
/** @typedef {BigUint64Array | readonly bigint[]} Agents */

export class Link {
  /** By purpose. @type {Map<string, Held | undefined>} */
  #held = new Map();
  #isBusy = false;

  /** @param {Runtime} runtime @param {object} owner @param {Program} program @param {bigint} seed */
  constructor(runtime, owner, program, seed) {
    const source = Handle.of(runtime, program, 'program');
    const pointer = runtime.call(() => {
      const desc = runtime.struct(api.wits_world_desc, { program: source.pointer, seed });
      return runtime.make((out, error) => runtime.c.wits_world_create(desc, out, error));
    });
    this.runtime = runtime;
    this.handle = new Handle(runtime, owner, 'world', pointer, () => {
      runtime.c.wits_world_destroy(pointer);
      for (const held of this.#held.values()) held?.release();
      this.#held.clear();
    });
    this.hold('program', source.hold());
    this.names = new Names(runtime, source.pointer);
  }

  /**
   * Runs `work` with the world's pointer and a function that throws the world's error for a bad status.
   * @template T @param {(c: api.Functions, world: number, check: (status: number) => void) => T} work
   */
  call(work) {
    const { runtime } = this;
    const world = this.handle.pointer;
    // Not every function of C's can say so itself.
    if (this.#isBusy) throw new WitsError('busy', 'a world cannot be called from inside one of its own callbacks');
    this.#isBusy = true;
    try {
      return runtime.call(() => {
        return work(runtime.c, world, (status) => {
          if (status) runtime.check(status, runtime.c.wits_world_error(world));
        });
      });
    } finally {
      this.#isBusy = false;
    }
  }

  /** For a function that gives nothing but a status. @param {(c: api.Functions, world: number) => number} work */
  do(work) {
    this.call((c, world, check) => check(work(c, world)));
  }

  /** Keeps something in place of what had this purpose. @param {string} purpose @param {Held} [held] */
  hold(purpose, held) {
    this.#held.get(purpose)?.release();
    this.#held.set(purpose, held);
  }

  /**
   * Registers a callback for `install` to give to C, and if that succeeds, keeps it in place of the last.
   * @param {string} purpose @param {(...words: any[]) => unknown} callback @param {(context: number) => void} install
   */
  holdCallback(purpose, callback, install) {
    const context = this.runtime.register(callback);
    const release = () => this.runtime.unregister(context);
    try {
      install(context);
    } catch (error) {
      release();
      throw error;
    }
    this.hold(purpose, { release });
  }

  /** A copy that lasts until the call ends. @param {Agents} agents */
  agents(agents) {
    if (agents instanceof BigUint64Array) return this.runtime.copy(agents);
    if (!Array.isArray(agents)) throw mismatch('agents in an array or a BigUint64Array', agents);
    return this.runtime.copy(BigUint64Array.from(agents, toAgent));
  }

  /** @param {number} pointer @param {number} count */
  readAgents(pointer, count) {
    return new BigUint64Array(this.runtime.memory.bytes.slice(pointer, pointer + 8 * count).buffer);
  }
}

/** Never a number, which is more likely an entity or an index. @param {unknown} agent */
export function toAgent(agent) {
  if (typeof agent !== 'bigint') throw mismatch('an agent, which is a bigint', agent);
  return toId(agent, 'an agent');
}

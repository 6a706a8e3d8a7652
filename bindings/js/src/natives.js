// Conditions, actions and composites that are written in JavaScript.
import * as api from './api.js';
import { WitsError, mismatch, toCount, toId, toSeconds } from './errors.js';
import { fieldsOf, readValues } from './values.js';

/** @import { Link } from './link.js' */
/** @import { Declared } from './program.js' */
/** @import { Runtime } from './runtime.js' */
/** @import { Value } from './values.js' */

/** By wits_outcome, and by wits_phase. */
const OUTCOMES = /** @type {const} */ (['', 'success', 'failure', 'running', 'skipped']);
const PHASES = /** @type {const} */ (['', 'start', 'tick', 'halt']);

/**
 * @typedef {Exclude<(typeof OUTCOMES)[number], ''>} Outcome
 * @typedef {(call: Call) => Outcome | boolean | void} Native True is success. It may return nothing to a halt.
 */

const { offsets } = api.wits_call;

/** The call whose function is running, if any: C's struct is gone once it returns. @type {Call | null} */
let current = null;

/** What a native is given. Its methods, `state` and `memory` work until the native returns. */
export class Call {
  #runtime;
  #declared;
  #pointer;

  /** @param {Runtime} runtime @param {Declared} declared @param {number} pointer */
  constructor(runtime, declared, pointer) {
    const { view } = runtime.memory;
    const word = (/** @type {number} */ offset) => view.getUint32(pointer + offset, true);
    this.#runtime = runtime;
    this.#declared = declared;
    this.#pointer = pointer;
    /** @readonly */
    this.phase = /** @type {'start' | 'tick' | 'halt'} */ (PHASES[word(offsets.phase)]);
    /** @readonly */
    this.agent = view.getBigUint64(pointer + offsets.agent, true);
    /** @readonly */
    this.entity = view.getBigUint64(pointer + offsets.entity, true);
    /** The game time, in seconds. @readonly */
    this.time = toSeconds(view.getBigInt64(pointer + offsets.time, true));
    /** @readonly */
    this.childCount = word(offsets.child_count);
    /** In the declared order. @readonly @type {any[]} */
    this.arguments = readValues(runtime, word(offsets.arguments), word(offsets.argument_count));
  }

  get #live() {
    if (current !== this) throw new WitsError('stale', 'a call can be used only by its native, until that returns');
    return this.#pointer;
  }

  /** 64 bits of the native's own, zero at the start of a run. They are hashed, saved and rolled back. */
  get state() {
    return this.#runtime.memory.view.getBigUint64(this.#live + offsets.state, true);
  }

  set state(bits) {
    this.#runtime.memory.view.setBigUint64(this.#live + offsets.state, toId(bits, 'a state'), true);
  }

  /** Likewise, but a composite's, and they outlast the run. */
  get memory() {
    return this.#runtime.memory.view.getBigUint64(this.#live + offsets.memory, true);
  }

  set memory(bits) {
    this.#runtime.memory.view.setBigUint64(this.#live + offsets.memory, toId(bits, 'a memory'), true);
  }

  /** What the action gives as it succeeds. @param {Value} value */
  setResult(value) {
    const at = this.#live + offsets.result;
    const fields = fieldsOf(this.#runtime, this.#declared, value);
    api.wits_value.write(this.#runtime.memory.view, at, fields);
  }

  /** Writes the memory that was given as an argument which the native `writes`.
   * @param {number} index of the argument @param {Value} value */
  setOutput(index, value) {
    const outputs = this.#runtime.word(this.#live + offsets.outputs);
    const shape = this.#declared.arguments[toCount(index, 'an index')];
    if (!outputs || !shape) throw new WitsError('argument', `'${this.#declared.name}' writes no argument ${index}`);
    const fields = fieldsOf(this.#runtime, shape, value);
    api.wits_value.write(this.#runtime.memory.view, outputs + index * api.wits_value.size, fields);
  }

  /** Starts a composite's child, or ticks it if it is running. @param {number} index @returns {Outcome} */
  tickChild(index) {
    return OUTCOMES[this.#runtime.c.wits_tick_child(this.#live, toCount(index, 'an index'))] || 'failure';
  }

  /** @param {number} index */
  haltChild(index) {
    this.#runtime.c.wits_halt_child(this.#live, toCount(index, 'an index'));
  }
}

/** @param {Link} link @param {string} name @param {Native} native */
export function bind(link, name, native) {
  if (typeof native !== 'function') throw mismatch('a function', native);
  const { runtime } = link;
  link.call((c, world, check) => {
    const { id } = link.names.find(['condition', 'action', 'composite'], name);
    const run = (/** @type {number} */ pointer) => {
      const outer = current;
      // By its id each time, as a reload may change its arguments.
      const call = new Call(runtime, link.names.get(id), pointer);
      current = call;
      try {
        const outcome = native(call);
        if (outcome === true) return api.WITS_SUCCESS;
        if (outcome === false || call.phase === 'halt') return api.WITS_FAILURE;
        if (outcome && OUTCOMES.includes(outcome)) return OUTCOMES.indexOf(outcome);
        throw mismatch(`'${name}' to return a boolean or an outcome such as 'success'`, outcome);
      } finally {
        current = outer;
      }
    };
    const trampoline = runtime.trampoline(api.wits_native, api.WITS_FAILURE);
    link.holdCallback(`native ${id}`, run, (context) => check(c.wits_bind(world, id, trampoline, context)));
  });
}

// Ownership of the module's objects: each is destroyed once it is disposed of and nothing else needs it.
import { WitsError, mismatch } from './errors.js';

/** @import { Runtime } from './runtime.js' */

/** @type {WeakMap<object, Handle>} */
const handles = new WeakMap();

export class Handle {
  #pointer;
  #destroy;
  #holders = 1;
  #isDisposed = false;

  /**
   * @param {Runtime} runtime @param {object} owner what the user has @param {string} noun
   * @param {number} pointer @param {(pointer: number) => void} destroy
   */
  constructor(runtime, owner, noun, pointer, destroy) {
    this.runtime = runtime;
    this.noun = noun;
    this.#pointer = pointer;
    this.#destroy = destroy;
    handles.set(owner, this);
  }

  /** That of an argument. @param {Runtime} runtime @param {object} owner @param {string} noun */
  static of(runtime, owner, noun) {
    const handle = handles.get(owner);
    if (handle?.noun !== noun) throw mismatch(`a ${noun}`, owner);
    if (handle.runtime !== runtime) throw new WitsError('argument', `the ${noun} belongs to another load() of Wits`);
    return handle;
  }

  get pointer() {
    if (this.#isDisposed) throw new WitsError('stale', `the ${this.noun} has been disposed of`);
    return this.#pointer;
  }

  /** Keeps it, even if it is disposed of, until `release`. */
  hold() {
    const { pointer } = this;
    this.#holders++;
    return { pointer, release: () => this.#release() };
  }

  #release() {
    if (--this.#holders === 0) this.runtime.defer(() => this.#destroy(this.#pointer));
  }

  dispose() {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    this.#release();
  }
}

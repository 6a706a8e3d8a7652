// One instance of the module, and what makes calls into it safe: temporary memory, errors and callbacks.
import { wits_error } from './api.js';
import { CODES, WitsError } from './errors.js';
import { Memory } from './memory.js';

/** @import { Callback, Functions, Layout } from './api.js' */

/**
 * @typedef {{ memory: { buffer: ArrayBuffer }, malloc(size: number): number, free(at: number): void }} Heap
 * @typedef {Functions & Heap} Exports
 * @typedef {{ addFunction(callback: Function, signature: string): number }} Emscripten
 * @typedef {(settings: object) => Promise<Emscripten>} Factory
 */

export class Runtime {
  /** @type {number[]} */
  #temporaries = [];
  /** What a callback threw, in the innermost call. @type {{ error: unknown } | null} */
  #thrown = null;
  #depth = 0;
  /** @type {(() => void)[]} */
  #deferred = [];
  /** @type {Map<object, number>} */
  #trampolines = new Map();
  /** By the context that C hands back. @type {Map<number, (...words: any[]) => unknown>} */
  #callbacks = new Map();
  #lastContext = 0;

  /** @param {Exports} exports @param {Emscripten} emscripten */
  constructor(exports, emscripten) {
    this.c = exports;
    this.memory = new Memory(exports, emscripten);
  }

  /**
   * Runs `work`, frees its temporaries, and throws the first thing that a callback threw meanwhile.
   * @template T @param {() => T} work @returns {T}
   */
  call(work) {
    const mark = this.#temporaries.length;
    const outer = this.#thrown;
    this.#thrown = null;
    this.#depth++;
    try {
      const result = work();
      this.#rethrow();
      return result;
    } finally {
      while (this.#temporaries.length > mark) this.memory.free(this.#temporaries.pop() ?? 0);
      this.#thrown = outer;
      if (--this.#depth === 0 && this.#deferred.length) this.call(() => this.#runDeferred());
    }
  }

  #rethrow() {
    if (this.#thrown) throw this.#thrown.error;
  }

  #runDeferred() {
    while (this.#deferred.length) this.#deferred.shift()?.();
  }

  /** Runs `work` once no call is under way, as one may be using what it destroys. @param {() => void} work */
  defer(work) {
    this.call(() => this.#deferred.push(work));
  }

  /** Throws unless the status is WITS_OK. @param {number} status @param {number} message a C string, or null */
  check(status, message = 0) {
    if (!status) return;
    this.#rethrow(); // it is the cause
    const text = this.memory.text(message) || this.memory.text(this.c.wits_status_text(status));
    throw new WitsError(/** @type {WitsError['code']} */ (CODES[status]), text);
  }

  // ---- Memory that lasts until the call ends

  /** @param {number} pointer */
  keep(pointer) {
    this.#temporaries.push(pointer);
    return pointer;
  }

  /** @param {number} size */
  space(size) {
    return this.keep(this.memory.allocate(size));
  }

  /** @param {ArrayBufferView | ArrayBuffer} data */
  copy(data) {
    return this.keep(this.memory.copy(data));
  }

  /** @param {string} text */
  text(text) {
    return this.keep(this.memory.copyText(text));
  }

  /** @template T @param {Layout<T>} layout @param {Partial<NoInfer<T>>} fields */
  struct(layout, fields = {}) {
    return this.keep(this.memory.create(layout, fields));
  }

  /** @template T @param {Layout<T>} layout @param {Partial<NoInfer<T>>[]} items */
  structs(layout, items) {
    const pointer = this.space(items.length * layout.size);
    items.forEach((item, i) => layout.write(this.memory.view, pointer + i * layout.size, item));
    return pointer;
  }

  // ---- The API's habits

  /** @template T @param {Layout<T>} layout @param {number} pointer @param {number} count */
  readAll(layout, pointer, count) {
    const items = [];
    for (let i = 0; i < count; i++) items.push(this.memory.read(layout, pointer, i));
    return items;
  }

  /** A pointer or a count that C has written. @param {number} pointer */
  word(pointer) {
    return this.memory.view.getUint32(pointer, true);
  }

  /** The pointer that a function gives. @param {(out: number, error: number) => number} make returns a status */
  make(make) {
    const out = this.space(4);
    const error = this.space(wits_error.size);
    this.check(make(out, error), error);
    return this.word(out);
  }

  /**
   * The bytes of a function that is asked first for their size.
   * @param {(bytes: number, capacity: number, size: number) => void} write @returns {Uint8Array<ArrayBuffer>}
   */
  file(write) {
    const size = this.space(8);
    write(0, 0, size);
    const bytes = this.space(this.word(size));
    write(bytes, this.word(size), size);
    return this.memory.bytes.slice(bytes, bytes + this.word(size));
  }

  /**
   * Everything in a queue, converted a batch at a time, as a batch's pointers last only until the next.
   * @template T, U @param {Layout<T>} layout @param {(items: number, stride: number, capacity: number) => number} read
   * @param {(item: T) => U} convert
   */
  drain(layout, read, convert) {
    const capacity = 64;
    const batch = this.space(capacity * layout.size);
    const items = [];
    for (let count; (count = read(batch, layout.size, capacity));) {
      for (let i = 0; i < count; i++) items.push(convert(this.memory.read(layout, batch, i)));
    }
    return items;
  }

  // ---- Callbacks

  /**
   * The one function pointer of this kind, which calls whatever was registered as its first argument. An exception
   * would skip the rest of the C function and leave it half done, so it waits for `call`, and C is given `fallback`.
   * @param {Callback<any>} kind @param {number | bigint} fallback
   */
  trampoline(kind, fallback) {
    let pointer = this.#trampolines.get(kind);
    if (pointer) return pointer;
    pointer = this.memory.callback(kind, (/** @type {number} */ context, /** @type {any[]} */ ...words) => {
      try {
        return this.#callbacks.get(context)?.(...words) ?? fallback;
      } catch (error) {
        this.#thrown ??= { error };
        return fallback;
      }
    });
    this.#trampolines.set(kind, pointer);
    return pointer;
  }

  /** Gives the context for a trampoline. @param {(...words: any[]) => unknown} callback */
  register(callback) {
    this.#callbacks.set(++this.#lastContext, callback);
    return this.#lastContext;
  }

  /** @param {number} context */
  unregister(context) {
    this.#callbacks.delete(context);
  }

  /** Registers a callback while `work` runs.
   * @template T @param {(...words: any[]) => unknown} callback @param {(context: number) => T} work */
  during(callback, work) {
    const context = this.register(callback);
    try {
      return work(context);
    } finally {
      this.unregister(context);
    }
  }
}

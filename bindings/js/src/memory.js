// The module's memory. It may move in any call, so nothing keeps a view of it: ask for `view` or `bytes` each time.
import { WitsError, mismatch } from './errors.js';

/** @import { Callback, Layout } from './api.js' */
/** @import { Emscripten, Exports } from './runtime.js' */

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export class Memory {
  #exports;
  #emscripten;
  #bytes = new Uint8Array();
  #view = new DataView(this.#bytes.buffer);

  /** @param {Exports} exports @param {Emscripten} emscripten */
  constructor(exports, emscripten) {
    this.#exports = exports;
    this.#emscripten = emscripten;
  }

  /** All of it, until the next call to Wits. @returns {Uint8Array} */
  get bytes() {
    if (!this.#bytes.length) this.#refresh(); // growing detaches the old buffer
    return this.#bytes;
  }

  /** Likewise. @returns {DataView} */
  get view() {
    if (!this.#bytes.length) this.#refresh();
    return this.#view;
  }

  #refresh() {
    this.#bytes = new Uint8Array(this.#exports.memory.buffer);
    this.#view = new DataView(this.#bytes.buffer);
  }

  /** Zeroed bytes, which are the caller's to free. @param {number} size */
  allocate(size) {
    const pointer = size >= 0 && size < 2 ** 31 ? this.#exports.malloc(size || 1) : 0;
    if (!pointer) throw new WitsError('memory', `out of memory, for ${size} bytes`);
    this.bytes.fill(0, pointer, pointer + size);
    return pointer;
  }

  /** @param {number} pointer */
  free(pointer) {
    this.#exports.free(pointer);
  }

  /** A copy, which is the caller's to free. @param {ArrayBufferView | ArrayBuffer} data */
  copy(data) {
    if (data instanceof ArrayBuffer) data = new Uint8Array(data);
    if (!ArrayBuffer.isView(data)) throw mismatch('a typed array or an ArrayBuffer', data);
    let bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    if (data.buffer === this.bytes.buffer) bytes = bytes.slice(); // allocating may detach it
    const pointer = this.allocate(bytes.length);
    this.bytes.set(bytes, pointer);
    return pointer;
  }

  /** A C string, which is the caller's to free. @param {string} text */
  copyText(text) {
    if (typeof text !== 'string') throw mismatch('a string', text);
    if (text.includes('\0')) throw new WitsError('argument', 'a text cannot hold the character U+0000');
    return this.copy(encoder.encode(`${text}\0`));
  }

  /** Reads a C string. Null gives ''. @param {number} pointer */
  text(pointer) {
    return pointer ? decoder.decode(this.bytes.subarray(pointer, this.bytes.indexOf(0, pointer))) : '';
  }

  /** A struct, zero but for these fields, which is the caller's to free.
   * @template T @param {Layout<T>} layout @param {Partial<NoInfer<T>>} fields */
  create(layout, fields = {}) {
    const pointer = this.allocate(layout.size);
    try {
      layout.write(this.view, pointer, fields);
    } catch (error) {
      this.free(pointer);
      throw error;
    }
    return pointer;
  }

  /** A struct, or one of an array of them. @template T @param {Layout<T>} layout @param {number} pointer */
  read(layout, pointer, index = 0) {
    return layout.read(this.view, pointer + index * layout.size);
  }

  /**
   * A function pointer, which lasts as long as the module. The function must not throw.
   * @template {Function} F @param {Callback<F>} kind such as `wits_native` @param {NoInfer<F>} callback
   */
  callback(kind, callback) {
    return this.#emscripten.addFunction(callback, kind.signature);
  }
}

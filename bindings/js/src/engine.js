// Loading the module, and making everything else from it.
import { WitsError, toId, toOptions } from './errors.js';
import { Navmesh, bake } from './navmesh.js';
import { Program } from './program.js';
import { Recording } from './recording.js';
import { Runtime } from './runtime.js';
import ownFactory from './wits.js';
import { World } from './world.js';

/** @import { Functions } from './api.js' */
/** @import { BakeOptions, Geometry } from './navmesh.js' */
/** @import { CompileOptions, Sources } from './program.js' */
/** @import { Exports, Factory } from './runtime.js' */

/**
 * @typedef {object} LoadOptions
 * @property {string | object} [wasm] The URL of wits.wasm, its bytes, or a WebAssembly.Module.
 * @property {Factory} [factory] For a module that you have linked yourself, with C of your own: Emscripten's loader.
 */

/** One instance of the module, with its own memory. */
export class Wits {
  #runtime;

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.#runtime = runtime;
    /** The low layer: every function of the C API. @readonly @type {Functions} */
    this.c = runtime.c;
    /** The low layer: the memory that its pointers point into. @readonly */
    this.memory = runtime.memory;
  }

  /** Throws a WitsError with `diagnostics` if the source has errors.
   * @param {Sources} sources @param {CompileOptions} options */
  compile(sources, options = {}) {
    return new Program(this.#runtime, sources, options);
  }

  /** @param {Program} program @param {{ seed?: bigint | number }} options */
  createWorld(program, options = {}) {
    const { seed = 0 } = toOptions(options, { seed: 'other' });
    return new World(this.#runtime, program, toId(seed, 'a seed'));
  }

  /** @param {Geometry} geometry @param {BakeOptions} options */
  bakeNavmesh(geometry, options = {}) {
    const runtime = this.#runtime;
    return runtime.call(() => new Navmesh(runtime, bake(runtime, geometry, options)));
  }

  /** @param {Uint8Array | ArrayBuffer} bytes from `wits bake` or `navmesh.save` */
  loadNavmesh(bytes) {
    const runtime = this.#runtime;
    return runtime.call(() => {
      const copy = runtime.copy(bytes);
      const pointer = runtime.make((out, error) =>
        runtime.c.wits_nav_load(copy, BigInt(bytes.byteLength), 0, out, error),
      );
      return new Navmesh(runtime, pointer);
    });
  }

  /** @param {Uint8Array | ArrayBuffer} bytes */
  openRecording(bytes) {
    return this.#runtime.call(() => new Recording(this.#runtime, bytes));
  }
}

/** @param {URL | string} place @returns {Promise<BufferSource>} */
async function read(place) {
  if (String(place).startsWith('file:') && 'process' in globalThis) {
    // Node.js cannot fetch a file. The name is a variable so that bundlers leave it alone.
    const name = 'node:fs/promises';
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    return readFile(new URL(place));
  }
  const response = await fetch(place);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** @param {NonNullable<LoadOptions['wasm']>} wasm */
async function compileModule(wasm) {
  if (wasm instanceof WebAssembly.Module) return wasm;
  const isPlace = typeof wasm === 'string' || wasm instanceof URL;
  try {
    return await WebAssembly.compile(isPlace ? await read(wasm) : /** @type {BufferSource} */ (wasm));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (!isPlace) throw new WitsError('argument', `'wasm' is not the URL, bytes or Module of wits.wasm: ${message}`);
    const advice = 'Serve wits.wasm there, or say where it is with load({ wasm })';
    throw new WitsError('system', `cannot load ${wasm}: ${message}. ${advice}`);
  }
}

/** Loads an instance of Wits. One is enough for any number of programs and worlds. @param {LoadOptions} options */
export async function load(options = {}) {
  toOptions(options, { wasm: 'other', factory: 'function' });
  const { wasm = new URL('./wits.wasm', import.meta.url), factory = ownFactory } = options;
  const module = await compileModule(wasm);
  /** @type {Exports} */
  let exports;
  /** @type {Runtime} */
  const runtime = await new Promise((resolve, reject) => {
    /** @param {WebAssembly.Imports} imports @param {(instance: object, module: object) => void} receive */
    const instantiateWasm = (imports, receive) => {
      const start = (/** @type {WebAssembly.Instance} */ instance) => {
        exports = /** @type {any} */ (instance.exports);
        receive(instance, module);
      };
      WebAssembly.instantiate(module, imports).then(start).catch(reject);
      return {};
    };
    // With `locateFile`, the loader does not work out an address of its own, which a bundle may lack.
    const settings = { instantiateWasm, locateFile: String };
    factory(settings).then((emscripten) => resolve(new Runtime(exports, emscripten)), reject);
  });
  return new Wits(runtime);
}

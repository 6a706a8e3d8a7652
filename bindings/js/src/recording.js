// Recording a world, and asking a recording why an agent did what it did.
import * as api from './api.js';
import { toId, toMicroseconds, toOptions } from './errors.js';
import { Handle } from './handle.js';

/** @import { Link } from './link.js' */
/** @import { Runtime } from './runtime.js' */

/**
 * Give one, or both.
 * @typedef {object} RecorderOptions
 * @property {number} [keep] Keeps at least this many of the latest seconds, for `copy`.
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} [write] Is given the file's bytes in order, and may keep them.
 */

export class Recorder {
  #link;

  /** @param {Link} link */
  constructor(link) {
    this.#link = link;
  }

  /** @param {RecorderOptions} options */
  start(options) {
    const { keep = 0, write } = toOptions(options, { keep: 'number', write: 'function' });
    const { runtime } = this.#link;
    const take = (/** @type {number} */ bytes, /** @type {bigint} */ count) => {
      write?.(runtime.memory.bytes.slice(bytes, bytes + Number(count)));
      return 0;
    };
    this.#link.call((c, world, check) => {
      const stream = write && runtime.trampoline(api.wits_recorder_desc_write, 1);
      this.#link.holdCallback('recorder', take, (context) => {
        const desc = runtime.struct(api.wits_recorder_desc, { keep: toMicroseconds(keep), write: stream, context });
        check(c.wits_record_start(world, desc));
      });
    });
  }

  /** Throws if the recording had ended early. */
  stop() {
    this.#link.do((c, world) => c.wits_record_stop(world));
  }

  /** What `keep` has kept, as a file for `wits view` or `openRecording`. */
  copy() {
    return this.#link.call((c, world, check) =>
      this.#link.runtime.file((bytes, capacity, size) =>
        check(c.wits_record_copy(world, bytes, BigInt(capacity), size)),
      ),
    );
  }
}

export class Recording {
  #runtime;
  #handle;

  /** @param {Runtime} runtime @param {Uint8Array | ArrayBuffer} file */
  constructor(runtime, file) {
    const { c, memory } = runtime;
    const bytes = memory.copy(file); // C reads them for as long as it is open
    let pointer;
    try {
      pointer = runtime.make((out, error) => c.wits_recording_open(bytes, BigInt(file.byteLength), 0, out, error));
    } catch (error) {
      memory.free(bytes);
      throw error;
    }
    this.#runtime = runtime;
    this.#handle = new Handle(runtime, this, 'recording', pointer, (recording) => {
      c.wits_recording_destroy(recording);
      memory.free(bytes);
    });
    const out = runtime.struct(api.wits_recording_info);
    runtime.check(c.wits_recording_get_info(pointer, out));
    const info = memory.read(api.wits_recording_info, out);
    /** A world's first step is 1. @readonly */
    this.firstStep = Number(info.first_step);
    /** @readonly */
    this.lastStep = Number(info.last_step);
  }

  /**
   * What the agent was running after a step, and why it was not running each alternative.
   * @param {string} agent its name, or one such as "grunt#3" @param {number} step
   * @param {string} [node] the end of a path, such as "engage.grenade"; otherwise the whole tree
   */
  why(agent, step = this.lastStep, node = undefined) {
    const runtime = this.#runtime;
    return runtime.call(() => {
      const [name, path] = [runtime.text(agent), node === undefined ? 0 : runtime.text(node)];
      const { pointer } = this.#handle;
      const text = runtime.make((out, error) =>
        runtime.c.wits_why(pointer, name, toId(step, 'a step'), path, out, error),
      );
      return runtime.memory.text(text);
    });
  }

  dispose() {
    this.#handle.dispose();
  }
}

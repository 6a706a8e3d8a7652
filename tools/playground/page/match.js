// A match in the WebAssembly module. The package compiles and loads; match.h is what the arena adds to it.

/** @import { Navmesh, Program, Wits } from 'wits' */
/** @typedef {Record<string, string>} Sources By file name. */

/** The program compiles, but the arena cannot play it. */
export class Refused extends Error {}

export class Match {
  /** The text of the program that is playing. @type {Sources} */
  sources;
  #program;
  #memory;
  /** @type {Record<string, (...numbers: number[]) => number>} */
  #c;
  #wits;
  #pointer;

  /**
   * Throws the package's WitsError if the source has errors, or else Refused.
   * @param {Wits} wits
   * @param {Sources} sources
   * @param {Map<string, Navmesh>} levels
   * @param {number} seed
   */
  constructor(wits, sources, levels, seed) {
    this.#wits = wits;
    this.#memory = wits.memory;
    this.#c = /** @type {any} */ (wits.c);
    this.#program = wits.compile(sources);
    this.sources = { ...sources };
    this.#pointer = this.#c.playground_create();
    try {
      if (!this.#pointer) throw new Refused('out of memory');
      this.#need(this.#c.playground_open(this.#pointer, this.#program.pointer));
      const name = this.#text(this.#c.playground_level(this.#pointer));
      const level = name === undefined ? undefined : levels.get(name);
      if (name !== undefined && !level)
        throw new Refused(`there is no level '${name}' here; match.level may be ${[...levels.keys()].join(', ')}`);
      this.#need(this.#c.playground_begin(this.#pointer, level?.pointer ?? 0, seed));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  dispose() {
    if (this.#pointer) this.#c.playground_destroy(this.#pointer);
    this.#program.dispose();
  }

  /** The compiler's. */
  get warnings() {
    return this.#program.warnings;
  }

  /** What the arena takes for mistakes in the program. */
  get doubts() {
    const doubts = [];
    for (let text; (text = this.#text(this.#c.playground_warning(this.#pointer, doubts.length)));) doubts.push(text);
    return doubts;
  }

  get stepSeconds() {
    return this.#c.playground_step_seconds(this.#pointer);
  }

  get hash() {
    return this.#text(this.#c.playground_hash(this.#pointer));
  }

  /** Once it is over. */
  get result() {
    return this.#text(this.#c.playground_result(this.#pointer));
  }

  /**
   * Says what was restarted or dropped. It throws as the constructor does, and the old program then plays on.
   * @param {Sources} sources
   */
  reload(sources) {
    let spare = this.#wits.compile(sources, { previous: this.#program });
    try {
      this.#need(this.#c.playground_reload(this.#pointer, spare.pointer));
      [spare, this.#program] = [this.#program, spare];
      this.sources = { ...sources };
      return this.#message();
    } finally {
      spare.dispose();
    }
  }

  /** Gives the breakpoint that was reached, if one was. */
  step() {
    this.#need(this.#c.playground_step(this.#pointer));
    const agent = this.#text(this.#c.playground_stopped_agent(this.#pointer));
    const node = this.#text(this.#c.playground_stopped_node(this.#pointer));
    return agent === undefined || node === undefined ? null : { agent, node };
  }

  /** @param {string} path @param {boolean} on */
  setBreakpoint(path, on) {
    this.#withTexts([path], (text) => this.#c.playground_set_breakpoint(this.#pointer, text, Number(on)));
  }

  /** Says how it went. @param {number} index @param {number} generation @param {string} name @param {string} value */
  edit(index, generation, name, value) {
    this.#withTexts([name, value], (...texts) => this.#c.playground_edit(this.#pointer, index, generation, ...texts));
    return this.#message();
  }

  /** What has been recorded since the last call, or else a whole recording. @param {boolean} wantsWhole */
  read(wantsWhole) {
    const size = this.#c.playground_open_excerpt(this.#pointer, Number(wantsWhole));
    const copy = this.#memory.allocate(size + 1);
    const isWhole = Boolean(this.#c.playground_copy_excerpt(this.#pointer, copy));
    const bytes = this.#memory.bytes.slice(copy, copy + size);
    this.#memory.free(copy);
    return { bytes, isWhole };
  }

  /** @param {string[]} texts @param {(...pointers: number[]) => number} call */
  #withTexts(texts, call) {
    const pointers = texts.map((text) => this.#memory.copyText(text));
    const succeeded = call(...pointers);
    for (const pointer of pointers) this.#memory.free(pointer);
    this.#need(succeeded);
  }

  /** @param {number} pointer */
  #text(pointer) {
    return pointer ? this.#memory.text(pointer) : undefined;
  }

  #message() {
    return this.#memory.text(this.#c.playground_message(this.#pointer));
  }

  /** @param {number} succeeded */
  #need(succeeded) {
    if (!succeeded) throw new Refused(this.#message());
  }
}

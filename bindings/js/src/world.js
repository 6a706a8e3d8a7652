// A world: agents, facts in, a step, requests out, and its state.
import * as api from './api.js';
import { getMany, setMany } from './batches.js';
import { Chain } from './chain.js';
import { WitsError, mismatch, placeOf, toCount, toId, toMicroseconds, toSeconds } from './errors.js';
import { Ground } from './ground.js';
import { Handle } from './handle.js';
import { Link, toAgent } from './link.js';
import { bind } from './natives.js';
import { Names } from './program.js';
import { Recorder } from './recording.js';
import { Senses } from './senses.js';
import { fieldsOf, readValue, readValues } from './values.js';

/** @import { Column } from './batches.js' */
/** @import { Agents } from './link.js' */
/** @import { Native } from './natives.js' */
/** @import { Program } from './program.js' */
/** @import { Runtime } from './runtime.js' */
/** @import { Value } from './values.js' */

/** By wits_request_kind. */
const REQUESTS = /** @type {const} */ (['', 'start', 'cancel', 'instant', 'dropped', 'resume']);
const VARIABLES = /** @type {const} */ (['fact', 'memory', 'parameter']);

/**
 * @typedef {object} Request
 * @property {Exclude<(typeof REQUESTS)[number], ''>} kind
 * @property {string} action
 * @property {bigint} agent
 * @property {bigint} entity As given to `spawn`.
 * @property {bigint} ticket One run of the action; zero for an instant one.
 * @property {any[]} arguments In the declared order, for a start, an instant or a resume.
 */

/** An image of a world in memory, for rollback. */
export class Snapshot {
  #handle;

  /** @param {Runtime} runtime @param {number} pointer */
  constructor(runtime, pointer) {
    this.#handle = new Handle(runtime, this, 'snapshot', pointer, runtime.c.wits_snapshot_destroy);
  }

  dispose() {
    this.#handle.dispose();
  }
}

/** The program of each snapshot, as an address may be given to a later one. @type {WeakMap<Snapshot, Program>} */
const origins = new WeakMap();

export class World {
  #link;
  #runtime;
  #program;

  /** @param {Runtime} runtime @param {Program} program @param {bigint} seed */
  constructor(runtime, program, seed) {
    this.#runtime = runtime;
    this.#program = program;
    this.#link = new Link(runtime, this, program, seed);
    /** @readonly */
    this.senses = new Senses(this.#link);
    /** @readonly */
    this.ground = new Ground(this.#link);
    /** @readonly */
    this.chain = new Chain(this.#link);
    /** @readonly */
    this.recorder = new Recorder(this.#link);
  }

  /** The `wits_world *`, for the low layer. */
  get pointer() {
    return this.#link.handle.pointer;
  }

  /** The one that it was made with, or last reloaded to. */
  get program() {
    return this.#program;
  }

  /** Halts nothing: despawn first whatever must clean up. */
  dispose() {
    this.#link.handle.dispose();
  }

  // ---- Agents

  /** @param {string} character @param {bigint | number} entity the game's own id, which comes back with requests */
  spawn(character, entity = 0) {
    return this.spawnMany(character, [entity])[0];
  }

  /**
   * @param {string} character
   * @param {number | BigUint64Array | readonly (bigint | number)[]} entities one for each, or just how many
   */
  spawnMany(character, entities) {
    return this.#link.call((c, world, check) => {
      const { id } = this.#link.names.find(['character'], character);
      const isList = Array.isArray(entities) || ArrayBuffer.isView(entities);
      const ids = isList && BigUint64Array.from(Array.from(entities, (each) => toId(each)));
      const count = ids ? ids.length : toCount(entities, 'a count');
      const out = this.#runtime.space(8 * count);
      check(c.wits_spawn(world, id, ids ? this.#runtime.copy(ids) : 0, out, count));
      return this.#link.readAgents(out, count);
    });
  }

  /** Its cancels, and the requests of its clean-up, are there to be read on return. @param {bigint} agent */
  despawn(agent) {
    this.#link.do((c, world) => c.wits_despawn(world, toAgent(agent)));
  }

  /** What `why` and the viewer call it. @param {bigint} agent @param {string} name */
  setName(agent, name) {
    this.#link.do((c, world) => c.wits_set_name(world, toAgent(agent), this.#runtime.text(name)));
  }

  /** All that live, as after a load. */
  agents() {
    const { memory } = this.#runtime;
    return this.#link.call((c, world, check) => {
      const out = this.#runtime.struct(api.wits_agent_info);
      /** @type {{ agent: bigint, entity: bigint, character: string, name: string }[]} */
      const agents = [];
      for (;;) {
        const status = c.wits_next_agent(world, agents.at(-1)?.agent ?? 0n, out);
        if (status === api.WITS_ERROR_NOT_FOUND) return agents;
        check(status);
        const { agent, entity, character, name } = memory.read(api.wits_agent_info, out);
        agents.push({ agent, entity, character: this.#link.names.get(character).name, name: memory.text(name) });
      }
    });
  }

  // ---- Values

  /** Writes a fact, a memory or a parameter. Null gives it its character's value again.
   * @param {string} name @param {bigint} agent @param {Value | null} value */
  set(name, agent, value) {
    this.#link.do((c, world) => {
      const declared = this.#link.names.find(VARIABLES, name);
      const fields = value === null ? null : fieldsOf(this.#runtime, declared, value);
      return c.wits_set(world, declared.id, toAgent(agent), fields ? this.#runtime.struct(api.wits_value, fields) : 0);
    });
  }

  /** @param {string} name @param {bigint} agent */
  get(name, agent) {
    return this.#link.call((c, world, check) => {
      const out = this.#runtime.struct(api.wits_value);
      check(c.wits_get(world, this.#link.names.find(VARIABLES, name).id, toAgent(agent), out));
      return readValue(this.#runtime, out);
    });
  }

  /** Writes one fact of many agents. If a row is bad, it writes the others and then throws.
   * @param {string} name @param {Agents} agents @param {Column} values */
  setMany(name, agents, values) {
    setMany(this.#link, name, agents, values);
  }

  /**
   * Reads one fact or memory of many agents.
   * @template {Column} [T=Column] @param {string} name @param {Agents} agents @param {T} [into] spares a new array
   */
  getMany(name, agents, into) {
    return /** @type {T} */ (getMany(this.#link, name, agents, into));
  }

  /** Tells agents that something has happened.
   * @param {string} stimulus @param {bigint | Agents} agents @param {...Value} values its arguments */
  stimulate(stimulus, agents, ...values) {
    this.#link.do((c, world) => {
      const { id, arguments: shapes } = this.#link.names.find(['stimulus'], stimulus);
      if (values.length > shapes.length) {
        throw new WitsError('argument', `'${stimulus}' has ${shapes.length} arguments, but got ${values.length}`);
      }
      const list = typeof agents === 'bigint' ? [agents] : agents;
      const fields = values.map((value, i) => fieldsOf(this.#runtime, shapes[i], value));
      const given = this.#runtime.structs(api.wits_value, fields);
      return c.wits_stimulate(world, id, this.#link.agents(list), list.length, given, values.length);
    });
  }

  // ---- Steps and requests

  /** Gives what is declared `native` its function. If that throws, it fails, and the step is completed and throws.
   * @param {string} name @param {Native} native */
  bind(name, native) {
    bind(this.#link, name, native);
  }

  /** Lets the agents think. @param {number} seconds of game time, which are rounded to microseconds */
  step(seconds) {
    this.#link.do((c, world) => c.wits_step(world, toMicroseconds(seconds)));
  }

  /** Takes all that are unread. @returns {Request[]} */
  readRequests() {
    return this.#link.call((c, world) =>
      this.#runtime.drain(
        api.wits_request,
        (items, stride, capacity) => c.wits_read_requests(world, items, stride, capacity),
        (request) => ({
          kind: /** @type {Request['kind']} */ (REQUESTS[request.kind]),
          action: this.#link.names.get(request.action).name,
          agent: request.agent,
          entity: request.entity,
          ticket: request.ticket,
          arguments: readValues(this.#runtime, request.arguments, request.argument_count),
        }),
      ),
    );
  }

  /**
   * Ends an action. Gives false if it had already been canceled or finished.
   * @param {Pick<Request, 'action' | 'ticket'>} request that started or resumed it
   * @param {'success' | 'failure'} outcome @param {Value} [result] with success, if the action declares one
   */
  finish(request, outcome = 'success', result = undefined) {
    return this.#link.call((c, world, check) => {
      if (typeof request?.ticket !== 'bigint') throw mismatch('a request', request);
      const code = placeOf(['', 'success', 'failure'], outcome);
      let status;
      if (result === undefined) {
        status = c.wits_finish(world, request.ticket, code);
      } else {
        if (code !== api.WITS_SUCCESS) throw new WitsError('argument', 'an action that fails has no result');
        const fields = fieldsOf(this.#runtime, this.#link.names.find(['action'], request.action), result);
        status = c.wits_finish_with(world, request.ticket, this.#runtime.struct(api.wits_value, fields));
      }
      if (status !== api.WITS_ERROR_STALE) check(status);
      return status === api.WITS_OK;
    });
  }

  /** Ends many with success, and faster. Gives false if any had already ended; the others count.
   * @param {readonly Pick<Request, 'ticket'>[]} requests */
  finishMany(requests) {
    return this.#link.call((c, world, check) => {
      if (!Array.isArray(requests) || requests.some((request) => typeof request?.ticket !== 'bigint'))
        throw mismatch('an array of requests', requests);
      const tickets = BigUint64Array.from(requests, ({ ticket }) => ticket);
      const status = c.wits_finish_batch(world, this.#runtime.copy(tickets), 0, tickets.length);
      if (status !== api.WITS_ERROR_STALE) check(status);
      return status === api.WITS_OK;
    });
  }

  /** `time` is in seconds, and `thought` is how many agents ticked in the last step. */
  stats() {
    return this.#link.call((c, world, check) => {
      const out = this.#runtime.struct(api.wits_stats);
      check(c.wits_world_stats(world, out));
      const { agents, steps, time, bytes, thought } = this.#runtime.memory.read(api.wits_stats, out);
      return { agents, steps: Number(steps), time: toSeconds(time), bytes: Number(bytes), thought };
    });
  }

  // ---- State

  /** A digest of all that can affect the future, which is the same on every platform. */
  hash() {
    return this.#link.call((c, world, check) => {
      const out = this.#runtime.space(8);
      check(c.wits_world_hash(world, out));
      return this.#runtime.memory.view.getBigUint64(out, true);
    });
  }

  /** @param {Snapshot} [earlier] one of the same program, which is overwritten and returned */
  snapshot(earlier) {
    return this.#link.call((c, world, check) => {
      const out = this.#runtime.copy(Uint32Array.of(earlier ? this.#pointerOf(earlier) : 0));
      check(c.wits_snapshot_take(world, out));
      const snapshot = earlier ?? new Snapshot(this.#runtime, this.#runtime.word(out));
      origins.set(snapshot, this.#program);
      return snapshot;
    });
  }

  /** No request is made: the game rolls itself back too. @param {Snapshot} snapshot of any world of this program */
  restore(snapshot) {
    this.#link.do((c, world) => c.wits_snapshot_restore(world, this.#pointerOf(snapshot)));
  }

  /** @param {Snapshot} snapshot */
  #pointerOf(snapshot) {
    const { pointer } = Handle.of(this.#runtime, snapshot, 'snapshot');
    if (origins.get(snapshot) !== this.#program) throw new WitsError('argument', 'the snapshot is of another program');
    return pointer;
  }

  /** The whole world, as a file that loads on every platform. */
  save() {
    return this.#link.call((c, world, check) =>
      this.#runtime.file((bytes, capacity, size) => check(c.wits_save(world, bytes, BigInt(capacity), size))),
    );
  }

  /**
   * Replaces the world's state with a save's, and gives a line for each thing that was dropped, converted or restarted.
   * @param {Uint8Array | ArrayBuffer} bytes
   */
  load(bytes) {
    return this.#link.call((c, world, check) => {
      check(c.wits_load(world, this.#runtime.copy(bytes), BigInt(bytes.byteLength), 0));
      return this.#runtime.memory.text(c.wits_load_report(world));
    });
  }

  /** Moves to a program that was compiled with this world's as `previous`, and reports as `load` does.
   * @param {Program} program */
  reload(program) {
    return this.#link.call((c, world, check) => {
      const handle = Handle.of(this.#runtime, program, 'program');
      const held = handle.hold(); // before any native is halted, which might dispose of it
      const status = c.wits_reload(world, held.pointer);
      if (status) held.release();
      check(status);
      this.#link.hold('program', held);
      this.#link.names = new Names(this.#runtime, held.pointer);
      this.#program = program;
      return this.#runtime.memory.text(c.wits_load_report(world));
    });
  }
}

// A recording, indexed as its frames arrive. Checksums are not read: whoever hands the bytes over has checked them.
import { Agent } from './agent.js';
import { fileEvents } from './events.js';
import { readChangedGround, readGround } from './ground.js';
import { readProgram } from './program.js';
import { Damaged, decode, need, Reader, unlessDamaged } from './reader.js';
import { Shapes } from './shapes.js';
import { TOPIC, Tracks } from './topics.js';
import { lastPassing } from './track.js';

/** @import { Ground } from './ground.js' */
/** @import { Program } from './program.js' */
/**
 * @typedef {object} Step
 * @property {number} index Its place in `steps`.
 * @property {number} number
 * @property {number} time
 * @property {Program} program
 * @property {number} start Its events lie between this offset and the next.
 * @property {number} end
 * @property {number} keyStart The start of the last key step.
 * @property {number} programStart Where its program's frame is.
 * @property {Spent | undefined} spent If it had a budget, or asked one agent.
 */
/**
 * @typedef {object} Spent
 * @property {{ work: number, microseconds: number }} budget Both are 0 for none, and for a replay.
 * @property {boolean} asksOne
 * @property {boolean} isReplay
 * @property {boolean} isDone
 * @property {number} work
 * @property {number} turns
 * @property {number} slices
 */

const FRAME = { program: 1, ground: 2, step: 3, scene: 4 };
const STEP = { key: 1, sliced: 2 };
const MAGIC = 'WITSREC\n';
const VERSION = 1;
const FRAME_HEAD = 5;
const FRAME_TAIL = 4;

export class Recording {
  /** Those that a rollback undid are gone. @type {Step[]} */
  steps = [];
  /** @type {Agent[]} */
  agents = [];
  /** Who has each index now. @type {Agent[]} */
  seats = [];
  /** All who have had each entity. @type {Map<bigint, Set<Agent>>} */
  byEntity = new Map();
  /** What the witnesses have said of the world. */
  news = new Tracks();
  /** All that they have spoken of, of the world or of anyone. @type {Set<number>} */
  topics = new Set();
  /** As it began. @type {Ground | undefined} */
  ground;
  size = 0;
  rollbacks = 0;
  /** Why reading stopped, if it did. */
  damage = '';

  /** @type {Uint8Array} */
  #bytes = new Uint8Array();
  #indexed = 0;
  /** @type {Map<string, Agent>} */
  #byHandle = new Map();
  /** @type {Shapes | undefined} */
  #shapes;
  #programStart = 0;
  /** @type {{ topic: number, at: number, end: number, value?: unknown }[]} */
  #scenes = [];
  /** By topic, the last that was asked for. @type {{ at: number, value: unknown }[]} */
  #lastNews = [];

  /** Takes the next bytes, which may end anywhere. @param {Uint8Array} bytes */
  append(bytes) {
    if (this.damage || !bytes.length) return this;
    if (this.size && this.size + bytes.length > this.#bytes.length) {
      const larger = new Uint8Array(Math.ceil(1.5 * (this.size + bytes.length)));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    if (this.size) this.#bytes.set(bytes, this.size);
    else this.#bytes = bytes;
    this.size += bytes.length;
    try {
      this.#readFrames();
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      this.damage = error.message;
    }
    return this;
  }

  /** @param {number} offset */
  read(offset) {
    return new Reader(this.#bytes, offset, this.size);
  }

  /** The step that holds an event. @param {number} offset */
  stepOf(offset) {
    return this.#lastStep((step) => step.start <= offset);
  }

  /** @param {number} number */
  stepNumbered(number) {
    return this.#lastStep((step) => step.number <= number);
  }

  /** @param {number} time */
  stepAtTime(time) {
    return this.#lastStep((step) => step.time <= time);
  }

  /** It is the same object for as long as it does not change. @param {Step} step */
  groundAt(step) {
    const { ground } = this;
    return ground && (this.newsAt(TOPIC.ground, step, (reader) => readChangedGround(reader, ground)) ?? ground);
  }

  /**
   * The topic's scene, which is read once.
   * @template T
   * @param {number} topic
   * @param {Step} step
   * @param {(reader: Reader) => T} read
   */
  sceneAt(topic, step, read) {
    const scene = this.#scenes.findLast((each) => each.topic === topic && each.at < step.end);
    if (!scene || scene.at === scene.end) return undefined;
    if (!('value' in scene)) scene.value = unlessDamaged(() => read(new Reader(this.#bytes, scene.at, scene.end)));
    return /** @type {T | undefined} */ (scene.value);
  }

  /**
   * The topic's last event since the key step, if any. It is the same object for as long as it does not change.
   * @template T
   * @param {number} topic
   * @param {Step} step
   * @param {(reader: Reader) => T} read
   */
  newsAt(topic, step, read) {
    const at = this.news.of(topic).lastBefore(step.end);
    if (at < step.keyStart) return undefined;
    if (this.#lastNews[topic]?.at !== at)
      this.#lastNews[topic] = { at, value: unlessDamaged(() => read(this.read(at).sized())) };
    return /** @type {T | undefined} */ (this.#lastNews[topic].value);
  }

  /** @param {number} index @param {number} generation */
  find(index, generation) {
    return this.#byHandle.get(`${index}:${generation}`);
  }

  /**
   * The last to have the entity, of the agents that the step's program has known.
   * @param {bigint} entity
   * @param {Step} step
   */
  agentOf(entity, step) {
    let found;
    let latest = step.programStart;
    for (const agent of this.byEntity.get(entity) ?? []) {
      const spawn = agent.tracks.spawns.lastBefore(step.end);
      if (spawn > latest) [found, latest] = [agent, spawn];
    }
    return found;
  }

  /** For printing entities. @param {Step} step */
  namesAt(step) {
    return (/** @type {bigint} */ entity) => this.agentOf(entity, step)?.name;
  }

  /**
   * The agent that a spawn speaks of.
   * @param {number} index
   * @param {number} generation
   */
  seat(index, generation) {
    let agent = this.find(index, generation);
    if (!agent) {
      agent = new Agent(this, index, generation);
      this.#byHandle.set(`${index}:${generation}`, agent);
      this.agents.push(agent);
    }
    return (this.seats[index] = agent);
  }

  /** @param {(step: Step) => boolean} passes */
  #lastStep(passes) {
    return this.steps[Math.max(0, lastPassing(this.steps, passes))];
  }

  #readFrames() {
    if (!this.#indexed) {
      if (this.size < MAGIC.length + 4) return;
      if (decode(this.#bytes.subarray(0, MAGIC.length)) !== MAGIC) throw new Damaged('it is not a Wits recording');
      if (this.read(MAGIC.length).u32() > VERSION) throw new Damaged('it is from a newer Wits');
      this.#indexed = MAGIC.length + 4;
    }
    while (this.#indexed + FRAME_HEAD <= this.size) {
      const reader = this.read(this.#indexed);
      reader.end = this.#indexed + FRAME_HEAD + reader.u32();
      if (reader.end + FRAME_TAIL > this.size) return;
      const kind = reader.byte();
      if (kind === FRAME.step) this.#readStep(reader);
      if (kind === FRAME.ground) this.ground = readGround(reader);
      if (kind === FRAME.scene) this.#scenes.push({ topic: reader.number(), at: reader.at, end: reader.end });
      if (kind === FRAME.program) {
        this.#programStart = reader.at;
        this.#shapes = new Shapes(readProgram(reader));
      }
      this.#indexed = reader.end + FRAME_TAIL;
    }
  }

  /** @param {Reader} reader */
  #readStep(reader) {
    const shapes = need(this.#shapes);
    const start = reader.at;
    const [number, time, flags] = [reader.number(), reader.number(), reader.number()];
    const isKey = (flags & STEP.key) !== 0;
    skipTimings(reader);
    const spent = flags & STEP.sliced ? readSpent(reader) : undefined;
    if (isKey) this.#undoFrom(number);
    const last = this.steps.at(-1);
    if (last && last.number > number) throw new Damaged('its steps are out of order');
    fileEvents(reader, this, shapes);
    // One past its last byte, as a despawn has no bytes of its own and may come last.
    const end = reader.end + 1;
    if (last?.number === number) {
      last.end = end;
      return;
    }
    const keyStart = isKey || !last ? start : last.keyStart;
    this.steps.push({
      index: this.steps.length,
      number,
      time,
      program: shapes.program,
      start,
      end,
      keyStart,
      programStart: this.#programStart,
      spent,
    });
  }

  /** @param {number} number */
  #undoFrom(number) {
    const [first] = this.steps.splice(lastPassing(this.steps, (step) => step.number < number) + 1);
    if (!first) return;
    for (const agent of this.agents) agent.dropFrom(first.start);
    this.news.dropFrom(first.start);
    const unborn = this.agents.filter((agent) => !agent.tracks.spawns.count);
    for (const { index, generation } of unborn) this.#byHandle.delete(`${index}:${generation}`);
    this.agents = this.agents.filter((agent) => agent.tracks.spawns.count);
    this.rollbacks++;
  }
}

/** @param {Reader} reader */
function skipTimings(reader) {
  reader.number();
  reader.number();
  while (reader.number()) reader.sized();
}

/** @param {Reader} reader @returns {Spent} */
function readSpent(reader) {
  const numbers = Array.from({ length: 10 }, () => reader.number());
  const [limit, microseconds, asked, done, work, turns, quota, early, late] = numbers;
  return {
    budget: { work: limit, microseconds },
    asksOne: asked > 0,
    isReplay: quota > 0 && !microseconds,
    isDone: done > 0,
    work,
    turns,
    slices: early + late,
  };
}

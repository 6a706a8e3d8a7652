// One agent's tracks, and what they say of it at any step.
import { dispatcherKinds } from './kinds.js';
import { need, unlessDamaged } from './reader.js';
import { stylingAt } from './styles.js';
import { TOPIC, Tracks } from './topics.js';
import { Track } from './track.js';
import { readValue } from './values.js';

/** @import { Name } from './program.js' */
/** @import { Point, Reader } from './reader.js' */
/** @import { Recording, Step } from './recording.js' */
/** @import { Shape } from './shapes.js' */
/** @import { Value } from './values.js' */

export class Agent {
  // These three are the latest that the recording gives.
  name = '';
  character = '';
  entity = 0n;

  tracks = {
    spawns: new Track(),
    despawns: new Track(),
    tunings: new Track(),
    decisions: new Track(),
    requests: new Track(),
    results: new Track(),
    positions: new Track(),
    paths: new Track(),
    velocities: new Track(),
    waits: new Track(),
  };

  /** What the witnesses have said of it. */
  news = new Tracks();

  /** Facts and memory, by name, as ids need not outlast a load. @type {Map<string, Track>} */
  values = new Map();
  /** One for each decision. @type {Shape[]} */
  shapes = [];

  /** @param {Recording} recording @param {number} index @param {number} generation */
  constructor(recording, index, generation) {
    this.recording = recording;
    this.index = index;
    this.generation = generation;
  }

  /** @param {number} start */
  dropFrom(start) {
    for (const track of [...Object.values(this.tracks), ...this.values.values()]) track.dropFrom(start);
    this.news.dropFrom(start);
    this.shapes.length = this.tracks.decisions.count;
  }

  /**
   * The last event of a topic since its last spawn, if any.
   * @template T
   * @param {number} topic
   * @param {Step} step
   * @param {(reader: Reader) => T} read
   */
  newsAt(topic, step, read) {
    const at = this.news.of(topic).lastBefore(step.end);
    if (at <= this.tracks.spawns.lastBefore(step.end)) return undefined;
    return unlessDamaged(() => read(this.recording.read(at).sized()));
  }

  /** @param {Step} step */
  isPresent(step) {
    const spawn = this.tracks.spawns.lastBefore(step.end);
    return spawn > step.keyStart && spawn > this.tracks.despawns.lastBefore(step.end);
  }

  /** Undefined if the step's program never knew the agent. @param {Step} step */
  characterAt(step) {
    const spawn = this.tracks.spawns.lastBefore(step.end);
    if (!spawn || this.recording.stepOf(spawn).program !== step.program) return undefined;
    const reader = this.recording.read(spawn);
    reader.number();
    return reader.pick(step.program.names, 1);
  }

  /** @param {Step} step @returns {Shape | undefined} */
  shapeAt(step) {
    return this.isPresent(step) ? this.shapes[this.tracks.decisions.countBefore(step.end) - 1] : undefined;
  }

  /** Why it had no turn in the step, or 0 if it had one. @param {Step} step */
  waitAt(step) {
    const at = this.tracks.waits.lastBefore(step.end);
    return at > this.tracks.spawns.lastBefore(step.end) ? this.recording.read(at).number() : 0;
  }

  /** The events that moved it. */
  get moves() {
    const step = this.recording.steps.at(-1);
    const fact = step && this.#placingFact(step);
    return (fact && this.values.get(fact.name)) ?? this.tracks.positions;
  }

  /** A dispatcher with no body has none, though it has the fact. @param {Step} step */
  positionAt(step) {
    const position = this.#recordedPositionAt(step);
    const isBodiless = dispatcherKinds(step.program)?.has(this.character) && (!this.entity || !position?.some(Boolean));
    return isBodiless ? undefined : position;
  }

  /** @param {Step} step */
  #recordedPositionAt(step) {
    const fact = this.#placingFact(step);
    if (fact) return /** @type {Point | undefined} */ (this.valueAt(fact, step));
    const at = this.tracks.positions.lastBefore(step.end);
    return at ? this.recording.read(at).point() : undefined;
  }

  /** The fact that it stands at, unless position events say where. @param {Step} step */
  #placingFact({ program }) {
    return program.perception?.position ?? (this.tracks.positions.count ? undefined : program.position);
  }

  /** @param {Step} step */
  pathAt(step) {
    const at = this.tracks.paths.lastBefore(step.end);
    const reader = this.recording.read(at);
    // A walker's path is told again after each spawn, and a game's own is not.
    const since = this.tracks.velocities.count ? this.tracks.spawns.lastBefore(step.end) : 0;
    return at > since ? reader.list(() => reader.point()) : [];
  }

  /** The one that `go` asks for, if any. @param {Step} step */
  velocityAt(step) {
    const at = this.tracks.velocities.lastBefore(step.end);
    return at > this.tracks.spawns.lastBefore(step.end) ? this.recording.read(at).point() : undefined;
  }

  /**
   * A fact or memory of the step's program.
   * @param {Name} name
   * @param {Step} step
   */
  valueAt(name, step) {
    const at = this.values.get(name.name)?.lastBefore(step.end) ?? 0;
    return at > step.programStart ? readValue(this.recording.read(at), name.type) : undefined;
  }

  /** Its value, and in words where that came from. @param {Name} parameter @param {Step} step */
  parameterAt(parameter, step) {
    const tuned = this.tuningAt(step).get(parameter);
    const cause = parameter.name.startsWith('handler.') ? 'swapped' : 'set by the game';
    if (tuned !== undefined) return { value: tuned, origin: `${cause} for this agent` };
    const skewed = stylingAt(this, step)?.skews.get(parameter);
    if (skewed) return skewed;
    const morph = this.morphAt(step);
    const blended = morph?.blend.get(parameter);
    if (morph && blended !== undefined) return { value: blended, origin: `from its morph into ${morph.into.name}` };
    const { names } = step.program;
    // Counted, so that a damaged recording cannot send it round in a circle.
    for (
      let character = this.characterAt(step), left = names.length;
      character && left--;
      character = names[character.parent - 1]
    ) {
      const override = character.overrides.findLast(({ of }) => of === parameter);
      if (override)
        return {
          value: override.value,
          origin: override.isSetting ? 'from a setting' : `from character ${character.name}`,
        };
    }
    return { value: parameter.value, origin: 'as declared' };
  }

  /** Undefined unless it is on its way to another character. @param {Step} step */
  morphAt(step) {
    const { names } = step.program;
    return this.newsAt(TOPIC.morph, step, (reader) => {
      const into = names[reader.number() - 1];
      return into && { into, percent: reader.number(), blend: readParameters(reader, names) };
    });
  }

  /** The parameters that the game has set for this agent. @param {Step} step @returns {Map<Name, Value>} */
  tuningAt(step) {
    const at = this.tracks.tunings.lastBefore(step.end);
    if (at <= Math.max(step.programStart, this.tracks.spawns.lastBefore(step.end))) return new Map();
    return readParameters(this.recording.read(at), step.program.names);
  }
}

/** @param {Reader} reader @param {Name[]} names */
function readParameters(reader, names) {
  /** @type {Map<Name, Value>} */
  const values = new Map();
  for (let id; (id = reader.number());) values.set(names[id - 1], readValue(reader, need(names[id - 1]).type));
  return values;
}

// What the user is looking at: the step, the agent and the node. Every part of the page is drawn from this.
import { changes, clamp } from './dom.js';
import { Inquiry } from './inquiry.js';
import { Account } from './recording/account.js';
import { subtree } from './recording/program.js';
import { TOPIC } from './recording/topics.js';
import { printValue, SECOND } from './recording/values.js';
import { Why } from './recording/why.js';
import { Theme } from './theme.js';

/** @import { Game } from './game.js' */
/** @import { Player } from './play/player.js' */
/** @import { Agent } from './recording/agent.js' */
/** @import { Statement } from './recording/program.js' */
/** @import { Recording } from './recording/recording.js' */
/** @import { Type, Value } from './recording/values.js' */
/** @typedef {{ keys: string[], does: string, run: (key: string) => void }} Shortcut */
/** @typedef {{ element: HTMLElement, draw: () => void, shortcuts?: Shortcut[] }} Part A piece of the page. */

const FEWEST_STEPS_SHOWN = 20;
// A turn-based game has steps of no length, and others of many seconds. They are played as if they took this long.
const INSTANT_PLAYED = SECOND / 30;
const LONGEST_PLAYED = SECOND;

/** The agent to show until another is chosen. @param {Recording} recording It has a step. */
function firstWithMind({ agents, steps }) {
  return agents.find((agent) => (agent.characterAt(steps[0])?.root ?? -1) >= 0) ?? agents.at(0);
}

export class View {
  theme = new Theme();
  /** The running game, if the page is live. @type {Game | undefined} */
  game;
  /** The person who plays the selected agent, if one does. @type {Player | undefined} */
  player;
  /** @type {Agent | undefined} */
  agent;
  /** The selected node, by its path, which outlasts a reload. */
  path = '';
  search = '';
  playing = false;
  /** Whether it keeps to the newest step. */
  following = false;
  speed = 1;
  /** The title of the panel that is open. */
  panel = 'Why';
  /** Where on the plan the pointer is. @type {number[] | undefined} */
  pointer;
  /** By name. With no map the page chooses, and an empty one is none. @type {{ map?: string, layer: string }} */
  heat = { layer: '' };
  inquiry = new Inquiry();

  // Worked out before each drawing.
  /** The agents that match the search. @type {Agent[]} */
  listed = [];
  /** @type {Why | undefined} */
  why;
  /** What the selected agent believes. @type {Account | undefined} */
  account;
  /** The selected agent's statements. @type {Statement[]} */
  tree = [];
  /** @type {Statement | undefined} */
  node;
  /** The indices of the first and last steps that the timeline and the plots show. */
  range = { from: 0, to: 0 };

  #number = 0;
  /** How long the step has been shown, while playing. */
  #shownFor = 0;
  #stepsShown = Infinity;
  #lastDrawn = 0;
  #scheduled = false;
  #draw;
  #listChanged = changes();
  #whyChanged = changes();

  /** @param {Recording} recording It has a step. @param {() => void} draw */
  constructor(recording, draw) {
    this.recording = recording;
    this.agent = firstWithMind(recording);
    this.#draw = draw;
    if (recording.topics.has(TOPIC.story)) this.panel = 'Story';
    // Colors are dealt now, to the uppermost branches first, so that they do not depend on what is looked at first.
    const branches = this.step.program.statements.filter(({ parent }) => parent && parent.children.length > 1);
    for (const { name } of branches.sort((a, b) => a.depth - b.depth)) this.theme.branch(name);
  }

  get step() {
    return this.recording.stepNumbered(this.following ? Infinity : this.#number);
  }

  /** Changes what is shown, and draws it in the next frame. @param {Partial<View>} change */
  set(change = {}) {
    Object.assign(this, change);
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame((now) => this.#frame(now));
  }

  /** @param {number} index */
  seek(index) {
    const { steps } = this.recording;
    const step = steps[clamp(Math.round(index), 0, steps.length - 1)];
    this.#number = step.number;
    this.#shownFor = 0;
    this.set({ following: false });
  }

  togglePlay() {
    const playing = !this.playing && !this.following;
    this.seek(playing && !this.game && this.step === this.recording.steps.at(-1) ? 0 : this.step.index);
    this.#lastDrawn = performance.now();
    this.set({ playing });
  }

  /** Takes a recording that has grown, or one that replaces it. @param {Recording} recording */
  update(recording) {
    const same = this.agent && recording.find(this.agent.index, this.agent.generation);
    this.set({ recording, agent: same ?? firstWithMind(recording) });
  }

  /** @param {number} factor Above 1 to zoom in. */
  zoomTime(factor) {
    const all = this.recording.steps.length - 1;
    const shown = Math.max(FEWEST_STEPS_SHOWN, Math.round(Math.min(this.#stepsShown, all) / factor));
    this.#stepsShown = shown < all ? shown : Infinity;
    this.range.from = Math.round(this.step.index - shown / 2);
    this.set();
  }

  /** Where a step lies in the range, from 0 to 1. @param {number} index */
  shareOf(index) {
    return (index - this.range.from) / Math.max(1, this.range.to - this.range.from);
  }

  /** @param {number} share */
  indexAt(share) {
    return Math.round(this.range.from + clamp(share, 0, 1) * (this.range.to - this.range.from));
  }

  /**
   * With agents' names for their entities.
   * @param {Value} value
   * @param {Type} type
   */
  print(value, type) {
    return printValue(value, type, this.step.time, this.recording.namesAt(this.step));
  }

  /** @param {number} now */
  #frame(now) {
    this.#scheduled = false;
    if (this.playing) this.#advance(clamp(now - this.#lastDrawn, 0, 250) / 1000);
    this.#lastDrawn = now;
    this.player?.advance(now);
    this.#derive();
    this.#draw();
  }

  /** @param {number} seconds */
  #advance(seconds) {
    const { steps } = this.recording;
    let { step } = this;
    this.#shownFor += seconds * SECOND * this.speed;
    for (let next; (next = steps[step.index + 1]); step = next) {
      const length = Math.min(next.time - step.time, LONGEST_PLAYED) || INSTANT_PLAYED;
      if (this.#shownFor < length) break;
      this.#shownFor -= length;
    }
    const ended = step === this.recording.steps.at(-1);
    this.#number = step.number;
    this.set({ playing: !ended, following: ended && this.game !== undefined });
  }

  #derive() {
    const { recording, agent, step } = this;
    const search = this.search.trim().toLowerCase();
    if (this.#listChanged(recording, recording.size, search, search && step)) {
      const matches = (text = '') => text.toLowerCase().includes(search);
      this.listed = recording.agents.filter(
        (each) => matches(each.name) || matches(each.character) || matches(each.shapeAt(step)?.branch),
      );
    }
    if (this.#whyChanged(agent, step, step.end)) {
      const character = agent?.characterAt(step);
      const before = this.why?.root;
      this.why = agent && character && new Why(agent, character, step);
      this.account = agent && character && new Account(agent, step);
      if (this.why?.root !== before) this.tree = this.why?.root ? subtree(this.why.root) : [];
    }
    this.inquiry.update(agent, step);
    this.node = this.tree.find(({ path }) => path === this.path);

    // The range turns like a page, rather than slide, so that lanes and plots are seldom drawn anew.
    const last = recording.steps.length - 1;
    const shown = Math.min(this.#stepsShown, last);
    const inside = step.index >= this.range.from && step.index <= this.range.from + shown;
    const from = clamp(inside ? this.range.from : step.index - Math.round(shown / 5), 0, last - shown);
    this.range = { from, to: from + shown };
  }
}

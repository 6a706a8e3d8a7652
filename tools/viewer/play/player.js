// A person playing one of a running game's agents: the keys and the mouse, made into a pad.
import { clamp } from '../dom.js';

/** @import { Game } from '../game.js' */
/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Step } from '../recording/recording.js' */
/** @import { View } from '../view.js' */

// The game lets go of a pad that has been silent for 600 ms.
const REPEAT_MS = 100;
const LEAST_GAP_MS = 15;
// In meters a step. More is a respawn, and is not shown as a slide.
const LONGEST_STRIDE = 3;

/** Right and down the screen. They go by where a key is, so they serve any layout. @type {Record<string, number[]>} */
const WAYS = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** The game's buttons, lowest bit first. @param {Game} game */
export function buttonsOf(game) {
  const entries = game.state.pad?.buttons.split(',').filter((entry) => entry.trim()) ?? [];
  return entries.slice(0, 32).map((entry) => {
    const [code, ...words] = entry.trim().split(' ');
    return { code, label: words.join(' ') };
  });
}

export class Player {
  /** The codes of the keys and mouse buttons that are down. @type {Set<string>} */
  #held = new Set();
  /** The same, of those pressed since the last pad went. @type {Set<string>} */
  #pressed = new Set();
  /** The pointer, in pixels from the middle of the map, where the played agent is kept. */
  #aim = [0, 0];
  #isSending = false;
  #isStale = false;
  #ending = new AbortController();
  #timer = setInterval(() => this.#send(), REPEAT_MS);
  /** @type {Step | undefined} */
  #shown;
  #shownSince = 0;
  /** How far the picture is from the step before to the shown one, from 0 to 1. */
  #blend = 1;
  #view;
  #game;

  /** @param {View} view @param {Game} game @param {bigint} entity @param {HTMLElement} stage */
  constructor(view, game, entity, stage) {
    this.#view = view;
    this.#game = game;
    /** It outlasts the agent, in a game that spawns another after each death. */
    this.entity = entity;
    game.isUrgent = true;
    this.#listen(stage);
    this.#send();
  }

  giveBack() {
    clearInterval(this.#timer);
    this.#ending.abort();
    this.#game.isUrgent = false;
    this.#game.send(this.#pad());
    this.#view.set({ player: undefined });
  }

  /** Call it before each drawing. @param {number} now */
  advance(now) {
    const { step, recording } = this.#view;
    if (step !== this.#shown) [this.#shown, this.#shownSince] = [step, now];
    const before = recording.steps[step.index - 1];
    this.#blend =
      before && step.time > before.time
        ? clamp((1000 * (now - this.#shownSince)) / (step.time - before.time), 0, 1)
        : 1;
    const agent = recording.agentOf(this.entity, step);
    if (agent) this.#view.agent = agent;
    if (this.#blend < 1) this.#view.set();
  }

  /**
   * A game takes fewer steps than the screen has frames, so bodies glide from the step before.
   * @param {Agent} agent
   * @returns {Point | undefined}
   */
  placeOf(agent) {
    const { step, recording } = this.#view;
    const to = agent.positionAt(step);
    const from = to && this.#blend < 1 && agent.positionAt(recording.steps[step.index - 1]);
    if (!from || Math.hypot(...from.map((part, axis) => to[axis] - part)) > LONGEST_STRIDE) return to;
    const [x, y, z] = from.map((part, axis) => part + (to[axis] - part) * this.#blend);
    return [x, y, z];
  }

  /** @param {HTMLElement} stage */
  #listen(stage) {
    const options = { capture: true, signal: this.#ending.signal };
    /** @param {string} code @param {boolean} isDown */
    const hold = (code, isDown) => {
      if (isDown === this.#held.has(code)) return;
      if (isDown) for (const set of [this.#held, this.#pressed]) set.add(code);
      else this.#held.delete(code);
      this.#send();
    };
    const letGo = () => {
      this.#held.clear();
      this.#send();
    };
    /** @param {KeyboardEvent} event */
    const onKey = (event) => {
      const isDown = event.type === 'keydown';
      // The browser keeps its own keys, and takes the releases of ours while it has them.
      if (event.ctrlKey || event.metaKey || event.altKey) return letGo();
      const isOurs = event.code in WAYS || buttonsOf(this.#game).some(({ code }) => code === event.code);
      if (isOurs || event.key === 'Tab') event.preventDefault();
      if (isOurs) hold(event.code, isDown);
      else if (isDown && event.key === 'Escape') this.giveBack();
      // Of the viewer's keys, only those that pause the game and zoom the map are left.
      if (isOurs || !/^[pP+=-]$/.test(event.key)) event.stopPropagation();
    };
    /** @param {MouseEvent} event */
    const onMouse = ({ type, target, button, clientX, clientY }) => {
      const { left, top, width, height } = stage.getBoundingClientRect();
      this.#aim = [clientX - left - width / 2, clientY - top - height / 2];
      if (type === 'mousemove') this.#send();
      else hold(`Mouse${button}`, type === 'mousedown' && target instanceof HTMLCanvasElement);
    };
    for (const type of /** @type {const} */ (['keydown', 'keyup'])) addEventListener(type, onKey, options);
    for (const type of /** @type {const} */ (['mousedown', 'mousemove', 'mouseup']))
      addEventListener(type, onMouse, options);
    addEventListener('contextmenu', (event) => event.preventDefault(), options);
    addEventListener('blur', ({ target }) => target === window && letGo(), options);
    addEventListener(
      'pagehide',
      () => {
        this.giveBack();
        this.#game.sendAtOnce(this.#pad());
      },
      options,
    );
  }

  /** A way on the screen, in the game's axes. The game cuts its length to 1. @param {number[]} way */
  #inGame([right, down]) {
    return this.#view.recording.ground?.zIsUp ? [right, -down, 0] : [right, 0, down];
  }

  #pad() {
    const ways = [...this.#held].flatMap((code) => (code in WAYS ? [WAYS[code]] : []));
    const move = [0, 1].map((axis) => Math.sign(ways.reduce((sum, way) => sum + way[axis], 0)));
    const buttons = buttonsOf(this.#game).reduce(
      (sum, { code }, bit) => sum + (this.#held.has(code) || this.#pressed.has(code) ? 2 ** bit : 0),
      0,
    );
    const entity = this.#ending.signal.aborted ? '0' : String(this.entity);
    return { do: 'pad', entity, move: this.#inGame(move), look: this.#inGame(this.#aim), buttons };
  }

  /** One pad is on its way at a time, and the next is made only then, so input never queues up. */
  async #send() {
    if (this.#game.ended) return this.giveBack();
    this.#isStale = true;
    if (this.#isSending) return;
    this.#isSending = true;
    while (this.#isStale && !this.#ending.signal.aborted) {
      const sent = this.#game.send(this.#pad());
      this.#isStale = [...this.#pressed].some((code) => !this.#held.has(code));
      this.#pressed.clear();
      await Promise.all([sent, new Promise((resolve) => setTimeout(resolve, LEAST_GAP_MS))]);
    }
    this.#isSending = false;
  }
}

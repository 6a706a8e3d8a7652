// The viewer, in a frame of its own, following a match that is played in the page instead of behind a server.
import { Game } from '../../viewer/game.js';
import { open, say } from '../../viewer/layout.js';
import { STALL_MS } from './trial.js';

/** @import { View } from '../../viewer/view.js' */
/** @import { Match } from './match.js' */

// A match that cannot keep up slows down, and leaves the rest of each frame to the editor.
const MOST_MS_PER_FRAME = 10;
const MOST_SECONDS_OWED = 0.1;

export class Stage extends Game {
  /** @type {(view: View) => void} */
  onDraw = () => {};
  /** @type {Match | undefined} */
  #match;
  /** @type {View | undefined} */
  #view;
  #isFull = false;
  #owed = 0;
  #lastFrame = 0;

  constructor() {
    super(() => {});
    requestAnimationFrame((now) => this.#frame(now));
  }

  get hash() {
    return this.#match?.hash;
  }

  /** Shows a new match from its first step. Breakpoints carry over. @param {Match} match */
  begin(match) {
    const { breakpoints } = this.state;
    this.#match = match;
    this.ended = '';
    this.state = { paused: false, breakpoints: [], stopped_by: null, message: '' };
    for (const node of breakpoints) this.send({ do: 'break', node, on: true });
    this.#step(match);
    this.#show(match);
    this.#view?.set({ following: true, playing: false });
  }

  /** @param {Record<string, any>} command As in docs/live.md. */
  async send(command) {
    const [match, state] = [this.#match, this.state];
    if (!match || this.ended) return;
    try {
      if (command.do === 'set') {
        state.message = match.edit(command.agent, command.generation, command.name, command.value);
      } else if (command.do === 'break') {
        match.setBreakpoint(command.node, command.on);
        state.breakpoints = state.breakpoints.filter((node) => node !== command.node);
        if (command.on) state.breakpoints.push(command.node);
      } else {
        Object.assign(state, { paused: command.do !== 'resume', stopped_by: null, message: '' });
        if (command.do === 'step') this.#step(match);
      }
    } catch (error) {
      state.message = /** @type {Error} */ (error).message;
    }
    if (command.do === 'step') this.#show(match);
    this.#view?.set();
  }

  /** The match waits while one looks at its past. @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const [match, view] = [this.#match, this.#view];
    const seconds = Math.min((now - this.#lastFrame) / 1000, MOST_SECONDS_OWED);
    this.#lastFrame = now;
    const runs = () => !this.ended && !this.state.paused;
    if (!match || !view?.following || !runs()) return;
    this.#owed += seconds * view.speed;
    if (this.#owed < match.stepSeconds) return;
    const start = performance.now();
    do {
      this.#step(match);
      this.#owed -= match.stepSeconds;
    } while (this.#owed >= match.stepSeconds && runs() && performance.now() - start < MOST_MS_PER_FRAME);
    this.#owed %= match.stepSeconds;
    if (performance.now() - start > STALL_MS)
      Object.assign(this.state, { paused: true, message: 'Paused, as a step took so long that it stalled the page.' });
    this.#show(match);
  }

  /** @param {Match} match */
  #step(match) {
    try {
      this.state.stopped_by = match.step();
      this.state.paused ||= this.state.stopped_by !== null;
      const { result } = match;
      this.ended = result ? `${result} Its hash is ${match.hash}.` : '';
    } catch (error) {
      this.ended = `The match cannot go on: ${/** @type {Error} */ (error).message}.`;
    }
  }

  /** @param {Match} match */
  #show(match) {
    const { bytes, isWhole } = match.read(this.#isFull);
    this.#isFull = this.extend(bytes, isWhole);
    if (this.recording.steps.length)
      (this.#view ??= open(this.recording, this, (view) => this.onDraw(view))).update(this.recording);
    else if (this.#view) this.#view.set();
    else say(this.ended);
  }
}

Object.assign(window, { stage: new Stage() });

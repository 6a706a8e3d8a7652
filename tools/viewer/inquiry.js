// Which of the selected agent's queries is looked at, and which of its candidates. The map and a panel share it.
import { clamp } from './dom.js';
import { attemptsUpTo, fateOf, readAttempt } from './recording/queries.js';

/** @import { Agent } from './recording/agent.js' */
/** @import { Attempt, Candidate } from './recording/queries.js' */
/** @import { Step } from './recording/recording.js' */

const MOST_ATTEMPTS = 20;

export class Inquiry {
  /** Where the last attempts are in the recording, newest first. @type {number[]} */
  offsets = [];
  /** @type {Attempt | undefined} */
  attempt;
  /** The place of that one in `offsets`. */
  ago = 0;
  /** The only fate that is listed, or empty for all. */
  fate = '';
  /** The candidates with that fate. @type {Candidate[]} */
  listed = [];
  /** @type {Candidate | undefined} */
  selected;
  /** @type {Candidate | undefined} */
  hovered;

  /** @type {Agent | undefined} */
  #agent;

  /** It goes back to the newest attempt whenever that changes. @param {Agent | undefined} agent @param {Step} step */
  update(agent, step) {
    const offsets = agent ? attemptsUpTo(agent, step, MOST_ATTEMPTS) : [];
    if (agent === this.#agent && offsets[0] === this.offsets[0]) return;
    [this.#agent, this.offsets] = [agent, offsets];
    this.open(0);
  }

  /** @param {number} ago */
  open(ago) {
    const at = this.offsets[(this.ago = clamp(ago, 0, this.offsets.length - 1))];
    this.attempt = this.#agent && at ? readAttempt(this.#agent, at) : undefined;
    this.selected = this.hovered = undefined;
    this.list('');
  }

  /** @param {string} fate */
  list(fate) {
    this.fate = fate;
    this.listed = this.attempt?.candidates.filter((each) => !fate || fateOf(each) === fate) ?? [];
  }

  /** @param {number} by */
  selectNext(by) {
    const place = this.listed.findIndex((each) => each === this.selected);
    this.selected = this.listed[clamp(place + by, 0, this.listed.length - 1)];
    this.hovered = undefined;
  }
}

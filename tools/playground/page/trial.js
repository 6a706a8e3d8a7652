// Remembers that an example's text stalled the page, so that a refresh does not play it and stall again.
import { readDraft, writeDraft } from './drafts.js';

/** How long the page may be kept from answering. */
export const STALL_MS = 2000;
const TRIAL_MS = 2000;
// Stored beside the drafts, under a name that no file has.
const MARK = '.on-trial';

/** A stalled page can store nothing, so the mark is made beforehand, and taken away if the page goes on answering. */
export class Trial {
  #example;
  #timer = 0;
  #deadline = 0;

  /** @param {string} example */
  constructor(example) {
    this.#example = example;
    /** Whether the last one, perhaps before a refresh, was never passed. @readonly */
    this.hadFailed = readDraft(example, MARK) !== null;
  }

  begin() {
    clearTimeout(this.#timer);
    writeDraft(this.#example, MARK, '');
    this.#deadline = performance.now() + TRIAL_MS + STALL_MS;
    this.#timer = setTimeout(() => this.end(), TRIAL_MS);
  }

  end() {
    clearTimeout(this.#timer);
    if (performance.now() < this.#deadline) writeDraft(this.#example, MARK, null);
    this.#deadline = 0;
  }
}

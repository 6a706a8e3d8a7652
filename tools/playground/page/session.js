// One example on the page: takes the editor's text into the match, and tells the editor how that went.
import { WitsError } from 'wits';

import { make } from '../../viewer/dom.js';
import { Editor } from './editor.js';
import { Match, Refused } from './match.js';
import { Trial } from './trial.js';

/** @import { Navmesh, Wits } from 'wits' */
/** @import { Report } from './editor.js' */
/** @import { Example } from './examples.js' */
/** @import { Sources } from './match.js' */
/** @import { Stage } from './stage.js' */
/** @typedef {{ wits: Wits, levels: Map<string, Navmesh>, seed: () => number }} Setting */

// A pause in typing, so that the 1 on the way to 15 is not played.
const SETTLE_MS = 300;

/** @param {unknown} error @param {string} failure What it kept from happening. @returns {Report} */
function reportOf(error, failure) {
  if (!(error instanceof WitsError || error instanceof Refused)) throw error;
  const diagnostics = error instanceof WitsError ? error.diagnostics : [];
  const count = diagnostics.filter(({ isError }) => isError).length;
  const cause = count ? `${count} error${count > 1 ? 's' : ''}` : error.message;
  return { status: count ? 'failed' : 'refused', headline: `${failure}: ${cause}.`, diagnostics, notes: [] };
}

export class Session {
  frame = make('iframe', { title: 'The match' });
  /** @type {Stage | undefined} */
  #stage;
  /** @type {Match | undefined} */
  #match;
  #setting;
  #originals;
  #trial;
  #timer = 0;

  /**
   * It begins once its frame is in the page.
   * @param {Setting} setting
   * @param {Example} example
   * @param {Sources} originals
   */
  constructor(setting, example, originals) {
    this.#setting = setting;
    this.#originals = originals;
    this.#trial = new Trial(example.name);
    this.editor = new Editor(example.name, originals, example.hint.file, () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#reload(), SETTLE_MS);
    });
    this.frame.src = `playground/page/stage.html#agent=${example.agent ?? ''}`;
    this.frame.onload = () => this.#connect(/** @type {any} */ (this.frame.contentWindow).stage);
  }

  /** The page is closing, or showing another example. */
  leave() {
    this.#trial.end();
  }

  dispose() {
    clearTimeout(this.#timer);
    this.leave();
    this.frame.remove();
    this.#match?.dispose();
  }

  /** If the editor's text cannot be played, the last that could is, or else the example as it came. */
  restart() {
    if (!this.#stage) return;
    clearTimeout(this.#timer);
    this.#trial.begin();
    const fallbacks = [
      { sources: this.#match?.sources, name: 'the last good program' },
      { sources: this.#originals, name: 'the original example' },
    ];
    try {
      this.#succeed('Playing. Edits take effect as you type.', this.#begin(this.editor.sources));
    } catch (error) {
      const playing = fallbacks.find(({ sources }) => sources && this.#tryToBegin(sources));
      this.editor.tell(reportOf(error, playing ? `Playing ${playing.name} instead` : 'Not restarted'));
    }
  }

  /** @param {Stage} stage */
  #connect(stage) {
    const { classList } = document.documentElement;
    let isFirst = true;
    stage.onDraw = (view) => {
      // The button for the theme is the viewer's, and each example has a new viewer.
      if (isFirst && view.theme.dark !== classList.contains('dark')) view.theme.toggle();
      isFirst = false;
      classList.toggle('dark', view.theme.dark);
      this.editor.follow(view);
    };
    this.#stage = stage;
    if (this.#trial.hadFailed && this.editor.isChanged) this.#holdBack();
    else this.restart();
  }

  #holdBack() {
    this.#begin(this.#originals);
    const headline = 'Playing the original example instead: your text stalled the page last time.';
    this.editor.tell({ status: 'refused', headline, diagnostics: [], notes: ['Press Restart to play it anyway.'] });
  }

  #reload() {
    const match = this.#match;
    this.#trial.begin();
    try {
      if (!match || this.#stage?.ended) this.#succeed('Restarted with your edit.', this.#begin(this.editor.sources));
      else this.#succeed('Reloaded into the running match.', match, match.reload(this.editor.sources));
    } catch (error) {
      const report = reportOf(error, 'Keeping the last good program');
      if (/during a match/.test(report.headline)) report.notes.push('Press Restart to play it.');
      this.editor.tell(report);
    }
  }

  /** @param {Sources} sources */
  #begin(sources) {
    const { wits, levels, seed } = this.#setting;
    const match = new Match(wits, sources, levels, seed());
    this.#match?.dispose();
    this.#match = match;
    this.#stage?.begin(match);
    return match;
  }

  /** @param {Sources} sources */
  #tryToBegin(sources) {
    try {
      return this.#begin(sources);
    } catch (error) {
      if (error instanceof Refused) return undefined;
      throw error;
    }
  }

  /** @param {string} headline @param {Match} match */
  #succeed(headline, match, changes = '') {
    const notes = [...match.doubts.map((doubt) => `Warning: ${doubt}.`), changes];
    this.editor.tell({ status: 'running', headline, diagnostics: match.warnings, notes });
  }
}

// One file in the editor. The browser's own text area does the editing, unseen, over a copy of the text in color.
import { box, make } from '../../viewer/dom.js';
import { highlight } from '../../viewer/source.js';

/** @import { Diagnostic } from 'wits' */

const INDENT = '  ';

/** Columns count characters, and not UTF-16 units. @param {string} line @param {Diagnostic} diagnostic */
function underline(line, { column, length, isError }) {
  const characters = [...line];
  const marked = characters.slice(column - 1, column - 1 + Math.max(1, length)).join('');
  const before = characters.slice(0, column - 1).join('');
  const after = line.slice(before.length + marked.length);
  return box(`underline ${isError ? 'error' : 'warning'}`, before, make('u', {}, marked || '\u00a0'), after);
}

export class Sheet {
  #area;
  #ink = box('ink');
  /** @type {string[]} */
  #lines = [];
  /** @type {HTMLElement[]} */
  #rows = [];
  /** @type {Map<number, string>} */
  #statuses = new Map();

  /** @param {string} name @param {string} text @param {() => void} onInput */
  constructor(name, text, onInput) {
    this.#area = make('textarea', {
      value: text,
      ariaLabel: name,
      spellcheck: false,
      autocapitalize: 'off',
      wrap: 'off',
    });
    this.#area.oninput = () => {
      this.showStatuses(new Map());
      this.#paint();
      onInput();
    };
    this.#area.onkeydown = (event) => this.#press(event);
    // It may scroll to the caret before the copy below it has grown.
    this.#area.onscroll = () => this.#area.scrollTo(0, 0);
    this.#ink.ariaHidden = 'true';
    this.element = box('scroller', box('sheet', this.#ink, this.#area));
    this.#paint();
  }

  get text() {
    return this.#area.value;
  }

  /** As if it were typed, so that it can be undone. @param {string} text */
  replace(text) {
    this.#area.focus();
    this.#area.select();
    this.#type(text);
    this.goTo(1, 1);
  }

  /** @param {number} line @param {number} column */
  goTo(line, column) {
    const before = [
      ...this.#lines.slice(0, line - 1),
      [...(this.#lines[line - 1] ?? '')].slice(0, column - 1).join(''),
    ];
    this.#area.focus({ preventScroll: true });
    this.#area.selectionStart = this.#area.selectionEnd = before.join('\n').length;
    this.#reveal(line);
  }

  /** @param {number} line Zero for none. */
  showFocus(line) {
    this.#ink.querySelector('.focus')?.classList.remove('focus');
    this.#rows[line - 1]?.classList.add('focus');
    this.#reveal(line);
  }

  /** @param {Map<number, string>} statuses By line. */
  showStatuses(statuses) {
    for (const line of this.#statuses.keys()) if (!statuses.has(line)) delete this.#rows[line - 1]?.dataset.status;
    for (const [line, status] of statuses) this.#rows[line - 1]?.setAttribute('data-status', status);
    this.#statuses = statuses;
  }

  /** @param {readonly Diagnostic[]} diagnostics */
  showProblems(diagnostics) {
    for (const old of this.#ink.querySelectorAll('.underline')) old.remove();
    for (const row of this.#rows) row.classList.remove('error', 'warning');
    for (const diagnostic of diagnostics) {
      const row = this.#rows[diagnostic.line - 1];
      row?.append(underline(this.#lines[diagnostic.line - 1], diagnostic));
      if (diagnostic.isError) row?.classList.remove('warning');
      if (!row?.classList.contains('error')) row?.classList.add(diagnostic.isError ? 'error' : 'warning');
    }
  }

  /** @param {number} line */
  #reveal(line) {
    const { scrollTop, clientHeight } = this.element;
    const top = this.#rows[line - 1]?.offsetTop ?? scrollTop;
    if (top < scrollTop || top > scrollTop + clientHeight * 0.9) this.element.scrollTop = top - clientHeight / 3;
  }

  /** Only the lines between those that begin and end the text as before are made anew. */
  #paint() {
    const [old, lines] = [this.#lines, this.text.split('\n')];
    const common = Math.min(old.length, lines.length);
    let [head, tail] = [0, 0];
    while (head < common && old[head] === lines[head]) head++;
    while (head + tail < common && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
    const fresh = lines.slice(head, lines.length - tail).map((line) => box('row', ...highlight(line)));
    const kept = this.#rows.slice(old.length - tail);
    for (const row of this.#rows.slice(head, old.length - tail)) row.remove();
    for (const row of fresh) this.#ink.insertBefore(row, kept.at(0) ?? null);
    [this.#lines, this.#rows] = [lines, [...this.#rows.slice(0, head), ...fresh, ...kept]];
  }

  /** Nothing newer keeps the browser's undo. @param {string} text */
  #type(text) {
    document.execCommand('insertText', false, text);
  }

  /** Tab indents, so Escape is how a keyboard leaves. @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing) return;
    const { selectionStart, selectionEnd } = this.#area;
    const upToCaret = this.text.slice(0, selectionStart);
    const line = upToCaret.slice(upToCaret.lastIndexOf('\n') + 1);
    if (event.key === 'Escape') this.#area.blur();
    else if (event.key === 'Tab' && selectionStart === selectionEnd) this.#type(INDENT);
    else if (event.key === 'Enter') this.#type(`\n${line.match(/^\s*/)?.[0]}${/\{\s*$/.test(line) ? INDENT : ''}`);
    else return;
    event.preventDefault();
  }
}

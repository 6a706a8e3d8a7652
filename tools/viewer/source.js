// The source beside the tree. It shows the selected node, or else what is running.
import { box, changes, make, span } from './dom.js';
import { decode } from './recording/reader.js';

/** @import { SourceFile, Statement } from './recording/program.js' */
/** @import { Part, View } from './view.js' */

// Keywords are contextual, so a line's first word is told by its place. Only the words inside a line are listed.
const TOKENS = new RegExp(
  [
    /(?<comment>\/\/.*)/,
    /(?<literal>"(?:[^"\\]|\\.)*"|\b\d[\w.]*|\b(?:true|false|none)\b)/,
    /(?<label>(?<=^\s*)[\p{L}\d_]+(?=:))/u,
    /(?<word>(?<=^\s*(?:[\p{L}\d_]+:\s*)?)[a-z_]+(?= [^=]|$))/u,
    /(?<clause>\b(?:when|while|cooldown|timeout|and|or|not|if|then|else)\b)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** @param {string} text One line. */
export function highlight(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    pieces.push(text.slice(done, index), span(Object.keys(groups).find((kind) => groups[kind]) ?? '', token));
    done = index + token.length;
  }
  return [...pieces, text.slice(done)];
}

/** @param {View} view @returns {Part} */
export function source(view) {
  /** A file that the user has picked. It holds until another node is selected. */
  let picked = '';
  const files = make('select', {
    ariaLabel: 'File',
    onchange() {
      picked = files.value;
      view.set();
    },
  });
  const code = box('scroller code');
  /** @type {HTMLElement[]} */
  let lines = [];
  /** @type {HTMLElement[]} */
  let marked = [];

  /**
   * A behavior that is called from several places has a statement for each, so one that ran comes first.
   * @param {SourceFile} file
   * @param {number} line
   */
  function selectLine(file, line) {
    const here = view.tree.filter((statement) => statement.file === file && statement.line === line);
    const best = here.find((statement) => view.why?.verdict(statement).status !== 'idle') ?? here.at(0);
    if (best) view.set({ path: best.path });
  }

  /** @param {SourceFile | undefined} file */
  function show(file) {
    lines = file
      ? decode(file.bytes)
          .split(/\r\n?|\n/)
          .map((text, i) =>
            make(
              'div',
              { className: 'line', onclick: () => selectLine(file, i + 1) },
              span('text', ...highlight(text)),
            ),
          )
      : [];
    code.replaceChildren(...lines);
    files.replaceChildren(
      ...view.step.program.files.map(({ name }) =>
        make('option', { value: name, selected: name === file?.name }, name),
      ),
    );
  }

  /** @param {SourceFile | undefined} file @param {Statement | undefined} focus */
  function mark(file, focus) {
    for (const line of marked) line.removeAttribute('data-status');
    marked = [];
    for (const statement of view.tree) {
      const line = statement.file === file && lines[statement.line - 1];
      const status = line && !line.dataset.status && view.why?.verdict(statement).status;
      if (!status || status === 'idle') continue;
      line.dataset.status = status;
      marked.push(line);
    }
    code.querySelector('.focus')?.classList.remove('focus');
    if (focus?.file === file && focus) lines[focus.line - 1]?.classList.add('focus');
  }

  const [pathChanged, fileChanged, marksChanged, focusChanged] = [changes(), changes(), changes(), changes()];
  return {
    element: box('source', box('head', files), code),
    draw() {
      const {
        why,
        step: { program },
      } = view;
      if (pathChanged(view.path)) picked = '';
      const focus = view.node ?? why?.story.last?.shape.running.at(-1) ?? why?.root;
      const file = program.files.find(({ name }) => name === picked) ?? focus?.file ?? program.files.at(0);
      if (fileChanged(file)) show(file);
      if (marksChanged(file, focus, why)) mark(file, focus);
      const line = focusChanged(file, focus) && focus?.file === file && focus && lines[focus.line - 1];
      if (line && Math.abs(line.offsetTop - code.scrollTop - code.clientHeight / 2) > code.clientHeight * 0.3) {
        code.scrollTop = line.offsetTop - code.clientHeight / 2;
      }
    },
  };
}

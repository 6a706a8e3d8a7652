// Why a node ran or did not: what `wits why` would print.
import { box, changes, make, span } from '../dom.js';

/** @import { Verdict } from '../recording/why.js' */
/** @import { Part, View } from '../view.js' */

/** @param {Verdict} verdict @param {boolean} asked */
function verdictRow({ statement, status, text }, asked) {
  const row = box(
    asked ? 'verdict asked' : 'verdict',
    span('mark'),
    span('', span('name', statement.name), `: ${text}`),
  );
  row.dataset.status = status;
  row.style.setProperty('--depth', String(statement.depth));
  return row;
}

/** @param {View} view */
function explain({ why, account, node }) {
  if (!why?.root)
    return [make('p', { className: 'quiet' }, why?.heading() ?? 'There is no decision to explain at this step.')];
  // With no node to ask about, the tree already shows everything, so this keeps to what stood in the way.
  const all = why.verdicts(node ?? why.root);
  const verdicts = node ? all : all.filter(({ status }) => status !== 'idle');
  const ran = node && why.verdict(node).status === 'running';
  const parameters = why.parametersIn(verdicts);
  const lastEnd = node && why.lastEnd(node);
  return [
    node
      ? make('h3', {}, `${ran ? 'Why' : 'Why not'} ${node.path}?`, span('quiet', `${node.file.name}:${node.line}`))
      : make('h3', {}, 'The last decision', span('quiet', 'Select any node to ask “why not?”')),
    ...verdicts.map((verdict) => verdictRow(verdict, verdict.statement === node)),
    lastEnd ? make('p', { className: 'last-end' }, lastEnd) : '',
    parameters.length ? make('h4', {}, 'Parameters') : '',
    ...parameters.map((text) => box('parameter', text)),
    ...(account?.sections() ?? []).flatMap(({ heading, lines }) => [
      make('h4', {}, heading),
      ...lines.map((text) => box('parameter', text)),
    ]),
    make('p', { className: 'heading quiet' }, why.heading()),
  ];
}

/** @param {View} view @returns {Part} */
export function whyPanel(view) {
  const element = box('why');
  const changed = changes();
  return { element, draw: () => changed(view.why, view.node) && element.replaceChildren(...explain(view)) };
}

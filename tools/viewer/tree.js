// The selected agent's tree, with what became of each node.
import { box, changes, clamp, make, setText, span } from './dom.js';
import { dutyOf } from './recording/chain.js';
import { ancestors, subtree } from './recording/program.js';

/** @import { Statement } from './recording/program.js' */
/** @import { Why } from './recording/why.js' */
/** @import { Part, View } from './view.js' */

/** @param {View} view @param {Statement} statement @param {() => void} onFold */
function nodeRow(view, statement, onFold) {
  const { game } = view;
  const { path, name, keyword, children, depth } = statement;
  const reason = span('reason');
  const fold = make('span', { className: children.length ? 'fold' : 'leaf', onclick: children.length ? onFold : null });
  const breakpoint =
    game &&
    make('button', {
      className: 'breakpoint',
      title: 'Break here (B)',
      ariaLabel: `Break on ${path}`,
      onclick: () => game.toggleBreakpoint(path),
    });
  const element = make(
    'div',
    {
      className: 'node',
      role: 'treeitem',
      ariaLevel: String(depth + 1),
      onclick: ({ target }) =>
        target !== fold && view.set({ path: view.path === path && target !== breakpoint ? '' : path }),
    },
    breakpoint ?? '',
    fold,
    span('mark'),
    span('name', name),
    span('keyword', name.split(/[# ]/)[0] === keyword ? '' : keyword),
    reason,
  );
  element.dataset.path = path;
  element.style.setProperty('--depth', String(depth));
  /** @param {Why} why @param {boolean} open */
  const show = (why, open) => {
    const { status, text } = why.verdict(statement);
    element.dataset.status = status;
    element.title = text;
    element.ariaSelected = String(statement === view.node);
    element.ariaExpanded = children.length ? String(open) : null;
    if (breakpoint) breakpoint.ariaPressed = String(game.state.breakpoints.includes(path));
    setText(reason, text);
  };
  return { element, show };
}

/** @param {View} view */
function describe({ agent, why, step, recording }) {
  if (!agent) return 'No agent was recorded.';
  if (!agent.isPresent(step)) {
    const despawn = agent.tracks.despawns.lastBefore(step.end);
    return despawn ? `gone since step ${recording.stepOf(despawn).number}` : 'not there at this step';
  }
  if (!why?.root) return `${agent.character} · runs no behavior`;
  const decided = why.story.last?.step ?? step.number;
  const when = decided === step.number ? 'decided in this step' : `asleep since step ${decided}`;
  return [why.character.name, ...dutyOf(agent, step), when].join(' · ');
}

/** @param {View} view @returns {Part} */
export function tree(view) {
  const [dot, name, about] = [span('dot'), make('h2'), span('quiet')];
  const list = make('div', { className: 'scroller', role: 'tree', ariaLabel: 'Behavior tree' });
  /** By path: what the user has opened or shut. The rest opens as decisions go into it. @type {Map<string, boolean>} */
  const chosen = new Map();
  /** @type {Map<Statement, ReturnType<typeof nodeRow>>} */
  const rows = new Map();
  /** @type {Statement[]} */
  let shown = [];

  /** @param {Statement} statement */
  const isOpen = (statement) =>
    (view.node && ancestors(view.node).includes(statement)) ||
    (chosen.get(statement.path) ?? view.why?.wentInto(statement) ?? false);
  /** @param {Statement} statement */
  const toggle = (statement) => {
    chosen.set(statement.path, !isOpen(statement));
    view.set(view.node && ancestors(view.node).includes(statement) ? { path: statement.path } : {});
  };
  /** @param {number} by */
  const selectNext = (by) => {
    const next = clamp(shown.findIndex((statement) => statement === view.node) + by, 0, shown.length - 1);
    view.set({ path: shown[next]?.path ?? '' });
  };
  const [treeChanged, shownChanged, nodeChanged] = [changes(), changes(), changes()];
  return {
    element: box('tree', box('head', dot, name, about), list),
    draw() {
      const { agent, why } = view;
      dot.style.background = agent ? view.theme.character(view.why?.character.name ?? agent.character) : '';
      setText(name, agent?.name ?? '');
      setText(about, (about.title = describe(view)));
      if (treeChanged(view.tree)) rows.clear();
      shown = why?.root ? subtree(why.root, isOpen) : [];
      const elements = shown.map((statement) => {
        const row = rows.get(statement) ?? nodeRow(view, statement, () => toggle(statement));
        rows.set(statement, row);
        if (why) row.show(why, isOpen(statement));
        return row.element;
      });
      if (shownChanged(view.tree, shown.map(({ number }) => number).join())) list.replaceChildren(...elements);
      if (nodeChanged(view.node) && view.node) rows.get(view.node)?.element.scrollIntoView({ block: 'nearest' });
    },
    shortcuts: [
      { keys: ['k', 'j'], does: 'Ask why of the node above or below', run: (key) => selectNext(key === 'k' ? -1 : 1) },
      { keys: ['Enter'], does: 'Open or shut the node', run: () => view.node && toggle(view.node) },
      { keys: ['Escape'], does: 'Let go of the node', run: () => view.set({ path: '' }) },
    ],
  };
}

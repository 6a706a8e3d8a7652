// The selected agent's relations, a table each.
import { box, changes, make, span } from '../dom.js';
import { relationsAt } from '../recording/rows.js';
import { table } from './table.js';

/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {ReturnType<typeof relationsAt>[number]} relation */
function relationTable(view, { name, columns, rows }) {
  return table(
    'rows',
    [name, ...columns.map((column) => column.name)],
    rows.map((row, index) => ({
      cells: [span('quiet', String(index + 1)), ...row.map((value, i) => view.print(value, columns[i].type))],
    })),
  );
}

/** @param {View} view @returns {Part} */
export function rowsPanel(view) {
  const element = box('');
  const changed = changes();
  return {
    element,
    draw() {
      const { agent, step } = view;
      if (!changed(agent, step, step.end)) return;
      const relations = agent ? relationsAt(agent, step) : [];
      const empty = relations.filter(({ rows }) => !rows.length).map(({ name }) => name);
      const note = !relations.length ? 'No relations.' : empty.length ? `Empty: ${empty.join(', ')}.` : '';
      element.replaceChildren(
        ...relations.filter(({ rows }) => rows.length).map((relation) => relationTable(view, relation)),
        note && make('p', { className: 'quiet empty' }, note),
      );
    },
  };
}

// The selected agent's plans, and why each was taken and kept.
import { box, changes, make, span } from '../dom.js';
import { plansAt } from '../recording/plans.js';

/** @import { Line, Section } from '../recording/plans.js' */
/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {Line} line */
function lineRow(view, { depth, status, statement, subject: [before, name, bindings], fate }) {
  const row = box(
    'verdict link',
    span('mark'),
    span('', before, span('name', name), span('quiet', bindings), ': ', span('fate', fate)),
  );
  row.title = `${statement.file.name}:${statement.line}`;
  row.onpointerdown = () => view.set({ path: statement.path });
  row.dataset.status = status;
  row.style.setProperty('--depth', String(depth));
  return row;
}

/** @param {View} view @param {Section} section */
function sectionRows(view, { heading, lines, step, omitted }) {
  return [
    step
      ? make('h4', { className: 'link', onpointerdown: () => view.seek(step.index) }, heading)
      : make('h3', {}, heading),
    ...lines.map((line) => lineRow(view, line)),
    omitted ? make('p', { className: 'quiet' }, `${omitted} more that came to nothing`) : '',
  ];
}

/** @param {View} view @returns {Part} */
export function planPanel(view) {
  const element = box('why plan');
  const changed = changes();
  return {
    element,
    draw() {
      const { agent, step } = view;
      if (!changed(agent, step, step.end)) return;
      const rows = (agent ? plansAt(agent, step) : []).flatMap((section) => sectionRows(view, section));
      if (rows.length) element.replaceChildren(...rows);
      else element.replaceChildren(make('p', { className: 'quiet' }, 'It has not planned by this step.'));
    },
  };
}

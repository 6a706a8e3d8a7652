// The selected agent's parameters, and where each value came from.
import { box, changes, setText, span } from '../dom.js';
import { KIND } from '../recording/program.js';
import { table } from './table.js';
import { valueField } from './value.js';

/** @import { Name } from '../recording/program.js' */
/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {Name} name */
function parameterRow(view, name) {
  const value = valueField(view, name, () => view.why?.parameter(name).value);
  const origin = span('');
  const show = () => {
    value.show();
    setText(origin, view.why?.parameter(name).origin ?? '');
  };
  return { cells: [span('name', name.name), value.element, origin], show };
}

/** @param {View} view @returns {Part} */
export function parametersPanel(view) {
  const element = box('');
  /** @type {ReturnType<typeof parameterRow>[]} */
  let rows = [];
  const programChanged = changes();
  return {
    element,
    draw() {
      const { program } = view.step;
      if (programChanged(program)) {
        rows = program.names.filter(({ kind }) => kind === KIND.parameter).map((name) => parameterRow(view, name));
        element.replaceChildren(table('parameters', ['Parameter', 'Value', 'Origin'], rows));
      }
      for (const row of rows) row.show();
    },
  };
}

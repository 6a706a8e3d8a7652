// The selected agent's parameters, and where each value came from.
import { box, changes, span } from '../dom.js';
import { KIND } from '../recording/program.js';
import { table } from './table.js';

/** @import { Part, View } from '../view.js' */

/** @param {View} view @returns {Part} */
export function parametersPanel(view) {
  const element = box('');
  const changed = changes();
  return {
    element,
    draw() {
      const { why, agent, step } = view;
      if (!changed(why?.character, agent, step.keyStart, agent?.tracks.tunings.lastBefore(step.end))) return;
      const rows = step.program.names.flatMap((name) => {
        if (!why || name.kind !== KIND.parameter) return [];
        const { value, origin } = why.parameter(name);
        return { cells: [span('name', name.name), view.print(value, name.type), origin] };
      });
      element.replaceChildren(table('parameters', ['Parameter', 'Value', 'Origin'], rows));
    },
  };
}

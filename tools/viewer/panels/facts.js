// The selected agent's facts and memory, with plots. In a running game they can be changed.
import { box, changes, make, measure, onDrag, span } from '../dom.js';
import { KIND } from '../recording/program.js';
import { drawPlot } from './plot.js';
import { valueField } from './value.js';

/** @import { Name } from '../recording/program.js' */
/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {Name} name */
function factRow(view, name) {
  const value = valueField(view, name, () => view.agent?.valueAt(name, view.step));
  const canvas = make('canvas');
  onDrag(canvas, ({ offsetX }) => view.seek(view.indexAt(offsetX / canvas.clientWidth)));
  const element = box(
    'fact',
    span('name', name.name, span('keyword', name.kind === KIND.memory ? 'memory' : '')),
    value.element,
    canvas,
  );
  element.dataset.name = name.name;
  return { name, element, canvas, show: value.show };
}

/** @param {View} view @returns {Part} */
export function factsPanel(view) {
  const playhead = box('playhead');
  const [list, plots] = [box(''), box('plots', playhead)];
  const size = measure(plots, () => view.set());
  /** @type {ReturnType<typeof factRow>[]} */
  let rows = [];
  const [programChanged, plotsChanged] = [changes(), changes()];
  return {
    element: box('facts', list, plots),
    draw() {
      const {
        agent,
        range,
        recording,
        step: { program, index },
      } = view;
      const width = Math.floor(size.width);
      if (programChanged(program)) {
        rows = program.names
          .filter(({ kind }) => kind === KIND.fact || kind === KIND.memory)
          .map((name) => factRow(view, name));
        list.replaceChildren(...rows.map((row) => row.element));
      }
      for (const row of rows) row.show();
      playhead.style.translate = `${view.shareOf(index) * width}px`;
      if (!plotsChanged(rows, agent, recording.size, range.from, range.to, width, view.theme.dark) || !agent) return;
      for (const { canvas, name } of rows) drawPlot(canvas, view, agent, name, width);
    },
  };
}

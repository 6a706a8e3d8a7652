// The selected agent's facts and memory, with plots. In a running game they can be changed.
import { box, changes, make, measure, onDrag, setText, span } from '../dom.js';
import { KIND } from '../recording/program.js';
import { printValue } from '../recording/values.js';
import { drawPlot } from './plot.js';

/** @import { Name } from '../recording/program.js' */
/** @import { Part, View } from '../view.js' */

/** @param {View} view @param {Name} name */
function editor(view, name) {
  const input = make('input', {
    className: 'value',
    ariaLabel: name.name,
    spellcheck: false,
    title: 'Type a value, and press Enter',
    onfocus() {
      // The game knows entities by number, not by name.
      const value = view.agent?.valueAt(name, view.step);
      if (value !== undefined) input.value = printValue(value, name.type, view.step.time);
      input.select();
    },
    onblur: () => view.set(),
    onkeydown({ key }) {
      const { agent, game } = view;
      if (key !== 'Enter' || !agent) return;
      game?.send({ do: 'set', agent: agent.index, generation: agent.generation, name: name.name, value: input.value });
      input.blur();
    },
  });
  return input;
}

/** @param {View} view @param {Name} name */
function factRow(view, name) {
  const value = view.game ? editor(view, name) : span('value');
  const canvas = make('canvas');
  onDrag(canvas, ({ offsetX }) => view.seek(view.indexAt(offsetX / canvas.clientWidth)));
  const element = box(
    'fact',
    span('name', name.name, span('keyword', name.kind === KIND.memory ? 'memory' : '')),
    value,
    canvas,
  );
  element.dataset.name = name.name;
  const show = () => {
    const now = view.agent?.valueAt(name, view.step);
    const text = now === undefined ? '' : view.print(now, name.type);
    if (!(value instanceof HTMLInputElement)) setText(value, (value.title = text));
    else if (document.activeElement !== value) value.value = text;
  };
  return { name, element, canvas, show };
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

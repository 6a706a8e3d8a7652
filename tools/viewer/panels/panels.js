// The tabs under the tree. A new panel is a file in this folder, and a row of the table here.
import { box, changes, make } from '../dom.js';
import { beliefsPanel } from './beliefs.js';
import { bodyPanel } from './body.js';
import { commandPanel } from './command.js';
import { costsPanel } from './costs.js';
import { factsPanel } from './facts.js';
import { mailPanel } from './mail.js';
import { missionPanel } from './mission.js';
import { parametersPanel } from './parameters.js';
import { planPanel } from './plan.js';
import { queriesPanel } from './queries.js';
import { requestsPanel } from './requests.js';
import { rowsPanel } from './rows.js';
import { scoresPanel } from './scores.js';
import { strategyPanel } from './strategy.js';
import { whyPanel } from './why.js';

/** @import { Part, View } from '../view.js' */

const PANELS = [
  { title: 'Why', create: whyPanel },
  { title: 'Facts', create: factsPanel },
  { title: 'Requests', create: requestsPanel },
  { title: 'Parameters', create: parametersPanel },
  { title: 'Costs', create: costsPanel },
  { title: 'Beliefs', create: beliefsPanel },
  { title: 'Queries', create: queriesPanel },
  { title: 'Command', create: commandPanel },
  { title: 'Mail', create: mailPanel },
  { title: 'Mission', create: missionPanel },
  { title: 'Plan', create: planPanel },
  { title: 'Rows', create: rowsPanel },
  { title: 'Scores', create: scoresPanel },
  { title: 'Strategy', create: strategyPanel },
  { title: 'Body', create: bodyPanel },
];

/**
 * Only the open panel is drawn.
 * @param {View} view
 * @returns {Part}
 */
export function panels(view) {
  /** @param {number} index */
  const select = (index) => view.set({ panel: PANELS[index].title });
  const openPanel = () => PANELS.findIndex(({ title }) => title === view.panel);
  const parts = PANELS.map(({ create }) => create(view));
  const tabs = PANELS.map(({ title }, i) => make('button', { role: 'tab', onclick: () => select(i) }, title));
  const body = make('div', { className: 'scroller', role: 'tabpanel' });
  const openChanged = changes();
  return {
    element: box('panels card', make('div', { className: 'head', role: 'tablist' }, ...tabs), body),
    draw() {
      const open = openPanel();
      if (openChanged(open)) {
        tabs.forEach((tab, i) => (tab.ariaSelected = String(i === open)));
        body.replaceChildren(parts[open].element);
      }
      parts[open].draw();
    },
    shortcuts: [
      {
        keys: PANELS.slice(0, 9).map((_, i) => String(i + 1)),
        does: 'Open a panel',
        run: (key) => select(Number(key) - 1),
      },
      {
        keys: ['q', 'e'],
        does: 'The panel before or after',
        run: (key) => select((openPanel() + (key === 'q' ? PANELS.length - 1 : 1)) % PANELS.length),
      },
      ...parts.flatMap((part) => part.shortcuts ?? []),
    ],
  };
}

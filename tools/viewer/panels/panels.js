// The tabs under the tree. A new panel is a file in this folder, and a row of the table here.
import { box, changes, make } from '../dom.js';
import { TOPIC } from '../recording/topics.js';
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
import { racePanel } from './race.js';
import { requestsPanel } from './requests.js';
import { rowsPanel } from './rows.js';
import { scoresPanel } from './scores.js';
import { storyPanel } from './story.js';
import { strategyPanel } from './strategy.js';
import { whyPanel } from './why.js';

/** @import { Part, View } from '../view.js' */

const PANELS = [
  { title: 'Why', create: whyPanel },
  { title: 'Facts', create: factsPanel },
  { title: 'Requests', create: requestsPanel },
  { title: 'Parameters', create: parametersPanel },
  { title: 'Costs', create: costsPanel },
  { title: 'Beliefs', create: beliefsPanel, topics: [TOPIC.beliefs] },
  { title: 'Queries', create: queriesPanel, topics: [TOPIC.query] },
  { title: 'Command', create: commandPanel, topics: [TOPIC.chain] },
  { title: 'Mail', create: mailPanel, topics: [TOPIC.mail] },
  { title: 'Mission', create: missionPanel, topics: [TOPIC.mission] },
  { title: 'Plan', create: planPanel, topics: [TOPIC.plan, TOPIC.planning] },
  { title: 'Rows', create: rowsPanel, topics: [TOPIC.rows] },
  { title: 'Scores', create: scoresPanel, topics: [TOPIC.scores] },
  { title: 'Strategy', create: strategyPanel, topics: [TOPIC.strategy] },
  { title: 'Story', create: storyPanel, topics: [TOPIC.story] },
  { title: 'Race', create: racePanel, topics: [TOPIC.race] },
  { title: 'Body', create: bodyPanel, topics: [TOPIC.feelings, TOPIC.gaze, TOPIC.demeanor] },
];

/**
 * Only the open panel is drawn. One with topics has a tab only if it is open, or the recording tells of one.
 * @param {View} view
 * @returns {Part}
 */
export function panels(view) {
  /** @param {number} index */
  const select = (index) => view.set({ panel: PANELS[index].title });
  const openPanel = () => PANELS.findIndex(({ title }) => title === view.panel);
  /** @param {number} index */
  const hasTab = (index) =>
    index === openPanel() || (PANELS[index].topics?.some((topic) => view.recording.topics.has(topic)) ?? true);
  /** @param {number} by */
  function turn(by) {
    const shown = [...PANELS.keys()].filter(hasTab);
    select(shown[(shown.indexOf(openPanel()) + by + shown.length) % shown.length]);
  }
  const parts = PANELS.map(({ create }) => create(view));
  const tabs = PANELS.map(({ title }, i) =>
    make('button', { role: 'tab', name: title, onclick: () => select(i) }, title),
  );
  const body = make('div', { className: 'scroller', role: 'tabpanel' });
  const [openChanged, tabsChanged] = [changes(), changes()];
  return {
    element: box('panels card', make('div', { className: 'head', role: 'tablist' }, ...tabs), body),
    draw() {
      const open = openPanel();
      if (tabsChanged(open, view.recording, view.recording.topics.size))
        tabs.forEach((tab, i) => Object.assign(tab, { ariaSelected: String(i === open), hidden: !hasTab(i) }));
      if (openChanged(open)) body.replaceChildren(parts[open].element);
      parts[open].draw();
    },
    shortcuts: [
      {
        keys: PANELS.slice(0, 9).map((_, i) => String(i + 1)),
        does: 'Open a panel',
        run: (key) => select(Number(key) - 1),
      },
      { keys: ['q', 'e'], does: 'The panel before or after', run: (key) => turn(key === 'q' ? -1 : 1) },
      ...parts.flatMap((part) => part.shortcuts ?? []),
    ],
  };
}

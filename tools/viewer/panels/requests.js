// What the selected agent has asked of the game, and how each request ended.
import { box, changes, span } from '../dom.js';
import { requestsUpTo } from '../recording/requests.js';
import { printNumber, SECOND } from '../recording/values.js';
import { table } from './table.js';

/** @import { Request } from '../recording/requests.js' */
/** @import { Part, View } from '../view.js' */

const MOST_SHOWN = 40;
const STATUSES = {
  succeeded: 'succeeded',
  instant: 'succeeded',
  failed: 'failed',
  canceled: 'halted',
  dropped: 'halted',
};

/** @param {View} view @param {Request} request */
function requestRow(view, { action, values, step, ending }) {
  const result = span('', span('mark'), ending?.outcome ?? 'running');
  result.dataset.status = ending ? STATUSES[ending.outcome] : 'running';
  const written = values.map(({ name, type, value }) => `${name}: ${view.print(value, type)}`).join(', ');
  const took = ending ? `${printNumber((ending.step.time - step.time) / SECOND)} s` : '';
  return {
    cells: [String(step.number), span('', span('name', action), `(${written})`), result, took],
    onclick: () => view.seek(step.index),
  };
}

/** @param {View} view @returns {Part} */
export function requestsPanel(view) {
  const element = box('');
  const changed = changes();
  return {
    element,
    draw() {
      const { agent, step } = view;
      if (!changed(agent, agent?.tracks.requests.lastBefore(step.end), agent?.tracks.results.lastBefore(step.end)))
        return;
      const rows = agent ? requestsUpTo(agent, step, MOST_SHOWN).map((request) => requestRow(view, request)) : [];
      element.replaceChildren(table('requests', ['Step', 'Request', 'Result', 'Took'], rows));
    },
  };
}

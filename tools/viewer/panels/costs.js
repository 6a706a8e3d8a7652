// The costliest behaviors, over the whole recording, of the agents that the search finds; and what budgets
// were spent on.
import { box, changes, span } from '../dom.js';
import { costsOf, spendingOf } from '../recording/costs.js';
import { table } from './table.js';

/** @import { Part, View } from '../view.js' */

const MOST_SHOWN = 40;
// Counting takes in every decision, so while steps arrive or play it waits this long between counts.
const REST_MS = 1000;

/** @param {View} view */
function costRows(view) {
  const costs = costsOf(view.listed);
  const total = costs.reduce((sum, { statement, visits, tests }) => sum + (statement.parent ? 0 : visits + tests), 0);
  // An only child would just repeat its parent.
  const telling = costs.filter(({ statement: { parent } }) => parent?.children.length !== 1);
  return telling.slice(0, MOST_SHOWN).map(({ statement: { path }, visits, tests }) => {
    const percent = `${((100 * (visits + tests)) / total).toFixed(1)}%`;
    const share = box('share', percent);
    share.style.setProperty('--share', percent);
    return {
      cells: [span('name', path), visits.toLocaleString('en'), tests.toLocaleString('en'), share],
      onclick: () => view.set({ path }),
    };
  });
}

/** None, unless some step was sliced. @param {View} view */
function budgetTables(view) {
  const rows = spendingOf(view.recording.steps)
    .slice(0, MOST_SHOWN)
    .map(({ name, steps, cut, work, turns, slices }) => ({
      cells: [
        span('name', name),
        ...[steps, cut].map((count) => count.toLocaleString('en')),
        ...[work, turns, slices].map((sum) => (sum / steps).toFixed(1)),
      ],
    }));
  const headings = ['Budget', 'Steps', 'Cut short', 'Work a step', 'Turns a step', 'Slices a step'];
  return rows.length ? [table('costs budgets', headings, rows)] : [];
}

/** @param {View} view @returns {Part} */
export function costsPanel(view) {
  const element = box('');
  const changed = changes();
  let resting = false;
  return {
    element,
    draw() {
      if (resting || !changed(view.listed)) return;
      element.replaceChildren(
        ...budgetTables(view),
        table('costs', ['Behavior, with all under it', 'Statements visited', 'Tests made', 'Share'], costRows(view)),
      );
      resting = true;
      setTimeout(() => {
        resting = false;
        view.set();
      }, REST_MS);
    },
  };
}

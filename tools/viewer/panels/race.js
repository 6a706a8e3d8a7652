// A race: its gaps and places over time, and its standings.
import { box, changes, make, measure, onDrag, span } from '../dom.js';
import { raceAt, raceFor } from '../recording/race.js';
import { colorOf, drawGaps, drawPlaces, runsOf } from './gaps.js';
import { table } from './table.js';

/** @import { Race, Racer } from '../recording/race.js' */
/** @import { Part, View } from '../view.js' */
/** @import { Run } from './gaps.js' */

/** @param {number | undefined} meters */
const wordGap = (meters) => (meters === undefined ? '' : `${meters >= 0.5 ? '+' : ''}${Math.round(meters)} m`);

/** @param {View} view @param {Race} race @param {Racer} racer */
function rowOf(view, race, racer) {
  const { agent, place, state, lap, group, isPlayer, gap, aim, level } = racer;
  const name = span('name', agent?.name ?? '');
  name.style.color = colorOf(view, race, racer);
  const reasons = state === 'racing' ? [wordGap(gap), wordGap(aim), level?.toFixed(2) ?? ''] : ['', '', ''];
  const stage = state === 'racing' ? `${lap} of ${race.laps}` : state;
  return {
    cells: [String(place), name, isPlayer ? 'player' : (group ?? ''), stage, ...reasons],
    onclick: () => view.set({ agent: agent ?? view.agent }),
  };
}

/** @param {View} view @param {string} title @param {string} key */
function plot(view, title, key) {
  const [canvas, now] = [make('canvas'), box('now')];
  const frame = box('arcs', canvas, now);
  const size = measure(frame, () => view.set());
  onDrag(frame, ({ clientX }) => view.seek(view.indexAt((clientX - frame.getBoundingClientRect().left) / size.width)));
  return { element: box('', box('race-key', span('name', title), span('quiet', key)), frame), canvas, now, size };
}

/** @param {View} view @returns {Part} */
export function racePanel(view) {
  const gaps = plot(view, 'Gaps', " to the player. Dashed: the selected rider's aim.");
  const places = plot(view, 'Places', '');
  const standings = box('');
  const whole = box('race', box('race-plots', gaps.element, places.element), standings);
  const none = make('p', { className: 'quiet empty' }, 'No race.');
  const [rangeChanged, lookChanged, stepChanged] = [changes(), changes(), changes()];
  /** @type {Run[]} */
  let runs = [];
  return {
    element: box('', whole, none),
    draw() {
      const { recording, agent, step, range, theme } = view;
      const manager = raceFor(recording, step, agent);
      const race = manager && raceAt(manager, step);
      const { width } = gaps.size;
      [whole.hidden, none.hidden] = [!race, Boolean(race)];
      if (!race || !width) return;
      if (rangeChanged(manager, range.from, range.to, recording.size, recording.rollbacks, width))
        runs = runsOf(view, manager, width);
      if (lookChanged(runs, agent, theme.dark)) {
        drawGaps(gaps.canvas, view, race, runs, width);
        drawPlaces(places.canvas, view, race, runs, width);
      }
      for (const { now } of [gaps, places]) now.style.left = `${view.shareOf(step.index) * (width - 1)}px`;
      if (!stepChanged(manager, step, step.end, theme.dark)) return;
      const rows = race.racers.map((racer) => rowOf(view, race, racer));
      standings.replaceChildren(
        table('rows standings', ['', manager.name, 'Group', 'Lap', 'Gap', 'Aim', 'Level'], rows),
      );
    },
  };
}

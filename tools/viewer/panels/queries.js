// The selected agent's queries: each candidate's value by factor, and why each loser lost.
import { box, changes, make, span } from '../dom.js';
import { scaleOf, scoreColor } from '../map/candidates.js';
import { fateOf, headingOf, printScore, reasonFor } from '../recording/queries.js';
import { printNumber } from '../recording/values.js';

/** @import { Attempt, Candidate, Factor } from '../recording/queries.js' */
/** @import { Part, View } from '../view.js' */

// Rows are made as they are scrolled to, so that playing does not wait for hundreds of them.
const ROWS_AT_ONCE = 40;

/** @param {View} view @param {() => void} change */
const acting = (view, change) => () => {
  change();
  view.set();
};

/** @param {Candidate} candidate */
const printPlace = ({ position, facing }) =>
  [position, facing].flatMap((point) => point?.map((part) => part.toFixed(1)).join(', ') ?? []).join(' facing ');

/** @param {Factor} factor @param {number | undefined} value */
function valueCell({ isRequirement, weight }, value) {
  if (value === undefined) return make('td', { className: 'quiet', title: 'It did not need testing' }, '·');
  if (isRequirement) return make('td', { className: value ? 'met' : 'unmet' }, value ? '✓' : '✕');
  const bar = box('share', (value * weight).toFixed(2));
  bar.style.setProperty('--share', `${100 * value}%`);
  return make('td', {}, bar);
}

/** @param {View} view @param {Attempt} attempt @param {Candidate} candidate @param {string} color */
function candidateRow(view, attempt, candidate, color) {
  const [dot, reason] = [span('dot'), reasonFor(attempt, candidate)];
  if (candidate.fate.isScored) dot.style.background = color;
  return make(
    'tr',
    {
      className: 'link',
      onpointerdown: acting(view, () => (view.inquiry.selected = candidate)),
      onpointermove: acting(view, () => (view.inquiry.hovered = candidate)),
      onpointerleave: acting(view, () => (view.inquiry.hovered = undefined)),
    },
    make('td', {}, dot, printScore(candidate)),
    make('td', { className: 'fate', title: reason }, box('', reason)),
    ...attempt.factors.map((factor, i) => valueCell(factor, candidate.values[i])),
    make('td', { className: 'quiet' }, printPlace(candidate)),
  );
}

/** @param {Factor} factor */
function factorHeading({ label, isRequirement, weight }) {
  const role = isRequirement ? 'required' : `× ${printNumber(Number(weight.toPrecision(3)))}`;
  return make('th', { className: 'factor', title: label }, box('', label), box('quiet', role));
}

/** The picker of attempts, and a switch for each fate with its count. @param {View} view @param {Attempt} attempt */
function summary(view, attempt) {
  const { inquiry, agent } = view;
  const picker = make(
    'select',
    { ariaLabel: 'Query', onchange: acting(view, () => inquiry.open(picker.selectedIndex)) },
    ...inquiry.offsets.map((at, i) => {
      const heading = agent && headingOf(agent, at);
      return make('option', { selected: i === inquiry.ago }, `${heading?.name} at step ${heading?.step.number}`);
    }),
  );
  /** @type {Map<string, number>} */
  const counts = new Map([['', attempt.candidates.length]]);
  for (const fate of attempt.candidates.map(fateOf)) counts.set(fate, (counts.get(fate) ?? 0) + 1);
  const switches = [...counts].map(([fate, count]) =>
    make(
      'button',
      { value: fate, title: fate, onclick: acting(view, () => inquiry.list(fate)) },
      span('name', `${count} `),
      fate || 'in all',
    ),
  );
  return box('fates', picker, ...switches, attempt.winner ? '' : span('unmet', 'No winner'));
}

/** @param {View} view @returns {Part} */
export function queriesPanel(view) {
  const { inquiry } = view;
  const [element, body, end] = [box('queries'), make('tbody'), box('')];
  const [attemptChanged, listChanged, focusChanged] = [changes(), changes(), changes()];

  /** @param {number} count */
  function makeRows(count) {
    const { attempt, listed } = inquiry;
    if (!attempt) return;
    const shareOf = scaleOf(attempt);
    for (const each of listed.slice(body.rows.length, count))
      body.append(candidateRow(view, attempt, each, scoreColor(shareOf(each.score))));
  }
  new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && makeRows(body.rows.length + ROWS_AT_ONCE),
    { rootMargin: '50px' },
  ).observe(end);

  /** @param {Attempt} attempt */
  function contents(attempt) {
    const headings = [make('th', {}, 'Score'), make('th', {}, 'Why'), ...attempt.factors.map(factorHeading)];
    const head = make('thead', {}, make('tr', {}, ...headings, make('th', {}, 'At')));
    return [summary(view, attempt), make('table', {}, head, body), end];
  }
  /** A row that the pointer is on is in sight already, so only the map and the keys scroll the table. */
  function showFocus() {
    const { listed, selected, hovered } = inquiry;
    const place = listed.findIndex((each) => each === (hovered ?? selected));
    makeRows(place + ROWS_AT_ONCE);
    [...body.rows].forEach((row, i) => {
      row.ariaSelected = String(listed[i] === selected);
      row.classList.toggle('hovered', listed[i] === hovered);
    });
    if (!body.rows[place]?.matches(':hover')) body.rows[place]?.scrollIntoView({ block: 'nearest' });
  }
  /** @param {(key: string) => void} change */
  const withPanel = (change) => (/** @type {string} */ key) => {
    change(key);
    view.set({ panel: 'Queries' });
  };
  return {
    element,
    draw() {
      const { attempt, listed } = inquiry;
      if (attemptChanged(attempt)) {
        const none = make('p', { className: 'quiet empty' }, 'It has finished no query by this step.');
        element.replaceChildren(...(attempt ? contents(attempt) : [none]));
      }
      if (listChanged(listed)) {
        body.replaceChildren();
        for (const each of element.querySelectorAll('button')) each.ariaPressed = String(each.value === inquiry.fate);
      }
      if (focusChanged(listed, inquiry.selected, inquiry.hovered)) showFocus();
    },
    shortcuts: [
      {
        keys: ['w', 's'],
        does: 'The candidate above or below',
        run: withPanel((key) => inquiry.selectNext(key === 'w' ? -1 : 1)),
      },
      {
        keys: ['a', 'd'],
        does: 'The query before or after',
        run: withPanel((key) => inquiry.open(inquiry.ago + (key === 'a' ? 1 : -1))),
      },
    ],
  };
}

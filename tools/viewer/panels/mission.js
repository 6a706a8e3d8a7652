// A mission as a Gantt chart, with a row for each unit, and its briefing.
import { box, changes, clamp, make, onDrag, span } from '../dom.js';
import { earlierPlans, isOver, missionAt, plannerFor } from '../recording/missions.js';
import { SECOND } from '../recording/values.js';
import { clock } from '../transport.js';
import { table } from './table.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Mission, Operation } from '../recording/missions.js' */
/** @import { Part, View } from '../view.js' */
/** @typedef {{ from: number, to: number }} Period */
/** @typedef {{ operation: Operation, plan: Mission }} Bar */

/** The page's own word for each stage, which gives it a color and a sign. @type {Record<string, string>} */
const STATUSES = {
  'under way': 'running',
  running: 'running',
  done: 'succeeded',
  broken: 'failed',
  'no plan': 'failed',
  'gave up': 'failed',
  canceled: 'halted',
  'cut short': 'halted',
  halted: 'halted',
};
const TICKS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600].map((seconds) => seconds * SECOND);
const MOST_TICKS = 8;

/** @param {string} className @param {string} stage @param {string} text */
function staged(className, stage, text = '') {
  const element = span(className, text);
  element.dataset.status = STATUSES[stage] ?? 'idle';
  return element;
}

/** @param {HTMLElement} element @param {Period} period @param {number} from */
function place(element, period, from, to = from) {
  const percent = (/** @type {number} */ time) => `${(100 * time) / (period.to - period.from)}%`;
  element.style.left = percent(from - period.from);
  if (to > from) element.style.width = percent(to - from);
  return element;
}

/**
 * It grows by whole ticks, so that a late mission is seldom laid out anew.
 * @param {Mission[]} plans
 * @param {number} now
 */
function periodOf(plans, now) {
  const latest = plans[plans.length - 1];
  const from = plans.find(({ operations }) => operations.length)?.plannedAt ?? now;
  const ends = plans.flatMap((plan) =>
    plan.operations.map(({ end, ended }) => Math.max(ended, plan === latest ? end : 0)),
  );
  const length = ends.reduce((most, end) => Math.max(most, end), isOver(latest) ? from : now) - from;
  const tick = TICKS.find((each) => each * MOST_TICKS > length) ?? Math.ceil(length / MOST_TICKS);
  return { from, to: from + tick * (Math.floor(length / tick) + 1), tick };
}

/** @param {Operation} operation */
function describe({ line, name, stage, start, end, began, ended }) {
  const course = stage === 'running' ? `running since ${clock(began, 0)}` : `${stage}: ${during(began, ended)}`;
  return [line || name, `planned: ${during(start, end)}`, stage === 'waiting' ? stage : course].join('\n');
}

/** @param {number} from @param {number} to */
const during = (from, to) => `${clock(from, 0)} to ${clock(to, 0)}`;

/** In the order of the agents. What books nobody has the last row. @param {Mission[]} plans */
function barsByUnit(plans) {
  /** @type {Map<Agent | undefined, Bar[]>} */
  const rows = new Map();
  for (const plan of plans) {
    for (const operation of plan.operations) {
      if (plan !== plans.at(-1) && operation.stage === 'waiting') continue;
      for (const unit of operation.units.length ? operation.units : [undefined])
        rows.set(unit, [...(rows.get(unit) ?? []), { operation, plan }]);
    }
  }
  return [...rows].sort(([a], [b]) => (a?.index ?? Infinity) - (b?.index ?? Infinity));
}

/** @param {View} view @param {Mission[]} plans @param {Period & { tick: number }} period */
function chartOf(view, plans, period) {
  /** @type {{ element: HTMLElement, began: number }[]} */
  const growing = [];
  /** @param {Bar} bar */
  function draw({ operation, plan }) {
    const { name, stage, start, end, began, ended } = operation;
    const isPresent = plan === plans.at(-1);
    const planned = span(isPresent ? 'planned' : 'planned replaced', name);
    planned.style.background = view.theme.branch(name);
    place(planned, period, start, isPresent ? end : Math.min(end, ended));
    const actual = place(staged('actual', stage), period, began, ended);
    planned.title = actual.title = describe(operation);
    if (stage === 'running') growing.push({ element: actual, began });
    return stage === 'waiting' ? [planned] : [planned, actual];
  }
  const rows = barsByUnit(plans);
  const names = rows.map(([agent]) => {
    const dot = span('dot');
    if (agent) dot.style.background = view.theme.character(agent.character);
    const name = box('agent', dot, span('name', agent?.name ?? 'nobody'));
    name.ariaSelected = String(agent !== undefined && agent === view.agent);
    if (agent) name.onpointerdown = () => view.set({ agent });
    return name;
  });
  const ticks = [];
  for (let time = Math.ceil(period.from / period.tick) * period.tick; time < period.to; time += period.tick)
    ticks.push(place(span('tick', clock(time, 0)), period, time));
  const replans = plans.slice(1).flatMap(({ plannedAt, operations, trouble }) => {
    const title = `Planned again at ${clock(plannedAt, 0)}. ${trouble}`;
    return operations.length ? place(make('span', { className: 'replan', title }), period, plannedAt) : [];
  });
  const cursor = box('playhead');
  /** @param {number} now */
  function show(now) {
    place(cursor, period, clamp(now, period.from, period.to));
    for (const { element, began } of growing) place(element, period, began, now);
  }
  return {
    names,
    tracks: [...ticks, ...rows.map(([, bars]) => box('track', ...bars.flatMap(draw))), ...replans, cursor],
    show,
  };
}

/** @param {Agent} planner @param {Mission} mission */
function headingOf(planner, { name, stage, replans, operations, plannedAt, duration, trouble }) {
  const facts = [
    planner.name,
    stage,
    operations.length && `planned to end at ${clock(plannedAt + duration, 0)}`,
    replans && `${replans} ${replans > 1 ? 'replans' : 'replan'}`,
  ];
  const title = make(
    'p',
    {},
    staged('mark', stage),
    span('name', `${name} `),
    span('quiet', facts.filter(Boolean).join(' · ')),
  );
  return [
    title,
    ...(trouble ? [make('p', { className: STATUSES[stage] === 'failed' ? 'unmet' : 'quiet' }, trouble)] : []),
  ];
}

/** @param {View} view @param {Mission} mission */
function briefingOf(view, { operations }) {
  const rows = [...operations]
    .sort((a, b) => a.start - b.start)
    .map(({ name, line, stage, start, end, began, ended }) => ({
      cells: [
        during(start, end),
        make('span', {}, staged('mark', stage), line || name),
        stage === 'waiting' ? '' : stage === 'running' ? `since ${clock(began, 0)}` : during(began, ended),
      ],
      onclick: () => view.seek(view.recording.stepAtTime(stage === 'waiting' ? start : began).index),
    }));
  return rows.length ? [table('requests briefing', ['Planned', 'Briefing', 'Actual'], rows)] : [];
}

/** @param {View} view @returns {Part} */
export function missionPanel(view) {
  // The tracks outlast a new layout, or it would end a drag across them.
  const [heading, names, tracks, briefing] = [box('mission-heading'), box(''), box('tracks'), box('')];
  const gantt = box('gantt', names, tracks);
  const [missionChanged, layoutChanged] = [changes(), changes()];
  /** @type {Mission[]} */
  let plans = [];
  let period = { from: 0, to: 1, tick: 1 };
  /** @type {ReturnType<typeof chartOf>} */
  let chart;
  /** As it was when the drag began. */
  let dragged = period;
  onDrag(tracks, ({ type, clientX }) => {
    if (type === 'pointerdown') dragged = period;
    const { left, width } = tracks.getBoundingClientRect();
    const time = dragged.from + clamp((clientX - left) / width, 0, 1) * (dragged.to - dragged.from);
    view.seek(view.recording.stepAtTime(time).index);
  });
  return {
    element: box('', heading, gantt, briefing),
    draw() {
      const { recording, step, theme } = view;
      const planner = plannerFor(recording, step, view.agent);
      const mission = planner && missionAt(planner, step);
      if (missionChanged(mission)) {
        plans = mission ? [...earlierPlans(planner, step), mission] : [];
        const none = make('p', { className: 'quiet' }, 'No dispatcher has begun a mission by this step.');
        heading.replaceChildren(...(mission ? headingOf(planner, mission) : [none]));
        briefing.replaceChildren(...(mission ? briefingOf(view, mission) : []));
        gantt.hidden = !plans.some(({ operations }) => operations.length);
      }
      if (gantt.hidden) return;
      period = periodOf(plans, step.time);
      if (layoutChanged(plans, period.to, view.agent, theme.dark)) {
        chart = chartOf(view, plans, period);
        names.replaceChildren(...chart.names);
        tracks.replaceChildren(...chart.tracks);
      }
      chart.show(step.time);
    },
  };
}

// The reporting graph, and the messages that have just gone along it.
import { box, changes, make, measure, span } from '../dom.js';
import { chainAt, dutyOf, roleAt } from '../recording/chain.js';
import { lettersBetween } from '../recording/mail.js';
import { SECOND } from '../recording/values.js';
import { layOut } from './chart.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Letter } from '../recording/mail.js' */
/** @import { Part, View } from '../view.js' */
/** @import { Frame, Unit } from './chart.js' */
/** @typedef {ReturnType<typeof layOut>} Layout */

// A message of an earlier step stays this long, faintly, so that it can be seen while playing.
const AFTERGLOW = SECOND / 2;
const PIXELS_A_LETTER = 6.6;
const SIGNS = { command: '▸', report: '◂', refused: '✕' };

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function shape(tag, attributes = {}, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** The end is kept, as that is where names differ. @param {string} text @param {number} width */
function shorten(text, width) {
  const most = Math.floor(width / PIXELS_A_LETTER);
  return text.length > most ? `${text.slice(0, most - 4)}…${text.slice(-3)}` : text;
}

/** @param {Frame} frame */
const middleOf = ({ y, height }) => y + Math.min(height / 2, 60);

/** @param {Frame} from @param {Frame} to */
function curve(from, to) {
  const [left, start, end] = [from.x + from.width, middleOf(from), middleOf(to)];
  return `M${left} ${start}C${left + 30} ${start} ${left + 10} ${end} ${left + 50} ${end}H${to.x}`;
}

/** @param {View} view @param {Agent} agent @param {Frame} frame @param {boolean} leads */
function seatOf(view, agent, frame, leads) {
  const { x, y, width } = frame;
  const isDot = width === frame.height;
  const [title, about] = [shape('title'), shape('text', { x: x + 7, y: y + frame.height - 6, class: 'quiet' })];
  const fill = view.theme.character(agent.character);
  const element = shape(
    'g',
    { class: 'seat', role: 'option', 'aria-label': agent.name },
    title,
    shape('rect', { ...frame, rx: 6 }),
    shape('circle', isDot ? { cx: x + 6, cy: y + 6, r: 4, fill } : { cx: x + 11, cy: y + 10, r: 4, fill }),
  );
  if (!isDot)
    element.append(shape('text', { x: x + 19, y: y + 14, class: 'name' }, shorten(agent.name, width - 24)), about);
  element.addEventListener('pointerdown', () => view.set({ agent }));
  const changed = changes();
  const show = () => {
    const { step } = view;
    const duty = dutyOf(agent, step).join(' · ');
    const doing = (leads ? duty : roleAt(agent, step)?.role) || agent.shapeAt(step)?.branch || agent.character;
    if (!changed(duty, doing, agent === view.agent)) return;
    element.ariaSelected = String(agent === view.agent);
    title.textContent = [agent.name, agent.character, duty].filter(Boolean).join(' · ');
    about.textContent = shorten(doing, width - 8);
  };
  return { element, show };
}

/** @param {Unit} unit */
function groupOf({ frame, hidden }) {
  const more = shape('text', { x: frame.x + 6, y: frame.y + frame.height - 6, class: 'quiet' }, `and ${hidden} more`);
  return [shape('rect', { ...frame, rx: 8, class: 'group' }), ...(hidden ? [more] : [])];
}

/** @param {Letter} letter */
const kindOf = ({ isRefused, kind }) => (isRefused ? 'refused' : kind);

/** The messages of one kind on one edge, in words. @param {Letter[]} letters */
function summarize(letters) {
  const [{ name }] = letters;
  const alike = letters.filter((each) => each.name === name).length;
  const others = letters.length - alike;
  const words = [shorten(name, 100), alike > 1 && `×${alike}`, others && `+${others}`, SIGNS[kindOf(letters[0])]];
  return words.filter(Boolean).join(' ');
}

/** Commands are written above their edge, and reports below. @param {View} view @param {Layout} layout */
function flowsOf(view, { seats }) {
  const { recording, step } = view;
  const first = recording.stepAtTime(step.time - AFTERGLOW);
  const letters = lettersBetween(recording, first.index < step.index ? recording.steps[first.index + 1] : step, step);
  /** @type {Map<string, { letters: Letter[], members: Set<Frame>, from: Frame | undefined, to: Frame }>} */
  const flows = new Map();
  for (const letter of letters.sort((a, b) => b.at - a.at)) {
    const [above, under] = letter.kind === 'report' ? [letter.to, letter.from] : [letter.from, letter.to];
    const [dispatcher, member] = [above && seats.get(above), under && seats.get(under)];
    if (!member) continue;
    const key = [above?.index, member.unit.agents[0].index, kindOf(letter)].join();
    const flow = flows.get(key) ?? { letters: [], members: new Set(), from: dispatcher?.frame, to: member.unit.frame };
    flows.set(key, flow);
    // The present step's messages are not mixed with earlier ones.
    if (flow.letters[0]?.step === step && letter.step !== step) continue;
    flow.letters.push(letter);
    flow.members.add(member.frame);
  }
  /** @type {Map<string, number>} */
  const lines = new Map();
  return [...flows.values()].map(({ letters: own, members, from, to }) => {
    const isBelow = kindOf(own[0]) !== 'command';
    const side = [to.x, to.y, isBelow].join();
    const line = lines.get(side) ?? 0;
    lines.set(side, line + 1);
    const y = middleOf(to) + (isBelow ? 13 + 12 * line : -5 - 12 * line);
    return shape(
      'g',
      { class: own[0].step === step ? 'flow' : 'flow earlier', 'data-mail': kindOf(own[0]) },
      from ? shape('path', { d: curve(from, to) }) : '',
      ...[...members].map((frame) => shape('rect', { ...frame, rx: 6 })),
      from || to.x > 100 ? shape('text', { x: to.x - 4, y }, summarize(own)) : '',
    );
  });
}

function legend() {
  const signs = Object.entries(SIGNS).map(([kind, sign]) => {
    const own = span('', ` ${sign} ${kind === 'refused' ? 'full mailbox' : kind} `);
    own.dataset.mail = kind;
    return own;
  });
  return make('p', { className: 'quiet graph-key' }, 'A solid line owns, and a dashed one only leads. ', ...signs);
}

/** @param {View} view @returns {Part} */
export function commandPanel(view) {
  const element = box('');
  const size = measure(element, () => view.set());
  const flows = shape('g');
  const [chainChanged, stepChanged, agentChanged] = [changes(), changes(), changes()];
  /** @type {Layout} */
  let layout;
  /** @type {ReturnType<typeof seatOf>[]} */
  let shown = [];

  function rebuild() {
    const chain = chainAt(view.recording, view.step);
    const { units, seats, width, height } = (layout = layOut(chain, size.width));
    shown = [...seats].map(([agent, { frame, unit }]) => seatOf(view, agent, frame, !unit.isGroup));
    const edges = units.flatMap(({ above, frame }) =>
      above.flatMap((each) => {
        const from = seats.get(each)?.frame;
        return from ? shape('path', { d: curve(from, frame), class: chain.owns(each) ? 'edge owns' : 'edge' }) : [];
      }),
    );
    const graph = shape('svg', { class: 'graph', width, height, role: 'listbox', 'aria-label': 'Who reports to whom' });
    const groups = units.filter(({ isGroup }) => isGroup).flatMap(groupOf);
    for (const each of [...edges, ...groups, ...shown.map((seat) => seat.element), flows]) graph.append(each);
    const none = make('p', { className: 'quiet empty' }, 'There is no dispatcher at this step.');
    element.replaceChildren(...(units.length ? [legend(), graph] : [none]));
  }
  return {
    element,
    draw() {
      const { recording, step, theme } = view;
      if (chainChanged(recording, chainAt(recording, step).key, size.width, theme.dark)) rebuild();
      for (const seat of shown) seat.show();
      if (agentChanged(view.agent)) element.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
      if (stepChanged(layout, step, step.end)) flows.replaceChildren(...flowsOf(view, layout));
    },
  };
}

// Laying out the reporting graph, from left to right. Agents that lead nobody and have the same dispatchers stand in
// one group, which has one edge to each of those, so the edges grow with the dispatchers and not with the agents.

/** @import { Agent } from '../recording/agent.js' */
/** @import { Chain } from '../recording/chain.js' */
/** @typedef {{ x: number, y: number, width: number, height: number }} Frame In pixels. */
/** @typedef {{ frame: Frame, agents: Agent[], above: Agent[], isGroup: boolean, hidden: number }} Unit */

const MARGIN = 10;
const GAP = { across: 124, down: 8, inside: 4 };
const SIZE = { dispatcher: [132, 36], named: [126, 32], dot: [12, 12] };
const MOST_NAMED = 16;
const MOST_DOTS = 1000;

/** @param {Chain} chain */
function unitsOf({ members, dispatchers }) {
  /** @type {Map<Agent | string, Unit>} */
  const units = new Map();
  for (const agent of new Set([...members.keys(), ...dispatchers.keys()])) {
    const above = dispatchers.get(agent) ?? [];
    const isGroup = !members.has(agent);
    const key = isGroup ? String(above.map(({ index }) => index).sort()) : agent;
    const unit = units.get(key) ?? {
      frame: { x: 0, y: 0, width: 0, height: 0 },
      agents: [],
      above,
      isGroup,
      hidden: 0,
    };
    units.set(key, unit);
    if (unit.agents.length < MOST_DOTS) unit.agents.push(agent);
    else unit.hidden++;
  }
  return units;
}

/** Sizes the unit, and gives its agents' frames as offsets from its own. @param {Unit} unit @param {number} room */
function fill({ frame, agents, isGroup, hidden }, room) {
  const [width, height] = !isGroup ? SIZE.dispatcher : agents.length > MOST_NAMED ? SIZE.dot : SIZE.named;
  const gap = isGroup ? GAP.inside : 0;
  const columns = Math.min(agents.length, Math.max(1, Math.floor((room - gap) / (width + gap))));
  frame.width = gap + columns * (width + gap);
  frame.height = gap + Math.ceil(agents.length / columns) * (height + gap) + (hidden ? 16 : 0);
  return agents.map((_, i) => ({
    x: gap + (i % columns) * (width + gap),
    y: gap + Math.floor(i / columns) * (height + gap),
    width,
    height,
  }));
}

/** @param {Chain} chain @param {number} width That there is room for. It takes more if it must. */
export function layOut(chain, width) {
  const byKey = unitsOf(chain);
  const units = [...byKey.values()];
  /** @type {Map<Unit | undefined, Unit[]>} */
  const below = new Map();
  for (const unit of units) {
    const first = byKey.get(unit.above[0]);
    below.set(first, [...(below.get(first) ?? []), unit]);
  }
  /** @type {Map<Unit | undefined, number>} */
  const columns = new Map();
  /** Each is noted before it is known, so a damaged recording's cycle ends. @param {Unit | undefined} unit */
  function columnOf(unit) {
    if (unit && !columns.has(unit)) {
      columns.set(unit, 0);
      columns.set(unit, Math.max(0, ...unit.above.map((each) => 1 + columnOf(byKey.get(each)))));
    }
    return columns.get(unit) ?? 0;
  }
  /** @type {Map<Agent, { frame: Frame, unit: Unit }>} */
  const seats = new Map();
  /** It stands beside those under it. Returns where they end. @param {Unit} unit @param {number} top */
  function place(unit, top) {
    const { frame } = unit;
    frame.x = MARGIN + columnOf(unit) * (SIZE.dispatcher[0] + GAP.across);
    const offsets = fill(unit, Math.max(240, width - MARGIN - frame.x));
    /** @type {number} */
    const end = (below.get(unit) ?? []).reduce((y, each) => place(each, y), top);
    frame.y = top + Math.min(120, Math.max(0, (end - GAP.down - top - frame.height) / 2));
    offsets.forEach((offset, i) =>
      seats.set(unit.agents[i], { frame: { ...offset, x: frame.x + offset.x, y: frame.y + offset.y }, unit }),
    );
    return Math.max(end, frame.y + frame.height + GAP.down);
  }
  const height = (below.get(undefined) ?? []).reduce((y, each) => place(each, y), MARGIN);
  const right = units.reduce((most, { frame }) => Math.max(most, frame.x + frame.width), 0);
  return { units, seats, width: right + MARGIN, height };
}

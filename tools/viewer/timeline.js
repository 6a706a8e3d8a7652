// The list of agents, each with a lane of what it was doing. Only the rows in sight exist.
import { box, button, changes, clamp, clear, make, measure, onDrag, setText, span } from './dom.js';
import { SECOND } from './recording/values.js';
import { clock } from './transport.js';

/** @import { Agent } from './recording/agent.js' */
/** @import { Part, View } from './view.js' */

const ROW = 22;
const RULER = 30;
const LEAST_TICK_GAP = 44;
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600].map((seconds) => seconds * SECOND);

/**
 * Samples a step for each pixel, so a long match costs no more than a short one.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Agent} agent
 * @param {number} top
 * @param {number} width
 */
function drawLane(pen, view, agent, top, width) {
  for (let x = 0, start = 0, branch = ''; x <= width; x++) {
    const here = x < width ? (agent.shapeAt(view.recording.steps[view.indexAt(x / width)])?.branch ?? '') : '';
    if (here === branch) continue;
    if (branch) {
      pen.fillStyle = view.theme.branch(branch);
      pen.fillRect(start, top + 2, x - start, ROW - 4);
      pen.fillStyle = view.theme.color('ink');
      if (x - start > 24 && x - start > pen.measureText(branch).width + 8) pen.fillText(branch, start + 4, top + 15);
    }
    [start, branch] = [x, here];
  }
}

/**
 * The times, and a mark at each reload.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number} width
 */
function drawRuler(pen, view, width) {
  const { recording, range, theme } = view;
  const [from, to] = [recording.steps[range.from].time, recording.steps[range.to].time];
  const tick = TICKS.find((each) => each * width > 64 * (to - from)) ?? Math.max(SECOND, (to - from) / 4);
  pen.fillStyle = theme.color('quiet');
  // Steps need not be of one length, so neither are the gaps between ticks.
  for (let time = Math.ceil(from / tick) * tick, free = 0; time <= to; time += tick) {
    const x = Math.round(view.shareOf(recording.stepAtTime(time).index) * width);
    if (x < free) continue;
    free = x + LEAST_TICK_GAP;
    pen.fillRect(x, RULER - 7, 1, 7);
    if (x < width - 32) pen.fillText(clock(time, tick < SECOND ? 1 : 0), x + 4, RULER - 9);
  }
  pen.fillStyle = theme.color('accent');
  for (let step = recording.steps[range.to]; step.index > range.from;) {
    const before = recording.stepOf(step.programStart);
    if (before.program === step.program || before.index < range.from) break;
    pen.fillRect(view.shareOf(before.index + 1) * width - 1, 4, 3, RULER - 4);
    step = before;
  }
}

/** @param {View} view */
function agentRow(view) {
  const [dot, name, doing] = [span('dot'), span('name'), span('doing')];
  const element = make('div', { className: 'agent', role: 'option' }, dot, name, doing);
  /** @param {Agent | undefined} agent */
  const show = (agent) => {
    element.hidden = !agent;
    if (!agent) return;
    const present = agent.isPresent(view.step);
    element.onclick = () => view.set({ agent });
    element.ariaSelected = String(agent === view.agent);
    element.classList.toggle('absent', !present);
    dot.style.background = view.theme.character(agent.character);
    setText(name, agent.name);
    setText(doing, agent.shapeAt(view.step)?.branch ?? '');
  };
  return { element, show };
}

/** @param {View} view @returns {Part} */
export function timeline(view) {
  const search = make('input', {
    type: 'search',
    ariaLabel: 'Find an agent',
    oninput: () => view.set({ search: search.value }),
    onkeydown(event) {
      if (event.key !== 'Enter') return;
      search.blur();
      // After the frame in which the list catches up with the typing.
      requestAnimationFrame(() => view.set({ agent: view.listed.at(0) ?? view.agent }));
    },
  });
  const [ruler, lanes] = [make('canvas', { className: 'ruler' }), make('canvas', { className: 'lanes' })];
  const names = make('div', { className: 'names', role: 'listbox', ariaLabel: 'Agents' });
  const [playhead, spacer] = [box('playhead'), box('spacer')];
  const inSight = box('in-sight', names, lanes);
  const scroller = box('scroller', spacer);
  spacer.append(inSight);
  let scrolled = 0;
  scroller.onscroll = () => {
    scrolled = scroller.scrollTop;
    view.set();
  };
  const [size, laneSize] = [measure(scroller, () => view.set()), measure(lanes, () => view.set())];
  /** @type {ReturnType<typeof agentRow>[]} */
  const rows = [];
  const firstRow = () => Math.floor(scrolled / ROW);
  /** @param {number} top */
  const agentAt = (top) => view.listed.at(firstRow() + Math.floor(top / ROW));

  for (const canvas of [ruler, lanes]) {
    onDrag(canvas, ({ offsetX }) => view.seek(view.indexAt(offsetX / laneSize.width)));
    canvas.addEventListener(
      'wheel',
      (event) => {
        if (canvas === lanes && !event.ctrlKey) return;
        event.preventDefault();
        view.zoomTime(event.deltaY < 0 ? 1.25 : 0.8);
      },
      { passive: false },
    );
  }
  lanes.onpointermove = ({ offsetX, offsetY }) => {
    const step = view.recording.steps[view.indexAt(offsetX / laneSize.width)];
    const running = agentAt(offsetY)?.shapeAt(step)?.running.at(-1);
    lanes.title = running ? `${running.path}, at step ${step.number}` : '';
  };
  lanes.onpointerdown = ({ offsetY }) => view.set({ agent: agentAt(offsetY) ?? view.agent });

  /** @param {number} by */
  const selectNext = (by) => {
    const next = clamp(view.listed.findIndex((agent) => agent === view.agent) + by, 0, view.listed.length - 1);
    view.set({ agent: view.listed[next] ?? view.agent });
  };
  const [agentChanged, lanesChanged] = [changes(), changes()];
  const zoom = box(
    'zoom',
    button('−', 'Show more time (Z)', () => view.zoomTime(0.5)),
    button('+', 'Show less time (X)', () => view.zoomTime(2)),
  );
  return {
    element: box('timeline card', box('head', box('find', search, zoom), ruler), scroller, playhead),
    draw() {
      const { listed, range, recording } = view;
      const width = Math.floor(laneSize.width);
      spacer.style.height = `${listed.length * ROW}px`;
      const selected =
        size.height && agentChanged(view.agent, size.height) ? listed.findIndex((agent) => agent === view.agent) : -1;
      if (selected >= 0)
        scrolled = scroller.scrollTop = clamp(scrolled, (selected + 1) * ROW - size.height, selected * ROW);
      const shown = listed.slice(firstRow(), firstRow() + Math.ceil(size.height / ROW) + 1);
      while (rows.length < shown.length) names.append(rows[rows.push(agentRow(view)) - 1].element);
      rows.forEach((row, i) => row.show(shown[i]));
      inSight.style.top = `${firstRow() * ROW}px`;
      playhead.style.translate = `${view.shareOf(view.step.index) * width}px`;

      const who = shown.map(({ index }) => index).join();
      if (!lanesChanged(recording, recording.size, who, range.from, range.to, width, view.theme.dark)) return;
      search.placeholder = `Find (${recording.agents.length})`;
      lanes.style.height = `${shown.length * ROW}px`;
      ruler.style.width = `${width}px`;
      const pen = clear(lanes, width, shown.length * ROW);
      shown.forEach((agent, i) => drawLane(pen, view, agent, i * ROW, width));
      drawRuler(clear(ruler, width, RULER), view, width);
    },
    shortcuts: [
      {
        keys: ['ArrowUp', 'ArrowDown'],
        does: 'The agent above or below',
        run: (key) => selectNext(key === 'ArrowUp' ? -1 : 1),
      },
      { keys: ['/'], does: 'Find by name, character or branch', run: () => search.select() },
      { keys: ['z', 'x'], does: 'Show more or less time', run: (key) => view.zoomTime(key === 'z' ? 0.5 : 2) },
    ],
  };
}

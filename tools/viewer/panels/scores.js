// Each runnable action's score over the steps that the timeline shows, and the present scores split by motive.
import { box, changes, clear, make, measure, onDrag, span } from '../dom.js';
import { choiceAt, ChoiceWords, printScore } from '../recording/scores.js';
import { MARK } from '../recording/shapes.js';
import { table } from './table.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Step } from '../recording/recording.js' */
/** @import { Choice } from '../recording/scores.js' */
/** @import { Part, View } from '../view.js' */
/** @typedef {{ x: number, score: number, isChosen: boolean }} Sample */

const HEIGHT = 150;
const MARGIN = 8;
const MOST_IN_LEGEND = 24;

/** The last choice, unless its node has ended since. @param {Agent} agent @param {Step} step */
function standingChoice(agent, step) {
  const choice = agent.isPresent(step) ? choiceAt(agent, step) : undefined;
  const last = choice && agent.shapeAt(step)?.entries.findLast(({ statement }) => statement === choice.statement);
  return choice?.step === step || (last && last.mark <= MARK.continued) ? choice : undefined;
}

/** By action, a sample for each column of pixels. @param {View} view @param {Agent} agent @param {number} width */
function curvesOf(view, agent, width) {
  /** @type {Map<string, Sample[]>} */
  const curves = new Map();
  for (let x = 0; x < width; x++) {
    const step = view.recording.steps[view.indexAt(x / width)];
    const words = new ChoiceWords(agent, step);
    for (const { leader, isChosen } of standingChoice(agent, step)?.actions ?? []) {
      const name = words.action(leader);
      const samples = curves.get(name) ?? [];
      curves.set(name, samples);
      // Actions that differ in no entity share a name, and the best stands for them.
      if (samples.at(-1)?.x !== x) samples.push({ x, score: leader.score, isChosen });
    }
  }
  return curves;
}

/**
 * The action that runs is drawn thick.
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {Map<string, Sample[]>} curves
 * @param {number} width
 */
function drawCurves(canvas, view, curves, width) {
  const pen = clear(canvas, width, HEIGHT);
  const most = [...curves.values()].flat().reduce((high, { score }) => Math.max(high, score), 0) || 1;
  /** @param {number} score */
  const yOf = (score) => HEIGHT - MARGIN - (score / most) * (HEIGHT - 2 * MARGIN);
  pen.fillStyle = view.theme.color('rule');
  for (const level of [0, most / 2, most]) pen.fillRect(0, Math.round(yOf(level)), width, 1);
  for (const [name, samples] of curves) {
    pen.strokeStyle = view.theme.action(name);
    for (const isThick of [false, true]) {
      pen.lineWidth = isThick ? 3.5 : 1.25;
      pen.beginPath();
      samples.forEach(({ x, score, isChosen }, i) => {
        if (isThick && !isChosen) return;
        const before = samples[i - 1];
        if (before?.x === x - 1 && (before.isChosen || !isThick)) pen.lineTo(x, yOf(score));
        else pen.moveTo(x, yOf(score));
        pen.lineTo(x + 1, yOf(score));
      });
      pen.stroke();
    }
  }
  pen.fillStyle = view.theme.color('quiet');
  for (const level of [most / 2, most]) pen.fillText(String(Number(level.toPrecision(3))), 2, yOf(level) + 12);
}

/** @param {View} view @param {string} name */
function actionLabel(view, name) {
  const dot = span('dot');
  dot.style.background = view.theme.action(name);
  return span('runnable', dot, name);
}

/** @param {View} view @param {Agent} agent @param {Choice} choice */
function splitTable(view, agent, choice) {
  const words = new ChoiceWords(agent, view.step);
  const rows = choice.actions.flatMap(({ leader, isChosen, options }) =>
    options.map((option) => ({
      cells: [
        option === leader ? actionLabel(view, words.action(leader)) : '',
        option === leader ? make(isChosen ? 'b' : 'span', {}, printScore(leader.score)) : '',
        words.alternative(option),
        words.split(choice, option),
      ],
    })),
  );
  return table('rows splits', [words.heading(choice), 'Score', 'Alternative', 'By motive'], rows);
}

/** @param {View} view @returns {Part} */
export function scoresPanel(view) {
  const [canvas, playhead, legend, split] = [make('canvas'), box('playhead'), box('runnables'), box('')];
  const plot = box('score-plot', canvas, playhead);
  const size = measure(plot, () => view.set());
  const [plotChanged, splitChanged] = [changes(), changes()];
  onDrag(canvas, ({ offsetX }) => view.seek(view.indexAt(offsetX / canvas.clientWidth)));
  return {
    element: box('scores', plot, legend, split),
    draw() {
      const { agent, recording, range, step, theme } = view;
      const width = Math.floor(size.width);
      if (plotChanged(agent, recording.size, range.from, range.to, width, theme.dark)) {
        const curves = agent ? curvesOf(view, agent, width) : new Map();
        drawCurves(canvas, view, curves, width);
        canvas.hidden = !curves.size;
        legend.replaceChildren(...[...curves.keys()].slice(0, MOST_IN_LEGEND).map((name) => actionLabel(view, name)));
      }
      playhead.style.left = `${100 * view.shareOf(step.index)}%`;
      if (!splitChanged(agent, step, step.end, theme.dark)) return;
      const choice = agent && standingChoice(agent, step);
      split.replaceChildren(
        agent && choice?.actions.length
          ? splitTable(view, agent, choice)
          : make('p', { className: 'quiet empty' }, 'No runnable actions at this step.'),
      );
    },
  };
}

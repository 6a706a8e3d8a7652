// The plots of a race's gaps and places, over the steps that the timeline shows.
import { clear } from '../dom.js';
import { raceAt } from '../recording/race.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Race, Racer } from '../recording/race.js' */
/** @import { View } from '../view.js' */
/** @typedef {(Racer | undefined)[]} Run One racer, in each sample. */
/** @typedef {{ top: number, bottom: number, ticks: number[], word: (tick: number) => string }} Scale */

const HEIGHT = 190;
const MARGIN = 9;
// For the ticks, to the left of the plot. The style sheet leaves this much.
const GUTTER = 48;
const PIXELS_PER_SAMPLE = 2;
const LEAST_GAP_SHOWN = 25;
const MOST_TICKS = 8;
const HUES = [4, 150, 214, 36, 280, 186, 325, 85];

/** @param {View} view @param {Agent} race @param {number} width */
export function runsOf(view, race, width) {
  const count = Math.ceil(width / PIXELS_PER_SAMPLE) + 1;
  /** @type {Map<Agent | undefined, Run>} */
  const runs = new Map();
  for (let i = 0; i < count; i++) {
    for (const racer of raceAt(race, view.recording.steps[view.indexAt(i / (count - 1))])?.racers ?? []) {
      const run = runs.get(racer.agent) ?? Array.from({ length: count }, () => undefined);
      runs.set(racer.agent, run);
      run[i] = racer;
    }
  }
  runs.delete(undefined);
  return [...runs.values()];
}

/** By group, or by rider if there are none. @param {View} view @param {Race} race @param {Racer} racer */
export function colorOf(view, race, { isPlayer, group, agent }) {
  if (isPlayer) return view.theme.color('ink');
  const hue = group ? HUES[race.groups.indexOf(group) % HUES.length] : ((agent?.index ?? 0) * 137) % 360;
  return `hsl(${hue} 68% ${view.theme.dark ? 64 : 46}%)`;
}

/** The least of 1, 2, 5, 10 and so on that makes few enough ticks. @param {number} extent */
function strideFor(extent) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, extent / MOST_TICKS)));
  return power * ([1, 2, 5].find((each) => extent / (each * power) <= MOST_TICKS) ?? 10);
}

/** @param {number} least @param {number} most */
function ticksBetween(least, most) {
  const stride = strideFor(most - least);
  const first = Math.ceil(least / stride);
  return Array.from({ length: Math.floor(most / stride) - first + 1 }, (_, i) => (first + i) * stride);
}

/**
 * Clears the canvas, and rules it.
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {Scale} scale
 * @param {number} width
 */
function chart(canvas, view, { top, bottom, ticks, word }, width) {
  const pen = clear(canvas, GUTTER + width, HEIGHT);
  pen.translate(GUTTER, 0);
  /** @param {number} value */
  const yOf = (value) => MARGIN + ((value - top) / (bottom - top || 1)) * (HEIGHT - 2 * MARGIN);
  pen.fillStyle = view.theme.color('rule');
  for (const tick of ticks) pen.fillRect(0, yOf(tick) - 0.5, width, 1);

  /** @param {Run} run @param {(racer: Racer) => number | undefined} valueOf */
  function stroke(run, valueOf) {
    let isJoined = false;
    pen.beginPath();
    run.forEach((racer, i) => {
      const value = racer && valueOf(racer);
      if (value !== undefined) pen[isJoined ? 'lineTo' : 'moveTo']((i * width) / (run.length - 1), yOf(value));
      isJoined = value !== undefined;
    });
    pen.stroke();
  }

  /** @param {string} text @param {number} x @param {number} y */
  function write(text, x, y) {
    Object.assign(pen, { globalAlpha: 1, lineWidth: 3, textBaseline: 'middle' });
    Object.assign(pen, { strokeStyle: view.theme.color('card'), fillStyle: view.theme.color('quiet') });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  /** The ticks, and where each of a player's laps begins. @param {Run[]} runs */
  function label(runs) {
    const run = runs.find((each) => each.some((racer) => racer?.isPlayer)) ?? runs.at(0) ?? [];
    run.forEach((racer, i) => {
      if (!racer || racer.lap <= (run[i - 1] ?? racer).lap) return;
      const x = (i * width) / (run.length - 1);
      Object.assign(pen, { globalAlpha: 0.5, fillStyle: view.theme.color('edge') }).fillRect(x, 0, 1, HEIGHT);
      write(`lap ${racer.lap}`, x + 4, 6);
    });
    pen.textAlign = 'right';
    for (const tick of ticks) write(word(tick), -4, yOf(tick));
  }
  return { pen, stroke, label };
}

/**
 * Players, and the agent that is selected, are drawn last and boldest.
 * @param {ReturnType<typeof chart>} on
 * @param {View} view
 * @param {Race} race
 * @param {Run[]} runs
 * @param {(racer: Racer) => number | undefined} valueOf
 */
function drawRuns({ pen, stroke }, view, race, runs, valueOf) {
  for (const isBold of [false, true]) {
    for (const run of runs) {
      const racer = run.findLast(Boolean);
      if (!racer || isBold !== (racer.isPlayer || racer.agent === view.agent)) continue;
      pen.strokeStyle = colorOf(view, race, racer);
      Object.assign(pen, isBold ? { globalAlpha: 1, lineWidth: 2.25 } : { globalAlpha: 0.55, lineWidth: 1 });
      stroke(run, valueOf);
    }
  }
}

/** @param {HTMLCanvasElement} canvas @param {View} view @param {Race} race @param {Run[]} runs @param {number} width */
export function drawGaps(canvas, view, race, runs, width) {
  /** @param {Racer | undefined} racer */
  const gapOf = (racer) => (racer?.state === 'racing' ? racer.gap : undefined);
  /** @param {Racer | undefined} racer */
  const aimOf = (racer) => (racer?.state === 'racing' && racer.agent === view.agent ? racer.aim : undefined);
  const shown = runs.flat().flatMap((racer) => [gapOf(racer) ?? 0, aimOf(racer) ?? 0]);
  const top = shown.reduce((a, b) => Math.max(a, b), LEAST_GAP_SHOWN);
  const bottom = shown.reduce((a, b) => Math.min(a, b), -LEAST_GAP_SHOWN);
  /** @param {number} tick */
  const word = (tick) => `${tick > 0 ? '+' : ''}${tick} m`;
  const on = chart(canvas, view, { top, bottom, ticks: ticksBetween(bottom, top), word }, width);
  drawRuns(on, view, race, runs, gapOf);
  Object.assign(on.pen, { globalAlpha: 1, lineWidth: 1.25, strokeStyle: view.theme.color('ink') }).setLineDash([3, 4]);
  for (const run of runs) on.stroke(run, aimOf);
  on.pen.setLineDash([]);
  on.label(runs);
}

/** @param {HTMLCanvasElement} canvas @param {View} view @param {Race} race @param {Run[]} runs @param {number} width */
export function drawPlaces(canvas, view, race, runs, width) {
  const bottom = runs.flat().reduce((last, racer) => Math.max(last, racer?.place ?? 0), 2);
  const ticks = [1, ...ticksBetween(1, bottom).filter((tick) => tick - 1 >= (bottom - 1) / MOST_TICKS)];
  const on = chart(canvas, view, { top: 1, bottom, ticks, word: String }, width);
  drawRuns(on, view, race, runs, ({ state, place }) => (state === 'out' ? undefined : place));
  on.label(runs);
}

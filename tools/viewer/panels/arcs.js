// The plots of a story over the steps that the timeline shows: its acts and tension, and who is what to whom.
import { clear } from '../dom.js';
import { relationsAt } from '../recording/rows.js';
import { ACTS, storyAt } from '../recording/story.js';
import { printValue } from '../recording/values.js';

/** @import { Agent } from '../recording/agent.js' */
/** @import { Line, Story } from '../recording/story.js' */
/** @import { View } from '../view.js' */
/** @typedef {{ story: Story | undefined, rows: string[] }} Sample */
/** @typedef {{ name: string, isLiking: boolean, values: number[] }} Bond A value for each sample, from -1 to 1. */

const TENSION_HEIGHT = 104;
const ACTS_HEIGHT = 16;
const BOND_HEIGHT = 14;
const PIXELS_PER_SAMPLE = 3;
const LEAST_CHANGE = 0.1;
const MOST_BONDS = 60;

/** @param {View} view @param {Agent} director @param {number} width @returns {Sample[]} */
export function samplesOf(view, director, width) {
  const count = Math.ceil(width / PIXELS_PER_SAMPLE);
  return Array.from({ length: count }, (_, i) => {
    const step = view.recording.steps[view.indexAt((i + 1) / count)];
    const names = view.recording.namesAt(step);
    const rows = relationsAt(director, step).flatMap(({ name, columns, rows }) =>
      rows.map((row) => `${name}(${row.map((value, at) => printValue(value, columns[at].type, 0, names)).join(', ')})`),
    );
    return { story: storyAt(director, step), rows };
  });
}

/**
 * Calls back for each run of equal values, with its edges as shares.
 * @template T
 * @param {T[]} values
 * @param {(value: T, from: number, to: number) => void} use
 */
function forEachRun(values, use) {
  for (let from = 0, to = 1; to <= values.length; to++) {
    if (to < values.length && values[to] === values[from]) continue;
    use(values[from], from / values.length, to / values.length);
    from = to;
  }
}

/**
 * Each act is a band. What happened stands on it as high as its stakes, and a line joins the dilemmas.
 * @param {HTMLCanvasElement} canvas
 * @param {View} view
 * @param {Sample[]} samples
 * @param {Line[]} lines
 * @param {number} width
 */
export function drawTension(canvas, view, samples, lines, width) {
  const pen = clear(canvas, width, TENSION_HEIGHT);
  const { theme } = view;
  /** @param {number} stakes */
  const yOf = (stakes) => TENSION_HEIGHT - Math.min(stakes, 1) * (TENSION_HEIGHT - ACTS_HEIGHT - 5);
  forEachRun(
    samples.map(({ story }) => story?.act ?? ''),
    (act, from, to) => {
      pen.fillStyle = theme.color(ACTS.indexOf(act) % 2 ? 'chosen' : 'hover');
      pen.fillRect(from * width, 0, (to - from) * width, TENSION_HEIGHT);
      pen.fillStyle = theme.color('quiet');
      const fits = [act, act.split(' ')[0], act.slice(0, 3)].find(
        (label) => pen.measureText(label).width + 6 < (to - from) * width,
      );
      pen.fillText(fits ?? '', from * width + 4, ACTS_HEIGHT - 4);
    },
  );
  const marks = lines
    .filter(({ sort, stakes, isOld }) => !isOld && (sort === 'dilemma' || (sort === 'event' && stakes)))
    .map(({ step, stakes, sort }) => ({
      x: view.shareOf(step.index) * (width - 1),
      y: yOf(stakes),
      isDilemma: sort === 'dilemma',
    }));
  pen.strokeStyle = theme.color('accent');
  pen.lineWidth = 1.5;
  pen.beginPath();
  for (const { x, y } of marks.filter(({ isDilemma }) => isDilemma)) pen.lineTo(x, y);
  pen.stroke();
  for (const { x, y, isDilemma } of marks) {
    pen.fillStyle = theme.color(isDilemma ? 'accent' : 'edge');
    if (!isDilemma) pen.fillRect(x - 1, y, 2, TENSION_HEIGHT);
    pen.beginPath();
    pen.arc(x, y, isDilemma ? 3 : 1, 0, 2 * Math.PI);
    pen.fill();
  }
}

/** @param {number[]} values */
const spreadOf = (values) => Math.max(...values) - Math.min(...values);

/**
 * The likings that change most, and then the rows that come or go, in the order in which they come. Rows that replace
 * one another again and again, such as where somebody is, come last.
 * @param {Sample[]} samples
 * @returns {Bond[]}
 */
export function bondsOf(samples) {
  const told = samples.filter(({ story }) => story);
  const cast = told.at(-1)?.story?.cast ?? [];
  const likings = cast
    .flatMap((from, i) =>
      cast.map((to, j) => ({
        name: `${from.name} → ${to.name}`,
        isLiking: true,
        values: samples.map(({ story }) => story?.cast[i]?.likings[j] ?? 0),
        change: spreadOf(told.map(({ story }) => story?.cast[i]?.likings[j] ?? 0)),
      })),
    )
    .filter(({ change }) => change >= LEAST_CHANGE)
    .sort((a, b) => b.change - a.change);
  const rows = [...new Set(told.flatMap(({ rows }) => rows))].filter((row) =>
    told.some(({ rows }) => !rows.includes(row)),
  );
  /** @param {string} row */
  const countAlike = (row) => rows.filter((other) => other.startsWith(row.slice(0, row.indexOf('(') + 1))).length;
  const [few, many] = [false, true].map((isMany) => rows.filter((row) => countAlike(row) > cast.length === isMany));
  /** @param {string} name */
  const bondOf = (name) => ({ name, isLiking: false, values: samples.map(({ rows }) => Number(rows.includes(name))) });
  return [...likings.slice(0, MOST_BONDS / 4), ...[...few, ...many].map(bondOf)].slice(0, MOST_BONDS);
}

/** @param {HTMLCanvasElement} canvas @param {View} view @param {Bond[]} bonds @param {number} width */
export function drawBonds(canvas, view, bonds, width) {
  const pen = clear(canvas, width, bonds.length * BOND_HEIGHT);
  canvas.style.height = `${bonds.length * BOND_HEIGHT}px`;
  bonds.forEach(({ isLiking, values }, i) =>
    forEachRun(values, (value, from, to) => {
      pen.fillStyle = view.theme.color(!isLiking ? 'edge' : value > 0 ? 'running' : 'failed');
      pen.globalAlpha = Math.min(Math.abs(value), 1);
      const [left, right] = [from, to].map((share) => Math.round(share * width));
      pen.fillRect(left, i * BOND_HEIGHT + 2, right - left, BOND_HEIGHT - 4);
    }),
  );
}

// The candidates of the selected agent's query: a disc in the color of its score, or a cross if it had none.
import { clamp } from '../dom.js';
import { printScore, reasonFor } from '../recording/queries.js';
import { SECOND } from '../recording/values.js';
import { angleOf, circle } from './pen.js';

/** @import { Attempt, Candidate } from '../recording/queries.js' */
/** @import { Draw, Scene } from './pen.js' */

const TIME_SHOWN = 3 * SECOND;
// In pixels.
const REACH = 9;

/** From the lowest score to the highest. @param {number} share */
export const scoreColor = (share) => `oklch(${0.5 + 0.33 * share} ${0.15 + 0.04 * share} ${290 - 165 * share})`;

/** Makes a function that gives a score's place between the attempt's lowest and highest. @param {Attempt} attempt */
export function scaleOf({ candidates }) {
  const scores = candidates.filter(({ fate }) => fate.isScored).map(({ score }) => score);
  const [least, most] = [Math.min, Math.max].map((pick) => scores.reduce((a, b) => pick(a, b), scores[0]));
  return (/** @type {number} */ score) => (most > least ? (score - least) / (most - least) : 1);
}

/** An old query is shown only with its panel. @param {Scene} scene */
function shown({ view: { inquiry, step, panel }, isShown }) {
  if (!inquiry.attempt || (panel !== 'Queries' && step.time - inquiry.attempt.step.time > TIME_SHOWN)) return [];
  return inquiry.listed.filter(({ position }) => isShown(position));
}

/** @param {Scene} scene */
const sizeOf = ({ scale }) => clamp(0.35 * scale, 3, 7);

/**
 * Those that share a position stand apart from it, each toward its facing.
 * @param {Scene} scene
 * @param {Candidate} candidate
 */
function placeOf(scene, { position, facing }) {
  const center = scene.project(position);
  const angle = facing && angleOf(scene, facing);
  const out = angle === undefined ? 0 : 1.5 * sizeOf(scene);
  /** @type {[number, number]} */
  const at = [center[0] + out * Math.cos(angle ?? 0), center[1] + out * Math.sin(angle ?? 0)];
  return { center, angle, at };
}

/**
 * One with a facing is a petal.
 * @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Candidate} candidate
 */
function trace(pen, scene, candidate) {
  const { center, angle } = placeOf(scene, candidate);
  if (angle === undefined) return circle(pen, center, sizeOf(scene));
  pen.beginPath();
  pen.moveTo(...center);
  pen.arc(...center, 2.2 * sizeOf(scene), angle - 0.33, angle + 0.33);
  pen.closePath();
}

/** @param {CanvasRenderingContext2D} pen @param {Scene} scene @param {Candidate} candidate @param {string} text */
function pickOut(pen, scene, candidate, text) {
  const { at } = placeOf(scene, candidate);
  pen.strokeStyle = scene.view.theme.color('accent');
  pen.lineWidth = 2.5;
  circle(pen, at, sizeOf(scene) + 4);
  pen.stroke();
  const { width } = pen.measureText(text);
  const [x, y] = [clamp(at[0] - 20, 8, pen.canvas.width / devicePixelRatio - width - 8), at[1] + sizeOf(scene) + 24];
  pen.fillStyle = scene.view.theme.color('card');
  pen.lineWidth = 1;
  pen.beginPath();
  pen.roundRect(x - 6, y - 13, width + 12, 19, 5);
  pen.fill();
  pen.stroke();
  pen.fillStyle = scene.view.theme.color('ink');
  pen.fillText(text, x, y);
}

/** @type {Draw} */
export function candidates(pen, scene) {
  const { theme, inquiry } = scene.view;
  const { attempt } = inquiry;
  const all = shown(scene);
  if (!attempt || !all.length) return;
  const arm = 0.6 * sizeOf(scene);
  pen.strokeStyle = theme.color('quiet');
  pen.globalAlpha = 0.6;
  pen.beginPath();
  const scored = all.filter(({ fate }) => fate.isScored);
  const taken = new Set(scored.map(({ position }) => position.join()));
  for (const { position } of all.filter((each) => !taken.has(each.position.join()))) {
    const [x, y] = scene.project(position);
    for (const way of [arm, -arm]) {
      pen.moveTo(x - arm, y - way);
      pen.lineTo(x + arm, y + way);
    }
  }
  pen.stroke();
  const shareOf = scaleOf(attempt);
  for (const candidate of scored.reverse()) {
    pen.globalAlpha = candidate.fate.isBound ? 0.75 : 1;
    pen.fillStyle = scoreColor(shareOf(candidate.score));
    trace(pen, scene, candidate);
    pen.fill();
    pen.strokeStyle = theme.color(candidate === attempt.winner ? 'ink' : 'card');
    pen.lineWidth = candidate === attempt.winner ? 2 : 0.75;
    pen.stroke();
  }
}

/** The one that is pointed at or selected, with why it lost. @type {Draw} */
export function candidateInFocus(pen, scene) {
  const { attempt, hovered, selected } = scene.view.inquiry;
  const one = hovered ?? selected;
  if (!attempt || !one || !shown(scene).includes(one)) return;
  pickOut(pen, scene, one, [printScore(one), reasonFor(attempt, one)].filter(Boolean).join(' · '));
}

/** @param {Scene} scene @param {number[] | undefined} pixel @param {boolean} isClick */
export function pointAtCandidate(scene, pixel, isClick) {
  const { view } = scene;
  let [nearest, least] = [/** @type {Candidate | undefined} */ (undefined), REACH];
  for (const candidate of shown(scene)) {
    const { at } = placeOf(scene, candidate);
    const distance = pixel ? Math.hypot(at[0] - pixel[0], at[1] - pixel[1]) : Infinity;
    if (distance < least) [nearest, least] = [candidate, distance];
  }
  view.inquiry.hovered = nearest;
  if (isClick) view.inquiry.selected = nearest;
  view.set(isClick && nearest ? { panel: 'Queries' } : {});
}

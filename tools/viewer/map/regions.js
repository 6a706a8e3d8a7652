// The strategic graph on the map: regions, their links, choke points, and the selected agent's corridor.
import { corridorAt, graphAt } from '../recording/regions.js';
import { TOPIC } from '../recording/topics.js';
import { arrow, circle, line, onPlan } from './pen.js';

/** @import { Lattice } from '../recording/lattice.js' */
/** @import { View } from '../view.js' */
/** @import { Chart, Survey } from './ground.js' */

const MOST_CHOKES_NAMED = 8;

/** @param {View} view */
export const shownGraph = ({ recording, step }) => graphAt(recording, step);

/**
 * For each floor that is shown, draws within its ground and with its cell of each square.
 * @param {CanvasRenderingContext2D} pen
 * @param {Survey} survey
 * @param {Lattice} lattice
 * @param {(cells: Int32Array) => void} draw
 */
function eachFloor(pen, { ground, plan, floor: only }, lattice, draw) {
  plan.outlinesOf(ground).forEach((outline, floor) => {
    if (only >= 0 && floor !== only) return;
    pen.save();
    pen.clip(outline);
    pen.beginPath();
    draw(lattice.storey(plan.floors[floor]));
    pen.restore();
  });
}

/** Their borders, and a line through each gate from center to center. @type {Chart} */
export function regions(pen, survey) {
  const { view, plan, theme, pixel, isShown } = survey;
  const graph = shownGraph(view);
  if (!graph) return;
  const { lattice, cellRegions } = graph;
  const { west, north, width, spacing } = lattice;
  pen.strokeStyle = pen.fillStyle = theme.color('succeeded');
  pen.lineWidth = pixel;
  pen.globalAlpha = 0.4;
  eachFloor(pen, survey, lattice, (cells) => {
    cells.forEach((cell, square) => {
      const [x, y] = [west + (square % width) * spacing, north + Math.floor(square / width) * spacing];
      const differs = (other = -1) => cell >= 0 && other >= 0 && cellRegions[other] !== cellRegions[cell];
      if (square % width && differs(cells[square - 1])) pen.rect(x, y, 0, spacing);
      if (differs(cells[square - width])) pen.rect(x, y, spacing, 0);
    });
    pen.stroke();
  });
  pen.globalAlpha = 0.8;
  for (const { center, gates } of graph.regions.filter((region) => isShown([region.center]))) {
    for (const { position } of gates) line(pen, [onPlan(plan, center), onPlan(plan, position)]);
    circle(pen, onPlan(plan, center), 3 * pixel);
    pen.fill();
  }
}

/** A bar across each, as thick as it is important. @type {Chart} */
export function chokes(pen, { view, plan, theme, pixel, isShown, label }) {
  pen.strokeStyle = theme.color('halted');
  pen.globalAlpha = 0.6;
  shownGraph(view)?.chokes.forEach(({ ends, width, importance }, rank) => {
    if (!isShown(ends)) return;
    const [from, to] = ends.map((end) => onPlan(plan, end));
    pen.lineWidth = (2 + 4 * Math.sqrt(importance)) * pixel;
    line(pen, [from, to]);
    if (rank < MOST_CHOKES_NAMED && pixel < 0.08)
      label(`${width.toFixed(1)} m`, [(from[0] + to[0]) / 2, Math.min(from[1], to[1])], 'halted');
  });
}

/** The same while the corridor is. @param {View} view */
export function corridorKey({ recording, agent, step }) {
  if (!recording.topics.has(TOPIC.corridor)) return undefined;
  return agent?.isPresent(step) ? corridorAt(agent, step).join() : '';
}

/** Its regions, and the way through them. @type {Chart} */
export function corridor(pen, survey) {
  const { view, plan, theme, pixel } = survey;
  const graph = shownGraph(view);
  const numbers = view.agent?.isPresent(view.step) ? corridorAt(view.agent, view.step) : [];
  if (!graph || !numbers.length) return;
  const { lattice, cellRegions } = graph;
  const { west, north, width, spacing } = lattice;
  const inside = new Set(numbers);
  pen.fillStyle = pen.strokeStyle = theme.color('accent');
  pen.globalAlpha = 0.2;
  eachFloor(pen, survey, lattice, (cells) => {
    cells.forEach((cell, square) => {
      if (inside.has(cellRegions[cell]))
        pen.rect(west + (square % width) * spacing, north + Math.floor(square / width) * spacing, spacing, spacing);
    });
    pen.fill();
  });
  pen.globalAlpha = 0.7;
  pen.lineWidth = 2 * pixel;
  const centers = numbers.flatMap((number) =>
    graph.regions[number] ? [onPlan(plan, graph.regions[number].center)] : [],
  );
  centers.slice(1).forEach((center, i) => arrow(pen, centers[i], center, 7 * pixel));
}

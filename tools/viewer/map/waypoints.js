// Drawing a waypoint graph: from afar as country, colored by how slow it is, and from near as its links.
import { box, changes, make, span } from '../dom.js';
import { printNumber } from '../recording/values.js';
import { surfaceNames, waypointsAt } from '../recording/waypoints.js';
import { arrow, onPlan } from './pen.js';

/** @import { Surface, Way, Waypoints } from '../recording/waypoints.js' */
/** @import { Part, View } from '../view.js' */
/** @import { Chart, Survey } from './ground.js' */

// The quickest surface is a network of roads if it has no more than this share of the links.
const ROAD_SHARE = 0.25;
// In pixels: the longer side of the picture of the country, and the length from which a usual link is drawn by itself.
const COUNTRY_SIZE = 1200;
const LEGIBLE_LINK = 14;
// A graph with fewer links is no country, and is always drawn link by link.
const FEW_LINKS = 2000;

/** @param {View} view */
export const shownWaypoints = ({ recording, step }) => waypointsAt(recording, step);

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** Those that have links, quickest first. @param {Waypoints} graph @param {boolean} dark */
function palette({ surfaces }, dark) {
  const used = surfaces.filter(({ links }) => links.length).sort((a, b) => sum(b.speeds) - sum(a.speeds));
  const roads = used[0]?.links.length <= ROAD_SHARE * sum(used.map(({ links }) => links.length)) ? 1 : 0;
  return used.map((surface, rank) => {
    const slowness = (rank - roads) / Math.max(1, used.length - roads - 1);
    const [hue, light] = [70 + 120 * slowness, dark ? 19 + 10 * slowness : 91 - 22 * slowness];
    const isRoad = rank < roads;
    const line = isRoad ? `hsl(30 40% ${dark ? 58 : 46}%)` : `hsl(${hue} 32% ${dark ? light + 14 : light - 20}%)`;
    return { surface, isRoad, line, fill: isRoad ? line : `hsl(${hue} ${dark ? 22 : 36}% ${light}%)` };
  });
}

/** @param {CanvasRenderingContext2D} pen @param {Survey} survey @param {Way[]} links */
function strokeLinks(pen, { plan }, links) {
  // One path of them all would take far longer, as its every edge is sorted against the others.
  for (const { from, to } of links) {
    pen.beginPath();
    pen.moveTo(...onPlan(plan, from));
    pen.lineTo(...onPlan(plan, to));
    pen.stroke();
  }
}

/** A patch on the middle of each link, so large that they merge. @param {Waypoints} graph @param {Survey} survey */
function paintCountry(graph, { plan, theme }) {
  const links = graph.surfaces.flatMap((surface) => surface.links);
  const lengths = Float32Array.from(links, ({ from, to }) =>
    Math.hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]),
  );
  const usual = lengths.sort()[links.length >> 1] || 1;
  const [width, height] = [plan.across.size + usual, plan.down.size + usual];
  const [left, top] = [plan.across.middle - width / 2, plan.down.middle - height / 2];
  const scale = COUNTRY_SIZE / Math.max(width, height);
  const picture = make('canvas', { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const pen = /** @type {CanvasRenderingContext2D} */ (picture.getContext('2d'));
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  const side = 0.8 * usual;
  for (const { surface, isRoad, fill } of links.length < FEW_LINKS ? [] : palette(graph, theme.dark)) {
    pen.fillStyle = fill;
    for (const { from, to } of isRoad ? [] : surface.links) {
      const [[x, y], [toX, toY]] = [plan.flatten(from), plan.flatten(to)];
      pen.fillRect((x + toX - side) / 2, (y + toY - side) / 2, side, side);
    }
  }
  const [across, down] = [picture.width / scale, picture.height / scale];
  return { picture, left, top, across, down, usual, isFew: links.length < FEW_LINKS };
}

/** @param {CanvasRenderingContext2D} pen @param {Survey} survey @param {Surface} surface */
function linksInSight(pen, { plan }, { links }) {
  const { a: scale, e: right, f: down } = pen.getTransform();
  const [low, high] = [
    [-right / scale, -down / scale],
    [(pen.canvas.width - right) / scale, (pen.canvas.height - down) / scale],
  ];
  return links.filter((link) => {
    const [from, to] = [plan.flatten(link.from), plan.flatten(link.to)];
    return [0, 1].every((i) => Math.max(from[i], to[i]) >= low[i] && Math.min(from[i], to[i]) <= high[i]);
  });
}

const countryChanged = changes();
/** @type {ReturnType<typeof paintCountry>} */
let country;

/** @type {Chart} */
export function waypoints(pen, survey) {
  const { plan, theme, pixel } = survey;
  const graph = shownWaypoints(survey.view);
  if (!graph) return;
  if (countryChanged(graph, theme.dark, plan.across.size, plan.down.size)) country = paintCountry(graph, survey);
  pen.drawImage(country.picture, country.left, country.top, country.across, country.down);
  const isNear = country.isFew || country.usual > LEGIBLE_LINK * pixel;
  for (const { surface, isRoad, line } of palette(graph, theme.dark).reverse()) {
    if (!isRoad && !isNear) continue;
    const links = linksInSight(pen, survey, surface);
    pen.strokeStyle = line;
    pen.lineWidth = (isRoad ? (isNear ? 3 : 1.6) : country.isFew ? 1.5 : 0.7) * pixel;
    strokeLinks(pen, survey, links);
    for (const { from, to } of isNear ? links.filter(({ isOneWay }) => isOneWay) : [])
      arrow(pen, onPlan(plan, from), onPlan(plan, to), 7 * pixel);
  }
}

/** The key to the colors. @param {View} view @returns {Part} */
export function surfaceKey(view) {
  const element = box('legend surfaces');
  const changed = changes();
  return {
    element,
    draw() {
      const graph = shownWaypoints(view);
      const { program } = view.step;
      if (!changed(graph, program, view.theme.dark)) return;
      element.hidden = !graph;
      const entries = (graph ? palette(graph, view.theme.dark) : []).map(({ surface: { number, speeds }, fill }) => {
        const swatch = span('dot');
        swatch.style.background = fill;
        const title = `Meters a second, by mobility: ${speeds.map(printNumber).join(', ')}`;
        return make('span', { title }, swatch, surfaceNames(program)?.get(number) ?? `surface ${number}`);
      });
      element.replaceChildren(...entries);
    },
  };
}

// What the layers of the map are given, and the strokes that they share.

/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { Plan } from './plan.js' */
/** @import { View } from '../view.js' */
/**
 * An agent in sight, in pixels.
 * @typedef {{ agent: Agent, at: [number, number], color: string, faint: boolean, isMindless: boolean,
 *   isBodiless: boolean }} Marker
 */
/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {Marker[]} markers
 * @property {number} radius Of a marker.
 * @property {number} scale Pixels to a meter.
 * @property {(point: Point) => [number, number]} project
 * @property {(point: Point) => boolean} isShown Whether it is on the floor that is looked at.
 * @property {ReturnType<typeof labeller>} label One for all the layers, so that they keep clear of each other.
 */
/** @typedef {(pen: CanvasRenderingContext2D, scene: Scene) => void} Draw */

// Among more than this, names, paths and cones would hide the level, so only the selected agent has them.
export const CROWD = 100;

/** @param {CanvasRenderingContext2D} pen @param {[number, number][]} points */
export function line(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

/** @param {CanvasRenderingContext2D} pen @param {[number, number]} at @param {number} radius */
export function circle(pen, at, radius) {
  pen.beginPath();
  pen.arc(...at, radius, 0, 2 * Math.PI);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function caption(pen, { theme }, text, x, y, color = 'ink') {
  pen.strokeStyle = theme.color('ground');
  pen.lineWidth = 3;
  pen.fillStyle = theme.color(color);
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}

/**
 * A disc for a character, and a diamond for what has no mind.
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} at
 * @param {number} radius
 * @param {boolean} isMindless
 */
export function outline(pen, at, radius, isMindless) {
  if (!isMindless) return circle(pen, at, radius);
  const [x, y] = at;
  pen.beginPath();
  pen.moveTo(x - radius, y);
  pen.lineTo(x, y - radius);
  pen.lineTo(x + radius, y);
  pen.lineTo(x, y + radius);
  pen.closePath();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {number} head Its length.
 */
export function arrow(pen, from, to, head = 7) {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  /** @param {number} turn @returns {[number, number]} */
  const barb = (turn) => [to[0] - head * Math.cos(angle + turn), to[1] - head * Math.sin(angle + turn)];
  line(pen, [from, to]);
  line(pen, [barb(0.5), to, barb(-0.5)]);
}

/** @param {Plan} plan @param {Point} point @returns {[number, number]} */
export function onPlan(plan, point) {
  const [across, down] = plan.flatten(point);
  return [across, down];
}

/** A direction's angle on the screen, if it has any length there. @param {Scene} scene @param {Point} way */
export function angleOf({ project }, way) {
  const [origin, ahead] = [project([0, 0, 0]), project(way)];
  const [right, down] = [ahead[0] - origin[0], ahead[1] - origin[1]];
  return right || down ? Math.atan2(down, right) : undefined;
}

const LABEL_HEIGHT = 12;

/**
 * Makes a function that writes a caption above a pixel, unless another caption or a body is in the way.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {[number, number][]} bodies
 * @param {number} radius Of each.
 */
export function labeller(pen, view, bodies = [], radius = 0) {
  /** @type {{ x: number, y: number, width: number }[]} */
  const taken = [];
  /** @param {string} text @param {number[]} at @param {string} color */
  return (text, [middle, y], color, mayCoverBodies = false) => {
    const { width } = pen.measureText(text);
    const x = middle - width / 2;
    const meetsLabel = taken.some(
      (other) => Math.abs(other.y - y) < LABEL_HEIGHT && x < other.x + other.width + 3 && other.x < x + width + 3,
    );
    /** @param {number[]} body */
    const covers = ([across, down]) =>
      Math.abs(across - middle) < width / 2 + radius && Math.abs(down - y + 4) < 4 + radius;
    if (meetsLabel || (!mayCoverBodies && bodies.some(covers))) return;
    taken.push({ x, y, width });
    caption(pen, view, text, x, y, color);
  };
}

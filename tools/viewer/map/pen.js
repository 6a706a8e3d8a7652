// What the layers of the map are given, and the strokes that they share.

/** @import { Agent } from '../recording/agent.js' */
/** @import { Point } from '../recording/reader.js' */
/** @import { View } from '../view.js' */
/**
 * An agent in sight, in pixels.
 * @typedef {{ agent: Agent, at: [number, number], color: string, faint: boolean, isMindless: boolean }} Marker
 */
/**
 * @typedef {object} Scene
 * @property {View} view
 * @property {Marker[]} markers
 * @property {number} radius Of a marker.
 * @property {number} scale Pixels to a metre.
 * @property {(point: Point) => [number, number]} project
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

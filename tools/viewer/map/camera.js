// Panning and zooming: between meters on the plan and pixels on the screen.
import { clamp } from '../dom.js';

/** @import { Plan } from './plan.js' */

const MARGIN = 28;
const LEAST_METERS_SHOWN = 12;

export class Camera {
  x = 0;
  y = 0;
  /** Pixels to a meter. */
  scale = 1;
  /** Until the user moves it, it keeps the whole level in sight. */
  moved = false;

  /** @param {{ width: number, height: number }} size */
  constructor(size) {
    this.size = size;
  }

  /** @param {Plan} plan */
  fit({ across, down, hasGround }) {
    // With no ground, the bounds pass through agents, whose names need room too.
    const margin = hasGround ? MARGIN : 3 * MARGIN;
    const fitting = (pixels = 0, meters = 0) =>
      Math.max(1, pixels - 2 * margin) / Math.max(meters, LEAST_METERS_SHOWN / 2);
    this.scale = Math.min(fitting(this.size.width, across.size), fitting(this.size.height, down.size));
    [this.x, this.y] = [across.middle, down.middle];
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
    this.moved = true;
  }

  /** Keeps what is under the pixel where it is. @param {number} factor */
  zoom(factor, left = this.size.width / 2, top = this.size.height / 2) {
    const [right, down] = [left - this.size.width / 2, top - this.size.height / 2];
    this.pan(-right, -down);
    this.scale = clamp(this.scale * factor, 0.01, 400);
    this.pan(right, down);
  }

  /** @param {number} left @param {number} top */
  toPlan(left, top) {
    return [(left - this.size.width / 2) / this.scale + this.x, (top - this.size.height / 2) / this.scale + this.y];
  }

  /** @param {number[]} point @returns {[number, number]} */
  toScreen(point) {
    return [
      (point[0] - this.x) * this.scale + this.size.width / 2,
      (point[1] - this.y) * this.scale + this.size.height / 2,
    ];
  }
}

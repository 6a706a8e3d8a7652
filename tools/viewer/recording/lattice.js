// The ground cut up by a square grid, over which regions and influence are given.
import { Damaged } from './reader.js';

/** @import { Reader } from './reader.js' */

const MOST_SQUARES = 1 << 26;

/** Its axes are the plan's: across, down the screen, and height. */
export class Lattice {
  /** @type {Map<number, Int32Array>} */
  #storeys = new Map();

  /** @param {Reader} reader */
  constructor(reader) {
    this.spacing = reader.float();
    this.west = reader.float();
    this.north = reader.float();
    this.width = reader.number();
    this.depth = reader.number();
    if (this.width * this.depth > MOST_SQUARES) throw new Damaged('its grid is too large');
    let [square, height] = [0, 0];
    this.cells = reader.list(() => ({ square: (square += reader.number()), height: (height += reader.signed()) / 10 }));
  }

  /** For each square, its cell that is nearest to a height, or -1. @param {number} height */
  storey(height) {
    let found = this.#storeys.get(height);
    if (found) return found;
    this.#storeys.set(height, (found = new Int32Array(this.width * this.depth).fill(-1)));
    const gap = (cell = 0) => (cell < 0 ? Infinity : Math.abs(this.cells[cell].height - height));
    for (const [cell, { square }] of this.cells.entries()) if (gap(cell) < gap(found[square])) found[square] = cell;
    return found;
  }

  /** The cell at a point, or -1. @param {number[]} point */
  cellAt([across, down, height]) {
    const [column, row] = [across - this.west, down - this.north].map((meters) => Math.floor(meters / this.spacing));
    return column < 0 || column >= this.width ? -1 : (this.storey(height)[row * this.width + column] ?? -1);
  }
}

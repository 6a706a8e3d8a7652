// Painting a lattice's cells onto the ground, so that each floor has its own and walls stay clear.
import { make } from '../dom.js';
import { floorColor } from './ground.js';

/** @import { Lattice } from '../recording/lattice.js' */
/** @import { Survey } from './ground.js' */
/** @typedef {(cell: number) => ArrayLike<number> | undefined} Paint Red, green, blue and opacity, from 0 to 255. */

/** A pixel for each square. @param {Lattice} lattice @param {number} height @param {Paint} paint */
function pictureOf(lattice, height, paint) {
  const image = new ImageData(lattice.width, lattice.depth);
  lattice.storey(height).forEach((cell, square) => {
    const color = cell < 0 ? undefined : paint(cell);
    if (color) image.data.set(color, 4 * square);
  });
  const canvas = make('canvas', { width: lattice.width, height: lattice.depth });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * It hides what was painted on a lower floor, and so comes before any chart of lines.
 * @param {CanvasRenderingContext2D} pen
 * @param {Survey} survey
 * @param {Lattice} lattice
 * @param {Paint} paint
 */
export function paintCells(pen, { ground, plan, floor: only, theme }, lattice, paint) {
  const { west, north, width, depth, spacing } = lattice;
  if (!width || !depth) return;
  const outlines = plan.outlinesOf(ground);
  pen.imageSmoothingEnabled = false;
  (outlines.length ? plan.floors : [0]).forEach((height, floor) => {
    if (only >= 0 && floor !== only) return;
    pen.save();
    if (outlines.length) pen.clip(outlines[floor]);
    pen.fillStyle = floorColor(plan, floor, theme);
    if (floor && only < 0) pen.fill(outlines[floor]);
    pen.drawImage(pictureOf(lattice, height, paint), west, north, width * spacing, depth * spacing);
    pen.restore();
  });
}

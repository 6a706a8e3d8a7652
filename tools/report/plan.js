// Draws a level from above, tile by tile. The page joins this file and report.js into one module.

const PAPER = '#14171d';
const OTHER_STOREY = '#20252e';
const MARGIN = 26;
const TALLEST = 760;

/** The color at `share`, from 0 to 1, along a list of [red, green, blue]. */
export function blend(ramp, share) {
  const at = Math.min(Math.max(share, 0), 1) * (ramp.length - 1);
  const low = Math.min(Math.floor(at), ramp.length - 2);
  return ramp[low].map((part, i) => Math.round(part + (ramp[low + 1][i] - part) * (at - low)));
}

export const css = (color) => `rgb(${color.join(' ')})`;

export const HEIGHT_RAMP = [
  [58, 65, 78],
  [112, 121, 136],
];

/** A level's tiles by name, with its range of heights in all and in each storey. */
export function readLevel(level) {
  const tiles = level.tiles.map(([column, row, storey, height, outlines], index) => {
    return { index, column, row, storey, height, outlines };
  });
  const upward = [...tiles].sort((a, b) => a.height - b.height);
  const storeys = Array.from({ length: level.storeys }, (_, i) => upward.filter((tile) => tile.storey === i));
  return { ...level, tiles, upward, storeys, low: upward[0].height, high: upward.at(-1).height };
}

export class Plan {
  /** Shows one storey, or with null all of them, the higher over the lower. */
  constructor(canvas, level, storey, width) {
    Object.assign(this, { canvas, level, storey });
    this.scale = Math.min((width - 2 * MARGIN) / level.columns, TALLEST / level.rows, 40);
    this.left = (width - this.scale * level.columns) / 2;
    this.height = Math.ceil(this.scale * level.rows) + 2 * MARGIN + 14;
    const density = Math.max(devicePixelRatio, 2);
    canvas.width = width * density;
    canvas.height = this.height * density;
    this.pen = canvas.getContext('2d');
    this.pen.scale(density, density);
    this.pen.lineJoin = 'round';
    this.pen.fillStyle = PAPER;
    this.pen.fillRect(0, 0, width, this.height);
  }

  /** A point or a direction of the level's, across and down the page. */
  flatten([x, y, z]) {
    return [x, this.level.up === 'y' ? z : -y];
  }

  toPage(position) {
    const [across, down] = this.flatten(position);
    const { left, top, side } = this.level;
    return [this.left + ((across - left) / side) * this.scale, MARGIN + ((down - top) / side) * this.scale];
  }

  /** The tiles at a point of the page, from the top down. */
  tilesAt(x, y) {
    const [column, row] = [Math.floor((x - this.left) / this.scale), Math.floor((y - MARGIN) / this.scale)];
    return this.level.upward.filter((tile) => tile.column === column && tile.row === row && this.shows(tile)).reverse();
  }

  shows(tile) {
    return this.storey === null || tile.storey === this.storey;
  }

  paint(tile, color, rim) {
    const { pen, scale } = this;
    const [x, y, unit] = [this.left + tile.column * scale, MARGIN + tile.row * scale, scale / this.level.outline_units];
    pen.fillStyle = color;
    if (!tile.outlines.length) {
      pen.fillRect(x - rim / 2, y - rim / 2, scale + rim, scale + rim);
      return;
    }
    pen.beginPath();
    for (const outline of tile.outlines) {
      pen.moveTo(x + outline[0] * unit, y + outline[1] * unit);
      for (let i = 2; i < outline.length; i += 2) pen.lineTo(x + outline[i] * unit, y + outline[i + 1] * unit);
      pen.closePath();
    }
    pen.strokeStyle = color;
    pen.lineWidth = rim;
    pen.fill();
    pen.stroke();
  }

  /** `tint` gives a tile's color from its shade of height. */
  drawGround(tint) {
    const { level } = this;
    const range = Math.max(level.high - level.low, 3);
    for (const tile of level.upward) if (!this.shows(tile)) this.paint(tile, OTHER_STOREY, 0.6);
    for (const tiles of level.storeys.filter((each) => each.length && this.shows(each[0]))) {
      for (const tile of tiles) this.paint(tile, '#9aa4b5', 2);
      for (const tile of tiles) {
        this.paint(tile, css(tint(tile, blend(HEIGHT_RAMP, (tile.height - level.low) / range))), 0.6);
      }
    }
    this.drawRuler();
  }

  drawRuler() {
    const perMeter = this.scale / this.level.side;
    const meters = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((each) => each * perMeter >= 50) ?? 1000;
    this.pen.fillStyle = '#c9d0db';
    this.pen.fillRect(14, this.height - 14, meters * perMeter, 2);
    this.write(`${meters} m`, 20 + meters * perMeter, this.height - 13, '#c9d0db', 'left');
  }

  write(text, x, y, color, align = 'center') {
    Object.assign(this.pen, { font: '600 11px system-ui, sans-serif', textAlign: align, textBaseline: 'middle' });
    this.pen.fillStyle = color;
    this.pen.fillText(text, x, y);
  }

  /** A ring, with its name above it. */
  drawSite(place, label, color) {
    const { pen } = this;
    const [x, y] = this.toPage(place.position);
    const radius = Math.max((place.radius / this.level.side) * this.scale, 12);
    pen.globalAlpha = this.shows(this.level.tiles[place.tile]) ? 1 : 0.25;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 });
    pen.stroke();
    this.write(label, x, y - radius - 7, color);
    pen.globalAlpha = 1;
  }

  /** A labeled pin. One of another storey is faint. */
  drawPin(place, label, color) {
    const { pen } = this;
    const [x, y] = this.toPage(place.position);
    pen.globalAlpha = this.shows(this.level.tiles[place.tile]) ? 1 : 0.25;
    if (place.facing) {
      const [across, down] = this.flatten(place.facing);
      const angle = Math.atan2(down, across);
      pen.beginPath();
      pen.moveTo(x + 24 * across, y + 24 * down);
      pen.arc(x, y, 8, angle + 0.8, angle - 0.8, true);
      pen.fillStyle = color;
      pen.fill();
    }
    pen.beginPath();
    pen.arc(x, y, 9, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: color, strokeStyle: PAPER, lineWidth: 1.5 });
    pen.fill();
    pen.stroke();
    this.write(label, x, y + 0.5, PAPER);
    pen.globalAlpha = 1;
  }
}

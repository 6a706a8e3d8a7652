// The game's signs: rings on the ground, and headlines in a corner of the map.
import { signsAt } from '../recording/signs.js';
import { caption, circle } from './pen.js';

/** @import { Sign } from '../recording/signs.js' */
/** @import { View } from '../view.js' */
/** @import { Draw } from './pen.js' */

// In pixels.
const LEAST_RADIUS = 9;
const HEADLINE = { width: 130, height: 20, gap: 6 };

/** @param {View} view @param {Sign} sign */
const colorOf = ({ theme }, { character }) => (character ? theme.character(character) : theme.color('ink'));

/** An arc outside the ring shows its share. @type {Draw} */
export function signs(pen, { view, project, scale, isShown }) {
  for (const sign of signsAt(view.recording, view.step).filter(({ radius }) => radius)) {
    const [x, y] = project(sign.position);
    const radius = Math.max(sign.radius * scale, LEAST_RADIUS);
    const strength = isShown(sign.position) ? 1 : 0.35;
    pen.fillStyle = pen.strokeStyle = colorOf(view, sign);
    circle(pen, [x, y], radius);
    pen.globalAlpha = 0.15 * strength;
    pen.fill();
    pen.globalAlpha = strength;
    pen.lineWidth = 1.5;
    pen.stroke();
    pen.beginPath();
    pen.arc(x, y, radius + 3, -Math.PI / 2, (2 * sign.share - 0.5) * Math.PI);
    pen.lineWidth = 4;
    pen.stroke();
    caption(pen, view, sign.text, x - pen.measureText(sign.text).width / 2, y + radius + 16);
  }
}

/** Each is a bar. A player has the game's own display instead. @type {Draw} */
export function headlines(pen, { view }) {
  const shown = view.player ? [] : signsAt(view.recording, view.step).filter(({ radius }) => !radius);
  const { width, height, gap } = HEADLINE;
  const left = pen.canvas.width / devicePixelRatio - shown.length * (width + gap);
  const y = pen.canvas.height / devicePixelRatio - height - gap;
  shown.forEach((sign, i) => {
    const x = left + i * (width + gap);
    pen.fillStyle = view.theme.color('card');
    pen.fillRect(x, y, width, height);
    pen.fillStyle = pen.strokeStyle = colorOf(view, sign);
    pen.globalAlpha = 0.4;
    pen.fillRect(x, y, width * Math.min(sign.share, 1), height);
    pen.globalAlpha = 1;
    pen.strokeRect(x, y, width, height);
    pen.fillStyle = view.theme.color('ink');
    pen.fillText(sign.text, x + gap, y + height - 6, width - 2 * gap);
  });
}

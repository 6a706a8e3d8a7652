// Draws each ratio as a bar from 1, on a scale of logarithms, with its target.

/** @typedef {import('./contests.js').Row & { ours: number, theirs: number, ratios: number[], ratio: number }} Result */

const [WIDTH, LEFT, RIGHT, TOP, ROW] = [900, 440, 860, 64, 26];
const [FASTER, SLOWER] = ['#2a7d4f', '#3b6ea8'];

/** @param {number} number */
export const rounded = (number) =>
  Number(number.toPrecision(number < 1 ? 2 : 3)).toLocaleString('en-US', { maximumFractionDigits: 4 });

/** @param {string} words */
const escaped = (words) => words.replace(/&/g, '&amp;').replace(/</g, '&lt;');

/** @param {number} x @param {number} y @param {string} words @param {string} anchor */
const text = (x, y, words, anchor) =>
  `<text x="${x.toFixed(1)}" y="${y}" text-anchor="${anchor}">${escaped(words)}</text>`;

/** @param {number} x @param {number} top @param {number} bottom @param {string} color */
const upright = (x, top, bottom, color, width = 1) =>
  `<path d="M${x.toFixed(1)} ${top}V${bottom}" stroke="${color}" stroke-width="${width}"/>`;

/** @param {Result[]} results */
export function drawChart(results) {
  const powers = results.flatMap(({ ratio, target }) => [Math.log10(ratio), Math.log10(target || 1)]);
  const [least, most] = [Math.floor(Math.min(0, ...powers)), Math.ceil(Math.max(0.1, ...powers))];
  /** @param {number} ratio */
  const xOf = (ratio) => LEFT + ((RIGHT - LEFT) * (Math.log10(ratio) - least)) / (most - least);
  const bottom = TOP + ROW * results.length;
  const parts = [
    text(WIDTH / 2, 24, "Wits's time over the other's. Less is faster, and a black mark is a target.", 'middle'),
  ];
  for (let power = least; power <= most; power++) {
    parts.push(upright(xOf(10 ** power), TOP - 6, bottom, power ? '#ddd' : '#888'));
    parts.push(text(xOf(10 ** power), TOP - 12, rounded(10 ** power), 'middle'));
  }
  results.forEach(({ work, rival, ratio, target }, index) => {
    const y = TOP + ROW * index;
    const [from, to] = [xOf(Math.min(ratio, 1)), xOf(Math.max(ratio, 1))];
    const size = `width="${Math.max(to - from, 1).toFixed(1)}" height="16"`;
    parts.push(text(LEFT - 10, y + 17, `${work} / ${rival}`, 'end'));
    parts.push(`<rect x="${from.toFixed(1)}" y="${y + 4}" ${size} fill="${ratio < 1 ? FASTER : SLOWER}"/>`);
    if (target) parts.push(upright(xOf(target), y + 1, y + 23, '#000', 2));
    parts.push(text(xOf(1) + (ratio < 1 ? 8 : -8), y + 17, rounded(ratio), ratio < 1 ? 'start' : 'end'));
  });
  const frame = `viewBox="0 0 ${WIDTH} ${bottom + 12}" font-family="sans-serif" font-size="12" fill="#222"`;
  const ground = '<rect width="100%" height="100%" fill="#fff"/>';
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n${[ground, ...parts].join('\n')}\n</svg>\n`;
}

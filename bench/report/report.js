// `make bench`: times Wits and its rivals in turn, prints the table of docs/performance.md, and draws its chart.
import { writeFileSync } from 'node:fs';

import { drawChart, rounded } from './chart.js';
import { contests } from './contests.js';

const runs = Number(process.env.RUNS || 7);
if (!Number.isInteger(runs) || runs < 1) throw new Error('RUNS must be a whole number, from 1');

/** @param {number[]} numbers */
const median = (numbers) => [...numbers].sort((a, b) => a - b)[Math.floor(numbers.length / 2)];

for (const { rows, lacks } of contests) {
  if (lacks) console.error(`Left out, as ${lacks} is not set: ${rows[0].work}`);
}
const held = contests
  .filter(({ lacks }) => !lacks)
  .map((contest) => ({ ...contest, times: /** @type {[number, number][][]} */ ([]) }));

// Round by round, so that a slow spell of the machine does not fall on one contest alone.
for (let round = 0; round < runs; round++) {
  for (const { run, times, most = runs } of held) if (round < most) times.push(run());
}

const results = held.flatMap(({ rows, times }) =>
  rows.map((row, index) => {
    const pairs = times.map((time) => time[index]);
    const ratios = pairs.map(([ours, theirs]) => ours / theirs).sort((a, b) => a - b);
    const [ours, theirs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return { ...row, ours, theirs, ratios, ratio: median(ratios) };
  }),
);

console.log('| Work | Wits | Beside | Its time | Ratio | Range | Target |\n|---|---|---|---|---|---|---|');
for (const { work, ours, unit, rival, theirs, ratio, ratios, target } of results) {
  const range = ratios.length > 1 ? `${rounded(ratios[0])} to ${rounded(ratios[ratios.length - 1])}` : 'one run';
  const times = [`${rounded(ours)} ${unit}`, rival, `${rounded(theirs)} ${unit}`];
  console.log(`| ${[work, ...times, `**${rounded(ratio)}**`, range, target ? rounded(target) : ''].join(' | ')} |`);
}
writeFileSync('build/performance.svg', drawChart(results));
console.error('The chart is in build/performance.svg.');

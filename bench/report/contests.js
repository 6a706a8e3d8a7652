// The rows of the table in docs/performance.md: what is run, and what Wits is compared with.
import { execSync } from 'node:child_process';

const BENCH = 'build/release/bin/wits-bench';
const { SOLDIER_C, SOLDIER_BTCPP, DERPLANNER, LEVELS = 'examples/skirmish/depot.obj' } = process.env;

/**
 * @typedef {object} Row
 * @property {string} work
 * @property {string} rival
 * @property {string} unit
 * @property {number} [target] The most that Wits's time may be, over the rival's
 *
 * @typedef {object} Contest
 * @property {Row[]} rows
 * @property {string} [lacks] The variable that would name its rival's program
 * @property {number} [most] Runs, if it is slow
 * @property {() => [ours: number, theirs: number][]} run Gives both times for each row
 */

/** @param {string} command */
const run = (command) => execSync(command, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

/** @param {string} output @param {string} pattern Its first group is the result */
function find(output, pattern) {
  const match = new RegExp(pattern, 'm').exec(output);
  if (!match) throw new Error(`expected ${pattern} in:\n${output}`);
  return match[1];
}

/** @param {string} output @param {string} name */
const figure = (output, name) => Number(find(output, `\\b${name}=(\\S+)`));

/** Runs both, and refuses to compare programs that decide differently. @param {string} ours @param {string} theirs */
function runBoth(ours, theirs) {
  const outputs = [run(`${BENCH} ${ours}`), run(theirs)];
  const [a, b] = outputs.map((output) => find(output, '\\b(?:check)?sum=(\\w+)'));
  if (a !== b) throw new Error(`the checksum of '${ours}' is ${a}, and that of '${theirs}' is ${b}`);
  return outputs;
}

/** @param {string} work @param {string} words @param {string | undefined} program @returns {Contest} */
function soldier(work, words, program, rival = 'Plain C', variable = 'SOLDIER_C', target = 0) {
  return {
    rows: [{ work, rival, unit: 'ns', target }],
    lacks: program ? undefined : variable,
    run() {
      const [ours, theirs] = runBoth(`soldier ${words}`, `${program} ${words}`);
      return [[figure(ours, 'cpu_ns'), figure(theirs, 'cpu_ns')]];
    },
  };
}

/** @type {Contest} */
const million = {
  rows: [
    { work: 'A million calm soldiers: the step, on two threads', rival: 'Plain C, on one', unit: 'ns', target: 1.3 },
    { work: "The same, with the game's side on one", rival: 'Plain C, on one', unit: 'ns' },
  ],
  lacks: SOLDIER_C ? undefined : 'SOLDIER_C',
  run() {
    const [ours, theirs] = runBoth('threads calm 1000000 60 1', `${SOLDIER_C} calm 1000000 60 1`);
    return ['step_ns', 'tick_ns'].map((name) => [figure(ours, name), figure(theirs, 'wall_ns')]);
  },
};

/** @param {string} mode @returns {Contest} */
const creature = (mode) => ({
  rows: [{ work: `A 504-node creature, ${mode}`, rival: 'Plain C', unit: 'ns', target: 5 }],
  run() {
    const output = run(`${BENCH} creature ${mode} 10000 60 3`);
    return [[figure(output, 'cpu_ns'), figure(output, 'hand_ns')]];
  },
});

/** @param {string} part @param {Row} row @param {string} theirs @param {string} ours @returns {Contest} */
const navigation = (part, row, theirs, ours) => ({
  rows: [row],
  most: 3,
  run() {
    const line = find(run(`${BENCH} nav --only ${part} ${LEVELS}`), `^${part} +MEAN(.*)`);
    return [[figure(line, ours), figure(line, theirs)]];
  },
});

/** @type {Contest} */
const crowd = {
  rows: [{ work: 'A walker in a crowd of 1,000', rival: 'DetourCrowd', unit: 'µs', target: 1 / 3 }],
  most: 1,
  run() {
    const levels = [...run(`${BENCH} nav --only crowd ${LEVELS}`).matchAll(/^\S+ +\d+ +([\d.]+) +([\d.]+) /gm)];
    /** @param {number} group */
    const mean = (group) => levels.reduce((product, level) => product * Number(level[group]) ** (1 / levels.length), 1);
    return [[mean(2), mean(1)]];
  },
};

/** @type {Contest} */
const planning = {
  rows: [{ work: 'A plan, from 1,048 branches', rival: 'derplanner', unit: 'µs', target: 1 }],
  lacks: DERPLANNER ? undefined : 'DERPLANNER',
  run() {
    const [ours, theirs] = runBoth('htn 49', `${DERPLANNER} 49`);
    return [[1e6 / figure(ours, 'plans_per_second'), 1e6 / figure(theirs, 'plans_per_second')]];
  },
};

/** @type {Contest} */
const warzone = {
  rows: [{ work: 'The whole AI of 32 bots, a step', rival: 'DetourCrowd alone', unit: 'µs', target: 1 }],
  run() {
    const output = run(`${BENCH} warzone --only cost --seeds 1`);
    return [[Number(find(output, '^ +whole AI +([\\d.]+)')), Number(find(output, '^ +DetourCrowd +([\\d.]+)'))]];
  },
};

/** @type {Contest[]} */
export const contests = [
  soldier('A 60-node soldier, busy', 'busy 10000 60 9', SOLDIER_C, 'Plain C', 'SOLDIER_C', 3),
  soldier('A 60-node soldier, calm', 'calm 10000 60 9', SOLDIER_C, 'Plain C', 'SOLDIER_C', 2),
  million,
  creature('busy'),
  creature('calm'),
  {
    ...soldier('A 60-node soldier, busy', 'busy 10000 20 1', SOLDIER_BTCPP, 'BehaviorTree.CPP', 'SOLDIER_BTCPP'),
    most: 1,
  },
  planning,
  navigation('bake', { work: 'Baking a navmesh', rival: 'Recast', unit: 'ms', target: 1 / 2 }, 'recast_ms', 'wits_ms'),
  navigation('path', { work: 'Finding a path', rival: 'Detour', unit: 'µs', target: 1 / 1.5 }, 'detour_us', 'wits_us'),
  crowd,
  warzone,
];

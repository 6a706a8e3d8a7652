// The page's reading of recordings, held against `wits why`. These modules need no browser.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Account } from '../../tools/viewer/recording/account.js';
import { costsOf, spendingOf } from '../../tools/viewer/recording/costs.js';
import { recentPercepts } from '../../tools/viewer/recording/perception.js';
import { subtree } from '../../tools/viewer/recording/program.js';
import { Recording } from '../../tools/viewer/recording/recording.js';
import { requestsUpTo } from '../../tools/viewer/recording/requests.js';
import { TOPIC } from '../../tools/viewer/recording/topics.js';
import { Why } from '../../tools/viewer/recording/why.js';
import { answer } from './answer.js';
import { load, recordOddities, recordPlanners, recordSkirmish, wits, withByte } from './support.js';

const skirmish = recordSkirmish();
const { stream, ring, sliced, yard } = recordOddities();

/** Asks of the whole tree and of one node, going backward so that checkpoints are used. Returns how many it asked. */
function compare(file, stride) {
  const recording = load(file);
  assert.equal(recording.damage, '');
  let asked = 0;
  for (const agent of recording.agents) {
    for (let index = recording.steps.length - 1 - (agent.index % stride); index >= 0; index -= stride) {
      const step = recording.steps[index];
      if (!agent.isPresent(step)) continue;
      const why = new Why(agent, agent.characterAt(step), step);
      const words = ['why', file, '--agent', agent.name, '--step', String(step.number)];
      assert.equal(answer(why), wits(...words));
      asked++;
      if (!why.root) continue;
      const tree = subtree(why.root);
      const { name } = tree[(asked * 7) % tree.length];
      const word = name.split('#')[0];
      const named = tree.filter((node) => node.name.split('#')[0] === word);
      assert.equal(answer(why, named), wits(...words, '--node', word));
    }
  }
  return asked;
}

test('the reasons in a skirmish are those of wits why', () => assert.ok(compare(skirmish, 47) > 150));
test('and so are those across a rollback and a reload', () => assert.equal(compare(stream, 1), 130));
test('and those in a ring', () => assert.ok(compare(ring, 2) > 30));

test('and those of agents that wait for a turn, a budget or another', () => {
  assert.equal(compare(sliced, 1), 63);
  const { agents, steps } = load(sliced);
  assert.equal(new Set(agents.flatMap((agent) => steps.map((step) => agent.waitAt(step)))).size, 4);
});

test('and those of planners, with their plans', () => assert.equal(compare(recordPlanners(), 1), 36));

test('and so are beliefs and selections', () => assert.ok(compare(yard, 2) > 250));

test('a belief parts from the truth, and percepts and tuned senses are told', () => {
  const recording = load(yard);
  const [guard, sentry, thief] = recording.agents;
  const step = recording.stepNumbered(85);
  const account = new Account(guard, step);
  const belief = account.beliefs.find(({ entity }) => entity === thief.entity);
  assert.deepEqual([belief.is.known, belief.is.visible, belief.velocity], [true, false, [0, 0, 3]]);
  assert.ok(Math.abs(belief.predicted[2] - belief.position[2] - (3 * belief.age) / 1e6) < 1e-9);
  assert.deepEqual(account.truePlace(belief), [2.75, 0, 10.88]);
  assert.deepEqual(recentPercepts(recording, step, { oldest: Infinity, most: 9 }), [
    { sense: 'hearing', observer: -1, entity: 99n, position: [-5, 0, -6], reach: 9, age: 300000 },
  ]);
  const { range } = step.program.perception.senses[0];
  assert.deepEqual(
    [guard, sentry].map((agent) => agent.parameterAt(range, step).value),
    [14, 20],
  );
});

test('damaged beliefs are read as far as they go, and do not throw', () => {
  const bytes = new Uint8Array(readFileSync(yard));
  const { offsets, count } = load(yard).agents[0].news.of(TOPIC.beliefs);
  const answers = new Set();
  for (const offset of offsets.subarray(0, count)) {
    for (let at = offset + 1; at <= offset + bytes[offset]; at++) {
      const recording = new Recording().append(withByte(bytes, at, bytes[at] ^ 0x55));
      answers.add(JSON.stringify(new Account(recording.agents[0], recording.stepOf(at)).sections()));
    }
  }
  assert.ok(answers.size > count);
});

test('spending is summed for each budget', () => {
  assert.deepEqual(
    spendingOf(load(sliced).steps).map(({ name, steps, work }) => [name, steps, work]),
    [
      ['1 of work', 10, 2],
      ['1 of work, for one agent', 1, 0],
    ],
  );
  assert.deepEqual(spendingOf(load(stream).steps), []);
});

test('a rollback undoes its steps and its agents', () => {
  const recording = load(stream);
  assert.deepEqual(
    recording.steps.map(({ number }) => number),
    Array.from({ length: 50 }, (_, i) => i + 1),
  );
  assert.deepEqual(
    recording.agents.map(({ name }) => name),
    ['<b>x</b>', 'guard#1', 'statue', 'relief'],
  );
  const step = recording.stepNumbered(15);
  assert.equal(
    recording.agents[0].valueAt(
      step.program.names.find(({ name }) => name === 'noise'),
      step,
    ),
    7,
  );
  assert.deepEqual(
    [40, 41].map((number) => recording.agents[1].isPresent(recording.stepNumbered(number))),
    [true, false],
  );
  assert.ok(load(ring).steps[0].number > 1);
});

test('requests are paired with their ends', () => {
  const recording = load(stream);
  const requests = requestsUpTo(recording.agents[0], recording.stepNumbered(25), 10);
  assert.deepEqual(
    requests.map(({ action, step, ending }) => [action, step.number, ending?.outcome, ending?.step.number]),
    [
      ['doze', 21, undefined, undefined],
      ['shout', 11, 'canceled', 21],
      ['doze', 1, 'canceled', 11],
    ],
  );
  const match = load(skirmish);
  const outcomes = match.agents.flatMap((agent) => requestsUpTo(agent, match.steps.at(-1), 500));
  for (const wanted of ['succeeded', 'failed']) assert.ok(outcomes.some(({ ending }) => ending?.outcome === wanted));
});

test('a cost takes in all that is under it', () => {
  const relief = load(stream).agents.at(-1);
  const costs = Object.fromEntries(
    costsOf([relief]).map(({ statement, visits, tests }) => [statement.path, [visits, tests]]),
  );
  // Each of its decisions visits all five statements, and finds two guards false.
  const { length } = relief.shapes;
  assert.deepEqual(costs.watch, [5 * length, 2 * length]);
  assert.deepEqual(costs['watch.alarm'], [length, length]);
});

test('bytes may arrive in pieces of any size', () => {
  const bytes = new Uint8Array(readFileSync(stream));
  const pieces = new Recording();
  for (let at = 0; at < bytes.length; at += 7) pieces.append(bytes.slice(at, at + 7));
  assert.deepEqual(pieces.steps, load(stream).steps);
});

test('indexing stops at nonsense, and does not throw', () => {
  const bytes = new Uint8Array(readFileSync(stream));
  const damaged = Array.from(bytes, (byte, at) => new Recording().append(withByte(bytes, at, byte ^ 0x55)).damage);
  assert.equal(damaged[0], 'it is not a Wits recording');
  assert.equal(damaged[8], 'it is from a newer Wits');
  assert.ok(damaged.filter(Boolean).length > 100);
});

// The scores of runnable actions: their words against `wits why`, and their panel.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { choiceAt, scoreSections } from '../../tools/viewer/recording/scores.js';
import { drawn, launch, load, pageOf, scratch, withPage, wits } from './support.js';

const file = scratch('forager.witsrec');
wits('run', 'examples/forager', '--record', file);
const recording = load(file);
const forager = recording.agents.find(({ name }) => name === 'forager');
const shared = recording.steps.find((step) =>
  choiceAt(forager, step)?.actions.some(({ options }) => options.length > 1),
);
const busiest = recording.steps.find((step) => choiceAt(forager, step)?.actions.length > 2);

test('a choice is worded as wits why words it', () => {
  for (const step of [recording.steps[0], shared, busiest, recording.steps.at(-1)]) {
    const [{ heading, lines }] = scoreSections(forager, step);
    const printed = wits('why', file, '--agent', 'forager', '--step', String(step.number));
    assert.equal(
      printed.match(/^Runnable .*:\n( {2}.*\n)*/m)[0],
      `${heading}:\n${lines.map((line) => `  ${line}\n`).join('')}`,
    );
  }
});

test('the panel has a curve for each action, splits the present scores, and seeks', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(browser, `${pageOf(file)}#step=${busiest.number}&agent=forager`, async (page) => {
    await page.getByRole('tab', { name: 'Scores' }).click();
    await page.locator('.runnables .runnable').first().waitFor();
    assert.match(await page.locator('.runnables').textContent(), /explore\(\).*take\(key1\).*break_door\(door1\)/);
    const alternatives = choiceAt(forager, busiest).actions.flatMap(({ options }) => options);
    assert.equal(await page.locator('.splits tbody tr').count(), alternatives.length);
    assert.match(await page.locator('.splits tbody').textContent(), /preferences/);
    await page.locator('.score-plot canvas').click({ position: { x: 3, y: 50 } });
    await drawn(page);
    assert.equal(await page.locator('.splits tbody tr').count(), 1);
  });
});

// A game's signs in a recording and on the page: the warzone's zones and score.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { signsAt } from '../../tools/viewer/recording/signs.js';
import { drawn, launch, load, pageOf, scratch, withPage, wits } from './support.js';

const file = scratch('signs.witsrec');
const options = ['--set', 'size=2', '--steps', '600', '--record', file, '--json'];
const { metrics } = JSON.parse(wits('run', 'examples/warzone', ...options));
const recording = load(file);
const browser = await launch();
after(() => browser.close());

test('the signs are as they were at each step, and end with the final score', () => {
  const [first, last] = [recording.stepNumbered(2), recording.steps.at(-1)].map((step) => signsAt(recording, step));
  assert.deepEqual(
    first.map(({ text, character, radius }) => `${text}/${character}/${radius}`),
    ['red 0 of 150/red/0', 'blue 0 of 150/blue/0', 'base/red/4', 'base/blue/4', ...Array(3).fill('zone//4')],
  );
  assert.ok(metrics.red_score > 0);
  assert.equal(last[0].text, `red ${metrics.red_score} of 150`);
  assert.ok(last.some(({ text, character }) => text.startsWith('zone') && character));
});

test('they are drawn, and can be switched off', () =>
  withPage(browser, `${pageOf(file)}#step=500`, async (page) => {
    const picture = async () => {
      await drawn(page);
      return page.locator('.stage canvas').evaluateAll((all) => all.map((canvas) => canvas.toDataURL()).join());
    };
    const before = await picture();
    await page.getByRole('button', { name: 'Signs', exact: true }).click();
    assert.notEqual(await picture(), before);
  }));

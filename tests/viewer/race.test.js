// A race's standings: their reading against the racers' own facts, and their panel.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { raceAt, raceFor } from '../../tools/viewer/recording/race.js';
import { Why } from '../../tools/viewer/recording/why.js';
import { drawn, launch, load, pageOf, scratch, shownStep, withPage, wits } from './support.js';

function record(manager) {
  const file = scratch(`${manager}.witsrec`);
  wits('run', 'examples/rally', '--set', `manager=${manager}`, '--steps', '300', '--record', file);
  return file;
}

test('under any manager, places and gaps are those of the progress that the game wrote', () => {
  for (const manager of ['script', 'static', 'rank', 'groups', 'rubber_band']) {
    const recording = load(record(manager));
    const race = raceFor(recording, recording.steps.at(-1), undefined);
    const standingsAt = (step) => JSON.stringify(raceAt(race, step).racers.map(({ progress }) => progress));
    const step = recording.steps.findLast((each, i) => standingsAt(each) !== standingsAt(recording.steps[i - 1]));
    const fact = step.program.names.find(({ name }) => name === 'progress');
    const { racers } = raceAt(race, step);
    const written = racers.map(({ agent }) => agent.valueAt(fact, step));
    const player = racers.findIndex(({ isPlayer }) => isPlayer);
    assert.equal(racers.length, 16);
    racers.forEach(({ place, gap, aim, level }, i) => {
      assert.equal(place, i + 1);
      assert.ok(!i || written[i] <= written[i - 1]);
      assert.ok(Math.abs(gap - (written[i] - written[player])) < 0.06);
      assert.equal(aim !== undefined && level !== undefined, manager === 'script' && i !== player);
    });
  }
});

test('a note that comes again and again is counted, as wits why counts it', () => {
  const file = record('script');
  const recording = load(file);
  const [step] = recording.steps.filter(({ number }) => number === 1);
  const manager = recording.agents.find(({ name }) => name === 'manager');
  const why = new Why(manager, manager.characterAt(step), step);
  const [line] = why.verdict(why.root).text.split('\n');
  assert.match(line, /read joined \(16 times\)$/);
  assert.ok(wits('why', file, '--agent', 'manager', '--step', '1').includes(`${line}\n`));
});

test('the panel plots them, and leads to a rider and to a step', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(browser, `${pageOf(record('script'))}#step=300`, async (page) => {
    await page.getByRole('tab', { name: 'Race' }).click();
    await drawn(page);
    const gaps = page.locator('.race-plots canvas').first();
    const picture = () => gaps.evaluate((canvas) => canvas.toDataURL());
    const before = await picture();
    assert.equal(await page.locator('.standings tbody tr').count(), 16);
    const name = page.locator('.standings .name', { hasText: 'rider' }).first();
    await name.click();
    await drawn(page);
    assert.equal(await page.locator('.tree h2').textContent(), await name.textContent());
    assert.notEqual(await picture(), before);
    await page.locator('.race-plots .arcs').last().click();
    assert.ok(Math.abs((await shownStep(page)) - 150) < 5);
  });
});

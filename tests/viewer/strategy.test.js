// A commander's objectives and duties: their reading against the chain of command, and their panel.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { chainAt } from '../../tools/viewer/recording/chain.js';
import { leadersSay } from '../../tools/viewer/recording/leaders.js';
import { commanderFor, strategyAt } from '../../tools/viewer/recording/strategy.js';
import { drawn, launch, load, pageOf, scratch, withPage, wits } from './support.js';

const file = scratch('warzone.witsrec');
wits('run', 'examples/warzone', '--steps', '40', '--record', file);
const recording = load(file);
const step = recording.steps.at(-1);
const { members, dispatchers } = chainAt(recording, step);
const blue = recording.agents.find(({ character }) => character === 'blue');
const commander = commanderFor(recording, step, blue);
const { objectives, duties } = strategyAt(commander, step);

test("an objective's squads have as many members as it should have, and routes that end at their places", () => {
  assert.ok(dispatchers.get(blue).includes(commander));
  assert.ok(duties.some(({ holder }) => dispatchers.get(blue).includes(holder)));
  for (const objective of objectives) {
    const squads = duties.filter((duty) => duty.objective === objective);
    assert.equal(squads.flatMap(({ holder }) => members.get(holder) ?? [holder]).length, objective.ideal);
  }
  for (const { route, place } of duties) assert.ok(Math.hypot(...place.map((part, i) => part - route.at(-1)[i])) < 5);
});

test('what a commander says of a squad and of a bot is what wits why prints', () => {
  for (const agent of [blue, duties[0].holder]) {
    const [{ heading, lines }] = leadersSay(agent, step);
    const printed = wits('why', file, '--agent', agent.name, '--step', String(step.number));
    assert.equal(
      printed.match(/^What .*:\n( {2}.*\n)*/m)[0],
      `${heading}:\n${lines.map((line) => `  ${line}\n`).join('')}`,
    );
    assert.ok(lines.at(-1).includes(agent.name));
  }
});

test('the panel lists them, and leads to a squad', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(
    browser,
    `${pageOf(file)}#step=${step.number}&agent=${encodeURIComponent(blue.name)}`,
    async (page) => {
      await page.getByRole('tab', { name: 'Strategy' }).click();
      await drawn(page);
      assert.equal(await page.locator('.objectives tbody tr').count(), objectives.length);
      assert.match(await page.locator('.duties tbody').textContent(), new RegExp(blue.name));
      await page.locator('.duties tbody tr').first().click();
      await drawn(page);
      assert.equal(await page.locator('.tree h2').textContent(), duties[0].holder.name);
    },
  );
});

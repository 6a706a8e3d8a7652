// An agent's relations: their reading, and their panel.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { relationsAt } from '../../tools/viewer/recording/rows.js';
import { printValue } from '../../tools/viewer/recording/values.js';
import { drawn, launch, load, pageOf, press, ROOT, scratch, withPage, wits } from './support.js';

// The philosophers, who now write in a diary for their first step, and tear out a page a second later.
const DIARY = `
relation diary(page: int, line: text)
relation debts(sum: float)
memory newest: member
memory pair: list(member, 2)
behavior keep_diary {
  add diary(1, "<b>hungry</b>")
  add diary(2, "fed")
  wait 1s
  remove diary(1, _)
  wait
}
behavior live_and_write { parallel { keep_diary(); live() } }
`;
const [folder, file] = [scratch('diarists'), scratch('diarists.witsrec')];
cpSync(join(ROOT, 'examples/philosophers'), folder, { recursive: true });
const dinner = join(folder, 'dinner.wits');
const source = readFileSync(dinner, 'utf8')
  .replace('runs live', 'runs live_and_write')
  .replace('on joined {', 'on joined { set newest = sender; set pair = [nobody, sender]');
writeFileSync(dinner, source + DIARY);
wits('run', folder, '--steps', '100', '--record', file);
const recording = load(file);
const diarist = recording.agents.find(({ character }) => character === 'philosopher');

test('the rows are those of the step', () => {
  const pagesAt = (agent, step) => relationsAt(agent, step).map(({ name, rows }) => [name, rows.map(([page]) => page)]);
  const expected = (...pages) => [
    ['diary', pages],
    ['debts', []],
  ];
  const server = recording.agents.find(({ character }) => character === 'server');
  assert.deepEqual(pagesAt(diarist, recording.steps[3]), expected(1, 2));
  assert.deepEqual(pagesAt(diarist, recording.steps.at(-1)), expected(2));
  assert.deepEqual(pagesAt(server, recording.steps[3]), expected());
});

test('a member in a memory is read as its agent', () => {
  const step = recording.steps[3];
  const server = recording.agents.find(({ character }) => character === 'server');
  const last = recording.agents.findLast(({ character }) => character === 'philosopher');
  const printed = step.program.names
    .filter(({ name }) => name === 'newest' || name === 'pair')
    .map((name) => printValue(server.valueAt(name, step), name.type, 0, recording.namesAt(step)));
  assert.deepEqual(printed, [last.name, `[none, ${last.name}]`]);
});

test('the panel shows them as text', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(browser, `${pageOf(file)}#step=3&agent=${encodeURIComponent(diarist.name)}`, async (page) => {
    await page.getByRole('tab', { name: 'Rows' }).click();
    await drawn(page);
    assert.deepEqual(await page.locator('.rows th').allTextContents(), ['diary', 'page', 'line']);
    assert.match(await page.locator('.rows tbody').textContent(), /<b>hungry<\/b>.*fed/);
    assert.match(await page.getByRole('tabpanel').textContent(), /Empty: debts/);
    const openTab = () => page.getByRole('tab', { selected: true }).textContent();
    // Nobody here plans, so that panel has no tab, and is passed over.
    const tabs = await page.getByRole('tab').allTextContents();
    assert.ok(!tabs.includes('Plan'));
    await press(page, 'q');
    assert.equal(await openTab(), tabs[tabs.indexOf('Rows') - 1]);
    await press(page, 'e');
    assert.equal(await openTab(), 'Rows');
  });
});

// A story: its lines against what the game printed, its reasons against `wits why`, and its panel.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { linesOf, storyAt, storySections } from '../../tools/viewer/recording/story.js';
import { drawn, launch, load, pageOf, scratch, shownStep, withPage, wits } from './support.js';

const file = scratch('inn.witsrec');
const printed = wits('run', 'tests/story/inn', '--record', file);
const recording = load(file);
const last = recording.steps.at(-1);
const named = (name, within = recording) => within.agents.find((agent) => agent.name === name);
const told = linesOf(named('inn')).filter(({ text }) => text);

test('the lines are those that the game printed, once each and in order', () => {
  const [title, ...story] = printed.slice(0, printed.indexOf('The story ended')).split('\n');
  assert.equal(title, 'inn');
  assert.deepEqual(
    told.map(({ text }) => text),
    story.filter((line) => line && !/^[=>(]/.test(line)),
  );
  assert.ok(told.every(({ isOld }) => !isOld));
});

test('a recording that begins in the middle has the last lines before it, and all that follow', () => {
  const [save, rest] = [scratch('inn.save'), scratch('rest.witsrec')];
  wits('run', 'tests/story/inn', '--steps', String(told.at(-4).step.number), '--save', save);
  wits('run', 'tests/story/inn', '--load', save, '--record', rest);
  assert.deepEqual(
    linesOf(named('inn', load(rest)))
      .filter(({ text }) => text)
      .slice(-5)
      .map(({ text, isOld }) => [text, isOld]),
    told.slice(-5).map(({ text }, i) => [text, i < 2]),
  );
});

test('likings and acts are those of each step', () => {
  const { step } = told.find(({ text }) => text === 'Bob tells.');
  const liking = (at) => storyAt(named('inn'), at).cast.find(({ name }) => name === 'bob').likings[0];
  assert.deepEqual([liking(recording.steps[step.index - 1]), liking(step)], [0.5, -0.6]);
  assert.equal(storyAt(named('inn'), last).act, 'resolution');
  assert.equal(storyAt(named('bob'), last), undefined);
});

test('the reasons are what wits why prints', () => {
  for (const name of ['inn', 'bob', 'max', 'you']) {
    const sections = storySections(named(name), last);
    assert.equal(
      sections.map(({ heading, lines }) => `${heading}:\n${lines.map((line) => `  ${line}\n`).join('')}`).join(''),
      wits('why', file, '--agent', name, '--step', String(last.number)).match(/^(At step .*\n( {2}.*\n)*)+/m)[0],
    );
  }
});

test("the page opens on the story, shows an author's words as text, and goes to a line", async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  await withPage(browser, `${pageOf(file)}#step=${last.number}`, async (page) => {
    const texts = () => page.locator('.told-lines .told').allTextContents();
    assert.deepEqual(
      await texts(),
      told.map(({ text }) => text),
    );
    assert.equal(await page.locator('.story :is(img, b, script)').count(), 0);
    assert.match(await page.locator('.bonds').textContent(), /bob → ann.*told_on\(ann\)/);
    const tops = await page.getByRole('tab').evaluateAll((tabs) => tabs.map((tab) => tab.offsetTop));
    assert.equal(new Set(tops).size, 1);
    await page.locator('.told-lines p').nth(2).click();
    await drawn(page);
    assert.equal(await shownStep(page), told[2].step.number);
    assert.equal((await texts()).length, 3);
  });
});

// The page of a recording, in Chromium.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import {
  drawn,
  launch,
  load,
  pageOf,
  press,
  recordOddities,
  recordSkirmish,
  shownStep,
  withPage,
  wits,
} from './support.js';

const skirmish = recordSkirmish();
const oddities = recordOddities();
const [match, odd, sliced, yard] = [skirmish, oddities.stream, oddities.sliced, oddities.yard].map(pageOf);
const lastStep = load(skirmish).steps.at(-1).number;
const browser = await launch();
after(() => browser.close());

async function textOf(page, selector) {
  await drawn(page);
  return page.locator(selector).textContent();
}

async function pictureOf(page, selector) {
  await drawn(page);
  return page.locator(selector).evaluate((canvas) => canvas.toDataURL());
}

test('scrub, step and play', () =>
  withPage(browser, match, async (page) => {
    const start = await pictureOf(page, '.stage canvas:last-of-type');
    const { x, y, width } = await page.locator('.ruler').boundingBox();
    await page.mouse.move(x + 5, y + 10);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 10, { steps: 5 });
    await page.mouse.up();
    const middle = await shownStep(page);
    assert.ok(Math.abs(middle - lastStep / 2) < lastStep / 100, `step ${middle} is not the middle`);
    assert.notEqual(await pictureOf(page, '.stage canvas:last-of-type'), start);
    await press(page, 'ArrowRight', 'ArrowRight', 'ArrowLeft');
    assert.equal(await shownStep(page), middle + 1);
    await press(page, ',');
    assert.match(await textOf(page, '.tree .head'), /decided in this step/);
    await press(page, 'End');
    assert.equal(await shownStep(page), lastStep);
    await press(page, 'Home');
    assert.equal(await pictureOf(page, '.stage canvas:last-of-type'), start);
    await press(page, ']', ']', ']', ']', 'Space');
    await page.locator('.play:not(.playing)').waitFor();
    assert.equal(await shownStep(page), lastStep);
  }));

test('select an agent from the list, by search and on the map', () =>
  withPage(browser, `${match}#step=150`, async (page) => {
    await page.locator('.agent', { hasText: 'red4' }).click();
    assert.equal(await textOf(page, '.tree h2'), 'red4');
    await press(page, '/');
    await page.keyboard.type('BLUE');
    await press(page, 'Enter', 'ArrowDown');
    assert.equal(await page.locator('.agent:visible').count(), 8);
    assert.equal(await textOf(page, '.tree h2'), 'blue2');
    // Following puts him in the middle of the map, where he stays when it is turned off.
    await press(page, '+', '+', '+', 'c', 'c', 'ArrowDown');
    assert.equal(await textOf(page, '.tree h2'), 'blue3');
    await page.locator('.stage').click();
    assert.equal(await textOf(page, '.tree h2'), 'blue2');
  }));

test('"why not?" gives the reasons of wits why, beside the source', () =>
  withPage(browser, match, async (page) => {
    for (const [agent, step, node] of [
      ['red3', 200, 'retreat'],
      ['blue2', 230, 'recover'],
      ['blue7', 90, 'advance'],
    ]) {
      await page.goto(`${match}#agent=${agent}&step=${step}`);
      await page.locator(`.node[data-path="soldier.${node}"] .name`).click();
      assert.match(await textOf(page, '.line.focus'), new RegExp(`^ *${node}:`));
      const printed = wits('why', skirmish, '--agent', agent, '--step', String(step), '--node', node);
      const [heading, , ...reasons] = printed
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean);
      assert.deepEqual(await page.locator('.why > :not(h3)').allTextContents(), [
        ...reasons.map((line) => line.replace(/^(Parameters|Relations|Beliefs|Selections):$/, '$1')),
        heading,
      ]);
    }
  }));

test('the panels, the map and the theme answer their keys', () =>
  withPage(browser, `${match}#agent=blue1&step=100`, async (page) => {
    await press(page, '2');
    assert.equal(await textOf(page, '[data-name=health] .value'), '100');
    assert.notEqual(
      await pictureOf(page, '[data-name=health] canvas'),
      await pictureOf(page, '[data-name=home] canvas'),
    );
    await press(page, '3');
    assert.match(await textOf(page, '.requests'), /find_place\(near: vec3\(.*succeeded/);
    await press(page, '4');
    assert.match(await textOf(page, '.parameters'), /nerve\.retreat_below40from character rifleman/);
    await press(page, '5');
    // Red's squads have the rest.
    assert.match(await textOf(page, '.costs tbody tr:first-child'), /^soldier.*9\d\.\d%$/);
    for (const [key, canvas] of [
      ...['f', '+', '0', 't'].map((each) => [each, '.stage canvas:first-child']),
      ['x', '.lanes'],
    ]) {
      const before = await pictureOf(page, canvas);
      await press(page, key);
      assert.notEqual(await pictureOf(page, canvas), before, `${key} changed nothing`);
    }
    await press(page, '?');
    assert.ok(await page.getByText('Play or pause', { exact: true }).isVisible());
  }));

test('markup in names, texts and sources shows as written', () =>
  withPage(browser, `${odd}#step=15`, async (page) => {
    const shows = async (selector, text) => {
      assert.ok((await textOf(page, selector)).includes(text), `${selector} lacks ${text}`);
      assert.equal(await page.locator('body :is(b, i, u, img, script)').count(), 0);
    };
    await shows('.agent:first-child', '<b>x</b>');
    await shows('.tree h2', '<b>x</b>');
    await shows('.why', '<b>x</b> (guard)');
    await shows('.source select', '<u>watch.wits');
    await shows('.code', '// </script><img src=x onerror=alert(1)> héllo');
    await press(page, '2');
    await shows('.facts', '"<i>halt</i>"');
    await press(page, '3');
    await shows('.requests', 'shout(words: "<i>halt</i>")');
  }));

test('the tree and the source are those of the step', () =>
  withPage(browser, `${odd}#step=30`, async (page) => {
    const greetings = () => page.locator('.node, .line').filter({ hasText: 'greet' }).count();
    assert.equal(await greetings(), 0);
    await press(page, 'ArrowRight');
    assert.equal(await greetings(), 2);
    await press(page, '2', 'End');
    assert.equal(await textOf(page, '[data-name=friend] .value'), '#18446744073709551615');
    await press(page, 'ArrowDown');
    assert.match(await textOf(page, '.tree .head'), /guard#1gone since step 41/);
    await press(page, 'ArrowDown');
    assert.match(await textOf(page, '.tree .head'), /runs no behavior/);
    await press(page, 'Home', '1', '3', '4', '5');
    assert.match(await textOf(page, '.tree .head'), /not there at this step/);
  }));

test('the costs panel sums each budget', () =>
  withPage(browser, sliced, async (page) => {
    await press(page, '5');
    assert.deepEqual(await page.locator('.budgets tbody tr:first-child td').allTextContents(), [
      '1 of work',
      '10',
      '2',
      '0.2',
      '2.0',
      '0.0',
    ]);
    assert.equal(await page.locator('.budgets tbody tr').count(), 2);
  }));

test('beliefs are listed beside the truth, with names as text', () =>
  withPage(browser, `${yard}#agent=guard&step=85`, async (page) => {
    assert.match(await textOf(page, '.why'), /enemy = lookout, scoring [\d.]+; rivals: <b>thief<\/b> -/);
    await press(page, '6');
    const row = page.locator('.beliefs tr', { hasText: '<b>thief</b>' });
    assert.match(await row.textContent(), /hostilesensed by sight [\d.]+ s ago.*challenged falsehealth 100 truly 60/);
    assert.match(await textOf(page, '.beliefs tr:has(.chosen)'), /^lookout/);
    assert.match(await textOf(page, '.beliefs tr:has-text("#99")'), /unidentifiedsensed by hearing 0.3 s ago.*unfit$/);
    await press(page, '3');
    assert.match(await textOf(page, '.requests'), /shoot\(at: lookout\)/);
    assert.equal(await page.locator('body b').count(), 0);
    await press(page, '6');
    await row.click();
    assert.equal(await textOf(page, '.tree h2'), '<b>thief</b>');
  }));

test('cones, sounds and beliefs are layers, which only a program with senses has', () =>
  withPage(browser, `${yard}#agent=guard&step=85`, async (page) => {
    const pictures = new Set([await pictureOf(page, '.stage canvas:last-of-type')]);
    for (const name of ['Cones', 'Sounds', 'Beliefs']) {
      await page.locator('.map').getByRole('button', { name }).click();
      pictures.add(await pictureOf(page, '.stage canvas:last-of-type'));
    }
    assert.equal(pictures.size, 4);
    await page.goto(odd);
    await page.locator('main').waitFor();
    await press(page, '6');
    assert.equal(await page.getByRole('button', { name: 'Cones' }).count(), 0);
    assert.equal(await textOf(page, '.empty'), 'This program has no senses.');
  }));

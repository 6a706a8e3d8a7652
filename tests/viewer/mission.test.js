// Waypoints and missions, in a recording and on the page. mission_host.c says what happens.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';

import { earlierPlans, missionAt } from '../../tools/viewer/recording/missions.js';
import { SECOND } from '../../tools/viewer/recording/values.js';
import { surfaceNames, waypointsAt } from '../../tools/viewer/recording/waypoints.js';
import { drawn, launch, load, pageOf, recordPatrol, shownStep, withPage } from './support.js';

const { file, schedule } = recordPatrol();
const recording = load(file);
const [captain, ...units] = recording.agents;
const firstStep = (passes) => recording.steps.find((step) => passes(missionAt(captain, step) ?? {}));
const done = firstStep(({ stage }) => stage === 'done');
const browser = await launch();
after(() => browser.close());

const withPanel = (step, use) =>
  withPage(browser, `${pageOf(file)}#step=${step.number}`, async (page) => {
    await page.getByRole('tab', { name: 'Mission' }).click();
    await drawn(page);
    await use(page);
  });

test('the recording has the graph that the game made', () => {
  const { positions, surfaces } = waypointsAt(recording, done);
  assert.deepEqual(positions.map(String), ['0,0,0', '20,0,0', '40,0,0', '0,0,20']);
  const ends = ({ from, to, isOneWay }) => [positions.indexOf(from), positions.indexOf(to), isOneWay].join();
  assert.deepEqual(
    surfaces.map(({ speeds, links }) => [speeds, links.map(ends)]),
    [
      [[2], ['3,0,true']],
      [[4], ['1,2,false', '0,1,false']],
    ],
  );
  assert.deepEqual([...surfaceNames(done.program)], [[1, 'lane']]);
});

test('it has the schedule that the game read, and the one that this replaced', () => {
  const { operations, replans } = missionAt(captain, done);
  const told = operations.map((each) => [
    units.indexOf(each.units[0]) + 1,
    each.start,
    each.end,
    each.began,
    each.ended,
  ]);
  assert.deepEqual([replans, told], [1, schedule]);
  const [first, ...others] = earlierPlans(captain, done);
  assert.deepEqual(
    [others, first.operations.map(({ stage }) => stage)],
    [[], ['done', 'done', 'cut short', 'waiting']],
  );
  assert.equal(first.operations[2].ended, schedule[0][1]);
  assert.deepEqual(earlierPlans(captain, recording.steps.at(-1)), []);
});

test('the chart has a row for each unit, and bars as long as their times', () =>
  withPanel(done, async (page) => {
    assert.deepEqual(await page.locator('.gantt .name').allTextContents(), ['hare', '<i>tortoise']);
    assert.equal(await page.locator('.gantt .replan').count(), 1);
    assert.equal(await page.locator('.gantt .actual[data-status=halted]').count(), 1);
    assert.match(await page.locator('.briefing').textContent(), /<b><i>tortoise<\/b> marches/);
    assert.equal(await page.locator('.panels :is(b, i)').count(), 0);

    const bars = await page.locator('.planned:not(.replaced)').all();
    const boxes = await Promise.all(bars.map((bar) => bar.boundingBox()));
    const [[, start, end]] = schedule;
    const xOf = (time) => boxes[0].x + ((time - start) * boxes[0].width) / (end - start);
    assert.equal(boxes.length, schedule.length);
    schedule.forEach(([, from, to], i) => {
      assert.ok(Math.abs(boxes[i].x - xOf(from)) < 1 && Math.abs(boxes[i].x + boxes[i].width - xOf(to)) < 1);
    });
    const cursor = await page.locator('.tracks .playhead').boundingBox();
    assert.ok(Math.abs(cursor.x + 1 - xOf(done.time)) < 1);

    await page.mouse.click(xOf(10.5 * SECOND), boxes[0].y + 4);
    assert.equal(await shownStep(page), 10);
    assert.equal(await page.locator('.gantt .replan').count(), 0);
  }));

test('a mission with no plan says which need was not met', () =>
  withPanel(recording.steps.at(-1), async (page) => {
    assert.match(await page.locator('.mission-heading .unmet').textContent(), /can_travel/);
    assert.ok(await page.locator('.gantt').isHidden());
  }));

test('the map draws the graph, its key and the moves to come', () =>
  withPanel(recording.stepNumbered(4), async (page) => {
    const [ground, over] = await page.locator('.stage canvas').all();
    const inked = await ground.evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(canvas.width / 2, 0, 1, canvas.height);
      return data.some((level) => level > 0);
    });
    assert.ok(inked);
    assert.deepEqual(await page.locator('.surfaces > span').allTextContents(), ['lane', 'surface 0']);
    const withMoves = await over.evaluate((canvas) => canvas.toDataURL());
    await page.getByRole('button', { name: 'Moves' }).click();
    await drawn(page);
    assert.notEqual(await over.evaluate((canvas) => canvas.toDataURL()), withMoves);
  }));

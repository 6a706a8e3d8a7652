// The playground, copied out of the checkout and opened in Chromium from a plain file server.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { EXAMPLES } from '../../tools/playground/page/examples.js';
import { launch } from '../viewer/support.js';
import { blockOf, emptyFolder, PACKAGES, ROOT, run, WITS } from './support.js';

const folder = emptyFolder('site');
const copy = join(folder, 'build/packages/playground');
let server, browser, site;

/** By the manual's command, but on a free port, and from further up, so that the site is not at the root. */
async function serve() {
  const [build, command] = blockOf('docs/web.md', 'make playground').split('\n');
  assert.equal(build, 'make playground');
  const [program, ...words] = command.replace('8000', '0').replace(/\/playground$/, '').split(' ');
  server = spawn(program, ['-u', ...words], { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  const [greeting] = await once(createInterface(server.stdout), 'line');
  return `http://127.0.0.1:${greeting.match(/port (\d+)/)[1]}/playground/`;
}

before(async () => {
  cpSync(join(PACKAGES, 'playground'), copy, { recursive: true });
  [site, browser] = await Promise.all([serve(), launch()]);
});
after(async () => {
  server?.kill();
  await browser?.close();
});

/** Fails if the page logs an error, or asks for anything but its own files. */
async function withPlayground(query, use, prepare) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('request', (request) => request.url().startsWith(site) || faults.push(request.url()));
  page.on('worker', (worker) => faults.push(worker.url()));
  if (prepare) await page.addInitScript(prepare);
  try {
    await page.goto(site + query);
    await told(page, /Playing/);
    await use(page, page.frameLocator('iframe'));
    assert.deepEqual(faults, []);
  } catch (error) {
    if (faults.length) console.error(`The page logged:\n${faults.join('\n')}`);
    throw error;
  } finally {
    await page.close();
  }
}

const told = (page, words) => page.locator('.report', { hasText: words }).waitFor();
const original = (file) => readFileSync(join(ROOT, 'examples', file), 'utf8');
const area = (page, file) => page.locator(`textarea[aria-label="${file}"]`);

/** Selects the words and types over them. */
async function change(page, file, from, to) {
  await page.getByRole('tab', { name: file }).click();
  const at = (await area(page, file).inputValue()).indexOf(from);
  assert.ok(at >= 0, `${file} has no "${from}"`);
  await area(page, file).focus();
  await area(page, file).evaluate((element, range) => element.setSelectionRange(...range), [at, at + from.length]);
  await page.keyboard.insertText(to);
}

/** Pauses the match, plays on to a step without drawing each, and gives where everybody then stands. */
function playTo(page, number) {
  return page.evaluate((last) => {
    const { stage } = window.frames[0];
    const newest = () => stage.recording.steps.at(-1);
    stage.send({ do: 'pause' });
    while (newest().number < last && !stage.ended) stage.send({ do: 'step' });
    const step = stage.recording.stepNumbered(last);
    return Object.fromEntries(stage.recording.agents.map((agent) => [agent.name, agent.positionAt(step)]));
  }, number);
}

const newestStep = (page) => page.evaluate(() => window.frames[0].stage.recording.steps.at(-1).number);
const passStep = (page, number) =>
  page.waitForFunction((least) => window.frames[0].stage.recording.steps.at(-1).number > least, number);
const restart = (page) => page.getByRole('button', { name: 'Restart' }).click();
const guardIn = (places) => Object.entries(places).find(([name]) => name.startsWith('guard'))[1];
const distance = (a, b) => Math.hypot(...a.map((each, i) => each - b[i]));

test('a match ends as it does on the command line, for the seed that is given', () =>
  withPlayground('', async (page, viewer) => {
    const lengths = new Set();
    for (const seed of ['1', '7']) {
      await page.getByLabel('Seed').fill(seed);
      await page.getByLabel('Seed').press('Enter');
      await playTo(page, Infinity);
      const { steps, winner } = JSON.parse(run(WITS, ['run', join(ROOT, 'examples/guard'), '--seed', seed, '--json']));
      await viewer.getByText(`The match is over after ${steps} steps: ${winner} has won.`).waitFor();
      lengths.add(steps);
    }
    assert.equal(lengths.size, 2);
    await change(page, 'guard.wits', 'pace: float = 0.4', 'pace: float = 0.5');
    await told(page, /Restarted with your edit/);
  }));

test('an edit changes the running match, and one with errors does not', () =>
  withPlayground('', async (page, viewer) => {
    await passStep(page, 10);
    const start = await newestStep(page);
    await change(page, 'guard.wits', 'patrol: patrol()', 'patrol: look_aruond()');
    await told(page, /last good program: 1 error.*guard.wits:10.*look_aruond/s);
    assert.match(await page.locator('.row.error').innerText(), /patrol: look_aruond/);
    assert.equal(await page.locator('.row.error u').textContent(), 'look_aruond');
    await passStep(page, await newestStep(page));
    await playTo(page, 0);
    const [early, late] = [await playTo(page, start), await playTo(page, start + 80)].map(guardIn);
    assert.ok(distance(early, late) > 2, 'he walks on');

    await change(page, 'guard.wits', 'aruond', 'around');
    await told(page, /Reloaded/);
    assert.equal(await page.locator('.row.error').count(), 0);
    const now = await newestStep(page);
    assert.ok(now >= start + 80, 'it is the same match');
    const [stopped, still] = [await playTo(page, now + 40), await playTo(page, now + 120)].map(guardIn);
    assert.ok(distance(stopped, still) < 0.01, 'he stands');

    await page.locator('.row[data-status=running]', { hasText: 'patrol: look_around()' }).waitFor();
    await viewer.locator('.node[data-path="watch.fire"]').click();
    await viewer.locator('.why', { hasText: /Why not watch.fire\?.*intruder.visible/s }).waitFor();
    assert.match(await page.locator('.row.focus').textContent(), /fire: shoot/);
  }));

test('what a running match cannot take waits for a restart', () =>
  withPlayground('?example=starter', async (page) => {
    await change(page, 'match.wits', 'size: int = 3', 'size: int = 5');
    await told(page, /team.size cannot change during a match.*Press Restart/s);
    assert.equal(Object.keys(await playTo(page, 1)).length, 6);
    await restart(page);
    assert.equal(Object.keys(await playTo(page, 1)).length, 10);
    await change(page, 'match.wits', 'level.obj', 'castle.obj');
    await restart(page);
    await told(page, /Playing the last good program instead: there is no level 'castle.obj' here.*yard.obj/);
    assert.equal(Object.keys(await playTo(page, 1)).length, 10);
  }));

test('a breakpoint stops the match, and a value can be typed over', () =>
  withPlayground('', async (page, viewer) => {
    await playTo(page, 2);
    await viewer.getByLabel('Break on watch.give_up').click();
    await viewer.getByRole('tab', { name: 'Facts' }).click();
    const value = viewer.locator('.fact', { hasText: 'alertness' }).locator('input');
    await value.fill('2');
    await value.press('Enter');
    await viewer.getByRole('button', { name: 'Resume game' }).click();
    await viewer.getByText(/Stopped: guard.* reached watch.give_up/).waitFor();
    assert.ok((await newestStep(page)) < 500, 'the thief had no part in it');
  }));

test('what was typed outlasts a refresh and another example, and stays text', () =>
  withPlayground('?seed=3', async (page) => {
    const markup = '</textarea><img src=x onerror="window.ran=1">';
    await change(page, 'thief.wits', '// The intruder', `derived a = "😀" + b\n${markup} // The intruder`);
    const typed = await area(page, 'thief.wits').inputValue();
    await page.reload();
    await told(page, /Playing the original example instead/);
    await page.getByLabel('Example').selectOption('brawl');
    await told(page, /Edits take effect/);
    await page.getByLabel('Example').selectOption('guard');
    await page.locator('.problem', { hasText: 'thief.wits:2' }).first().click();
    assert.equal(await area(page, 'thief.wits').inputValue(), typed);
    assert.ok((await page.locator('.row:visible').nth(1).textContent()).startsWith(markup));
    assert.equal(await page.locator('img').count(), 0);
    assert.equal(await page.getByLabel('Seed').inputValue(), '3');

    await page.getByRole('button', { name: 'Revert' }).click();
    await told(page, /Reloaded/);
    assert.equal(await area(page, 'thief.wits').inputValue(), original('guard/thief.wits'));
    await page.keyboard.press('Control+z');
    assert.equal(await area(page, 'thief.wits').inputValue(), typed);
    await page.keyboard.press('Control+End');
    await page.keyboard.type('behavior b {\nwait\n');
    assert.equal(await area(page, 'thief.wits').inputValue(), `${typed}behavior b {\n  wait\n  `);
    const shown = await page.locator('.row:visible').evaluateAll((rows) =>
      rows.map((row) => [...row.childNodes].map((each) => (each.matches?.('.underline') ? '' : each.textContent))),
    );
    assert.equal(shown.map((pieces) => pieces.join('')).join('\n'), await area(page, 'thief.wits').inputValue());
  }));

test('a browser that will not store the text says so', () =>
  withPlayground(
    '',
    async (page) => {
      await change(page, 'guard.wits', '0.4', '0.9');
      await page.getByText('will not store your text').waitFor();
      await told(page, /Reloaded/);
    },
    () => {
      Storage.prototype.setItem = () => {
        throw new DOMException('', 'QuotaExceededError');
      };
    },
  ));

test("each example's hint reloads, and changes where somebody goes", () =>
  withPlayground('', async (page) => {
    for (const { name, hint } of EXAMPLES) {
      await page.getByLabel('Example').selectOption(name);
      await told(page, /Edits take effect/);
      const usual = await playTo(page, 1200);
      await restart(page);
      await playTo(page, 1);
      await change(page, hint.file, hint.from, hint.to);
      await told(page, /Reloaded/);
      assert.equal(await page.locator('.problem.error').count(), 0);
      assert.notDeepEqual(await playTo(page, 1200), usual, name);
    }
  }));

test('opened as a file, it says that it needs a server', async () => {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(copy, 'index.html')).href);
  assert.match(await page.locator('body').innerText(), /must come from a web server/);
  await page.close();
});

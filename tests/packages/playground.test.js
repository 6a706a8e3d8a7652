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
const faults = [];
let server, browser, page, viewer, site;

/** By the manual's command, but on a free port, and from further up, so that the site is not at the root. */
async function serve() {
  const [build, command] = blockOf('docs/web.md', 'make playground').split('\n');
  assert.equal(build, 'make playground');
  const [program, ...words] = command
    .replace('8000', '0')
    .replace(/\/playground$/, '')
    .split(' ');
  server = spawn(program, ['-u', ...words], { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
  const [greeting] = await once(createInterface(server.stdout), 'line');
  return `http://127.0.0.1:${greeting.match(/port (\d+)/)[1]}/playground/`;
}

before(async () => {
  cpSync(join(PACKAGES, 'playground'), copy, { recursive: true });
  [site, browser] = await Promise.all([serve(), launch()]);
  page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  viewer = page.frameLocator('iframe');
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('request', (request) => request.url().startsWith(site) || faults.push(request.url()));
  page.on('worker', (worker) => faults.push(worker.url()));
  await page.goto(site);
  await told(/Playing/);
});
after(async () => {
  server?.kill();
  await browser?.close();
});

/** Chooses an example, with its match paused, as drawing is most of the cost of these tests. */
async function choose(name) {
  await page.getByLabel('Example').selectOption(name);
  await told(/Playing/);
  await restart();
}

/** Nothing may log an error, start a worker, or ask for anything but the site's own files. */
function scene(name, play) {
  test(name, async () => {
    await page.evaluate(() => localStorage.clear());
    await play();
    assert.deepEqual(faults.splice(0), []);
  });
}

const told = (words) => page.locator('.report', { hasText: words }).waitFor();
const original = (file) => readFileSync(join(ROOT, 'examples', file), 'utf8');
const area = (file) => page.locator(`textarea[aria-label="${file}"]`);

/** Selects the words and types over them. */
async function change(file, from, to) {
  await page.getByRole('tab', { name: file }).click();
  const at = (await area(file).inputValue()).indexOf(from);
  assert.ok(at >= 0, `${file} has no "${from}"`);
  await area(file).focus();
  await area(file).evaluate((element, range) => element.setSelectionRange(...range), [at, at + from.length]);
  await page.keyboard.insertText(to);
}

/** Pauses the match, plays on to a step without drawing each, and gives where everybody then stands. */
function playTo(number) {
  return page.evaluate((last) => {
    const { stage } = window.frames[0];
    const newest = () => stage.recording.steps.at(-1);
    stage.send({ do: 'pause' });
    while (newest().number < last && !stage.ended) stage.send({ do: 'step' });
    const step = stage.recording.stepNumbered(last);
    return Object.fromEntries(stage.recording.agents.map((agent) => [agent.name, agent.positionAt(step)]));
  }, number);
}

const newestStep = () => page.evaluate(() => window.frames[0].stage.recording.steps.at(-1).number);
const passStep = (number) =>
  page.waitForFunction((least) => window.frames[0].stage.recording.steps.at(-1).number > least, number);
/** In one go with a pause, so that a slow machine does not let the new match run on. */
const restart = () =>
  page.getByRole('button', { name: 'Restart' }).evaluate((button) => {
    button.click();
    window.frames[0].stage.send({ do: 'pause' });
  });
const resume = () => viewer.getByRole('button', { name: 'Resume game' }).click();

async function setSeed(seed) {
  await page.getByLabel('Seed').fill(seed);
  await page.getByLabel('Seed').press('Enter');
}

/** Without its tests, which the page lacks, as a planner's hash takes in all of the text. */
function playNatively(name, ...words) {
  const example = join(folder, name);
  cpSync(join(ROOT, 'examples', name), example, { recursive: true, filter: (path) => !path.endsWith('tests.wits') });
  return JSON.parse(run(WITS, ['run', example, '--json', ...words]));
}

const guardIn = (places) => Object.entries(places).find(([name]) => name.startsWith('guard'))[1];
const distance = (a, b) => Math.hypot(...a.map((each, i) => each - b[i]));

scene('a match ends as it does on the command line, for the seed that is given', async () => {
  const lengths = new Set();
  for (const seed of ['7', '1']) {
    await setSeed(seed);
    await playTo(Infinity);
    const { steps, winner, hash } = playNatively('guard', '--seed', seed);
    await viewer.getByText(`The match is over after ${steps} steps: ${winner} has won. Its hash is ${hash}.`).waitFor();
    lengths.add(steps);
  }
  assert.equal(lengths.size, 2);
  await change('guard.wits', 'pace: float = 0.4', 'pace: float = 0.5');
  await told(/Restarted with your edit/);
});

scene('an edit changes the running match, and one with errors does not', async () => {
  await choose('guard');
  await change('guard.wits', 'patrol: patrol()', 'patrol: look_aruond()');
  await told(/last good program: 1 error.*guard.wits:10.*look_aruond/s);
  assert.match(await page.locator('.row.error').innerText(), /patrol: look_aruond/);
  assert.equal(await page.locator('.row.error u').textContent(), 'look_aruond');
  const start = await newestStep();
  await resume();
  await passStep(start + 5);
  const [early, late] = [await playTo(start), await playTo(start + 80)].map(guardIn);
  assert.ok(distance(early, late) > 2, 'he walks on');

  await change('guard.wits', 'aruond', 'around');
  await told(/Reloaded/);
  assert.equal(await page.locator('.row.error').count(), 0);
  const now = await newestStep();
  assert.ok(now >= start + 80, 'it is the same match');
  const [stopped, still] = [await playTo(now + 40), await playTo(now + 120)].map(guardIn);
  assert.ok(distance(stopped, still) < 0.01, 'he stands');

  await page.locator('.row[data-status=running]', { hasText: 'patrol: look_around()' }).waitFor();
  await viewer.locator('.node[data-path="watch.fire"]').click();
  await viewer.locator('.why', { hasText: /Why not watch.fire\?.*intruder.visible/s }).waitFor();
  assert.match(await page.locator('.row.focus').textContent(), /fire: shoot/);
});

scene('what a running match cannot take waits for a restart', async () => {
  await choose('starter');
  await change('match.wits', 'size: int = 3', 'size: int = 5');
  await told(/team.size cannot change during a match.*Press Restart/s);
  assert.equal(Object.keys(await playTo(1)).length, 6);
  await restart();
  assert.equal(Object.keys(await playTo(1)).length, 10);
  await change('match.wits', 'level.obj', 'castle.obj');
  await restart();
  await told(/Playing the last good program instead: there is no level 'castle.obj' here.*yard.obj/);
  assert.equal(Object.keys(await playTo(1)).length, 10);
});

scene('a breakpoint stops the match, and a value can be typed over', async () => {
  await choose('guard');
  await viewer.getByLabel('Break on watch.give_up').click();
  await viewer.getByRole('tab', { name: 'Facts' }).click();
  const value = viewer.locator('.fact', { hasText: 'alertness' }).locator('input');
  await value.fill('2');
  await value.press('Enter');
  await resume();
  await viewer.getByText(/Stopped: guard.* reached watch.give_up/).waitFor();
  assert.ok((await newestStep()) < 500, 'the thief had no part in it');
});

scene('what was typed outlasts a refresh and another example, and stays text', async () => {
  await choose('guard');
  await setSeed('3');
  const markup = '</textarea><img src=x onerror="window.ran=1">';
  await change('thief.wits', '// The intruder', `derived a = "😀" + b\n${markup} // The intruder`);
  const typed = await area('thief.wits').inputValue();
  await page.reload();
  await told(/Playing the original example instead/);
  await choose('brawl');
  await choose('guard');
  await page.locator('.problem', { hasText: 'thief.wits:1' }).first().click();
  assert.equal(await area('thief.wits').inputValue(), typed);
  assert.ok((await page.locator('.row:visible').nth(1).textContent()).startsWith(markup));
  assert.equal(await page.locator('.row.error u').textContent(), 'b');
  assert.equal(await page.locator('img').count(), 0);
  assert.equal(await page.getByLabel('Seed').inputValue(), '3');

  await page.getByRole('button', { name: 'Revert' }).click();
  await told(/Reloaded/);
  assert.equal(await area('thief.wits').inputValue(), original('guard/thief.wits'));
  await page.keyboard.press('Control+z');
  assert.equal(await area('thief.wits').inputValue(), typed);
  await page.keyboard.press('Control+End');
  await page.keyboard.type('behavior b {\nwait\n');
  assert.equal(await area('thief.wits').inputValue(), `${typed}behavior b {\n  wait\n  `);
  const shown = await page
    .locator('.row:visible')
    .evaluateAll((rows) =>
      rows.map((row) => [...row.childNodes].map((each) => (each.matches?.('.underline') ? '' : each.textContent))),
    );
  assert.equal(shown.map((pieces) => pieces.join('')).join('\n'), await area('thief.wits').inputValue());
});

scene("each example has the command line's hash, and its hint reloads and changes where somebody goes", async () => {
  await setSeed('1');
  for (const { name, hint } of EXAMPLES) {
    await choose(name);
    const usual = await playTo(380);
    const { hash } = playNatively(name, '--steps', String(await newestStep()));
    assert.equal(await page.evaluate(() => window.frames[0].stage.hash), hash, name);
    await restart();
    await change(hint.file, hint.from, hint.to);
    await told(/Reloaded/);
    assert.notDeepEqual(await playTo(380), usual, name);
  }
});

/** Has the clock of a frame leap a minute whenever it is read, as it would if the page were stalling. */
const stall = (frame) =>
  frame.evaluate(() => {
    let now = performance.now();
    performance.now = () => (now += 60_000);
  });

scene('a step that stalls the page pauses the match, and a refresh does not play the text that did it', async () => {
  await choose('starter');
  await stall(page.frames()[1]);
  await resume();
  await viewer.getByText('a step took so long').waitFor();

  await stall(page);
  await change('match.wits', 'size: int = 3', 'size: int = 5');
  await told(/Press Restart/);
  await page.reload();
  await told(/Playing the original example instead: your text stalled the page/);
  assert.equal(Object.keys(await playTo(1)).length, 6);
  await restart();
  await page.reload();
  await told(/Playing\. Edits/);
  assert.equal(Object.keys(await playTo(1)).length, 10);
});

scene('a browser that will not store the text says so', async () => {
  await choose('guard');
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size; key++) {
      try {
        localStorage.setItem(key, 'x'.repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await change('guard.wits', '0.4', '0.9');
  await page.getByText('will not store your text').waitFor();
  await told(/Reloaded/);
});

test('opened as a file, it says that it needs a server', async () => {
  const other = await browser.newPage();
  await other.goto(pathToFileURL(join(copy, 'index.html')).href);
  assert.match(await other.locator('body').innerText(), /must come from a web server/);
});

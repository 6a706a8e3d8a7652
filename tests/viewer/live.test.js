// The page of a running game, in Chromium, against `wits run --watch`.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';

import { launch, press, ROOT, scratch, shownStep, withPage, WITS } from './support.js';

const browser = await launch();
after(() => browser.close());

/** Serves a copy of the starter project, in which nobody can die. */
async function withGame(name, use) {
  const folder = scratch(name);
  cpSync(join(ROOT, 'examples/starter'), folder, { recursive: true });
  const game = spawn(WITS, ['run', folder, '--watch', '--set', 'damage=0'], { stdio: ['ignore', 'ignore', 'pipe'] });
  const ended = once(game, 'exit');
  const stop = () => game.kill('SIGINT') && ended;
  const edit = (from, to) => {
    const file = join(folder, 'mind.wits');
    writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  };
  try {
    const [line] = await Promise.race([once(createInterface(game.stderr), 'line'), ended]);
    await withPage(browser, /http:\S+/.exec(line)[0], (page, errors) => use({ page, errors, edit, stop }));
  } finally {
    await stop();
  }
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).waitFor();
const reaches = (page, step) =>
  page.waitForFunction((least) => Number(document.querySelector('.transport input').value) >= least, step);

test('an edit takes effect, and one with an error is reported', () =>
  withGame('edit', async ({ page, edit }) => {
    edit('    hide:', '    loaf: wait 1min when health > nonsense\n    hide:');
    await sees(page, '.notice', /Not reloaded[^]*nonsense/);
    edit('nonsense', '0');
    await sees(page, '.notice', /^Reloaded/);
    await sees(page, '.node[data-status=running]', 'loaf');
    await sees(page, '.line[data-status=running]', 'loaf: wait 1min when health > 0');

    await press(page, '4');
    await page.getByLabel('nerve.reaction').click();
    assert.equal(await page.getByLabel('nerve.reaction').inputValue(), '0.5s');
    await page.keyboard.type('2s');
    await press(page, 'Enter');
    await sees(page, '.parameters tr', /nerve\.reaction.*set by the game for this agent/);
  }));

test('pause, step, change a fact and break', () =>
  withGame('pause', async ({ page }) => {
    await page.getByRole('button', { name: 'Pause game' }).click();
    await sees(page, '.badge', 'Paused');
    await page.waitForTimeout(300);
    const paused = await shownStep(page);
    await press(page, 'n');
    await reaches(page, paused + 1);
    await page.waitForTimeout(300);
    assert.equal(await shownStep(page), paused + 1);

    await page.getByLabel('Break on fighter.hide', { exact: true }).click();
    await page.locator('.breakpoint[aria-pressed=true]').waitFor();
    await press(page, 'ArrowDown', '2');
    await page.getByLabel('health').fill('plenty');
    await press(page, 'Enter');
    await sees(page, '.notice', 'Cannot set health');
    await page.getByLabel('health').fill('7');
    await press(page, 'Enter', 'ArrowUp', 'Escape', 'p');
    await sees(page, '.notice', 'Stopped: red2 reached fighter.hide.');
    await sees(page, '.tree h2', 'red2');
    await sees(page, '.node[aria-selected=true]', 'hide');
    assert.equal(await page.getByLabel('health').inputValue(), '7');
  }));

test('it follows until scrubbed, and outlives the game', () =>
  withGame('follow', async ({ page, errors, stop }) => {
    await reaches(page, 10);
    await press(page, 'Home');
    await page.waitForTimeout(400);
    assert.equal(await shownStep(page), 1);
    await page.getByRole('button', { name: 'Back to live' }).click();
    await reaches(page, 25);
    assert.deepEqual(errors, []);

    await stop();
    await sees(page, '.notice', 'The game has gone');
    await press(page, 'Home', 'ArrowRight', 'p');
    assert.equal(await shownStep(page), 2);
    await page.waitForTimeout(400);
    // The browser itself logs the one request that finds nobody there, and no page can prevent that.
    if (errors[0]?.includes('net::ERR_')) errors.shift();
  }));

test('a page that holds too much starts again from what the game keeps', () =>
  withGame('bound', async ({ page }) => {
    // A frame of a kind that the page passes over stands for a long afternoon's steps.
    const ballast = Buffer.alloc(33 << 20);
    ballast.writeUInt32LE(ballast.length - 9);
    ballast[4] = 255;
    const restarted = page.waitForRequest(/from=0$/);
    await page.route(
      /events/,
      async (route) => {
        const response = await route.fetch();
        const body = Buffer.concat([await response.body(), ballast]);
        await route.fulfill({
          response,
          body,
          headers: { ...response.headers(), 'content-length': String(body.length) },
        });
      },
      { times: 1 },
    );
    await press(page, 'ArrowDown');
    await restarted;
    await reaches(page, (await shownStep(page)) + 10);
    await sees(page, '.tree h2', 'red2');
  }));

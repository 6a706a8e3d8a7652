// A person playing a soldier of the warzone, in Chromium. What came of it is read from the game's own recording.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Recording } from '../../tools/viewer/recording/recording.js';
import { launch, press, ROOT, withPage, WITS } from './support.js';

const browser = await launch();
after(() => browser.close());

/** Follows the game as a second page would. */
class Onlooker {
  recording = new Recording();
  #from = '0';

  constructor(url) {
    this.url = url.replace('?', 'events?');
  }

  get step() {
    return this.recording.steps.at(-1);
  }

  agent = (name) => this.recording.agents.findLast((each) => each.name === name);
  fact = (name, of = 'red1') =>
    this.agent(of)?.valueAt(
      this.step.program.names.find((each) => each.name === name),
      this.step,
    );

  async until(holds) {
    for (const end = Date.now() + 30_000; Date.now() < end; await sleep(20)) {
      const answer = await fetch(`${this.url}&from=${this.#from}`);
      this.recording.append(new Uint8Array(await answer.arrayBuffer()));
      this.#from = answer.headers.get('X-Wits-Next');
      if (this.step && holds()) return;
    }
    assert.fail(`it never held that ${holds}`);
  }
}

async function playing(speed, settings, use) {
  const words = ['--watch', '--paused', '--speed', speed, ...settings.flatMap((setting) => ['--set', setting])];
  const child = spawn(WITS, ['run', 'examples/warzone', ...words], { cwd: ROOT, stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    let url;
    for await (const line of createInterface(child.stderr)) if ((url = /http:\S+/.exec(line)?.[0])) break;
    const game = new Onlooker(url);
    await withPage(browser, `${url}#agent=red1`, async (page) => {
      await page.getByRole('button', { name: 'Play as red1' }).click();
      await game.until(() => game.fact('is_human'));
      await use(page, game);
    });
  } finally {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const distance = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));

test('keys and mouse drive the soldier until he is given back', () =>
  playing(2, ['damage=0'], async (page, game) => {
    const start = game.fact('position');
    await page.keyboard.down('s');
    await game.until(() => game.fact('position')[2] > start[2] + 1);
    await page.evaluate(() => dispatchEvent(new Event('blur')));
    const back = (steps) => game.agent('red1').positionAt(game.recording.steps.at(-steps));
    await game.until(() => distance(back(1), back(6)) < 0.01);
    await page.keyboard.up('s');

    await page.mouse.move(720, 200);
    await game.until(() => game.fact('facing')[2] < -0.99);
    const magazine = game.fact('ammo');
    await page.mouse.click(720, 200);
    await game.until(() => game.fact('ammo') < magazine);
    await press(page, 'r');
    await game.until(() => game.fact('ammo') === magazine);

    // Space would pause the viewer, and T would darken it.
    await sees(page, '.gauge', /Ability.*ready/);
    await press(page, 'Space', 't');
    assert.equal(await page.locator('.dark').count(), 0);

    await press(page, 'Escape');
    await game.until(() => !game.fact('is_human'));
    await page.locator('.timeline').waitFor();
    await press(page, 'g');
    await game.until(() => game.fact('is_human'));
    await page.goto('about:blank');
    await game.until(() => !game.fact('is_human'));
  }));

test("he falls, comes back, and is still the person's", () =>
  playing(20, ['mode=assassination', 'red.size=1', 'blue.size=3', 'respawn_after=20s'], async (page, game) => {
    await sees(page, '.headlines', 'You are down');
    await game.until(() => !game.fact('alive'));
    await game.until(() => game.fact('alive'));
    assert.ok(game.fact('is_human'));
  }));

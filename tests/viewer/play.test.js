// A person playing a soldier of the warzone, in Chromium. What came of it is read from the game's own recording.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { Recording } from '../../tools/viewer/recording/recording.js';
import { signsAt } from '../../tools/viewer/recording/signs.js';
import { recentSpeech } from '../../tools/viewer/recording/speech.js';
import { SECOND } from '../../tools/viewer/recording/values.js';
import { drawn, launch, load, pageOf, press, ROOT, scratch, withPage, WITS, wits } from './support.js';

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

  /** Holds the game while the page is looked at, as a slow browser might miss what passes. */
  async whilePaused(look) {
    const post = (verb) => fetch(this.url.replace('events', 'command'), { method: 'POST', body: `{"do":"${verb}"}` });
    await post('pause');
    await look();
    await post('resume');
  }

  async until(holds) {
    for (const end = Date.now() + 30_000; Date.now() < end; await sleep(20)) {
      const answer = await fetch(`${this.url}&from=${this.#from}`);
      this.recording.append(new Uint8Array(await answer.arrayBuffer()));
      this.#from = answer.headers.get('X-Wits-Next');
      if (this.step && holds()) return;
    }
    assert.fail(`it had not held by step ${this.step?.number} that ${holds}`);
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

const UNOPPOSED = ['damage=0', 'blue.size=1', 'blue.moving.speed=0.1'];
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const distance = (a, b) => Math.hypot(...a.map((part, axis) => part - b[axis]));

/** Every text that the map draws in the next few frames. */
async function textsOnMap(page, act) {
  await page.evaluate(() => {
    window.texts = new Set();
    CanvasRenderingContext2D.prototype.fillText = (text) => window.texts.add(text);
  });
  await act();
  await drawn(page);
  return page.evaluate(() => [...window.texts]);
}

test('keys and mouse drive the soldier until he is given back', () =>
  playing(2, [...UNOPPOSED, 'red.size=1'], async (page, game) => {
    // With the whole level in sight, the enemy is still hidden.
    const texts = await textsOnMap(page, () => press(page, '-', '-', '-', '-', '-'));
    assert.ok(texts.includes('red1') && !texts.some((text) => /^blue\d/.test(text)), texts.join());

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
    await press(page, 'Space', 't');
    await game.until(() => game.fact('ability_active'));
    await sees(page, '.gauge', /Ability.*in use/);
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
  playing(
    20,
    ['mode=assassination', 'red.size=1', 'blue.size=3', 'blue.strategy=false', 'respawn_after=30s'],
    async (page, game) => {
      await game.until(() => !game.fact('alive'));
      await game.whilePaused(() => sees(page, '.headlines', 'You are down'));
      await game.until(() => game.fact('alive'));
      assert.ok(game.fact('is_human'));
    },
  ));

test('his squad keeps with him, and one of it leads the way when he is lost', () =>
  playing(8, [...UNOPPOSED, 'red.size=4', 'found_within=2'], async (page, game) => {
    await page.keyboard.down('s');
    await game.until(() => game.step.time > 4 * SECOND);
    await page.keyboard.up('s');
    const call = () => recentSpeech(game.recording, game.step).find(({ lines }) => /Follow me/.test(lines[0]));
    await game.until(call);
    const { agent: guide, step } = call();
    let squad;
    await game.whilePaused(async () => {
      await sees(page, '.speech', 'Follow me');
      squad = (await page.locator('.gauge', { hasText: 'Squad' }).textContent()).match(/red\d/g);
    });
    const gap = (agent, at) => distance(agent.positionAt(at), game.agent('red1').positionAt(at));
    assert.ok(squad.includes(guide.name));
    for (const name of squad) assert.ok(gap(game.agent(name), step) < 12, `${name} has left him`);

    // The guide walks toward a zone, but comes back for one who does not follow.
    const zones = signsAt(game.recording, step).filter(({ text }) => text === 'zone');
    const gain = ({ position }, at) =>
      distance(guide.positionAt(step), position) - distance(guide.positionAt(at), position);
    const end = step.time + 20 * SECOND;
    await game.until(() => game.step.time > end);
    const since = game.recording.steps.slice(step.index).filter(({ time }) => time < end);
    assert.ok(since.some((at) => zones.some((zone) => gain(zone, at) > 5)));
    assert.ok(since.every((at) => gap(guide, at) < 25));
  }));

test('a recording has the callouts, as text', async () => {
  const [folder, file, line] = [scratch('loud'), scratch('loud.witsrec'), '<img src=x onerror=alert(1)>'];
  cpSync(join(ROOT, 'examples/warzone'), folder, { recursive: true });
  const source = join(folder, 'callouts.wits');
  writeFileSync(source, readFileSync(source, 'utf8').replace('say(line', `say("${line}"`));
  wits('run', folder, '--steps', '30', '--record', file);
  const recording = load(file);
  assert.ok(recentSpeech(recording, recording.steps.at(-1)).length);
  await withPage(browser, pageOf(file), async (page) => {
    assert.ok((await textsOnMap(page, () => press(page, 'End'))).includes(line));
    await sees(page, '.speech', line);
    assert.equal(await page.locator('img').count(), 0);
    await page.getByRole('button', { name: 'Speech' }).click();
    await drawn(page);
    assert.equal(await page.locator('.speech').textContent(), '');
  });
});

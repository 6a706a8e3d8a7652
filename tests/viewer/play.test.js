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
  #state = {};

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

  send = (command) => fetch(this.url.replace('events', 'command'), { method: 'POST', body: JSON.stringify(command) });

  /** Leaves the game paused while something holds, as a slow browser might miss what passes. */
  async pauseWhen(holds) {
    for (;;) {
      await this.until(holds);
      await this.send({ do: 'pause' });
      await this.untilPaused();
      if (holds()) return;
      await this.resume();
    }
  }

  async untilPaused() {
    await this.until(() => this.#state.paused);
    await this.until(() => true); // for the last steps before the pause
  }

  async resume() {
    await this.send({ do: 'resume' });
    await this.until(() => !this.#state.paused);
  }

  async until(holds) {
    for (const end = Date.now() + 60_000; Date.now() < end; await sleep(20)) {
      const answer = await fetch(`${this.url}&from=${this.#from}`);
      this.recording.append(new Uint8Array(await answer.arrayBuffer()));
      this.#from = answer.headers.get('X-Wits-Next');
      this.#state = JSON.parse(decodeURIComponent(answer.headers.get('X-Wits-State')));
      if (this.step && holds()) return;
    }
    assert.fail(`it had not held by step ${this.step?.number} that ${holds}`);
  }
}

// However slow the browser is, the match must not end under it.
const ENDLESS = ['time_limit=24h', 'contest.score_limit=1000000', 'overtime_at=24h'];

async function playing({ speed, settings, breakAt }, use) {
  const sets = [...ENDLESS, ...settings].flatMap((setting) => ['--set', setting]);
  const words = ['--watch', '--paused', '--speed', speed, ...sets];
  const child = spawn(WITS, ['run', 'examples/warzone', ...words], { cwd: ROOT, stdio: ['ignore', 'ignore', 'pipe'] });
  try {
    let url;
    for await (const line of createInterface(child.stderr)) if ((url = /http:\S+/.exec(line)?.[0])) break;
    const game = new Onlooker(url);
    if (breakAt) await game.send({ do: 'break', node: breakAt, on: true });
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
  playing({ speed: 2, settings: [...UNOPPOSED, 'red.size=1'] }, async (page, game) => {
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
    await game.pauseWhen(() => game.fact('ability_active'));
    await sees(page, '.gauge', /Ability.*in use/);
    await game.resume();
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
    { speed: 20, settings: ['mode=assassination', 'red.size=1', 'blue.size=3', 'respawn_after=30s'] },
    async (page, game) => {
      await game.pauseWhen(() => !game.fact('alive'));
      await sees(page, '.headlines', 'You are down');
      await game.resume();
      await game.until(() => game.fact('alive'));
      assert.ok(game.fact('is_human'));
    },
  ));

const GUIDING = 'soldier.lead_player.show_the_way';

// In this mode the commander sends nobody off alone.
test('his squad keeps with him, and one of it leads the way when he is lost', () =>
  playing(
    { speed: 8, settings: [...UNOPPOSED, 'mode=body_count', 'red.size=4', 'found_within=2'], breakAt: GUIDING },
    async (page, game) => {
      await page.keyboard.down('s');
      await game.until(() => game.step.time > 4 * SECOND);
      await page.keyboard.up('s');
      await game.untilPaused();
      const calls = (at) => recentSpeech(game.recording, at).filter(({ lines }) => /Follow me/.test(lines[0]));
      const [{ agent: guide, step }] = calls(game.step);
      await sees(page, '.speech', 'Follow me');
      const squad = (await page.locator('.gauge', { hasText: 'Squad' }).textContent()).match(/red\d/g);
      await game.send({ do: 'break', node: GUIDING, on: false });
      await game.resume();
      const gap = (agent, at) => distance(agent.positionAt(at), game.agent('red1').positionAt(at));
      assert.ok(squad.includes(guide.name));
      for (const name of squad) assert.ok(gap(game.agent(name), step) < 12, `${name} has left him`);

      // The guide walks ahead toward the front, but waits for one who does not follow.
      const front = signsAt(game.recording, step).find(({ text }) => text === 'front');
      const wayLeft = (agent, at) => distance(agent.positionAt(at), front.position);
      const end = step.time + 20 * SECOND;
      await game.until(() => game.step.time > end);
      const since = game.recording.steps.slice(step.index).filter(({ time }) => time < end);
      const lead = Math.max(...since.map((at) => wayLeft(game.agent('red1'), at) - wayLeft(guide, at)));
      assert.ok(lead > 3, `from ${game.agent('red1').positionAt(step)} he got only ${lead} m ahead`);
      assert.ok(since.every((at) => gap(guide, at) < 25));
      const guides = since
        .filter((at) => at.number % 100 === 0)
        .flatMap((at) => calls(at).map(({ agent }) => agent.name));
      assert.deepEqual([...new Set(guides)], [guide.name]);
    },
  ));

test('a recording has the callouts, as text, and the origin is a place like any other', async () => {
  const [folder, file, line] = [scratch('loud'), scratch('loud.witsrec'), '<img src=x onerror=alert(1)>'];
  cpSync(join(ROOT, 'examples/warzone'), folder, { recursive: true });
  const source = join(folder, 'callouts.wits');
  writeFileSync(source, readFileSync(source, 'utf8').replace(/say\(line.*/, `say("${line}", vec3(0, 0, 0))`));
  wits('run', folder, '--steps', '30', '--record', file);
  const recording = load(file);
  assert.deepEqual(recentSpeech(recording, recording.steps.at(-1))[0].place, [0, 0, 0]);
  await withPage(browser, pageOf(file), async (page) => {
    assert.ok((await textsOnMap(page, () => press(page, 'End'))).includes(line));
    await sees(page, '.speech', line);
    assert.equal(await page.locator('img').count(), 0);
    await page.getByRole('button', { name: 'Speech' }).click();
    await drawn(page);
    assert.equal(await page.locator('.speech').textContent(), '');
  });
});

// Feelings and body language: their reading, their size, and their panel.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { demeanorAt, gazeAt, moodAt } from '../../tools/viewer/recording/body.js';
import { SECOND } from '../../tools/viewer/recording/values.js';
import { drawn, launch, load, pageOf, ROOT, scratch, withPage, wits } from './support.js';

// The philosophers, who now talk as they dine, and are angered after two seconds.
const TEMPER = `
behavior live_and_feel { parallel { live(); flare_up() } }
behavior flare_up { wait 2s; feel anger 0.8; wait }
`;

function record(name, line) {
  const [folder, file] = [scratch(name), scratch(`${name}.witsrec`)];
  cpSync(join(ROOT, 'examples/philosophers'), folder, { recursive: true });
  const dinner = join(folder, 'dinner.wits');
  writeFileSync(dinner, readFileSync(dinner, 'utf8').replace('runs live', `runs live_and_feel; ${line}`) + TEMPER);
  wits('run', folder, '--set', 'time_limit=30s', '--record', file);
  return file;
}

const file = record('talkers', 'body_language { speaking true }');
const recording = load(file);
const [talker, server] = ['philosopher', 'server'].map((name) => recording.agents.find((a) => a.character === name));
const [calm, angry] = [1, 3].map((seconds) => recording.steps.find(({ time }) => time >= seconds * SECOND));

test('the mood, the face and the eyes are those of the step', () => {
  assert.equal(moodAt(talker, calm), undefined);
  assert.equal(demeanorAt(talker, calm).face.size, 0);
  assert.equal(moodAt(talker, angry).octant, 'hostile');
  assert.ok(Math.abs(moodAt(talker, angry).emotions.get('anger').intensity - 0.7) < 0.05);
  assert.ok(demeanorAt(talker, angry).face.get('browDownLeft') > 0.8);
  assert.ok(demeanorAt(talker, angry).voice.volume > 1.3);
  assert.equal(gazeAt(talker, angry).attention, 'speaking');
  assert.equal(gazeAt(server, angry), undefined);
  const shut = recording.steps.map((step) => gazeAt(talker, step)?.blink > 0.5);
  const blinks = shut.filter((is, i) => is && !shut[i - 1]).length;
  assert.ok(blinks >= 9 && blinks <= 19, `${blinks} blinks in half a minute`);
});

test('body language adds under 300 bytes a second for each who has it', (context) => {
  const bytes = (statSync(file).size - statSync(record('quiet', '')).size) / 5 / 30;
  context.diagnostic(`${bytes.toFixed(0)} bytes`);
  assert.ok(bytes < 300);
});

test('the panel draws the face and names the feelings', async (context) => {
  const browser = await launch();
  context.after(() => browser.close());
  const address = `${pageOf(file)}#step=${angry.number}&agent=${encodeURIComponent(talker.name)}`;
  await withPage(browser, address, async (page) => {
    await page.getByRole('tab', { name: 'Body' }).click();
    await drawn(page);
    assert.match(await page.getByRole('tabpanel').textContent(), /speaking.*voice volume×1\.\d.*anger 0\.\d.*hostile/);
    const portrait = () => page.locator('.body figure canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await portrait();
    await page
      .locator('.mood canvas')
      .first()
      .click({ position: { x: 4, y: 20 } });
    await drawn(page);
    assert.match(await page.getByRole('tabpanel').textContent(), /Mood: neutral/);
    assert.notEqual(await portrait(), before);
  });
});

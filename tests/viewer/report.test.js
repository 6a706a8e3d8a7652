// The page of `wits sweep --report`, in a browser.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launch, scratch, wits } from './support.js';

const browser = await launch();
after(() => browser.close());

test('a report draws each side and storey, and its names stay text', async () => {
  const file = scratch('<img src=x onerror=alert(1)>.html');
  const options = ['--seeds', '1..2', '--set', 'size=2,3', '--json', '--report', file];
  const { cells } = JSON.parse(wits('sweep', 'examples/skirmish', ...options));
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.goto(pathToFileURL(file).href);
  assert.ok((await page.locator('main > code').textContent()).includes(`--report '${file}'`));
  assert.equal(await page.locator('img').count(), 0);

  const killsAfter = (name, index) =>
    page.evaluate(
      ([name, index]) => {
        document.getElementsByName(name)[index].click();
        return Number(document.querySelector('figcaption').textContent.match(/; (\d+)/)[1]);
      },
      [name, index],
    );
  const kills = 2 * cells[1].metrics.kills.mean;
  assert.ok(kills > 0);
  assert.equal(await killsAfter('cell', 1), kills);
  assert.equal(await killsAfter('team', 1), 2 * (3 - cells[1].metrics.blue_alive.mean));
  await killsAfter('team', 0);
  assert.equal((await killsAfter('storey', 1)) + (await killsAfter('storey', 2)), kills);
  assert.deepEqual(errors, []);
});

test('a handful of matches is not taken to show that a level is fair', async () => {
  const file = scratch('short.html');
  wits('sweep', 'examples/warzone', '--seeds', '1..2', '--set', 'size=2', '--report', file);
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  assert.match(await page.locator('body').innerText(), /Fairness\s+Too few matches/);
});

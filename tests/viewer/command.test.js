// `wits view`: what it writes, and how it opens it. The browser here is a script that notes its arguments.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { recordOddities, scratch, WITS } from './support.js';

const { stream } = recordOddities();
const TMPDIR = scratch('a $folder; with spaces');
mkdirSync(TMPDIR);

// $BROWSER is always set, so that no desktop's opener is ever started.
const view = (words, BROWSER = scratch('no-browser')) =>
  spawnSync(WITS, ['view', ...words], { encoding: 'utf8', env: { TMPDIR, BROWSER } });
const carriedBy = (page) => /id="recording">(.*?)<\/script>/.exec(readFileSync(page, 'utf8'))[1];

test('the page carries the whole frames of a recording that was cut short', () => {
  const bytes = readFileSync(stream);
  const paddings = new Set();
  for (let end = 12, frames = 0; end < bytes.length - 3 && paddings.size < 3; end += 9 + bytes.readUInt32LE(end)) {
    if (frames++ < 2) continue;
    writeFileSync(scratch('cut'), bytes.subarray(0, end + 3));
    const { status, stderr } = view([scratch('cut'), '--html', scratch('cut.html')]);
    assert.equal(status, 0);
    assert.match(stderr, /cut short/);
    assert.equal(carriedBy(scratch('cut.html')), bytes.subarray(0, end).toString('base64'));
    paddings.add(end % 3);
  }
  assert.equal(paddings.size, 3);
});

test('it opens a private file in the first of $BROWSER that starts', async () => {
  const [browser, noted] = [scratch('browser'), scratch('browser.noted')];
  writeFileSync(browser, '#!/bin/sh\nprintf "%s\\n" "$@" >"$0.tmp" && mv "$0.tmp" "$0.noted"\n', { mode: 0o755 });
  const { status, stdout, stderr } = view([stream], `${scratch('no-browser')}:${browser}`);
  assert.deepEqual([status, stderr], [0, '']);
  assert.equal(statSync(dirname(stdout.trim())).mode & 0o777, 0o700);
  assert.equal(carriedBy(stdout.trim()), readFileSync(stream).toString('base64'));
  for (let tries = 0; tries < 500 && !existsSync(noted); tries++) await sleep(20);
  assert.equal(readFileSync(noted, 'utf8'), stdout);
});

test('with no browser it still says where the page is', () => {
  const { status, stdout, stderr } = view([stream]);
  assert.equal(status, 0);
  assert.ok(existsSync(stdout.trim()));
  assert.match(stderr, /cannot start .*no-browser/);
});

test('bad input writes no page', () => {
  writeFileSync(scratch('notes'), 'not a recording');
  const { status, stderr } = view([scratch('notes'), '--html', scratch('none.html')]);
  assert.equal(status, 1);
  assert.match(stderr, /not a Wits recording/);
  assert.ok(!existsSync(scratch('none.html')));
  assert.equal(view([stream, '--html', scratch('no/folder.html')]).status, 1);
  assert.equal(view([]).status, 2);
});

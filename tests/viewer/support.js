// What the viewer's tests share: the built programs, a scratch folder, and a browser that collects errors.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { Recording } from '../../tools/viewer/recording/recording.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const BUILD = resolve(ROOT, process.env.WITS_BUILD ?? 'build/release');
export const WITS = join(BUILD, 'bin/wits');

const folder = mkdtempSync(join(tmpdir(), 'wits-test-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
export const scratch = (name) => join(folder, name);

export const wits = (...words) => execFileSync(WITS, words, { cwd: ROOT, encoding: 'utf8' });
export const load = (file) => new Recording().append(new Uint8Array(readFileSync(file)));

export function recordSkirmish(...options) {
  const file = scratch('skirmish.witsrec');
  wits('run', 'examples/skirmish', '--record', file, ...options);
  return file;
}

/** host.c says what is in them. */
export function recordOddities() {
  const files = Object.fromEntries(
    ['stream', 'ring', 'sliced', 'yard'].map((name) => [name, scratch(`${name}.witsrec`)]),
  );
  execFileSync(join(BUILD, 'tests/viewer-host'), Object.values(files));
  return files;
}

export function pageOf(file) {
  wits('view', file, '--html', `${file}.html`);
  return pathToFileURL(`${file}.html`).href;
}

export async function launch() {
  const { chromium } = await import('playwright-core');
  const name = process.env.CHROMIUM ?? 'chromium';
  const executablePath = process.env.PATH.split(delimiter)
    .map((each) => resolve(each, name))
    .find(existsSync);
  assert.ok(executablePath, `${name} is not on the PATH; set CHROMIUM to the browser's program`);
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** Waits until what the last input changed has been drawn. */
export function drawn(page) {
  return page.evaluate(async () => {
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
  });
}

export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await drawn(page);
  }
}

export async function shownStep(page) {
  await drawn(page);
  return Number(await page.getByLabel('Step', { exact: true }).inputValue());
}

/** Opens a page for `use`, and then fails if its console has any error that `use` has not taken from the list. */
export async function withPage(browser, url, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack));
  try {
    await page.goto(url);
    await page.locator('main').waitFor();
    await drawn(page);
    await use(page, errors);
    assert.deepEqual(errors, []);
  } catch (error) {
    if (errors.length) console.error(`The page logged:\n${errors.join('\n')}`);
    throw error;
  } finally {
    await page.close();
  }
}

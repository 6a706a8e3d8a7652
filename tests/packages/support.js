// What the tests of the built packages share: empty folders outside the checkout, commands, and the docs' code blocks.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url)).replace(/\/$/, '');
export const RELEASE = join(ROOT, 'build/release');
export const PACKAGES = join(ROOT, 'build/packages');
export const WITS = join(RELEASE, 'bin/wits');

// The space finds whatever forgets to quote a path.
const temporary = realpathSync(mkdtempSync(join(tmpdir(), 'wits test-')));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));

/**
 * Makes an empty folder, which is removed when the tests end.
 * @param {string} name
 */
export function emptyFolder(name) {
  const folder = join(temporary, name);
  mkdirSync(folder);
  return folder;
}

/** @typedef {{ cwd?: string, env?: NodeJS.ProcessEnv, input?: string, timeout?: number }} Options */

/**
 * Runs a program that may fail, outside the checkout unless `cwd` says otherwise. `env` is added to the environment.
 * @param {string} program
 * @param {string[]} words
 * @param {Options} options
 */
export function attempt(program, words = [], options = {}) {
  // What make tells its children would otherwise reach the user's own build.
  const env = { ...process.env, MAKEFLAGS: undefined, MAKELEVEL: undefined, ...options.env };
  const defaults = { cwd: temporary, timeout: 900_000, maxBuffer: 1 << 28 };
  const result = spawnSync(program, words, { ...defaults, ...options, env, encoding: 'utf8' });
  if (result.error) throw result.error;
  return result;
}

/**
 * Runs a program that must succeed, and returns its standard output.
 * @param {string} program
 * @param {string[]} words
 * @param {Options} options
 */
export function run(program, words = [], options = {}) {
  const { status, stdout, stderr } = attempt(program, words, options);
  assert.equal(status, 0, `${[program, ...words].join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/**
 * Runs lines of shell, each of which must succeed, and returns their standard output.
 * @param {string} script
 * @param {Options} options
 */
export const shell = (script, options = {}) => run('sh', ['-ec', script], options);

/**
 * The text of the one fenced block of a page that holds these words.
 * @param {string} page such as "docs/installing.md"
 * @param {string} words
 */
export function blockOf(page, words) {
  const blocks = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/^```.*\n([^]*?)^```$/gm)];
  const found = blocks.map((match) => match[1]).filter((text) => text.includes(words));
  assert.equal(found.length, 1, `${page} has ${found.length} blocks with "${words}"`);
  return found[0];
}

/** What the embedding example prints, as the release build made it. */
export const embedOutput = () => run(join(RELEASE, 'bin/wits-embed'));

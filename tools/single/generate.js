// Joins the library into wits.c and wits.h: node tools/single/generate.js FOLDER
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { argv, exit } from 'node:process';
import { fileURLToPath } from 'node:url';

import { renamePrivateNames } from './rename.js';
import { readSource } from './source.js';

/** @typedef {import('./source.js').Source} Source */

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string} path */
const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/**
 * The files under a folder, by the paths that include them.
 * @param {string} root
 * @returns {[string, Source][]}
 */
function sourcesIn(root, folder = '') {
  const entries = readdirSync(join(ROOT, root, folder), { withFileTypes: true });
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return sourcesIn(root, `${path}/`);
    return /\.(c|h|inc)$/.test(path) ? [[path, readSource(`${root}/${path}`, read(`${root}/${path}`))]] : [];
  });
}

// The debugger is a library of its own.
const headers = new Map(sourcesIn('include').filter(([path]) => path !== 'wits/debug.h'));
const library = new Map(sourcesIn('src'));

/**
 * @param {Source} source
 * @param {Set<Source>} seen
 */
function seenFrom(source, seen = new Set()) {
  seen.add(source);
  for (const path of source.includes.values()) {
    const included = library.get(path);
    if (included && !seen.has(included)) seenFrom(included, seen);
  }
  return seen;
}

/** Makes the functions that are not public static, and hides the shared tables. */
function hideInternals() {
  const api = [...headers.values()].flatMap(({ tokens }) => tokens.map((token) => token.text));
  const isPublic = new Set(api.filter((_, at) => api[at + 1] === '('));
  const declarations = [...library.values()].flatMap((source) => source.declarations);
  const functions = new Set(declarations.filter(({ hasBody }) => hasBody).map(({ names }) => names[0]));
  for (const { first, names } of declarations) {
    if (!names[0]?.startsWith('wits_') || !functions.has(names[0]) || isPublic.has(names[0])) continue;
    if (first.text === 'extern') first.text = 'static';
    else if (first.text !== 'static') first.before += 'static ';
  }
  for (const token of [...library.values()].flatMap((source) => source.tokens)) {
    if (token.text === 'extern') token.text = 'WITS_HIDDEN extern';
  }
}

/** @type {Set<Source>} */
const written = new Set();

/**
 * A file's text, with each header in the place where it is first included.
 * @param {Source} source
 * @returns {string}
 */
function expand(source) {
  if (written.has(source)) return '';
  if (!source.path.endsWith('.inc')) written.add(source);
  let text = `\n// ==== ${source.path}\n`;
  for (let at = 0; at < source.tokens.length; at++) {
    const token = source.tokens[at];
    const path = source.includes.get(token);
    if (!path) {
      text += token.before + token.text;
      continue;
    }
    const beside = posix.join(source.path, '..', path).replace('include/', '');
    const included = library.get(path) ?? headers.get(path) ?? headers.get(beside);
    if (!included) throw new Error(`${source.path} includes "${path}", which is not in src/ or include/`);
    text += token.before + expand(included);
    at += 2;
  }
  return text;
}

if (argv.length !== 3) {
  console.error('usage: node tools/single/generate.js FOLDER');
  exit(2);
}
hideInternals();
renamePrivateNames(new Map([...library.values()].map((source) => [source, seenFrom(source)])));

// windows.h makes macros of words such as `near`, so whatever includes it goes last.
/** @param {Source} source */
const needsWindows = (source) => Number(source.tokens.some((token) => token.directive && token.text === 'windows'));
const units = [...library.values()].filter(({ path }) => path.endsWith('.c'));
units.sort((a, b) => needsWindows(a) - needsWindows(b));

const license = read('LICENSE').trimEnd().replace(/^/gm, '// ').replace(/ +$/gm, '');
const banner = `// Wits as one source file and one header. \`make single\` generates them from the sources.\n//
${license}\n`;
/** @param {string[]} parts */
const tidy = (parts) => parts.join('').replace(/\n{3,}/g, '\n\n');
mkdirSync(argv[2], { recursive: true });
writeFileSync(join(argv[2], 'wits.h'), tidy([banner, ...[...headers.values()].map(expand)]));
const prologue = `\n${read('tools/single/prologue.h')}\n#include "wits.h"\n`;
writeFileSync(join(argv[2], 'wits.c'), tidy([banner, prologue, ...units.map(expand)]));

// What the tests of the C packages share: a new user's home, and a game to build in it.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';

import { blockOf, emptyFolder, PACKAGES, ROOT, shell } from './support.js';

/** @param {string} words */
export const documented = (words) => blockOf('docs/installing.md', words);

/** @param {string} ending */
export function packageFile(ending) {
  const names = readdirSync(join(PACKAGES, 'c')).filter((name) => name.endsWith(ending));
  assert.equal(names.length, 1, `make package should leave one ${ending}`);
  return join(PACKAGES, 'c', names[0]);
}

/** A home folder with the tarball unpacked in it as the manual says. */
export function homeWithTarball() {
  const HOME = emptyFolder('home');
  copyFileSync(packageFile('.tar.gz'), join(HOME, 'wits-download.tar.gz'));
  shell(documented('tar -xzf'), { cwd: HOME, env: { HOME } });
  return HOME;
}

/**
 * Everything under a folder but the folders, by relative path, in order.
 * @param {string} root
 * @returns {string[]}
 */
export function filesIn(root, folder = root) {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(root, path) : [relative(root, path)];
    })
    .sort();
}

/**
 * A folder with the embedding example as game.c, and these files.
 * @param {string} name
 * @param {Record<string, string>} files
 */
export function game(name, files = {}) {
  const folder = emptyFolder(name);
  copyFileSync(join(ROOT, 'examples/embed/embed.c'), join(folder, 'game.c'));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(join(folder, file, '..'), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}

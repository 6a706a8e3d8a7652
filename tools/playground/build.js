// Gathers the playground into build/packages/playground. `make playground` builds what it takes first.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { EXAMPLES } from './page/examples.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SITE = join(ROOT, 'build/packages/playground');
const PAGE = join(SITE, 'playground/page');

/** @param {string} from In the checkout. @param {string} to @param {RegExp} wanted The files' names. */
function copy(from, to, wanted = /./) {
  const filter = (/** @type {string} */ path) => statSync(path).isDirectory() || wanted.test(basename(path));
  cpSync(join(ROOT, from), to, { recursive: true, filter });
}

/** The page's policy allows one inline script, the import map, by its hash. */
function writeIndex() {
  const page = readFileSync(join(ROOT, 'tools/playground/index.html'), 'utf8');
  const importMap = page.match(/<script type="importmap">(.*)<\/script>/)?.[1] ?? '';
  const hash = createHash('sha256').update(importMap).digest('base64');
  writeFileSync(join(SITE, 'index.html'), page.replace('IMPORT_MAP_HASH', `sha256-${hash}`));
}

/** The levels are baked here, as the module cannot read a mesh. */
function writeExamples() {
  /** @type {{ sources: Record<string, Record<string, string>>, levels: string[] }} */
  const contents = { sources: {}, levels: [] };
  for (const { name } of EXAMPLES) {
    const folder = join(ROOT, 'examples', name);
    contents.sources[name] = {};
    for (const file of readdirSync(folder).sort()) {
      if (file.endsWith('.wits') && file !== 'tests.wits')
        contents.sources[name][file] = readFileSync(join(folder, file), 'utf8');
      if (!file.endsWith('.obj')) continue;
      if (contents.levels.includes(file)) throw new Error(`two examples have a level called ${file}`);
      contents.levels.push(file);
      execFileSync(join(ROOT, 'build/release/bin/wits'), ['bake', join(folder, file), '-o', join(PAGE, `${file}.nav`)]);
    }
  }
  writeFileSync(join(PAGE, 'contents.json'), JSON.stringify(contents));
}

rmSync(SITE, { recursive: true, force: true });
copy('tools/playground/page', PAGE, /\.(js|css|html)$/);
copy('build/wasm/bin', PAGE, /^wits-arena\.(js|wasm)$/);
copy('build/packages/npm', join(SITE, 'wits'), /\.js$/);
copy('tools/viewer', join(SITE, 'viewer'), /\.(js|css)$/);
copy('LICENSE', join(SITE, 'LICENSE'));
writeIndex();
writeExamples();

// Lays the npm package out in build/packages/npm, with its types, and packs it. `make npm` builds the module first.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readApi } from '../api/index.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const root = join(here, '../..');
const folder = join(root, 'build/packages/npm');
const source = join(folder, 'src');

/** @param {string} program @param {string[]} words */
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, stdio: 'inherit' });

const manifest = {
  name: 'wits',
  version: readApi().macros.find(({ name }) => name === 'WITS_VERSION')?.value,
  description: 'A game-AI engine, as WebAssembly: behaviors, perception, navigation and squads',
  license: 'MIT',
  type: 'module',
  engines: { node: '>=18' },
  sideEffects: false,
  types: './src/index.d.ts',
  exports: {
    '.': './src/index.js',
    './api': './src/api.js',
    './wits.wasm': './src/wits.wasm',
    './package.json': './package.json',
  },
};

rmSync(folder, { recursive: true, force: true });
cpSync(join(here, 'src'), source, { recursive: true });
cpSync(join(here, 'README.md'), join(folder, 'README.md'));
cpSync(join(root, 'LICENSE'), join(folder, 'LICENSE'));
cpSync(join(root, 'build/wasm/bin/wits.wasm'), join(source, 'wits.wasm'));
writeFileSync(join(source, 'wits.js'), readFileSync(join(root, 'build/wasm/bin/wits.js')));
writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
run(process.execPath, join(here, 'generate.js'), source);

const modules = readdirSync(source).filter((name) => name.endsWith('.js') && name !== 'wits.js');
const options =
  '--allowJs --strict --declaration --emitDeclarationOnly --skipLibCheck --target es2023 --module nodenext';
const compiler = join(root, 'node_modules/typescript/bin/tsc');
run(process.execPath, compiler, ...options.split(' '), ...modules.map((name) => join(source, name)));
run('npm', 'pack', '--loglevel=warn', '--no-update-notifier', '--pack-destination', '..');

// The npm package, installed from its tarball in an empty folder: in Node.js, in Chromium, in TypeScript and bundled.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { readApi } from '../../bindings/api/index.js';
import { launch } from '../viewer/support.js';
import { PACKAGES, ROOT, WITS, blockOf, embedOutput, emptyFolder, run, shell } from './support.js';

const PAGE = 'docs/web.md';
const folder = emptyFolder('game');
const write = (name, text) => writeFileSync(join(folder, name), text);
const use = (name) => import(pathToFileURL(join(folder, name)).href);
const node = (...words) => run(process.execPath, words, { cwd: folder });
const version = readApi().macros.find(({ name }) => name === 'WITS_VERSION').value;
const env = {
  PATH: `${join(ROOT, 'node_modules/.bin')}:${process.env.PATH}`,
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  npm_config_cache: emptyFolder('cache'),
};

cpSync(join(PACKAGES, `wits-${version}.tgz`), join(folder, `wits-${version}.tgz`));
cpSync(join(ROOT, 'examples/embed/embed.mjs'), join(folder, 'embed.mjs'));
cpSync(join(ROOT, 'tests/packages/web'), folder, { recursive: true });
const installed = shell(blockOf(PAGE, 'npm install'), { cwd: folder, env });

const { load } = await use('node_modules/wits/src/index.js');
const cases = { ...(await use('core.js')).default, ...(await use('space.js')).default };

// The plainest of servers: no isolation headers, and not even WebAssembly's media type.
const server = createServer((request, response) => {
  const file = join(folder, new URL(request.url, 'http://localhost').pathname);
  if (!extname(file) || !existsSync(file)) return response.writeHead(404).end();
  const type = { '.html': 'text/html', '.js': 'text/javascript', '.mjs': 'text/javascript' }[extname(file)];
  response.writeHead(200, { 'content-type': type ?? 'application/octet-stream' }).end(readFileSync(file));
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
const browser = await launch();
after(() => Promise.all([browser.close(), server.close()]));

/** Opens a page, and gives it with what it logs up to its hash. */
async function open(name) {
  const page = await browser.newPage();
  const printed = new Promise((resolve, reject) => {
    let text = '';
    page.on('pageerror', reject);
    page.on('requestfailed', (request) => reject(new Error(`${request.url()} failed`)));
    page.on('console', (message) => {
      if (message.type() === 'log') text += `${message.text()}\n`;
      if (message.text().startsWith('hash')) resolve(text);
    });
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/${name}`);
  return { page, printed: await printed };
}

test("the embedding example prints what C's does, in Node.js", () => {
  assert.ok(installed.endsWith(embedOutput()), installed);
});

for (const [name, work] of Object.entries(cases)) test(`Node.js: ${name}`, async () => work(await load()));

test('Chromium runs the example and every case', { timeout: 300_000 }, async (context) => {
  write('index.html', blockOf(PAGE, 'importmap'));
  const { page, printed } = await open('index.html');
  assert.equal(printed, embedOutput());
  assert.equal(await page.evaluate('crossOriginIsolated'), false);
  const inPage = async (name) => {
    const [{ load }, core, space] = await Promise.all([import('wits'), import('/core.js'), import('/space.js')]);
    await { ...core.default, ...space.default }[name](await load());
  };
  for (const name of Object.keys(cases)) await context.test(name, () => page.evaluate(inPage, name));
  await assert.rejects(
    page.evaluate(async () => (await import('wits')).load({ wasm: 'lost.wasm' })),
    /cannot load lost.wasm: the server answered 404/,
  );
});

test('the example survives a bundler', { timeout: 300_000 }, async () => {
  shell(blockOf(PAGE, 'esbuild embed'), { cwd: folder, env });
  write('site/index.html', '<script type="module" src="embed.js"></script>');
  assert.equal((await open('site/index.html')).printed, embedOutput());
  assert.equal(node('site/embed.js'), embedOutput());
});

test("the manual's code prints what it says", () => {
  const text = readFileSync(join(ROOT, PAGE), 'utf8');
  const code = [...text.matchAll(/^```js\n([^]*?)^```$/gm)].map((match) => match[1]).join('\n');
  write('yard.wits', blockOf(PAGE, 'character guard'));
  write('manual.mjs', code);
  const said = [...code.matchAll(/\/\/ prints: (.*)/g)].map((match) => `${match[1]}\n`);
  assert.equal(node('manual.mjs'), said.join(''));
});

test("a consumer passes TypeScript's strict check, with neither the DOM's types nor those of Node.js", () => {
  shell('tsc --strict --noEmit --target es2022 --lib es2022 --module nodenext consumer.ts', { cwd: folder, env });
});

test('the command line reads what the package writes, and the other way round', async () => {
  const wits = await load();
  write('floor.obj', 'v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n');
  run(WITS, ['bake', 'floor.obj', '-o', 'floor.nav'], { cwd: folder });
  const baked = wits.bakeNavmesh({ vertices: [0, 0, 0, 0, 0, 9, 9, 0, 0], indices: [0, 1, 2] });
  assert.deepEqual(wits.loadNavmesh(readFileSync(join(folder, 'floor.nav'))).save(), baked.save());
  const world = wits.createWorld(wits.compile('action rest()\nbehavior b { rest() }\ncharacter c { runs b }'));
  world.recorder.start({ keep: 1 });
  world.setName(world.spawn('c'), 'ann');
  world.step(1);
  write('run.witsrec', world.recorder.copy());
  const why = run(WITS, ['why', 'run.witsrec', '--agent', 'ann', '--step', '1'], { cwd: folder });
  assert.equal(why, wits.openRecording(world.recorder.copy()).why('ann'));
});

test('the low layer has every function, and the layouts that the compiler has', async () => {
  const { functions, headers, structs } = readApi();
  const ours = ({ header }) => header !== 'debug.h';
  const { c } = await load();
  for (const { name, parameters } of functions.filter(ours)) assert.equal(c[name]?.length, parameters.length, name);
  const api = await use('node_modules/wits/src/api.js');
  const claims = structs
    .filter(ours)
    .flatMap(({ name }) => [
      `sizeof(${name}) == ${api[name].size}`,
      ...Object.entries(api[name].offsets).map(([field, offset]) => `offsetof(${name}, ${field}) == ${offset}`),
    ]);
  const includes = headers.map(({ name }) => `#include <wits/${name}>\n`);
  write('layouts.c', [...includes, ...claims.map((claim) => `_Static_assert(${claim}, "");\n`)].join(''));
  run('emcc', ['-I', join(ROOT, 'include'), '-c', 'layouts.c'], { cwd: folder });
});

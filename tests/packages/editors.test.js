// The editors: Neovim with the installed wits and the configuration of the docs, and the packed VS Code extension.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import test from 'node:test';

import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';

import { PACKAGES, RELEASE, ROOT, attempt, blockOf, emptyFolder, run } from './support.js';

const prefix = emptyFolder('prefix');
run('cmake', ['--install', RELEASE, '--prefix', prefix]);
const env = { PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}` };

const unpacked = emptyFolder('vsix');
const version = run('wits', ['--version'], { env }).trim().split(' ')[1];
run('unzip', ['-q', join(PACKAGES, `wits-${version}.vsix`), '-d', unpacked]);
const extension = join(unpacked, 'extension');
/** @param {string} name */
const packed = (name) => JSON.parse(readFileSync(join(extension, name), 'utf8'));
const manifest = packed('package.json');

/**
 * The words that a server offers at the `@`.
 * @param {string} text of one line
 * @param {{ command: string, args: string[] }} server
 * @returns {{ label: string, detail?: string }[]}
 */
function offersIn(text, server = { command: 'wits', args: ['lsp'] }) {
  const textDocument = { uri: 'untitled:1', languageId: 'wits', version: 1, text: text.replace('@', '') };
  const input = [
    { id: 1, method: 'initialize', params: { capabilities: {} } },
    { method: 'textDocument/didOpen', params: { textDocument } },
    {
      id: 2,
      method: 'textDocument/completion',
      params: { textDocument, position: { line: 0, character: text.indexOf('@') } },
    },
    { id: 3, method: 'shutdown' },
    { method: 'exit' },
  ]
    .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
    .map((content) => `Content-Length: ${content.length}\r\n\r\n${content}`)
    .join('');
  const answers = run(server.command, server.args, { env, input })
    .split(/Content-Length: \d+\r\n\r\n/)
    .slice(1);
  return answers.map((answer) => JSON.parse(answer)).find((answer) => answer.id === 2).result;
}

// Each piece of a line, with its scope in VS Code and its group in Neovim. Null is plain.
const SAMPLE = [
  [
    ['fact', 'storage.type', 'Declaration'],
    ' größe2: ',
    ['float', 'support.type', 'Type'],
    ' = ',
    ['1e3', 'constant.numeric', 'Number'],
  ],
  [
    'derived d = ',
    ['score2', null, null],
    ' + aim.',
    ['timeout', null, null],
    ' ',
    ['// when "a"', 'comment.line.double-slash', 'Comment'],
  ],
  ['behavior b {'],
  [
    '  ',
    ['wait', 'entity.name.tag', 'Label'],
    ': ',
    ['wait', 'keyword.control', 'Statement'],
    ' ',
    ['1.5s', 'constant.numeric', 'Number'],
    ' ',
    ['when', 'keyword.other.clause', 'Clause'],
    ' ',
    ['not', 'keyword.operator.word', 'Operator'],
    ' ',
    ['sequence', null, null],
  ],
  [
    '  ',
    ['tell', 'entity.name.function', 'Call'],
    '("a ',
    ['\\"', 'constant.character.escape', 'Escape'],
    ['} // b', 'string.quoted.double', 'Text'],
    '", ',
    ['none', 'constant.language', 'Constant'],
    ') /*',
  ],
  [['fact', 'comment.block', 'Comment'], ' */ }'],
];
const sampleLines = SAMPLE.map((pieces) =>
  pieces.map((piece) => (typeof piece === 'string' ? piece : piece[0])).join(''),
);
const samplePlaces = SAMPLE.flatMap((pieces, line) => {
  let before = '';
  return pieces.flatMap((piece) => {
    const start = before;
    before += typeof piece === 'string' ? piece : piece[0];
    return typeof piece === 'string' ? [] : [{ line, before: start, word: piece[0], scope: piece[1], group: piece[2] }];
  });
});

test('Neovim, set up as the docs say', () => {
  const home = emptyFolder('home');
  mkdirSync(join(home, 'nvim'));
  writeFileSync(join(home, 'nvim/init.lua'), blockOf('docs/editors.md', 'start_client'));
  const project = emptyFolder('my gäme');
  mkdirSync(join(project, 'more'));
  writeFileSync(join(project, 'troops.wits'), blockOf('docs/editors.md', 'character hero'));
  writeFileSync(join(project, 'more/mind.wits'), 'allow unused\r\n/* 😀 */ derived shots = aim.brust\r\n');
  writeFileSync(join(home, 'sample.wits'), sampleLines.join('\n'));
  const places = samplePlaces.map(({ line, before }) => [line + 1, Buffer.byteLength(before) + 1]);

  const folders = Object.fromEntries(['CONFIG', 'DATA', 'CACHE', 'STATE'].map((kind) => [`XDG_${kind}_HOME`, home]));
  const own = { SCRIPT: join(ROOT, 'tests/packages/neovim.lua'), PLACES: JSON.stringify(places) };
  const options = { cwd: project, env: { ...env, ...folders, ...own }, timeout: 120_000 };
  const seen = JSON.parse(
    run('nvim', ['--headless', '-n', '-c', 'lua dofile(vim.env.SCRIPT)', 'more/mind.wits'], options),
  );

  assert.deepEqual(seen.error, { code: 'unknown-name', word: 'brust' });
  assert.deepEqual(seen.definition, ['troops.wits', 3, 2]);
  const shown = blockOf('docs/editors.md', 'inherited from veteran').split('\n').filter(Boolean);
  assert.deepEqual(
    seen.hover.filter((/** @type {string} */ line) => /^\w/.test(line)),
    shown,
  );
  assert.equal(seen.references, 4);
  assert.equal(
    readFileSync(join(project, 'more/mind.wits'), 'utf8'),
    'allow unused\r\n/* 😀 */ derived shots = aim.salvo\r\nfact burst: int\r\n',
  );
  assert.equal(
    readFileSync(join(project, 'troops.wits'), 'utf8'),
    blockOf('docs/editors.md', 'character hero').replaceAll('burst', 'salvo'),
  );
  assert.deepEqual(
    seen.groups,
    samplePlaces.map(({ group }) => (group ? `wits${group}` : '')),
  );
});

test('the server fails if its editor goes without a shutdown', () => {
  assert.equal(attempt('wits', ['lsp', '--stdio'], { env, input: 'Content-Length: 9\r\n\r\n{' }).status, 1);
});

async function loadGrammar() {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve('vscode-oniguruma/release/onig.wasm')));
  const { path, scopeName } = manifest.contributes.grammars[0];
  const onigLib = Promise.resolve(oniguruma);
  const grammar = await new textmate.Registry({ onigLib, loadGrammar: async () => packed(path) }).loadGrammar(
    scopeName,
  );
  assert.ok(grammar);
  return (/** @type {string[]} */ lines) => {
    let ruleStack = textmate.INITIAL;
    return lines.map((line) => {
      const result = grammar.tokenizeLine(line, ruleStack);
      ruleStack = result.ruleStack;
      return result;
    });
  };
}

test("VS Code's tokenizer colors words by their place", async () => {
  const tokenize = await loadGrammar();
  const lines = tokenize(sampleLines);
  for (const { line, before, word, scope } of samplePlaces) {
    const token = lines[line].tokens.find(({ endIndex }) => endIndex > before.length);
    assert.equal(token?.scopes.at(-1), `${scope ?? 'source'}.wits`, `${word} in ${sampleLines[line]}`);
  }
  const files = readdirSync(join(ROOT, 'examples'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.wits'),
  );
  assert.ok(files.length > 50);
  for (const name of files) {
    const results = tokenize(readFileSync(join(ROOT, 'examples', name), 'utf8').split('\n'));
    assert.equal(results.at(-1)?.ruleStack.depth, 1, `something is left open in ${name}`);
  }
});

test("both editors' keywords are the compiler's", () => {
  const labels = (/** @type {string} */ text) => offersIn(text).map(({ label }) => label);
  const keywords = (/** @type {string} */ text) =>
    offersIn(text).flatMap(({ label, detail }) => (detail ? [] : [label]));
  const lists = {
    declaration: labels('@'),
    statement: ['behavior b { @ }', 'character c { @ }', 'test "t" { @ }'].flatMap(keywords),
    clause: labels('behavior b { wait 1s @ }'),
    type: labels('fact f: @'),
  };
  const { repository } = packed(manifest.contributes.grammars[0].path);
  const vim = readFileSync(join(prefix, 'share/wits/editors/neovim/syntax/wits.vim'), 'utf8');
  for (const [name, words] of Object.entries(lists)) {
    const expected = [...new Set(words)].sort();
    assert.deepEqual(/\(((?:\w+\|)+\w+)\)/.exec(repository[name].match)?.[1].split('|'), expected);
    assert.deepEqual(new RegExp(`let s:${name}s = \\[([^\\]]*)`).exec(vim)?.[1].match(/\w+/g), expected);
  }
});

test('the extension starts the server, and says so if it cannot', async () => {
  assert.equal(manifest.version, version);
  assert.ok(packed(manifest.contributes.languages[0].configuration).comments);
  let path = manifest.contributes.configuration.properties['wits.path'].default;
  /** @type {string[]} */
  const said = [];
  const editor = {
    workspace: { getConfiguration: () => ({ get: () => path }), createFileSystemWatcher: () => ({}) },
    window: { showErrorMessage: (/** @type {string} */ message) => said.push(message) },
  };
  class LanguageClient {
    constructor(/** @type {any[]} */ ...words) {
      this.start = async () => said.push(offersIn('derived d = vec3(1, 2, 3).@', words[2])[0].label);
    }
  }
  // The client library extends the editor's classes as it loads.
  const vscode = new Proxy(editor, { get: (target, name) => Reflect.get(target, name) ?? class {} });
  const load = Module._load;
  Module._load = (name, ...rest) => (name === 'vscode' ? vscode : load(name, ...rest));
  const require = createRequire(join(extension, 'package.json'));
  const library = require('vscode-languageclient/node');
  assert.equal(typeof library.LanguageClient, 'function');
  library.LanguageClient = LanguageClient;
  const { activate } = require(manifest.main);
  Module._load = load;

  await activate({ subscriptions: [] });
  path = join(unpacked, 'no such wits');
  await activate({ subscriptions: [] });
  assert.equal(said[0], 'x');
  assert.match(said[1], /no such wits lsp.*wits\.path/);
});

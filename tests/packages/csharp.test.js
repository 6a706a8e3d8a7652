// The NuGet and Unity packages, used as docs/csharp.md, unity.md and godot.md say, on .NET and on Mono.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { readApi } from '../../bindings/api/index.js';
import { isBound } from '../../bindings/csharp/generate.js';
import { PACKAGES, ROOT, attempt, blockOf, embedOutput, emptyFolder, run, shell } from './support.js';

const api = readApi();
const version = api.macros.find(({ name }) => name === 'WITS_VERSION')?.value;
const DOTNET = join(ROOT, 'scripts/dotnet.sh');
const EMBED = join(ROOT, 'examples/embed/Embed.cs');
const ours = (/** @type {string} */ name) => join(ROOT, 'tests/packages/csharp', name);
const textOf = (/** @type {string} */ path) => readFileSync(path, 'utf8');
const filesIn = (/** @type {string} */ folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' });

// A user with `dotnet` on the PATH, no package in the cache, and no source of packages but the one that the docs give.
const home = emptyFolder('home');
const cache = join(home, 'packages');
writeFileSync(join(home, 'dotnet'), '#!/bin/sh\nPATH=$OUTER_PATH exec "$WITS/scripts/dotnet.sh" "$@"\n', {
  mode: 0o755,
});
writeFileSync(
  join(home, '../nuget.config'),
  '<configuration><packageSources><clear /></packageSources></configuration>',
);
const outer = process.env.PATH;
const env = { WITS: ROOT, PATH: `${home}:${outer}`, OUTER_PATH: outer, NUGET_PACKAGES: cache, DOTNET_CLI_HOME: home };

/** Compiles as Unity does: C# 9, against .NET Standard 2.1. @param {string} output @param {string[]} words */
function compile(output, words) {
  const [, sdk, sdks] =
    run(DOTNET, ['--list-sdks'])
      .trim()
      .match(/(\S+) \[(.*)\]$/) ?? [];
  const standard = join(sdks, '../packs/NETStandard.Library.Ref/2.1.0/ref/netstandard2.1/netstandard.dll');
  const options = ['-nologo', '-nostdlib', `-r:${standard}`, '-langversion:9', '-unsafe', '-warnaserror', '-optimize'];
  run(DOTNET, [join(sdks, sdk, 'Roslyn/bincore/csc.dll'), ...options, `-out:${output}`, ...words]);
  return output;
}

const game = join(emptyFolder('console'), 'game');
const bare = emptyFolder('bare');
const managed = `-r:${join(bare, 'Wits.Managed.dll')}`;

test("a new console project prints the C example's lines and hash", () => {
  const output = shell(blockOf('docs/csharp.md', 'dotnet new console'), { cwd: dirname(game), env });
  assert.ok(output.endsWith(embedOutput()), output);
  assert.ok(textOf(EMBED).includes(blockOf('docs/csharp.md', 'facts in')));
  assert.ok(textOf(EMBED).includes(blockOf('docs/csharp.md', 'world.Bind')));
});

test('so does the same assembly on Mono', () => {
  const installed = join(cache, `wits/${version}`);
  cpSync(join(installed, 'lib/netstandard2.1'), bare, { recursive: true });
  cpSync(join(installed, `runtimes/linux-${process.arch}/native`), bare, { recursive: true });
  assert.equal(run('mono', [compile(join(bare, 'embed.exe'), [managed, EMBED])]), embedOutput());
});

test('the binding behaves alike on .NET and on Mono', async (t) => {
  writeFileSync(join(bare, 'guard.wits'), blockOf('docs/godot.md', 'character guard'));
  writeFileSync(join(bare, 'Minds.cs'), blockOf('docs/godot.md', 'class Minds'));
  const usings = 'using Wits; using Wits.Interop; using static Wits.Interop.Api;';
  const below = blockOf('docs/csharp.md', 'wits_terrain_build');
  writeFileSync(join(bare, 'Below.cs'), `${usings} static partial class Checks { ${below} }`);
  const files = ['Checks.cs', 'Basics.cs', 'Systems.cs', 'Godot.cs'].map(ours);
  const checks = compile(join(bare, 'checks.exe'), [managed, ...files, join(bare, 'Minds.cs'), join(bare, 'Below.cs')]);
  const [framework] = filesIn(join(game, 'bin')).filter((file) => file.endsWith('.runtimeconfig.json'));
  cpSync(join(game, 'bin', framework), join(bare, 'checks.runtimeconfig.json'));
  const names = files.flatMap((file) => [...textOf(file).matchAll(/^ {4}public static (?:unsafe )?void (\w+)\(\)/gm)]);

  for (const [name, runtime] of Object.entries({ '.NET': DOTNET, Mono: 'mono' })) {
    await t.test(`the upper layer, on ${name}`, () => {
      const output = run(runtime, [checks], { cwd: bare });
      assert.doesNotMatch(output, /FAILED/, output);
      assert.deepEqual(output.trim().split('\n').sort(), names.map((match) => `ok ${match[1]}`).sort());
    });

    await t.test(`the low layer has every function, and C's layouts, on ${name}`, () => {
      const printed = new Set(run(runtime, [checks, 'layouts']).split('\n'));
      const expected = api.structs.filter(isBound).flatMap((struct) => [
        `${struct.name} is ${struct.size[8]}`,
        ...struct.fields.map(({ name, type, offset }) => {
          const first = type.kind === 'array' && type.of.kind === 'struct' ? '0' : '';
          return `${struct.name}.${name}${first} at ${offset[8]}`;
        }),
      ]);
      expected.push(...api.functions.filter(isBound).map(({ name }) => name));
      assert.deepEqual(
        expected.filter((line) => !printed.has(line)),
        [],
      );
    });
  }
});

const project = emptyFolder('unity');
const unpacked = join(project, 'package');

test('the Unity package has a .meta for everything, and the name that the docs give', () => {
  const [[name, address]] = Object.entries(JSON.parse(blockOf('docs/unity.md', 'file:')).dependencies);
  run('tar', ['-xzf', join(PACKAGES, address.replace('file:', '')), '-C', project]);
  const manifest = JSON.parse(textOf(join(unpacked, 'package.json')));
  assert.deepEqual([manifest.name, manifest.version], [name, version]);
  assert.ok(existsSync(join(unpacked, manifest.samples[0].path, 'Guards.cs')));
  const assets = filesIn(unpacked).filter((file) => !/^Samples~|\.meta$/.test(file));
  const guids = assets.map((file) => textOf(join(unpacked, `${file}.meta`)).match(/^guid: ([\da-f]{32})$/m)?.[1]);
  assert.equal(new Set(guids.filter(Boolean)).size, assets.length);
  const assembly = (/** @type {string} */ path) => JSON.parse(textOf(join(unpacked, path)));
  assert.deepEqual(assembly('Editor/Wits.Editor.asmdef').references, [assembly('Runtime/Wits.asmdef').name]);
});

test("its sources compile against stand-ins for Unity, and its sample's guard catches the thief on Mono", () => {
  const sources = filesIn(unpacked).filter((file) => file.endsWith('.cs'));
  const words = ['-define:UNITY_5_3_OR_NEWER', ours('Unity.cs'), ...sources.map((file) => join(unpacked, file))];
  const player = join(project, 'player');
  mkdirSync(player);
  cpSync(join(unpacked, 'Plugins/linux-x64/libwits.so'), join(player, 'libwits.so'));
  const output = run('mono', [compile(join(player, 'scene.exe'), words), join(unpacked, 'Samples~/Guard/guard.wits')]);
  assert.equal(output, 'patrols: True\nStop, thief!\ncatches: True\n');
});

test('packing refuses a platform or a file that it does not have', () => {
  const pack = (/** @type {string} */ word) => attempt('node', [join(ROOT, 'bindings/csharp/pack.js'), bare, word]);
  assert.match(pack('amiga=libwits.so').stderr, /amiga is none of linux-x64/);
  assert.match(pack('win-x64=wits.dll').stderr, /there is no file wits.dll/);
});

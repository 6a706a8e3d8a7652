// Builds the NuGet and Unity packages: node pack.js OUTPUT_FOLDER RUNTIME=LIBRARY...
// A runtime is one of PLATFORMS, such as win-x64, or `host` for this machine's.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readApi } from '../api/index.js';
import { enums, lowLayer } from './generate.js';
import { PLATFORMS, UNITY_NAME, writeManifest, writeMetas } from './unity.js';

const here = dirname(fileURLToPath(import.meta.url));
const api = readApi();
const version = String(api.macros.find(({ name }) => name === 'WITS_VERSION')?.value);

/** @param {string} from @param {string} to */
const copy = (from, to) => cpSync(resolve(here, from), to, { recursive: true, dereference: true });

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`pack.js: ${message}`);
  process.exit(2);
}

/** @param {string} word @returns {[string, string]} */
function nativeOf(word) {
  const [, name, path] = word.match(/^(.*?)=(.+)$/) ?? fail(`"${word}" is not RUNTIME=LIBRARY`);
  const system = { win32: 'win', darwin: 'osx' }[String(process.platform)] ?? process.platform;
  const runtime = name === 'host' ? `${system}-${process.arch}` : name;
  if (!Object.hasOwn(PLATFORMS, runtime)) fail(`${runtime} is none of ${Object.keys(PLATFORMS).join(', ')}`);
  if (!existsSync(path)) fail(`there is no file ${path}`);
  return [runtime, resolve(path)];
}

/** What both packages have. @param {string} folder */
function stage(folder) {
  copy('Runtime', join(folder, 'Runtime'));
  copy('README.md', join(folder, 'README.md'));
  copy('../../LICENSE', join(folder, 'LICENSE.md'));
  writeFileSync(join(folder, 'Runtime/Interop.cs'), lowLayer(api));
  writeFileSync(join(folder, 'Runtime/Enums.cs'), enums(api));
}

/** @param {string} folder @param {Map<string, string>} natives @param {string} output */
function packForNuGet(folder, natives, output) {
  stage(folder);
  copy('Wits.csproj', join(folder, 'Wits.csproj'));
  for (const [runtime, path] of natives)
    copy(path, join(folder, 'runtimes', runtime, 'native', PLATFORMS[runtime].file));
  // It depends on nothing, so its own folder is source enough, and nuget.org is never asked.
  const words = [
    'pack',
    folder,
    '--output',
    output,
    '--source',
    folder,
    `-p:Version=${version}`,
    '--verbosity',
    'quiet',
  ];
  execFileSync(join(here, '../../scripts/dotnet.sh'), words, { stdio: 'inherit' });
  return join(output, `Wits.${version}.nupkg`);
}

/** @param {string} folder @param {Map<string, string>} natives @param {string} output */
function packForUnity(folder, natives, output) {
  stage(folder);
  copy('unity', folder);
  for (const [runtime, path] of natives)
    if (PLATFORMS[runtime].unity) copy(path, join(folder, 'Plugins', runtime, PLATFORMS[runtime].file));
  writeManifest(folder, version);
  writeMetas(folder);
  const file = join(output, `${UNITY_NAME}-${version}.tgz`);
  execFileSync('tar', ['-czf', file, '-C', dirname(folder), 'package']);
  return file;
}

const [output, ...words] = process.argv.slice(2);
if (!words.length) fail('give the output folder, and then RUNTIME=LIBRARY for each platform');
const natives = new Map(words.map(nativeOf));
const temporary = mkdtempSync(join(tmpdir(), 'wits-csharp-'));
process.on('exit', () => rmSync(temporary, { recursive: true, force: true }));
mkdirSync(output, { recursive: true });
console.log(packForNuGet(join(temporary, 'nuget'), natives, resolve(output)));
console.log(packForUnity(join(temporary, 'package'), natives, resolve(output)));

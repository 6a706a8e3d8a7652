// What Unity wants of a package besides its sources: a manifest, and a .meta file beside everything.
import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';

export const UNITY_NAME = 'org.wits.engine';

/**
 * By .NET's name for each: the library's file, and if Unity runs there, its names for the player's group and target,
 * for the processor, and for the editor's system.
 * @type {Record<string, { file: string, unity?: { player: string, cpu: string, editor?: string } }>}
 */
export const PLATFORMS = {
  'linux-x64': { file: 'libwits.so', unity: { player: 'Standalone: Linux64', cpu: 'x86_64', editor: 'Linux' } },
  'linux-arm64': { file: 'libwits.so' },
  'win-x64': { file: 'wits.dll', unity: { player: 'Standalone: Win64', cpu: 'x86_64', editor: 'Windows' } },
  'osx-x64': { file: 'libwits.dylib', unity: { player: 'Standalone: OSXUniversal', cpu: 'x86_64', editor: 'OSX' } },
  'osx-arm64': { file: 'libwits.dylib', unity: { player: 'Standalone: OSXUniversal', cpu: 'ARM64', editor: 'OSX' } },
  'android-arm64': { file: 'libwits.so', unity: { player: 'Android: Android', cpu: 'ARM64' } },
};

/** @type {Record<string, string>} */
const IMPORTERS = {
  '.asmdef': 'AssemblyDefinitionImporter',
  '.cs': 'MonoImporter',
  '.json': 'PackageManifestImporter',
  '.md': 'TextScriptImporter',
};

/** @param {string} folder @param {string} version */
export function writeManifest(folder, version) {
  const manifest = {
    name: UNITY_NAME,
    version,
    displayName: 'Wits',
    description: 'A game-AI engine: behaviors, perception, navigation, squads and planning.',
    unity: '2021.3',
    license: 'MIT',
    samples: [{ displayName: 'Guard', description: 'Guards who patrol, see and chase.', path: 'Samples~/Guard' }],
  };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** Turns a plugin on for its own platform alone. @param {string} runtime */
function pluginSettings(runtime) {
  const { player, cpu, editor } = /** @type {{ player: string, cpu: string, editor?: string }} */ (
    PLATFORMS[runtime].unity
  );
  /** @param {string} target @param {boolean} isOn @param {string[]} settings */
  const entry = (target, isOn, settings) => [
    '  - first:',
    `      ${target}`,
    '    second:',
    `      enabled: ${Number(isOn)}`,
    `      settings:${settings.length ? '' : ' {}'}`,
    ...settings.map((setting) => `        ${setting}`),
  ];
  return [
    'PluginImporter:',
    '  serializedVersion: 2',
    '  platformData:',
    ...entry('Any: ', false, []),
    ...entry('Editor: Editor', Boolean(editor), [
      `CPU: ${cpu}`,
      'DefaultValueInitialized: true',
      `OS: ${editor ?? 'AnyOS'}`,
    ]),
    ...entry(player, true, [`CPU: ${cpu}`]),
  ];
}

/**
 * Unity passes over a file of an installed package that has no .meta. Scenes refer to files by the guid in it, so that
 * follows from the path, and is the same in every version.
 * @param {string} root @param {string[]} within
 */
export function writeMetas(root, within = []) {
  for (const entry of readdirSync(join(root, ...within), { withFileTypes: true })) {
    if (entry.name.endsWith('~')) continue;
    const path = [...within, entry.name];
    const guid = createHash('sha256')
      .update([UNITY_NAME, ...path].join('/'))
      .digest('hex')
      .slice(0, 32);
    const importer = (name = IMPORTERS[extname(entry.name)]) => [`${name}:`, '  externalObjects: {}'];
    const lines = ['fileFormatVersion: 2', `guid: ${guid}`];
    if (entry.isDirectory()) lines.push('folderAsset: yes', ...importer('DefaultImporter'));
    else lines.push(...(path[0] === 'Plugins' ? pluginSettings(path[1]) : importer()));
    writeFileSync(`${join(root, ...path)}.meta`, `${lines.join('\n')}\n`);
    if (entry.isDirectory()) writeMetas(root, path);
  }
}

// Building from the sources: by themselves, and fetched into a game's build.
import assert from 'node:assert/strict';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { documented, filesIn, game, packageFile } from './c-support.js';
import { embedOutput, emptyFolder, RELEASE, ROOT, run, shell } from './support.js';

process.env.CMAKE_GENERATOR = 'Ninja'; // which starts far fewer processes than make

// A repository of the files as they are now, committed or not.
const checkout = emptyFolder('checkout');
for (const file of run('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: ROOT }).split('\0')) {
  if (file && file !== 'node_modules' && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(checkout, file));
}
shell('git init -qb main && git add . && git -c user.name=test -c user.email=test@localhost commit -qm Wits', {
  cwd: checkout,
  env: { GIT_CONFIG_GLOBAL: '/dev/null' },
});

// Hides the libraries that pkg-config would find.
const BARE = { PKG_CONFIG_LIBDIR: emptyFolder('no libraries'), PKG_CONFIG_PATH: '' };

// Stands before the compiler, and takes the release build's object of the same source instead of minutes of compiling.
// Files that match $COMPILED are still compiled, and all the linking and installing is done.
const REUSE = `#!/bin/sh
for word; do
  [ "$last" = -o ] && object=$word
  last=$word
done
built=$RELEASE/\${object#_deps/wits-build/}
case $object in $COMPILED) exec "$@" ;; esac
[ -f "$built" ] || exec "$@"
exec cp "$built" "$object"
`;
const launcher = join(emptyFolder('launcher'), 'reuse');
writeFileSync(launcher, REUSE, { mode: 0o755 });
/** @param {string} pattern */
const compilingOnly = (pattern) => ({ RELEASE, CMAKE_C_COMPILER_LAUNCHER: launcher, COMPILED: pattern });

test('FetchContent builds the library alone, and leaves the host as it was', () => {
  const fetching = documented('FetchContent_Declare').replace('URL', `file://${checkout}`);
  const host = `install(TARGETS game)
file(WRITE \${CMAKE_BINARY_DIR}/settings "[\${CMAKE_BUILD_TYPE}\${CMAKE_C_STANDARD}\${CMAKE_PROJECT_VERSION}")
file(APPEND \${CMAKE_BINARY_DIR}/settings "\${CMAKE_INSTALL_LIBDIR}\${CPACK_GENERATOR}\${CMAKE_CXX_COMPILER}]")
`;
  const cwd = game('fetching', { 'CMakeLists.txt': fetching + host });
  const env = {
    ...BARE,
    ...compilingOnly('*/src/base/*'), // whose own sine and logarithm -ffast-math would change
    CFLAGS: '-pipe -ffast-math',
    CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
    CMAKE_BUILD_TYPE: undefined,
  };
  const output = shell('cmake -S . -B build && cmake --build build --parallel 2 && build/game', { cwd, env });
  assert.ok(output.endsWith(embedOutput()));
  assert.equal(readFileSync(join(cwd, 'build/settings'), 'utf8'), '[]');

  const compiled = JSON.parse(readFileSync(join(cwd, 'build/compile_commands.json'), 'utf8'));
  const [own, ...others] = compiled.sort((a, b) => a.file.length - b.file.length);
  assert.deepEqual(own.command.match(/(?<= )-[\w=-]+/g), ['-I', '-pipe', '-ffast-math', '-o', '-c']);
  assert.equal(others.length, filesIn(join(ROOT, 'src')).filter((file) => file.endsWith('.c')).length);
  for (const { command } of others) assert.match(command, /-ffast-math .*-fno-fast-math -ffp-contract=off/);
  assert.deepEqual(
    filesIn(cwd).filter((file) => /\.(a|so)$/.test(file)),
    ['build/_deps/wits-build/libwits.a'],
  );
  assert.equal(run('git', ['status', '--porcelain'], { cwd: join(cwd, 'build/_deps/wits-src') }), '');

  run('cmake', ['--install', 'build', '--prefix', 'installed'], { cwd });
  assert.deepEqual(filesIn(join(cwd, 'installed')), ['bin/game']);
});

test("a C++ host's unity build, link-time optimization and headers do not reach into Wits", () => {
  const host = `cmake_minimum_required(VERSION 3.21)
project(game CXX)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
include_directories(engine)
add_subdirectory("${checkout}" wits)
`;
  const cwd = game('engine', { 'CMakeLists.txt': host, 'engine/base/common.h': '#error "This is the host\'s own"\n' });
  const object = 'wits/CMakeFiles/wits.dir/src/base/maths.c.o';
  shell(`cmake -S . -B build && cmake --build build --target ${object}`, { cwd, env: { CC: 'gcc', CXX: 'g++' } });
  assert.doesNotMatch(run('readelf', ['--sections', '--wide', `build/${object}`], { cwd }), /\.gnu\.lto/);
});

test('without the libraries of the program, a plain build says which are missing', () => {
  const output = run('cmake', ['-S', checkout, '-B', emptyFolder('bare')], { env: BARE });
  assert.match(output, /the library alone.* install assimp, expat, jansson and/);
});

test('a plain build installs all that the tarball holds', () => {
  const HOME = emptyFolder('home');
  const env = { HOME, ...compilingOnly('*/cli/installed.c.o'), CMAKE_BUILD_TYPE: undefined };
  shell(documented('cmake -S . -B b\n'), { cwd: checkout, env });
  assert.match(readFileSync(join(checkout, 'b/build.ninja'), 'utf8'), /FLAGS = .*-O2 /);
  const packed = run('tar', ['-tzf', packageFile('.tar.gz')]).match(/(?<=^[^/\n]+\/).*[^/\n]$/gm);
  assert.deepEqual(filesIn(join(HOME, '.local')), packed.sort());

  run('rm', ['-rf', checkout]);
  shell(documented('wits new demo'), { cwd: HOME, env });
  const cwd = game('game', { 'CMakeLists.txt': documented('find_package(wits 1.0') });
  assert.ok(shell(documented('-DCMAKE_PREFIX_PATH'), { cwd, env }).endsWith(embedOutput()));
});

// wits.c and wits.h, dropped into an empty folder.
import assert from 'node:assert/strict';
import { copyFileSync, cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';

import { PACKAGES, RELEASE, ROOT, WITS, attempt, blockOf, embedOutput, emptyFolder, run, shell } from './support.js';

const cwd = emptyFolder('single');
for (const name of ['wits.c', 'wits.h']) copyFileSync(join(PACKAGES, 'single', name), join(cwd, name));

// GCC's check of indentation takes longer on one big file than all the rest, and the normal build has done it.
const CLEAN = ['-Wall', '-Wextra', '-Werror', '-Wno-misleading-indentation'];

test('the commands of the manual build the embedding example, which prints what it does in the normal build', () => {
  const example = readFileSync(join(ROOT, 'examples/embed/embed.c'), 'utf8');
  writeFileSync(join(cwd, 'game.c'), example.replace(/#include ["<]wits\/.*/g, '#include "wits.h"'));
  assert.equal(shell(blockOf('docs/installing.md', '-c wits.c'), { cwd }), embedOutput());
});

test('it exports the public functions, and nothing else', () => {
  const symbols = run('readelf', ['--syms', '--wide', 'wits.o'], { cwd });
  const exported = [...symbols.matchAll(/ GLOBAL +DEFAULT +\d+ (.*)/g)].map((match) => match[1]);
  const declared = readFileSync(join(cwd, 'wits.h'), 'utf8').matchAll(/^WITS_API [^(]*\b(wits_\w+)\(/gm);
  assert.deepEqual(exported.sort(), [...declared].map((match) => match[1]).sort());
  assert.doesNotMatch(run('nm', ['-g', '--defined-only', '-j', 'wits.o'], { cwd }), /^(?!wits_)./m);
});

test("the host's locale changes no number that is read or written", () => {
  run('localedef', ['-i', 'de_DE', '-f', 'ISO-8859-1', join(cwd, 'with-commas')]);
  writeFileSync(
    join(cwd, 'comma.c'),
    `#include <locale.h>
     #include <stdio.h>
     #include "wits.h"
     int main(void) {
       setlocale(LC_ALL, "");
       wits_vec3 vertices[3] = {{0, 0, 0}, {0, 0, 9}, {9, 0, 0}};
       wits_nav_geometry level = {sizeof level, 3, 1, vertices, (uint32_t[]){0, 1, 2}};
       wits_navmesh *navmesh;
       wits_error error;
       wits_nav_bake(&level, &(wits_nav_settings){sizeof(wits_nav_settings), .height = 0.5f}, 0, &navmesh, &error);
       wits_source source = {"a.wits", "fact f: float = 2.25", 20};
       wits_program *program;
       wits_world *world;
       wits_value value;
       wits_compile(&(wits_program_desc){sizeof(wits_program_desc), 1, &source}, &program, 0);
       wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), 0, program}, &world, 0);
       wits_get_default(world, wits_find(program, WITS_KIND_FACT, "f"), 0, &value);
       printf("%g: %s", value.number, error.message);
     }\n`,
  );
  run('cc', ['comma.c', 'wits.o', '-lm', '-pthread', '-o', 'comma'], { cwd });
  const said = run('./comma', [], { cwd, env: { LOCPATH: cwd, LC_ALL: 'with-commas' } });
  assert.equal(said, '2,25: the climb (0.9 m) must be less than the height (0.5 m)');
});

// With fused multiply-add, which is what would change a hash. SINGLE_BUILD="gcc -O2 -march=native" tries another.
test('the examples play as they do in the normal build', () => {
  const [compiler, ...flags] = (process.env.SINGLE_BUILD ?? 'clang -O0 -march=native').split(' ');
  run(compiler, [...flags, ...CLEAN, '-c', 'wits.c', '-o', 'native.o'], { cwd });
  const player = join(RELEASE, 'tests/CMakeFiles/packages-play.dir/packages/play.c.o');
  run('cc', ['-o', 'play', player, join(RELEASE, 'arena/libwits-arena.a'), 'native.o', '-lm', '-pthread'], { cwd });
  for (const name of ['skirmish', 'outpost', 'lance', 'guard', 'rally', 'tavern', 'forager', 'saga']) {
    const folder = join(ROOT, 'examples', name);
    const files = readdirSync(folder).map((file) => join(folder, file));
    const level = files.find((file) => file.endsWith('.obj'));
    if (level) run(WITS, ['bake', level, '-o', 'level.nav'], { cwd });
    const words = [level ? 'level.nav' : '-', ...files.filter((file) => file.endsWith('.wits'))];
    assert.equal(run('./play', words, { cwd }), run(join(RELEASE, 'bin/packages-play'), words, { cwd }), name);
  }
});

test("GCC's own default of fusing is turned off", () => {
  const prologue = readFileSync(join(cwd, 'wits.c'), 'utf8').split('#include "wits.h"')[0];
  const sum = 'float sum(float a, float b, float c) { return a * b + c; }';
  const flags = ['-O2', ...(process.arch === 'x64' ? ['-mfma'] : []), '-S', '-o', '-', '-xc', '-'];
  assert.match(run('gcc', flags, { input: sum }), /fmadd/);
  assert.doesNotMatch(run('gcc', flags, { input: prologue + sum }), /fmadd/);
});

test('it is clean in each dialect, and its header in C++', () => {
  for (const dialect of ['gcc -std=c17', 'gcc -std=gnu2x -D_GNU_SOURCE', 'clang -std=c2x']) {
    const [compiler, ...flags] = dialect.split(' ');
    run(compiler, [...flags, ...CLEAN, '-fsyntax-only', 'wits.c'], { cwd });
  }
  run('c++', [...CLEAN, '-fsyntax-only', '-xc++', 'wits.h'], { cwd });
});

test('inexact floats are refused, with the remedy', () => {
  for (const compiler of ['gcc', 'clang']) {
    const refusal = attempt(compiler, ['-ffast-math', '-Wfatal-errors', '-fsyntax-only', 'wits.c'], { cwd });
    assert.notEqual(refusal.status, 0);
    assert.match(refusal.stderr, /compile wits.c with -fno-fast-math/);
    run(compiler, ['-ffast-math', '-fno-fast-math', '-E', 'wits.c', '-o', '/dev/null'], { cwd });
  }
});

// MSVC is not here. Clang reads the branches that MSVC would, as standard C for Windows, with MinGW's system headers.
test('it keeps to the C that MSVC accepts', () => {
  const folder = emptyFolder('msvc');
  /** @param {string} text */
  const asMsvcSeesIt = (text) =>
    text
      .replace(/\b(__GNUC__|__clang__|__MINGW32__|__x86_64__)\b/g, 'UNDEFINED')
      .replace(/\b_MSC_VER\b/g, '_WIN32')
      .replace(/\b__forceinline\b/g, 'inline')
      .replace(/\b(__(attribute|asm|typeof|extension|int128|builtin|atomic|sync)\w*|_Atomic|_Complex)\b/g, '@')
      .replace(/\b(max_align_t|ssize_t|aligned_alloc|stdatomic)\b/g, '@');
  /** @param {string} addition */
  function check(addition, source = readFileSync(join(cwd, 'wits.c'), 'utf8')) {
    writeFileSync(join(folder, 'wits.h'), asMsvcSeesIt(readFileSync(join(cwd, 'wits.h'), 'utf8')));
    writeFileSync(join(folder, 'wits.c'), asMsvcSeesIt(source + addition));
    const flags = '--target=x86_64-w64-windows-gnu -std=c17 -fms-extensions -pedantic-errors -Werror=vla -fsyntax-only';
    return attempt('clang', [...flags.split(' '), '-Wno-language-extension-token', 'wits.c'], { cwd: folder });
  }
  const { status, stderr } = check('');
  assert.equal(status, 0, stderr);
  const header = '#include "wits.h"\n';
  assert.equal(check('int f(int n) { return n; }\n', header).status, 0);
  for (const body of ['int a[n]; return *a;', 'return ({ n; });', 'return __builtin_popcount(n);', 'return n ?: 1;'])
    assert.notEqual(check(`int f(int n) { ${body} }\n`, header).status, 0, body);
});

test("names that clash between files, or with the system's, are kept apart", () => {
  const copy = emptyFolder('clashes');
  for (const path of ['tools/single', 'include', 'LICENSE', 'package.json'])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  cpSync(join(ROOT, 'src/base/common.h'), join(copy, 'src/base/common.h'));
  for (const n of [1, 2]) {
    writeFileSync(
      join(copy, `src/base/file${n}.c`),
      `#include <stdlib.h>
       #include "base/common.h"
       #define STEP ${n}
       enum { SIZE = ${n} };
       typedef struct key_t { int index[SIZE]; } row_t;
       static int random_value, y${n - 1} = STEP;
       static int index(row_t *row) { return row->index[0] + y${n - 1} + random_value; }
       ${n === 1 ? 'int wits_first(void)' : 'int wits_first(void);\nint main(void)'} {
         return index(&(row_t){.index = {SIZE}}) ${n === 1 ? '' : '+ 10 * wits_first()'};
       }\n`.replace(/^ +/gm, ''),
    );
  }
  run('node', ['tools/single/generate.js', '.'], { cwd: copy });
  run('cc', ['-Dmain__1=main', '-include', 'math.h', 'wits.c', '-o', 'both'], { cwd: copy });
  assert.equal(attempt('./both', [], { cwd: copy }).status, 24);
});

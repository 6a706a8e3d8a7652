// The model of the public API, against what the C compiler makes of the same headers.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { parseApi, readApi } from '../../bindings/api/index.js';

const api = readApi();
const include = fileURLToPath(new URL('../../include', import.meta.url));
const includes = api.headers.map(({ name }) => `#include <wits/${name}>`);

function compile(flags, lines) {
  const input = [...includes, ...lines].join('\n');
  const all = [...flags, '-std=c17', '-ffreestanding', '-I', include, '-xc', '-'];
  return execFileSync(process.env.CC ?? 'cc', all, { input, encoding: 'utf8' });
}

// A type as C that may stand wherever a type's name may.
function spell(type) {
  if (type.kind === 'pointer') return `__typeof__(${spell(type.to)} ${type.isConst ? 'const' : ''} *)`;
  if (type.kind === 'array') return `__typeof__(${spell(type.of)}[${type.length}])`;
  if (type.kind === 'callback') return spellFunction(api.callbacks.find(({ name }) => name === type.name));
  return type.kind === 'void' ? 'void' : type.kind === 'scalar' ? type.name : `struct ${type.name}`;
}

function spellFunction({ result, parameters }) {
  return `__typeof__(${spell(result)} (${parameters.map(({ type }) => spell(type)).join(', ') || 'void'}))`;
}

const check = (claims) => claims.map((claim) => `_Static_assert(${claim}, "");`);
const hasType = (value, type) => `__builtin_types_compatible_p(__typeof__(${value}), ${type})`;

function layouts(pointerSize) {
  return api.structs.flatMap(({ name, size, fields }) => [
    `sizeof(${name}) == ${size[pointerSize]}`,
    ...fields.map((field) => `offsetof(${name}, ${field.name}) == ${field.offset[pointerSize]}`),
  ]);
}

test("sizes and offsets are the compiler's", () => {
  compile(['-fsyntax-only'], check(layouts(8)));
  // With this flag 32-bit x86 aligns as WebAssembly and 32-bit ARM do.
  if (process.arch === 'x64') compile(['-fsyntax-only', '-m32', '-malign-double'], check(layouts(4)));
});

test("types and values are the compiler's", () => {
  const claims = [
    ...api.functions.map((f) => hasType(f.name, spellFunction(f))),
    ...api.structs.flatMap((s) => s.fields.map((f) => hasType(`((${s.name} *)0)->${f.name}`, spell(f.type)))),
    ...api.aliases.map(({ name, scalar }) => hasType(name, scalar)),
    ...api.enums.flatMap(({ members }) => members.map(({ name, value }) => `${name} == ${value}`)),
    ...api.macros.filter(({ scalar }) => scalar.includes('int')).map(({ name, value }) => `${name} == ${value}`),
  ];
  compile(['-fsyntax-only'], check(claims));
});

test('no name is missed', () => {
  const declared = new Set(compile(['-E', '-P'], []).match(/\bwits_\w+|\bWITS_\w+/g));
  const members = api.enums.flatMap((enumeration) => enumeration.members);
  for (const list of [api.aliases, api.opaques, api.structs, api.callbacks, api.functions, members])
    for (const { name } of list) declared.delete(name);
  assert.deepEqual([...declared], []);
});

test('comments and enums go with what they belong to', () => {
  const find = (list, name) => list.find((item) => item.name === name);
  assert.match(find(api.functions, 'wits_status_text').comment, /^A few words for a status/);
  assert.equal(find(find(api.structs, 'wits_source').fields, 'name').comment, 'for diagnostics');
  const aliasOf = (name) => api.enums.find(({ members }) => find(members, name)).alias;
  assert.equal(aliasOf('WITS_SUCCESS'), 'wits_outcome');
  assert.equal(aliasOf('WITS_REQUEST_REPORT'), 'wits_request_kind');
  assert.equal(aliasOf('WITS_BY_NAME'), null);
});

test('what cannot be bound is refused', () => {
  const refusals = {
    'WITS_API long wits_f(void);': /a.h:2: cannot bind the type "long"/,
    'WITS_API void wits_f(float x, ...);': /expected a name/,
    'typedef struct s { float x; } s; WITS_API void wits_f(s value);': /must be passed by a pointer/,
    'typedef struct s { uint32_t x : 3; } s;': /expected ";", not ":"/,
    'typedef union u { float x; } u;': /cannot bind the type "union"/,
    'enum { A = 010 };': /cannot bind the value "010"/,
    'enum { A = 1 + 2 };': /expected "}"/,
    '#define WITS_TWICE(x) x x': /cannot bind the macro/,
    '#pragma pack(1)': /cannot bind "#pragma/,
    '#ifdef _WIN32': /cannot bind "#ifdef/,
    'static inline float f(void) { return 1; }': /begins with "static"/,
  };
  for (const [line, error] of Object.entries(refusals))
    assert.throws(() => parseApi(new Map([['a.h', `\n${line}`]])), error);
});

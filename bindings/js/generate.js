// Writes api.js, the package's low layer: the C API's constants, its structs' layouts, and its functions' types.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure, readApi } from '../api/index.js';

/** @import { Api, Signature, Struct, Type } from '../api/model.js' */

const POINTER_SIZE = 4;

/** DataView's name for each scalar. @type {Record<string, string>} */
const ACCESSORS = {
  char: 'Uint8',
  uint8_t: 'Uint8',
  uint16_t: 'Uint16',
  int32_t: 'Int32',
  uint32_t: 'Uint32',
  int64_t: 'BigInt64',
  uint64_t: 'BigUint64',
  float: 'Float32',
  size_t: 'Uint32',
};

/** @param {Type} type */
const accessorOf = (type) => (type.kind === 'scalar' ? ACCESSORS[type.name] : 'Uint32');

/** @param {Type} type @returns {string} */
function typeOf(type) {
  if (type.kind === 'void') return 'void';
  if (type.kind === 'struct') return type.name;
  if (type.kind === 'array') return `${typeOf(type.of)}[]`;
  return accessorOf(type).startsWith('Big') ? 'bigint' : 'number';
}

/** Emscripten's letter for the type in a function's signature. @param {Type} type */
const letterOf = (type) => (accessorOf(type) === 'Float32' ? 'f' : ({ void: 'v', bigint: 'j' }[typeOf(type)] ?? 'i'));

/** @param {Signature} signature */
function functionTypeOf({ parameters, result }) {
  const plain = (/** @type {string} */ name) => (['function', 'arguments'].includes(name) ? `${name}_` : name);
  const list = parameters.map(({ name, type }) => `${plain(name)}: ${typeOf(type)}`);
  return `(${list.join(', ')}) => ${typeOf(result)}`;
}

/** @param {string} name @param {{ name: string, type: string, comment: string }[]} members */
function typedef(name, members) {
  const plain = (/** @type {string} */ text) => text.replaceAll('\n', ' ').replaceAll('*/', '* /');
  const lines = members.map((each) => ` * @property {${each.type}} ${each.name} ${plain(each.comment)}`.trimEnd());
  return ['/**', ` * @typedef {object} ${name}`, ...lines, ' */'].join('\n');
}

/** @param {Api} api @param {Type} type @param {string} at @returns {string} */
function reading(api, type, at) {
  if (type.kind === 'struct') return `${type.name}.read(view, ${at})`;
  if (type.kind !== 'array') return `view.get${accessorOf(type)}(${at}, true)`.replace(/(Uint8.*), true/, '$1');
  const item = reading(api, type.of, `${at} + i * ${measure(api, type.of, POINTER_SIZE).size}`);
  return `Array.from({ length: ${type.length} }, (_, i) => ${item})`;
}

/** @param {Api} api @param {Type} type @param {string} at @param {string} value @returns {string} */
function writing(api, type, at, value) {
  if (type.kind === 'struct') return `${type.name}.write(view, ${at}, ${value})`;
  if (type.kind !== 'array')
    return `view.set${accessorOf(type)}(${at}, ${value}, true)`.replace(/(Uint8.*), true/, '$1');
  const item = writing(api, type.of, `${at} + i * ${measure(api, type.of, POINTER_SIZE).size}`, 'item');
  return `${value}.slice(0, ${type.length}).forEach((item, i) => ${item})`;
}

/** @param {Api} api @param {Struct} struct */
function layoutOf(api, { name, fields, size, isSizeTagged }) {
  const placed = fields.map((field) => ({ ...field, at: `at + ${field.offset[POINTER_SIZE]}` }));
  const writes = placed.map((field) => {
    if (isSizeTagged && field.name === 'size') return `view.setUint32(at, ${size[POINTER_SIZE]}, true);`;
    return `if (value.${field.name} !== undefined) ${writing(api, field.type, field.at, `value.${field.name}`)};`;
  });
  const members = fields.map((field) => ({ ...field, type: typeOf(field.type) }));
  return `
${typedef(name, members)}
/** @type {Layout<${name}>} */
export const ${name} = {
  size: ${size[POINTER_SIZE]},
  offsets: { ${fields.map((field) => `${field.name}: ${field.offset[POINTER_SIZE]}`).join(', ')} },
  read: (view, at) => ({
    ${placed.map((field) => `${field.name}: ${reading(api, field.type, field.at)},`).join('\n    ')}
  }),
  write(view, at, value) {
    ${writes.join('\n    ')}
  },
};`;
}

/** @param {Api} api */
function generate(api) {
  // The live debugger is a library of its own, which needs sockets.
  const ours = (/** @type {{ header: string }} */ { header }) => header !== 'debug.h';
  const constants = [
    ...api.enums.filter(ours).flatMap(({ members }) => members.map(({ name, value }) => [name, value])),
    ...api.macros.filter(ours).map(({ name, scalar, value }) => {
      return [name, scalar === 'int64_t' ? `${value}n` : JSON.stringify(value)];
    }),
  ];
  const callbacks = api.callbacks.filter(ours).map((callback) => {
    const letters = [callback.result, ...callback.parameters.map(({ type }) => type)].map(letterOf).join('');
    const type = `/** @type {Callback<${functionTypeOf(callback)}>} */`;
    return `${type}\nexport const ${callback.name} = { signature: '${letters}' };`;
  });
  const functions = api.functions.filter(ours).map((each) => ({ ...each, type: functionTypeOf(each) }));
  return `// The C API of Wits, generated from its headers. Pointers are numbers, and 64-bit integers are bigints.

/**
 * @template T
 * @typedef {object} Layout
 * @property {number} size
 * @property {Record<keyof T, number>} offsets
 * @property {(view: DataView, at: number) => T} read
 * @property {(view: DataView, at: number, value: Partial<T>) => void} write Sets the given fields, and a size tag.
 */

/**
 * \`type\` is never there: it only carries the function's type.
 * @template F
 * @typedef {{ signature: string, type?: F }} Callback
 */

${constants.map(([name, value]) => `export const ${name} = ${value};`).join('\n')}
${api.structs
  .filter(ours)
  .map((struct) => layoutOf(api, struct))
  .join('\n')}

${callbacks.join('\n')}

${typedef('Functions', functions)}
`;
}

const folder = process.argv[2] ?? fileURLToPath(new URL('../../build/js', import.meta.url));
mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'api.js'), generate(readApi()));

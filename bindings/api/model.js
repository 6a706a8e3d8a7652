// The public C API as plain data. Every name is the C one, and every `comment` is the header's text, or ''.

/**
 * A scalar's `name` is a key of SCALARS, and its `alias` the typedef that it was written as, such as `wits_id`.
 * A pointer's `isConst` is about what it points to. Opaque types and callbacks are only ever pointed to.
 * @typedef {{ kind: 'void' }
 *   | { kind: 'scalar', name: string, alias?: string }
 *   | { kind: 'struct' | 'opaque' | 'callback', name: string }
 *   | { kind: 'pointer', to: Type, isConst: boolean }
 *   | { kind: 'array', of: Type, length: number }} Type
 */

/** @typedef {{ 4: number, 8: number }} ByPointerSize */
/** @typedef {{ name: string, comment: string, header: string }} Declaration */
/** @typedef {{ name: string, type: Type }} Parameter */
/** @typedef {Declaration & { result: Type, parameters: Parameter[] }} Signature */
/** @typedef {Parameter & { comment: string, offset: ByPointerSize }} Field */
/** @typedef {Declaration & { fields: Field[], size: ByPointerSize, isSizeTagged: boolean }} Struct */
/** @typedef {Declaration & { scalar: string }} Alias */
/** @typedef {{ name: string, value: number, comment: string }} Member */
/** @typedef {{ alias: string | null, members: Member[], comment: string, header: string }} Enum */
/** @typedef {Declaration & { scalar: string, value: number | string }} Macro `scalar` is 'char' for a string. */

/**
 * @typedef {object} Api
 * @property {{ name: string, comment: string }[]} headers such as 'nav/mesh.h', each after those that it includes
 * @property {Alias[]} aliases typedefs of scalars
 * @property {Enum[]} enums `alias` is the typedef that the members are values of, or null for plain constants
 * @property {Macro[]} macros
 * @property {Declaration[]} opaques
 * @property {Struct[]} structs each after those that it holds by value
 * @property {Signature[]} callbacks one that is written in a field is named after it, as `wits_budget_clock`
 * @property {Signature[]} functions
 */

/** Sizes in bytes. `size_t` is as wide as a pointer. @type {Record<string, number | 'pointer'>} */
export const SCALARS = {
  char: 1,
  uint8_t: 1,
  uint16_t: 2,
  int32_t: 4,
  uint32_t: 4,
  int64_t: 8,
  uint64_t: 8,
  float: 4,
  size_t: 'pointer',
};

/**
 * Every scalar is aligned to its size, as on WebAssembly, ARM, x86-64 and Windows, but not on 32-bit x86 Linux.
 * @param {Pick<Api, 'structs'>} api @param {Type} type @param {4 | 8} pointerSize
 * @returns {{ size: number, alignment: number }}
 */
export function measure(api, type, pointerSize) {
  if (type.kind === 'pointer') return { size: pointerSize, alignment: pointerSize };
  if (type.kind === 'scalar') {
    const size = SCALARS[type.name] === 'pointer' ? pointerSize : Number(SCALARS[type.name]);
    return { size, alignment: size };
  }
  if (type.kind === 'array') {
    const item = measure(api, type.of, pointerSize);
    return { size: item.size * type.length, alignment: item.alignment };
  }
  const struct = type.kind === 'struct' && api.structs.find(({ name }) => name === type.name);
  if (!struct) throw new Error(`${'name' in type ? type.name : 'void'} has no size`);
  const alignments = struct.fields.map((field) => measure(api, field.type, pointerSize).alignment);
  return { size: struct.size[pointerSize], alignment: Math.max(...alignments) };
}

/** Sets the struct's size and its fields' offsets. @param {Pick<Api, 'structs'>} api @param {Struct} struct */
export function layOut(api, struct) {
  for (const pointerSize of /** @type {const} */ ([4, 8])) {
    let end = 0;
    let widest = 1;
    for (const field of struct.fields) {
      const { size, alignment } = measure(api, field.type, pointerSize);
      field.offset[pointerSize] = Math.ceil(end / alignment) * alignment;
      end = field.offset[pointerSize] + size;
      widest = Math.max(widest, alignment);
    }
    struct.size[pointerSize] = Math.ceil(end / widest) * widest;
  }
}

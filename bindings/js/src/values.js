// Values on their way between JavaScript and wits_value.
import * as api from './api.js';
import { WitsError, mismatch, toId, toMicroseconds, toSeconds, toVector } from './errors.js';

/** @import { Vec3 } from './errors.js' */
/** @import { Runtime } from './runtime.js' */

/**
 * A duration is a number of seconds, an enum is its member's name, and an entity is a bigint.
 * @typedef {boolean | number | bigint | string | Vec3} Item
 * @typedef {Item | Item[]} Value
 */

/** A wits_type, and for a list that of its items. @typedef {{ name: string, type: number, itemType: number }} Shape */

/** @param {Runtime} runtime @param {number} at @returns {Value} */
export function readValue(runtime, at) {
  const { view } = runtime.memory;
  const { type, count, integer, entity, number, vector, text, items } = api.wits_value.offsets;
  switch (view.getUint32(at + type, true)) {
    case api.WITS_TYPE_BOOL:
      return view.getInt32(at + integer, true) !== 0;
    case api.WITS_TYPE_INT:
      return view.getInt32(at + integer, true);
    case api.WITS_TYPE_FLOAT:
      return view.getFloat32(at + number, true);
    case api.WITS_TYPE_DURATION:
      return toSeconds(view.getBigInt64(at + integer, true));
    case api.WITS_TYPE_VEC3:
      return api.wits_vec3.read(view, at + vector);
    case api.WITS_TYPE_ENUM:
    case api.WITS_TYPE_TEXT:
      return runtime.memory.text(runtime.word(at + text));
    case api.WITS_TYPE_LIST:
      return /** @type {Item[]} */ (readValues(runtime, runtime.word(at + items), runtime.word(at + count)));
    default:
      return view.getBigUint64(at + entity, true);
  }
}

/** @param {Runtime} runtime @param {number} at @param {number} count */
export function readValues(runtime, at, count) {
  const values = [];
  for (let i = 0; i < count; i++) values.push(readValue(runtime, at + i * api.wits_value.size));
  return values;
}

/**
 * The fields of a wits_value. What they point to lasts until the call ends.
 * @param {Runtime} runtime @param {Shape} shape @param {unknown} value @returns {Partial<api.wits_value>}
 */
export function fieldsOf(runtime, { name, type, itemType }, value) {
  try {
    return convert(runtime, type, itemType, value);
  } catch (error) {
    throw error instanceof WitsError ? new WitsError(error.code, `'${name}': ${error.message}`) : error;
  }
}

/**
 * @param {Runtime} runtime @param {number} type @param {number} itemType @param {unknown} value
 * @returns {Partial<api.wits_value>}
 */
function convert(runtime, type, itemType, value) {
  switch (type) {
    case api.WITS_TYPE_BOOL:
      if (typeof value !== 'boolean') throw mismatch('a boolean', value);
      return { type, integer: value ? 1n : 0n };
    case api.WITS_TYPE_INT:
      if (!Number.isSafeInteger(value)) throw mismatch('a whole number', value);
      return { type, integer: BigInt(/** @type {number} */ (value)) };
    case api.WITS_TYPE_FLOAT:
      if (typeof value !== 'number') throw mismatch('a number', value);
      return { type, number: value };
    case api.WITS_TYPE_DURATION:
      return { type, integer: toMicroseconds(value) };
    case api.WITS_TYPE_VEC3:
      return { type, vector: toVector(value) };
    case api.WITS_TYPE_ENUM:
    case api.WITS_TYPE_TEXT:
      return { type, integer: BigInt(api.WITS_BY_NAME), text: runtime.text(/** @type {string} */ (value)) };
    case api.WITS_TYPE_ENTITY:
      return { type, entity: toId(value) };
    case api.WITS_TYPE_LIST: {
      if (!Array.isArray(value)) throw mismatch('an array', value);
      const items = Array.from(value, (item) => convert(runtime, itemType, api.WITS_TYPE_NONE, item));
      return { type, count: items.length, items: runtime.structs(api.wits_value, items) };
    }
    default:
      throw mismatch('no value', value);
  }
}

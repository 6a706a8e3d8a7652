// One fact of many agents, in a typed array.
import * as api from './api.js';
import { WitsError, mismatch, toMicroseconds, toSeconds } from './errors.js';

/** @import { Agents, Link } from './link.js' */

/**
 * Uint8Array for bools, Int32Array for ints and enums, Float32Array for floats and for vectors (three each),
 * Float64Array for durations, and BigUint64Array for entities.
 * @typedef {Uint8Array | Int32Array | Float32Array | Float64Array | BigUint64Array} Column
 * @typedef {'bools' | 'ints' | 'floats' | 'durations' | 'vectors' | 'entities'} Plural
 */

/** @type {Record<number, { kind: new (length: number) => Column, width: number, plural: Plural } | undefined>} */
const COLUMNS = {
  [api.WITS_TYPE_BOOL]: { kind: Uint8Array, width: 1, plural: 'bools' },
  [api.WITS_TYPE_INT]: { kind: Int32Array, width: 1, plural: 'ints' },
  [api.WITS_TYPE_ENUM]: { kind: Int32Array, width: 1, plural: 'ints' },
  [api.WITS_TYPE_FLOAT]: { kind: Float32Array, width: 1, plural: 'floats' },
  [api.WITS_TYPE_DURATION]: { kind: Float64Array, width: 1, plural: 'durations' },
  [api.WITS_TYPE_VEC3]: { kind: Float32Array, width: 3, plural: 'vectors' },
  [api.WITS_TYPE_ENTITY]: { kind: BigUint64Array, width: 1, plural: 'entities' },
};

/** @param {Link} link @param {string} name @param {Agents} agents @param {Column} [values] */
function prepare(link, name, agents, values) {
  const { id, type } = link.names.find(['fact', 'memory'], name);
  const column = COLUMNS[type];
  if (!column) throw new WitsError('type', `'${name}' is a text or a list, which go one agent at a time`);
  const rows = link.agents(agents);
  const length = agents.length * column.width;
  values ??= new column.kind(length);
  if (!(values instanceof column.kind)) throw mismatch(`a ${column.kind.name} for '${name}'`, values);
  if (values.length !== length) {
    throw new WitsError('argument', `'${name}' needs ${length} numbers for these agents, but got ${values.length}`);
  }
  return { id, rows, plural: column.plural, column: values };
}

/** @param {Link} link @param {string} name @param {Agents} agents @param {Column} values */
export function setMany(link, name, agents, values) {
  link.do((c, world) => {
    if (!values) throw mismatch('a typed array', values);
    const { id, rows, plural } = prepare(link, name, agents, values);
    const data = values instanceof Float64Array ? BigInt64Array.from(Array.from(values, toMicroseconds)) : values;
    return c[`wits_set_${plural}`](world, id, rows, link.runtime.copy(data), agents.length);
  });
}

/** @param {Link} link @param {string} name @param {Agents} agents @param {Column} [into] */
export function getMany(link, name, agents, into) {
  return link.call((c, world, check) => {
    const { memory } = link.runtime;
    const { id, rows, plural, column } = prepare(link, name, agents, into);
    const out = link.runtime.space(column.byteLength);
    check(c[`wits_get_${plural}`](world, id, rows, out, agents.length));
    if (column instanceof Float64Array) {
      for (let i = 0; i < column.length; i++) column[i] = toSeconds(memory.view.getBigInt64(out + 8 * i, true));
    } else {
      const bytes = new Uint8Array(column.buffer, column.byteOffset, column.byteLength);
      bytes.set(memory.bytes.subarray(out, out + column.byteLength));
    }
    return column;
  });
}

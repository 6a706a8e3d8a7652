// The error that Wits throws, and the checks of arguments that JavaScript would otherwise convert in silence.

/** By wits_status. */
export const CODES = /** @type {const} */ ([
  'ok',
  'argument',
  'memory',
  'stale',
  'type',
  'not-found',
  'limit',
  'source',
  'data',
  'version',
  'busy',
  'system',
]);

/**
 * @typedef {object} Diagnostic
 * @property {boolean} isError Otherwise it is a warning.
 * @property {string} file
 * @property {number} line Counted from 1.
 * @property {number} column Counted from 1, in characters.
 * @property {number} length
 * @property {string} code Such as "unknown-name".
 * @property {string} message
 */

export class WitsError extends Error {
  /** @param {Exclude<(typeof CODES)[number], 'ok'>} code @param {string} message @param {Diagnostic[]} diagnostics */
  constructor(code, message, diagnostics = []) {
    super(message);
    this.name = 'WitsError';
    /** The C API's status, in words. */
    this.code = code;
    /** With the code 'source', every error and warning. */
    this.diagnostics = diagnostics;
  }
}

/** @param {string} wanted @param {unknown} given */
export function mismatch(wanted, given) {
  const isObject = typeof given === 'object' && given !== null;
  const simple = typeof given === 'string' ? `'${given}'` : typeof given === 'bigint' ? `${given}n` : given;
  const shown = isObject
    ? (given.constructor?.name ?? 'an object')
    : typeof given === 'function'
      ? 'a function'
      : simple;
  return new WitsError('type', `expected ${wanted}, but got ${String(shown)}`);
}

/**
 * The place of a word in a list of them.
 * @param {readonly string[]} words of which the empty ones are gaps @param {unknown} word
 */
export function placeOf(words, word) {
  const place = word ? words.indexOf(/** @type {string} */ (word)) : -1;
  if (place < 0) throw mismatch(`one of ${words.filter(Boolean).join(', ')}`, word);
  return place;
}

/** Not a promise, a Map or the like, which would pass for an empty one. @param {unknown} value */
export const isRecord = (value) => Object.prototype.toString.call(value) === '[object Object]';

/**
 * Refuses an option that is misspelt or of the wrong type, which would otherwise quietly take its default.
 * @template {object} T
 * @param {T} options
 * @param {Record<keyof T, 'number' | 'boolean' | 'function' | 'other'>} types an 'other' is checked where it is used
 */
export function toOptions(options, types) {
  const known = Object.keys(types).join(', ');
  if (!isRecord(options)) throw mismatch(`an object with any of ${known}`, options);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(types, name)) throw new WitsError('argument', `'${name}' is not one of the options: ${known}`);
    const type = types[/** @type {keyof T} */ (name)];
    if (value !== undefined && type !== 'other' && typeof value !== type)
      throw mismatch(`a ${type} for '${name}'`, value);
  }
  return options;
}

/** @param {unknown} value @param {string} what */
export function toCount(value, what) {
  if (typeof value !== 'number' || value >>> 0 !== value) throw mismatch(`${what} as a whole number`, value);
  return value;
}

/** An entity, a seed, or another of the game's own ids. @param {unknown} value @param {string} what */
export function toId(value, what = 'an entity') {
  const wide = Number.isSafeInteger(value) ? BigInt(/** @type {number} */ (value)) : value;
  if (typeof wide !== 'bigint' || BigInt.asUintN(64, wide) !== wide) {
    throw mismatch(`${what}, which is a whole number from 0 to 2^64 - 1`, value);
  }
  return wide;
}

/** @param {unknown} seconds */
export function toMicroseconds(seconds) {
  if (typeof seconds !== 'number' || !(Math.abs(seconds) < 9e12)) throw mismatch('a number of seconds', seconds);
  return BigInt(Math.round(seconds * 1e6));
}

/** @param {bigint} microseconds */
export const toSeconds = (microseconds) => Number(microseconds) / 1e6;

/** @typedef {{ x: number, y: number, z: number }} Vec3 */

/** @param {any} value @returns {Vec3} */
export function toVector(value) {
  const { x, y, z } = value ?? {};
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number') throw mismatch('{ x, y, z }', value);
  return { x, y, z };
}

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
  const shown = isObject ? (given.constructor?.name ?? 'an object') : typeof given === 'string' ? `'${given}'` : given;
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

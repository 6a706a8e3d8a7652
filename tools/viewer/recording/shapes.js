// The shapes of decisions. A few hundred serve for a whole recording, so each is decoded once.
import { need } from './reader.js';

/** @import { Phrasing, Program, Statement } from './program.js' */
/** @import { Reader } from './reader.js' */
/** @typedef {{ statement: Statement, mark: number, phrasing: Phrasing | undefined }} Entry */
/**
 * @typedef {object} Shape
 * @property {Program} program
 * @property {Uint8Array} bytes
 * @property {Entry[]} entries
 * @property {Statement[]} running What it leaves running, in pre-order.
 * @property {string} branch What the agent is doing, in a word: its ability, or the first of those that had an
 *   alternative.
 */

export const MARK = { note: 0, started: 1, continued: 2, succeeded: 3, failed: 4, halted: 5 };

/** @param {number} mark */
export const isRunning = (mark) => mark === MARK.started || mark === MARK.continued;

/** A character's handlers hang from the root, and are no alternative to its tree. @param {Statement} statement */
const hasAlternative = ({ parent }) =>
  !!parent && parent.children.filter(({ keyword }) => parent.parent || !keyword.startsWith('on ')).length > 1;

/** @param {Reader} reader @param {Program} program @returns {Shape} */
function readShape(reader, program) {
  const bytes = reader.rest().slice();
  const entries = [];
  /** @type {Set<Statement>} */
  const left = new Set();
  while (!reader.done) {
    const tag = reader.number();
    const mark = tag % 8;
    const statement = need(program.statements[(tag - mark) / 8]);
    entries.push({ statement, mark, phrasing: mark === MARK.note ? reader.pick(program.phrasings) : undefined });
    if (isRunning(mark)) left.add(statement);
    else if (mark !== MARK.note) left.delete(statement);
  }
  const running = [...left].sort((a, b) => a.number - b.number);
  const ability = running.find(({ parent }) => parent?.keyword === 'pursue');
  const branch = ability ?? running.find(hasAlternative) ?? running.at(-1);
  return { program, bytes, entries, running, branch: branch?.name ?? '' };
}

export class Shapes {
  /** @type {Map<number, Shape[]>} */
  #byHash = new Map();

  /** @param {Program} program */
  constructor(program) {
    this.program = program;
  }

  /** @param {Reader} reader */
  intern(reader) {
    const { bytes, at, end } = reader;
    let hash = 0;
    for (let i = at; i < end; i++) hash = (Math.imul(hash, 16777619) ^ bytes[i]) & 0x3fffffff;
    const alike = this.#byHash.get(hash) ?? [];
    const known = alike.find(
      (shape) => shape.bytes.length === end - at && shape.bytes.every((byte, i) => byte === bytes[at + i]),
    );
    if (known) return known;
    const shape = readShape(reader, this.program);
    this.#byHash.set(hash, [...alike, shape]);
    return shape;
  }
}

// A program frame: the sources, names, statements and phrasings that the steps after it refer to.
import { readPerception } from './perception.js';
import { need, Reader, unlessDamaged } from './reader.js';
import { TOPIC } from './topics.js';
import { readType, readValue, TYPE } from './values.js';

/** @import { Perception } from './perception.js' */
/** @import { Type, Value } from './values.js' */
/** @typedef {{ name: string, bytes: Uint8Array }} SourceFile */
/**
 * @typedef {object} Name Whatever a program declares. The fields that its kind has no use for are empty.
 * @property {number} kind
 * @property {string} name
 * @property {Type} type
 * @property {Value} value
 * @property {{ name: string, type: Type }[]} arguments
 * @property {number} parent A character's id, or 0.
 * @property {number} root A statement's number, or -1.
 * @property {{ of: Name, isSetting: boolean, value: Value }[]} overrides
 */
/**
 * @typedef {object} Statement
 * @property {number} number
 * @property {Statement | undefined} parent
 * @property {Statement[]} children
 * @property {number} depth
 * @property {string} name The last part of its path.
 * @property {string} path
 * @property {string} keyword
 * @property {string} waits
 * @property {SourceFile} file
 * @property {number} line
 * @property {number} offset
 * @property {number} length
 */
/** @typedef {{ parts: string[], types: Type[], parameters: Name[] }} Phrasing The values go between the parts. */
/**
 * @typedef {object} Program
 * @property {SourceFile[]} files
 * @property {Name[]} names
 * @property {Statement[]} statements
 * @property {Phrasing[]} phrasings
 * @property {Name | undefined} position The fact of that name.
 * @property {Name | undefined} facing Likewise.
 * @property {Name | undefined} faction Likewise.
 * @property {Map<number, Uint8Array>} parts The witnesses', by topic.
 * @property {Perception | undefined} perception
 */

export const KIND = { character: 1, fact: 2, memory: 3, parameter: 4, action: 5, condition: 6, relation: 14 };

/** @param {Reader} reader @returns {Name} */
function readName(reader) {
  const kind = reader.number();
  /** @type {Name} */
  const name = {
    kind,
    name: reader.text(),
    type: { kind: TYPE.bits },
    value: 0,
    arguments: [],
    parent: 0,
    root: -1,
    overrides: [],
  };
  if (kind === KIND.fact || kind === KIND.memory || kind === KIND.parameter) {
    name.type = readType(reader);
    name.value = readValue(reader, name.type);
  } else if (kind === KIND.character) {
    name.parent = reader.number();
    name.root = reader.number() - 1;
  } else if (kind) {
    name.arguments = reader.list(() => ({ name: reader.text(), type: readType(reader) }));
  }
  return name;
}

/** @param {Reader} reader @param {SourceFile[]} files */
function readStatements(reader, files) {
  /** @type {Statement[]} */
  const all = [];
  const earlier = (plusOne = 0) => (plusOne ? need(all[plusOne - 1]) : undefined);
  reader.list((number) => {
    const parent = earlier(reader.number());
    const under = earlier(reader.number());
    const word = reader.text();
    const rank = reader.number();
    const name = rank > 1 ? `${word}#${rank}` : word;
    all.push({
      number,
      parent,
      name,
      children: [],
      depth: parent ? parent.depth + 1 : 0,
      path: under ? `${under.path}.${name}` : name,
      keyword: reader.text(),
      waits: reader.text(),
      file: reader.pick(files),
      line: reader.number(),
      offset: reader.number(),
      length: reader.number(),
    });
    parent?.children.push(all[number]);
  });
  return all;
}

/** @param {Reader} reader @returns {Program} */
export function readProgram(reader) {
  const files = reader.list(() => ({ name: reader.text(), bytes: reader.sized().rest().slice() }));
  const names = reader.list(() => readName(reader));
  for (const character of names.filter((name) => name.kind === KIND.character)) {
    character.overrides = reader.list(() => {
      const of = reader.pick(names, 1);
      return { of, isSetting: reader.number() !== 0, value: readValue(reader, of.type) };
    });
  }
  const statements = readStatements(reader, files);
  const phrasings = reader.list(() => ({
    parts: reader.text().split('\f'),
    types: reader.list(() => readType(reader)),
    parameters: reader.list(() => reader.pick(names, 1)),
  }));
  const [position, facing] = ['position', 'facing'].map((wanted) =>
    names.find(({ name, kind, type }) => name === wanted && kind === KIND.fact && type.kind === TYPE.vec3),
  );
  /** @type {Program['parts']} */
  const parts = new Map();
  while (!reader.done) parts.set(reader.number(), reader.sized().rest().slice());
  const senses = parts.get(TOPIC.beliefs);
  return {
    files,
    names,
    statements,
    phrasings,
    position,
    facing,
    faction: names.find(({ name, type }) => name === 'faction' && type.members),
    parts,
    perception: senses && readPerception(new Reader(senses), names),
  };
}

/**
 * Makes a function that gives a topic's part of a program, which is read once.
 * @template T
 * @param {number} topic
 * @param {(reader: Reader, program: Program) => T} read
 */
export function partReader(topic, read) {
  /** @type {WeakMap<Program, T | undefined>} */
  const known = new WeakMap();
  return (/** @type {Program} */ program) => {
    const bytes = program.parts.get(topic);
    if (bytes && !known.has(program))
      known.set(
        program,
        unlessDamaged(() => read(new Reader(bytes), program)),
      );
    return known.get(program);
  };
}

/**
 * The statements above one, from the root down.
 * @param {Statement} statement
 * @returns {Statement[]}
 */
export function ancestors({ parent }) {
  return parent ? [...ancestors(parent), parent] : [];
}

/**
 * In pre-order.
 * @param {Statement} root
 * @param {(statement: Statement) => boolean} isOpen
 * @returns {Statement[]}
 */
export function subtree(root, isOpen = () => true) {
  return [root, ...(isOpen(root) ? root.children.flatMap((child) => subtree(child, isOpen)) : [])];
}

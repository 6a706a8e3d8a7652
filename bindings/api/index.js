// Reads include/wits/ into the model that the bindings are generated from. model.js describes it.
import { readFileSync, readdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Parser } from './parse.js';
import { tokenize } from './tokens.js';

export { SCALARS, measure } from './model.js';

/** @import { Api } from './model.js' */

/**
 * Throws, with the header and the line, at anything that it does not understand.
 * @param {Map<string, string>} texts each header by its name, such as 'nav/mesh.h' @returns {Api}
 */
export function parseApi(texts) {
  /** @type {Api} */
  const api = {
    headers: [],
    aliases: [],
    enums: [],
    macros: [],
    opaques: [],
    structs: [],
    callbacks: [],
    functions: [],
  };
  const seen = new Set();
  const visit = (/** @type {string} */ name) => {
    if (seen.has(name)) return;
    seen.add(name);
    const text = texts.get(name);
    if (text === undefined) throw new Error(`${name} is included, but is no public header`);
    const { tokens, includes, opening } = tokenize(name, text);
    includes.forEach(visit);
    api.headers.push({ name, comment: opening });
    new Parser(api, name, tokens).run();
  };
  [...texts.keys()].sort().forEach(visit);
  return api;
}

/** The whole API, with debug.h, whose functions are in a library of their own. */
export function readApi(folder = fileURLToPath(new URL('../../include/wits', import.meta.url))) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.h'));
  return parseApi(new Map(files.map((file) => [file.replaceAll(sep, '/'), readFileSync(join(folder, file), 'utf8')])));
}

// Splits a public header into tokens, each with the comments beside it.

/**
 * `above` is the comment on the lines straight above a token, and `after` the one that follows it on its line.
 * A `#define` of a value is one token, '#define', with the rest of its line as `definition`.
 * @typedef {{ text: string, line: number, above: string, after: string, definition?: string }} Token
 */

// The only conditionals: they choose how a function is exported, or its linkage, and declare nothing.
const SKIPPED = /^#(ifndef WITS_API|ifdef __cplusplus)$/;

/** @param {string} header its name, for errors @param {string} text */
export function tokenize(header, text) {
  const lines = text.split(/\r?\n/).map((line) => line.trim());
  const guard = lines.find((line) => line.startsWith('#'))?.match(/^#ifndef (\w+_H)$/)?.[1];
  /** @type {Token[]} */
  const tokens = [];
  /** @type {string[]} */
  const includes = [];
  /** @type {string[]} */
  let above = [];
  let opening = '';
  let skipping = 0;
  for (const [index, whole] of lines.entries()) {
    const [, code, remark] = /** @type {string[]} */ (whole.match(/^(.*?)\s*(?:\/\/ ?(.*))?$/));
    if (skipping || SKIPPED.test(code)) {
      skipping += Number(code.startsWith('#if')) - Number(code === '#endif');
      continue;
    }
    if (!code && remark !== undefined) {
      above.push(remark);
      continue;
    }
    const place = { line: index + 1, above: '', after: '' };
    const first = tokens.length;
    const included = code.match(/^#include "(?:wits\/)?(.+)"$/);
    if (included) includes.push(included[1]);
    else if (code === `#ifndef ${guard}`) opening = above.join('\n');
    else if (code === `#define ${guard}` || /^#(endif|include <std(def|int)\.h>)$/.test(code)) continue;
    else if (code.startsWith('#define ')) tokens.push({ ...place, text: '#define', definition: code.slice(8) });
    else if (code.startsWith('#')) throw new Error(`${header}:${place.line}: cannot bind "${code}"`);
    else for (const [word] of code.matchAll(/\w+|<<|\S/g)) tokens.push({ ...place, text: word });
    if (tokens.length > first) {
      tokens[first].above = above.join('\n');
      tokens[tokens.length - 1].after = remark ?? '';
    }
    above = [];
  }
  return { tokens, includes, opening };
}

// Reads as much of a C file as it takes to find the names that it declares. Macros are not expanded.

/**
 * A token holds the space and comments before it, so a file's tokens add up to the file.
 * @typedef {{ before: string, text: string, directive: string }} Token `directive` is "" outside a line with #
 * @typedef {{ name: string, parameters: string[], body: Token[] }} Macro
 * @typedef {{ first: Token, names: string[], hasBody: boolean }} Declaration
 * @typedef {object} Source
 * @property {string} path
 * @property {Token[]} tokens
 * @property {Map<Token, string>} includes of the project's own files, by the # that begins the line
 * @property {Macro[]} macros
 * @property {Declaration[]} declarations those at file scope
 * @property {string[]} structs the tags of those that it defines
 * @property {Set<string>} names all that another file could clash with
 */

const TOKEN =
  /((?:\s|\\\n|\/\/.*|\/\*[^]*?\*\/)*)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\.?\d[\w.]*|\w+|##|->|\.\.\.|[^]|$)/g;

/** @param {string} text */
export const isWord = (text) => /^[A-Za-z_]/.test(text);

/**
 * How much deeper in brackets the next token is.
 * @param {Token} token
 */
export const nesting = ({ text }) => (/^[([{]$/.test(text) ? 1 : /^[)\]}]$/.test(text) ? -1 : 0);

/**
 * The items between the bracket at `open` and its partner, and where that is.
 * @param {Token[]} tokens
 * @param {number} open
 */
export function listAt(tokens, open) {
  /** @type {Token[][]} */
  const items = [[]];
  let close = open + 1;
  for (let depth = 0; close < tokens.length && (depth += nesting(tokens[close])) >= 0; close++) {
    if (!depth && tokens[close].text === ',') items.push([]);
    else items[items.length - 1].push(tokens[close]);
  }
  return { items, close };
}

/** @param {string} text */
function tokenize(text) {
  const tokens = [...text.matchAll(TOKEN)].map(([, before, text]) => ({ before, text, directive: '' }));
  /** @type {Token[][]} */
  const directives = [];
  let directive = '';
  tokens.forEach((token, at) => {
    if (!at || /(?<!\\)\n/.test(token.before)) {
      directive = token.text === '#' ? tokens[at + 1].text : '';
      if (directive) directives.push([]);
    }
    token.directive = directive;
    if (directive) directives[directives.length - 1].push(token);
  });
  return { tokens, directives };
}

/** @param {Token[]} line */
function readMacro(line) {
  const list = line[3]?.text === '(' && !line[3].before ? listAt(line, 3) : { items: [], close: 2 };
  const parameters = list.items.map((item) => item[0]?.text);
  return { name: line[2].text, parameters, body: line.slice(list.close + 1) };
}

/**
 * Goes by the project's habits: a name in capitals before a bracket is a macro's, and only a macro ends without a
 * semicolon.
 * @param {Token[]} code
 */
function readDeclarations(code) {
  /** @type {Declaration[]} */
  const declarations = [];
  for (let at = 0; at < code.length; at++) {
    /** @type {Declaration} */
    const declaration = { first: code[at], names: [], hasBody: false };
    let wantsName = true;
    let hasValue = false;
    for (; at < code.length && code[at].text !== ';'; at++) {
      const [token, next] = [code[at], code[at + 1]?.text];
      if (token.text === ',') wantsName = true;
      if (token.text === '=') hasValue = true;
      if (/^(_|[A-Z][A-Z\d_]*$)/.test(token.text) && next === '(') {
        at = listAt(code, at + 1).close;
        if (token === declaration.first && code[at + 1]?.before.endsWith('\n')) break;
      } else if (wantsName && next === '(' && code[at + 2].text === '*') {
        declaration.names.push(code[listAt(code, at + 1).close - 1].text); // a pointer to a function
        wantsName = false;
      } else if (wantsName && isWord(token.text) && /^[([=;,]$/.test(next)) {
        declaration.names.push(token.text);
        wantsName = false;
      } else if (nesting(token) > 0) {
        declaration.hasBody = token.text === '{' && !hasValue && code[at - 1].text === ')';
        at = listAt(code, at).close;
        if (declaration.hasBody) break;
      }
    }
    declarations.push(declaration);
  }
  return declarations;
}

/** @param {Token[]} code */
function* tagsAndConstants(code) {
  for (const [at, { text }] of code.entries()) {
    if (!/^(struct|union|enum)$/.test(text)) continue;
    const hasTag = isWord(code[at + 1].text);
    // A tag that is only mentioned may be the system's. The project's end in _t.
    const open = at + (hasTag ? 2 : 1);
    if (hasTag && (code[open].text === '{' || code[at + 1].text.endsWith('_t'))) yield code[at + 1].text;
    if (text !== 'enum' || code[open].text !== '{') continue;
    for (const [name, next] of listAt(code, open).items) if (name && next?.text !== '(') yield name.text;
  }
}

/**
 * @param {string} path
 * @param {string} text
 * @returns {Source}
 */
export function readSource(path, text) {
  const { tokens, directives } = tokenize(text.replaceAll('\r\n', '\n'));
  const code = tokens.filter((token) => !token.directive && token.text);
  const includes = directives.filter((line) => line[1].text === 'include' && line[2].text.startsWith('"'));
  const macros = directives.filter((line) => line[1].text === 'define').map(readMacro);
  const declarations = path.endsWith('.inc') ? [] : readDeclarations(code);
  const names = [...macros.map(({ name }) => name), ...declarations.flatMap(({ names }) => names)];
  return {
    path,
    tokens,
    includes: new Map(includes.map((line) => [line[0], line[2].text.slice(1, -1)])),
    macros,
    declarations,
    structs: code
      .filter((_, at) => code[at - 1]?.text === 'struct' && code[at + 1].text === '{')
      .map(({ text }) => text),
    names: new Set([...names, ...tagsAndConstants(code)]),
  };
}

// Gives each private name of the library a suffix, so that it clashes with no other file's and with no system header's.
import { isWord, listAt } from './source.js';

/**
 * @typedef {import('./source.js').Source} Source
 * @typedef {import('./source.js').Token} Token
 * @typedef {Map<Source, Set<Source>>} Sight each file, with itself and all that it includes
 * @typedef {{ name: string, path: string, same?: Thing, isPasted?: boolean, renamed?: string }} Thing
 */

// The library's prefix is safe as it is. The others are the compiler's and the system's, which look for them by name.
const KEPT = /^(wits_|WITS_|_|WIN32_|NOMINMAX$)/;
// Or a function, or a member. Types end in _t, and constants and macros are in capitals.
const VARIABLE = /^[a-z]\w*(?<!_t)$/;

/**
 * @param {Thing} thing
 * @returns {Thing}
 */
const original = (thing) => (thing.same ? original(thing.same) : thing);

/**
 * @param {Thing} first
 * @param {Thing} second
 */
function unite(first, second) {
  if (original(first) !== original(second)) original(second).same = original(first);
}

/**
 * What each name means in each file. Two files that declare a name mean the same by it if any file sees both.
 * @param {Sight} sight
 */
function findThings(sight) {
  /** @param {Source} source */
  const thingsOf = ({ names, path }) => [...names].filter((name) => !KEPT.test(name)).map((name) => ({ name, path }));
  const declared = new Map([...sight.keys()].map((source) => [source, thingsOf(source)]));
  /** @type {Map<Source, Map<string, Thing>>} */
  const scopes = new Map();
  for (const [source, seen] of sight) {
    const scope = new Map();
    for (const thing of [...seen].flatMap((other) => declared.get(other) ?? [])) {
      if (!scope.has(thing.name)) scope.set(thing.name, thing);
      unite(scope.get(thing.name), thing);
    }
    scopes.set(source, scope);
  }
  return scopes;
}

/**
 * A header's macro may use what is declared only where the macro is used.
 * @param {Sight} sight
 * @param {Map<Source, Map<string, Thing>>} scopes
 */
function lendNamesToMacros(sight, scopes) {
  for (const [user, seen] of sight) {
    const mentioned = new Set(user.tokens.map((token) => token.text));
    for (const header of seen) {
      const scope = scopes.get(header);
      for (const { name, parameters, body } of header.macros) {
        if (!mentioned.has(name)) continue;
        body.forEach(({ text }, at) => {
          const isVariable = VARIABLE.test(text) && body[at + 1]?.text !== '(';
          const thing = scopes.get(user)?.get(text);
          if (!thing || !scope || isVariable || parameters.includes(text)) return;
          if (!scope.has(text)) scope.set(text, thing);
          unite(scope.get(text) ?? thing, thing);
        });
      }
    }
  }
}

/**
 * `struct foo_t *` in a header may meet two structs of that name, and nothing says which it means.
 * @param {Map<Source, Map<string, Thing>>} scopes
 */
function refuseAmbiguousStructs(scopes) {
  /** @type {Map<Thing, string>} */
  const homes = new Map();
  for (const [{ path, structs }, scope] of scopes) {
    for (const thing of structs.flatMap((name) => scope.get(name) ?? []).map(original)) {
      const home = homes.get(thing) ?? path;
      if (home !== path)
        throw new Error(`a header names 'struct ${thing.name}' of both ${home} and ${path}; rename one`);
      homes.set(thing, path);
    }
  }
}

/**
 * The tokens that name a member of a struct, or that a macro makes into text or pastes: their spelling must stay.
 * @param {Token[]} tokens
 * @param {(macro: string, argument: number) => boolean} keepsSpelling
 */
function findLiterals(tokens, keepsSpelling) {
  /** @type {Set<Token>} */
  const literals = new Set();
  tokens.forEach((token, at) => {
    const [last, next] = [tokens[at - 1]?.text, tokens[at + 1]?.text];
    if (/^(\.|->|#|##)$/.test(last) || next === '##' || token.directive === 'include') literals.add(token);
    if (token.text === '{' && [last, tokens[at - 2]?.text].some((text) => /^(struct|union)$/.test(text))) {
      const body = tokens.slice(at, listAt(tokens, at).close);
      body.forEach((member, index) => {
        const isDeclared = /^[;,:)[]$/.test(body[index + 1]?.text) && body[index - 1]?.text !== '(';
        if (isDeclared && VARIABLE.test(member.text)) literals.add(member);
      });
    }
    if (next !== '(' || !/^([A-Z]|offsetof$)/.test(token.text) || last === 'define') return;
    listAt(tokens, at + 1).items.forEach(([first, second], argument) => {
      const isKept = token.text === 'offsetof' ? argument === 1 : !second && keepsSpelling(token.text, argument);
      if (isKept) literals.add(first);
    });
  });
  return literals;
}

/**
 * Whether one of the macros keeps the spelling of an argument. In a list such as `#define COLORS(X) X(red)`, X might
 * be any macro, so its first argument is taken to be kept.
 * @param {import('./source.js').Macro[]} macros
 */
function spellingKeptBy(macros) {
  /** @type {(name: string, argument: number, depth?: number) => boolean} */
  const keeps = (name, argument, depth = 0) =>
    (name === 'X' && argument === 0) ||
    macros.some((macro) => {
      if (macro.name !== name || depth > 4) return false;
      const literals = findLiterals(macro.body, (inner, index) => keeps(inner, index, depth + 1));
      return [...literals].some((token) => token?.text === macro.parameters[argument]);
    });
  return keeps;
}

/**
 * The names that the macros might paste together from these words.
 * @param {import('./source.js').Macro[]} macros
 * @param {string[]} words
 */
function* pastedNames(macros, words) {
  for (const { body, parameters } of macros) {
    const text = body.map((token) => token.text).join(' ');
    for (const [chain] of text.matchAll(/\w+( ## \w+)+/g)) {
      const parts = chain.split(' ## ');
      for (const word of words) yield parts.map((part) => (parameters.includes(part) ? word : part)).join('');
    }
  }
}

/**
 * Changes the files' tokens in place.
 * @param {Sight} sight
 */
export function renamePrivateNames(sight) {
  const scopes = findThings(sight);
  lendNamesToMacros(sight, scopes);
  refuseAmbiguousStructs(scopes);
  /** @type {Map<Source, Set<Token>>} */
  const literals = new Map();
  /** @type {Map<Source, string[]>} */
  const words = new Map();
  /** @param {Set<Source>} seen */
  const macrosIn = (seen) => [...seen].flatMap((source) => source.macros);
  for (const [source, seen] of sight) {
    const keeps = spellingKeptBy(macrosIn(seen));
    /** @type {Set<string>} */
    const spelled = new Set();
    const found = findLiterals(source.tokens, keeps);
    source.tokens.forEach((token, at) => {
      // What a list hands to its X may be pasted in another file.
      const mayBePasted = found.has(token) || token.directive === 'define';
      if (mayBePasted && /^[(,]$/.test(source.tokens[at - 1]?.text)) spelled.add(token.text);
    });
    literals.set(source, found);
    words.set(source, [...spelled]);
  }
  for (const [source, scope] of scopes) {
    const seen = sight.get(source) ?? new Set();
    const spelled = [...seen].flatMap((other) => words.get(other) ?? []);
    for (const name of pastedNames(macrosIn(seen), spelled)) {
      const thing = scope.get(name);
      if (thing) original(thing).isPasted = true;
    }
  }

  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, string>} */
  const pasted = new Map();
  /** @param {Thing} thing */
  function newName({ name, path, isPasted }) {
    if (!isPasted) return `${name}__${counts.set(name, (counts.get(name) ?? 0) + 1).get(name)}`;
    if (pasted.has(name)) throw new Error(`macros paste '${name}' in ${pasted.get(name)} and ${path}; rename one`);
    pasted.set(name, path);
    return name;
  }
  for (const [source, scope] of scopes) {
    for (const token of source.tokens) {
      const thing = isWord(token.text) && !literals.get(source)?.has(token) && scope.get(token.text);
      if (thing) token.text = original(thing).renamed ??= newName(original(thing));
    }
  }
}

// Assertions that work in Node.js and in a browser.
import { WitsError } from 'wits';

const show = (value) =>
  JSON.stringify(value, (_, item) => {
    if (ArrayBuffer.isView(item)) return [item.constructor.name, ...item];
    return typeof item === 'bigint' ? { bigint: String(item) } : item;
  });

export function same(actual, expected) {
  if (show(actual) !== show(expected)) throw new Error(`got ${show(actual)}, not ${show(expected)}`);
}

export function holds(condition, about) {
  if (!condition) throw new Error(`not so of ${show(about)}`);
}

export function thrown(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error(`nothing was thrown by ${work}`);
}

export function refuses(work, code, pattern) {
  const error = thrown(work);
  holds(error instanceof WitsError && error.code === code && pattern.test(error.message), [error.code, error.stack]);
}

export const at = (x, y, z) => ({ x, y, z });

export function worldOf(wits, text, options) {
  const program = wits.compile(text);
  const world = wits.createWorld(program, options);
  program.dispose();
  return world;
}

/** Steps, and gives the requests in a few words each. */
export function step(world, seconds = 0.1) {
  world.step(seconds);
  return world.readRequests().map((request) => [request.kind, request.action, ...request.arguments].join(' '));
}

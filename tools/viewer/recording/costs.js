// Where the thinking goes: the statements that decisions visited, and the tests that they made.
import { ancestors } from './program.js';
import { MARK } from './shapes.js';

/** @import { Agent } from './agent.js' */
/** @import { Statement } from './program.js' */
/** @import { Shape } from './shapes.js' */
/** @typedef {{ statement: Statement, visits: number, tests: number }} Cost Of a statement and all that is under it. */

/** Costliest first, and by path, so that a reload does not split a behaviour in two. @param {Agent[]} agents */
export function costsOf(agents) {
  /** @type {Map<Shape, { count: number }>} */
  const uses = new Map();
  for (const agent of agents) {
    for (const shape of agent.shapes) {
      const use = uses.get(shape);
      if (use) use.count++;
      else uses.set(shape, { count: 1 });
    }
  }
  /** @type {Map<string, Cost>} */
  const costs = new Map();
  for (const [{ entries }, { count }] of uses) {
    const visited = new Set();
    for (const { statement, mark } of entries) {
      for (const payer of [...ancestors(statement), statement]) {
        const cost = costs.get(payer.path) ?? { statement: payer, visits: 0, tests: 0 };
        costs.set(payer.path, cost);
        if (!visited.has(statement)) cost.visits += count;
        if (mark === MARK.note) cost.tests += count;
      }
      visited.add(statement);
    }
  }
  return [...costs.values()].sort((a, b) => b.visits + b.tests - a.visits - a.tests);
}

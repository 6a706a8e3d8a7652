// Where the thinking goes: the statements that decisions visited, and the tests that they made.
import { ancestors } from './program.js';
import { MARK } from './shapes.js';

/** @import { Agent } from './agent.js' */
/** @import { Statement } from './program.js' */
/** @import { Spent, Step } from './recording.js' */
/** @import { Shape } from './shapes.js' */
/** @typedef {{ statement: Statement, visits: number, tests: number }} Cost Of a statement and all that is under it. */

/** Costliest first, and by path, so that a reload does not split a behavior in two. @param {Agent[]} agents */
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

/** @typedef {{ name: string, steps: number, cut: number, work: number, turns: number, slices: number }} Spending */

/** @param {Spent} spent */
function budgetName({ budget: { work, microseconds }, asksOne, isReplay }) {
  const limit = work ? `${work} of work` : microseconds ? `${microseconds} µs` : isReplay ? 'replayed' : 'none';
  return asksOne ? `${limit}, for one agent` : limit;
}

/** The sums of what sliced steps spent, for each budget in the order of its first use. @param {Step[]} steps */
export function spendingOf(steps) {
  /** @type {Map<string, Spending>} */
  const budgets = new Map();
  for (const { spent } of steps) {
    if (!spent) continue;
    const name = budgetName(spent);
    const sums = budgets.get(name) ?? { name, steps: 0, cut: 0, work: 0, turns: 0, slices: 0 };
    budgets.set(name, sums);
    sums.steps++;
    if (!spent.isDone) sums.cut++;
    sums.work += spent.work;
    sums.turns += spent.turns;
    sums.slices += spent.slices;
  }
  return [...budgets.values()];
}

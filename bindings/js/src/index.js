// Wits, a game-AI engine, for JavaScript. docs/web.md is the manual.
export { load } from './engine.js';
export { WitsError } from './errors.js';

/**
 * @typedef {import('./engine.js').Wits} Wits
 * @typedef {import('./engine.js').LoadOptions} LoadOptions
 * @typedef {import('./errors.js').Diagnostic} Diagnostic
 * @typedef {import('./errors.js').Vec3} Vec3
 * @typedef {import('./values.js').Value} Value
 * @typedef {import('./program.js').Program} Program
 * @typedef {import('./program.js').CompileOptions} CompileOptions
 * @typedef {import('./world.js').World} World
 * @typedef {import('./world.js').Request} Request
 * @typedef {import('./world.js').Snapshot} Snapshot
 * @typedef {import('./natives.js').Call} Call
 * @typedef {import('./natives.js').Native} Native
 * @typedef {import('./natives.js').Outcome} Outcome
 * @typedef {import('./senses.js').Percept} Percept
 * @typedef {import('./senses.js').Ray} Ray
 * @typedef {import('./ground.js').Moves} Moves
 * @typedef {import('./ground.js').NavLink} NavLink
 * @typedef {import('./ground.js').Volume} Volume
 * @typedef {import('./chain.js').Turnover} Turnover
 * @typedef {import('./navmesh.js').Navmesh} Navmesh
 * @typedef {import('./navmesh.js').Geometry} Geometry
 * @typedef {import('./navmesh.js').BakeOptions} BakeOptions
 * @typedef {import('./recording.js').Recording} Recording
 */

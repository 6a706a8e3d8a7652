// Measures the npm package: its size, and its frames against the same ones in game.c. `make measure-web` runs it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { load } from '../../build/packages/npm/src/index.js';

const [SENTRIES, WALKERS, FRAMES, ROUNDS] = [10000, 1000, 600, 5];
const text = readFileSync('bench/web/game.wits', 'utf8');

/** Each makes its agents, and gives the function that plays a frame. */
const games = {
  watch(world) {
    const agents = world.spawnMany('sentry', SENTRIES);
    const threats = new Float32Array(SENTRIES);
    return (frame) => {
      for (let i = 0; i < SENTRIES; i++) threats[i] = (i + frame) % 100;
      world.setMany('threat', agents, threats);
      world.step(1 / 50);
      world.readRequests();
    };
  },

  pace(world) {
    const agents = world.spawnMany('walker', WALKERS);
    const moves = world.ground.moves(agents);
    for (let i = 0; i < WALKERS; i++) moves.positions.set([(i % 40) * 3 - 60, 0, (i - 500) / 8], 3 * i);
    world.setMany('post', agents, moves.positions);
    return () => {
      world.setMany('position', agents, moves.positions);
      world.step(1 / 50);
      world.ground.moves(agents, moves);
    };
  },
};

const wits = await load();
const program = wits.compile(text);
for (const [name, begin] of Object.entries(games)) {
  let [ours, native] = [Infinity, Infinity];
  for (let round = 0; round < ROUNDS; round++) {
    const world = wits.createWorld(program);
    const start = process.cpuUsage();
    const play = begin(world);
    for (let frame = 0; frame < FRAMES; frame++) play(frame);
    const { user, system } = process.cpuUsage(start);
    const printed = execFileSync('build/release/bin/wits-web-game', [name], { input: text, encoding: 'utf8' });
    const [time, hash] = printed.split(' ');
    assert.equal(world.hash(), BigInt(hash));
    [ours, native] = [Math.min(ours, user + system), Math.min(native, Number(time))];
    world.dispose();
  }
  const each = (total) => `${(total / FRAMES).toFixed(0)} µs`;
  console.log(`${name}: a frame takes ${each(ours)}, and ${each(native)} in C: ${(ours / native).toFixed(1)} times`);
}

const bytes = readFileSync('build/packages/npm/src/wits.wasm');
const sizes = [bytes, gzipSync(bytes), brotliCompressSync(bytes)].map(({ length }) => Math.round(length / 1000));
console.log(`wits.wasm: ${sizes[0]} kB, ${sizes[1]} with gzip, ${sizes[2]} with Brotli`);

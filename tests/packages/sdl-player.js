// Plays the stealth game on an X server of its own: presses real keys, and reads the terminal and the screen.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { emptyFolder, run } from './support.js';

const TILE = 32;

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ step: number, thief: Point, guards: Point[], stage: string }} State */

/**
 * Waits for something that must come, however slow the machine is.
 * @param {() => unknown} isThere
 * @param {() => string} describe
 */
export async function until(isThere, describe) {
  for (const limit = Date.now() + 120_000; !isThere(); await sleep(20)) assert.ok(Date.now() < limit, describe());
}

/** An X server whose screen is just the game's window. It takes a display that is free, and keys do not repeat. */
export async function startScreen() {
  const folder = emptyFolder('screen');
  const words = ['-displayfd', '1', '-screen', '0', '960x544x24', '-fbdir', folder, '-nolisten', 'tcp'];
  const server = spawn('Xvfb', [...words, '-noreset', '-r'], { stdio: ['ignore', 'pipe', 'ignore'] });
  let number = '';
  server.stdout.on('data', (text) => (number += text));
  process.on('exit', () => server.kill());
  await until(
    () => number.endsWith('\n'),
    () => 'Xvfb did not start',
  );
  return {
    display: `:${number.trim()}`,
    stop: () => server.kill(),
    /** The color at a place in the level, as "r,g,b". The screen's file is in the XWD format. @param {Point} at */
    colorAt({ x, y }) {
      const file = readFileSync(join(folder, 'Xvfb_screen0'));
      const [header, rowBytes, colors] = [0, 48, 76].map((offset) => file.readUInt32BE(offset));
      const pixel = header + 12 * colors + Math.floor(y * TILE) * rowBytes + Math.floor(x * TILE) * 4;
      return [...file.subarray(pixel, pixel + 3)].reverse().join();
    },
  };
}

/** The game, started paused so that time passes only when a key says so. */
export class Player {
  output = '';
  errors = '';

  /** @param {string} command @param {string} cwd @param {string} display */
  constructor(command, cwd, display) {
    // OpenGL in software would take most of the test's time.
    const plain = { SDL_VIDEODRIVER: 'x11', SDL_RENDER_DRIVER: 'software', SDL_FRAMEBUFFER_ACCELERATION: '0' };
    this.env = { ...process.env, ...plain, DISPLAY: display };
    this.game = spawn('sh', ['-c', `exec ${command} --paused`], { cwd, env: this.env });
    this.closed = once(this.game, 'close');
    this.game.stdout.on('data', (text) => (this.output += text));
    this.game.stderr.on('data', (text) => (this.errors += text));
  }

  /** @param {string[]} words */
  xdotool(...words) {
    return run('xdotool', words, { env: this.env, timeout: 120_000 });
  }

  /** There is no window manager to do this. */
  focus() {
    this.xdotool('search', '--sync', '--onlyvisible', '--name', 'Steal the jewel', 'windowfocus', '--sync');
  }

  /** @param {() => unknown} isThere */
  waitFor(isThere) {
    const describe = () => `The game printed:\n${this.output.slice(-1000)}\n${this.errors}`;
    return until(
      () => isThere() || assert.ok(this.game.exitCode === null && !this.game.signalCode, describe()),
      describe,
    );
  }

  /** @returns {State[]} */
  states() {
    return [...this.output.matchAll(/^step (\d+): (.*)\. (.*)\n/gm)].map(([, step, bodies, stage]) => {
      const [thief, ...guards] = bodies.split(', ').map((body) => ({ x: +body.split(' ')[1], y: +body.split(' ')[2] }));
      return { step: +step, thief, guards, stage };
    });
  }

  /** @param {string[]} words @param {number} count of the states that the game prints in answer */
  async send(words, count) {
    const before = this.states().length;
    this.xdotool(...words);
    await this.waitFor(() => this.states().length >= before + count);
    return this.states().slice(before);
  }

  /** @param {string} key */
  async press(key) {
    return (await this.send(['key', key], 1))[0];
  }

  /**
   * Gives the state after each quarter of a second.
   * @param {string} route such as "w4 D2 .8": run up for four quarters, sneak right for two, and stand for eight
   */
  play(route) {
    const legs = route.split(' ').map((leg) => ({ key: leg[0], quarters: +leg.slice(1) }));
    const words = legs.flatMap(({ key, quarters }) => {
      const held = key === '.' ? [] : key === key.toLowerCase() ? [key] : ['Shift_L', key.toLowerCase()];
      const each = (/** @type {string} */ verb) => held.flatMap((name) => [verb, name]);
      return [...each('keydown'), 'key', ...Array(quarters).fill('space'), ...each('keyup')];
    });
    return this.send(
      words,
      legs.reduce((sum, leg) => sum + leg.quarters, 0),
    );
  }

  async quit() {
    this.xdotool('key', 'Escape');
    assert.deepEqual(await this.closed, [0, null], this.errors);
  }
}

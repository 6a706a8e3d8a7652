// The stealth game, built from the tarball and played by its README. What is checked is where the bodies go.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { homeWithTarball } from './c-support.js';
import { Player, startScreen, until } from './sdl-player.js';
import { attempt, blockOf, emptyFolder, shell } from './support.js';

/** @typedef {import('./sdl-player.js').Point} Point */
/** @typedef {import('./sdl-player.js').State} State */

const HOME = homeWithTarball();
const env = { HOME, PATH: `${HOME}/.local/bin:${process.env.PATH}` };
const documented = (/** @type {string} */ words) => blockOf('examples/stealth/README.md', words).trim();
shell(documented('cmake -S'), { cwd: HOME, env });

const screen = await startScreen();
let games = 0;
const WALL = 10; // between the first guard's corridor and the room with the door
const NOISY = 'w4 d2';

const distance = (/** @type {Point} */ a, /** @type {Point} */ b) => Math.hypot(a.x - b.x, a.y - b.y);
const gap = (/** @type {State} */ state) => distance(state.thief, state.guards[0]);
/** The first guard's speed in each quarter of a second. @param {State[]} states */
const speeds = (states) => states.slice(1).map((state, i) => 4 * distance(state.guards[0], states[i].guards[0]));
/** @param {number} value @param {number} wanted */
const assertNear = (value, wanted) => assert.ok(Math.abs(value - wanted) < 0.1, `${value} is not ${wanted}`);

/** @param {Point} at @param {string} color */
const shows = (at, color) =>
  until(
    () => screen.colorAt(at) === color,
    () => `The screen has ${screen.colorAt(at)} at ${at.x} ${at.y}, and not ${color}`,
  );

function copyOfGame() {
  const cwd = emptyFolder(`game ${++games}`);
  for (const file of ['guard.wits', 'build/stealth']) cpSync(join(HOME, 'stealth', file), join(cwd, file));
  return cwd;
}

/** @param {string} cwd @param {(player: Player) => Promise<void>} play */
async function withGame(cwd, play) {
  const player = new Player(documented('--record'), cwd, screen.display);
  try {
    player.focus();
    await play(player);
    await player.quit();
  } finally {
    player.game.kill('SIGKILL');
  }
}

test('the stealth game', async (t) => {
  t.after(screen.stop);

  await t.test('a guard walks past one who sneaks; he hears one who runs, chases and catches him', async () => {
    const cwd = copyOfGame();
    await withGame(cwd, async (player) => {
      const noisy = await player.play(`${NOISY} .16`);
      assert.ok(noisy.some((state) => state.guards[0].y > WALL + 1));
      assertNear(Math.max(...speeds(noisy)), 3.2);
      assert.equal(noisy.at(-1).stage, 'Caught');
      assert.ok(gap(noisy.at(-1)) < 1);

      const why = shell(documented('wits why'), { cwd, env });
      assert.match(why, /chase: running/);
      assert.match(why, /thief: hostile, visible at vec3\(3.5, 0, 11.5\)/);

      await player.press('r');
      const quiet = await player.play('W8 D4 .16');
      assert.ok(distance(quiet.at(-1).thief, noisy.at(-1).thief) < 0.01);
      assert.ok(quiet.every((state) => state.guards[0].y < WALL && state.stage === 'Steal the jewel'));
      assertNear(Math.max(...speeds(quiet)), 1.6);
      assert.match(
        shell(documented('wits why').replace(/\d+$/, `${quiet.at(-1).step}`), { cwd, env }),
        /patrol: running/,
      );
      assert.equal(player.errors, '');
    });
  });

  await t.test('he loses one who hides, searches where he last saw him, and goes back to his round', () =>
    withGame(copyOfGame(), async (player) => {
      const seen = (await player.play('.22 w4 d6 w2 .69')).at(-1);
      await shows(seen.guards[0], '255,70,70');
      const flight = await player.play('s3 a6 S8 d5');
      assertNear(Math.max(...speeds(flight)), 3.2);
      assert.ok(flight.some((state) => state.guards[0].y > WALL + 2));
      await shows(flight.at(-1).guards[0], '255,160,50');
      const end = (await player.play('.67')).at(-1);
      assert.equal(end.stage, 'Steal the jewel');
      assert.ok(end.guards[0].y < WALL && end.guards[0].x > 10);
      await shows(end.guards[0], '225,225,210');
    }),
  );

  await t.test('it can be won, and it draws what happens', () =>
    withGame(copyOfGame(), async (player) => {
      const jewel = { x: 26.5, y: 2.5 };
      await shows(jewel, '255,215,60');
      await shows({ x: 0.5, y: 0.5 }, '78,86,108');
      assert.equal((await player.play('.22 W8 D12 W6 D20 W6 D8 W2 D4 W4 D6')).at(-1).stage, 'Get out');
      const { thief } = (await player.play('S8 s3 a9')).at(-1);
      await shows({ x: thief.x + 0.2, y: thief.y }, '90,200,255');
      await shows(jewel, '24,27,36');
      assert.equal((await player.play('A8 a3 s5 a2 W2 A10 a2 s2')).at(-1).stage, 'You got away');
      player.xdotool('search', '--sync', '--name', 'You got away');
    }),
  );

  await t.test('an edit changes the guards as they walk, and a bad one does not', async () => {
    const cwd = copyOfGame();
    const source = readFileSync(join(cwd, 'guard.wits'), 'utf8');
    await withGame(cwd, async (player) => {
      /** @param {string} text @param {string} answer */
      async function edit(text, answer) {
        const from = player.output.length;
        writeFileSync(join(cwd, 'draft'), text);
        renameSync(join(cwd, 'draft'), join(cwd, 'guard.wits'));
        await player.waitFor(() => player.output.includes(answer, from));
      }
      await player.play('.6');
      for (const [text, error] of /** @type {[string, RegExp][]} */ ([
        [source.replace('pace.stroll', 'pace.strol'), /guard.wits:\d+:\d+.*strol/],
        ['', /the game needs 'guard'/],
        [source.replace('action seize()', 'action seize(hard: bool = true)'), /the game needs 'seize'/],
      ])) {
        await edit(text, 'keep their old minds');
        await player.waitFor(() => error.test(player.errors));
        assertNear(speeds(await player.play('.2'))[0], 1.6);
      }
      await edit(source.replace('pace.stroll', '3'), 'Reloaded');
      assertNear(speeds(await player.play('.2'))[0], 3);
      await edit(source.replace('patrol: patrol()', 'wait'), 'Reloaded');
      assert.deepEqual(speeds(await player.play('.2')), [0]);
    });
  });

  await t.test('a save from the middle of a chase plays out the same, in this run and the next', async () => {
    const cwd = copyOfGame();
    const [file, rest] = [join(cwd, 'stealth.save'), 'a1 s3 .8'];
    let /** @type {State[]} */ first;
    await withGame(cwd, async (player) => {
      assertNear(speeds(await player.play(`${NOISY} .14`)).at(-1), 3.2);
      await player.press('F5');
      first = await player.play(rest);
      assert.equal(first.at(-1).stage, 'Caught');
      await player.press('r'); // so that the handles are not those of the save
      await player.press('F9');
      assert.deepEqual(await player.play(rest), first);
      assert.match(shell(documented('wits why'), { cwd, env }), /chase: running/);
    });
    await withGame(cwd, async (player) => {
      const [sound, start] = [readFileSync(file), await player.press('r')];
      writeFileSync(file, sound.subarray(0, -9));
      assert.deepEqual(await player.press('F9'), start);
      assert.match(player.output, /Not loaded/);
      writeFileSync(file, sound);
      await player.press('F9');
      assert.deepEqual(await player.play(rest), first);
    });
  });

  await t.test("another game's save is refused, and the chase goes on as if it had not been tried", async () => {
    const cwd = copyOfGame();
    // One without a navmesh, or Wits would refuse it before the game could.
    shell('wits new other --example tavern && wits run other --steps 2 --save stealth.save', { cwd, env });
    await withGame(cwd, async (player) => {
      const chase = (await player.play(`${NOISY} .14`)).at(-1);
      assert.deepEqual(await player.press('F9'), chase);
      assert.match(player.output, /Not loaded/);
      await player.waitFor(() => /another game/.test(player.errors));
      const rest = await player.play('.2');
      assert.ok(speeds([chase, ...rest])[0] > 2.5);
      assert.equal(rest.at(-1).stage, 'Caught');
      assert.match(shell(documented('wits why'), { cwd, env }), /chase: running/);
    });
  });

  await t.test('out of pause it plays by itself', () =>
    withGame(copyOfGame(), async (player) => {
      const start = await player.press('p');
      await until(
        () => screen.colorAt(start.guards[0]) === '24,27,36',
        () => 'The guard is still at his post',
      );
      assert.ok((await player.press('p')).step > start.step);
    }),
  );
});

test('it says why it cannot start', () => {
  const cwd = copyOfGame();
  const complaint = (/** @type {string} */ folder) => {
    const { status, stderr } = attempt(join(cwd, 'build/stealth'), [], { cwd: folder });
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(complaint(emptyFolder('nowhere')), /guard.wits: .*run the game in the folder/);
  writeFileSync(join(cwd, 'guard.wits'), 'behavior {');
  assert.match(complaint(cwd), /guard.wits:1:10/);
});

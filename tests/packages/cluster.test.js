// Sweeps on several local ranks, with the `wits` of the tarball.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { attempt, blockOf, emptyFolder, PACKAGES, run, shell } from './support.js';

const installed = emptyFolder('installed');
const tarball = readdirSync(join(PACKAGES, 'c')).find((name) => /^wits-.*-linux-.*\.tar\.gz$/.test(name));
run('tar', ['-xf', join(PACKAGES, 'c', String(tarball)), '--strip-components=1', '-C', installed]);

// More ranks than cores, perhaps as root, and nothing beyond this host.
const env = {
  PATH: `${join(installed, 'bin')}:${process.env.PATH}`,
  OMPI_ALLOW_RUN_AS_ROOT: '1',
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: '1',
  OMPI_MCA_rmaps_base_oversubscribe: '1',
  OMPI_MCA_pml: 'ob1',
  OMPI_MCA_btl: 'self,vader',
  OMPI_MCA_oob_tcp_if_include: 'lo',
  OMPI_MCA_plm_rsh_agent: 'false', // or mpirun insists on finding ssh
};

/** @param {string} name */
function project(name) {
  const options = { cwd: emptyFolder(name), env, timeout: 300_000 };
  run('wits', ['new', 'demo'], options);
  return options;
}

/**
 * The run of each whole record, read as docs/formats.md says.
 * @param {string} path
 */
function runsIn(path) {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const runs = [];
  for (let at = 44; at + 4 <= bytes.length;) {
    const [low, high] = bytes.subarray(at + 4);
    at += 12 + bytes.readUInt32LE(at);
    if (at <= bytes.length) runs.push(low < 128 ? low : low - 128 + 128 * high);
  }
  return runs;
}

test("the page's first commands write what a plain sweep does", () => {
  const options = { cwd: emptyFolder('page'), env };
  const lines = blockOf('docs/clusters.md', 'wits new demo');
  const results = [lines, lines.replace(/mpirun -n \d+/, '')].map((script) => {
    const result = [shell(script, options), readFileSync(join(options.cwd, 'runs.csv'), 'utf8')];
    assert.deepEqual(readdirSync(options.cwd).sort(), ['demo', 'runs.csv']);
    shell('rm -r demo runs.csv', options);
    return result;
  });
  assert.match(results[0][0], /40 matches/);
  assert.deepEqual(results[0], results[1]);
});

test('no output depends on the number of ranks, even with more ranks than matches', () => {
  const options = project('outputs');
  const files = ['runs.csv', 'runs.html', 'runs.hints'];
  const outputs = (/** @type {string} */ command) => {
    const printed = shell(`${command} --json --csv runs.csv --report runs.html --write-hints runs.hints`, options);
    const written = files.map((name) => readFileSync(join(options.cwd, name), 'utf8'));
    for (const name of files) rmSync(join(options.cwd, name));
    return [printed, ...written];
  };
  const [many, few] = ['1..12 --set size=2,3 --threads 2', '1..2'].map((rest) => `wits sweep demo --seeds ${rest}`);
  assert.deepEqual(outputs(`mpirun -n 3 ${many}`), outputs(many));
  const plain = outputs(few);
  for (const ranks of [1, 4]) assert.deepEqual(outputs(`mpirun -n ${ranks} ${few}`), plain);
});

test('after a rank is killed, and then rank 0, the sweep resumes with each match once', async () => {
  const options = project('killed');
  const matches = 160;
  const sweep = `wits sweep demo --seeds 1..${matches} --threads 1 --csv runs.csv`;
  const journal = join(options.cwd, 'kept');
  const csv = join(options.cwd, 'runs.csv');
  for (const [ranks, victim] of [
    [3, 2],
    [2, 0],
  ]) {
    const before = runsIn(journal);
    const script = `echo $$ >pid$OMPI_COMM_WORLD_RANK; exec ${sweep} --journal kept`;
    // With no wait before the other ranks are ended, in which they might finish.
    const words = ['--mca', 'odls_base_sigkill_timeout', '0', '-n', `${ranks}`, 'sh', '-c', script];
    const job = spawn('mpirun', words, { ...options, env: { ...process.env, ...env }, stdio: 'ignore' });
    const ended = once(job, 'exit');
    while (job.exitCode === null && !job.killed && runsIn(journal).length < before.length + 8) await sleep(5);
    process.kill(Number(readFileSync(join(options.cwd, `pid${victim}`), 'utf8')), 'SIGKILL');
    assert.notEqual((await ended)[0], 0);
    assert.deepEqual(runsIn(journal).slice(0, before.length), before);
    assert.ok(!existsSync(csv));
  }
  const done = runsIn(journal).length;
  assert.ok(done >= 16 && done < matches, `${done} matches were done`);
  const resumed = attempt('sh', ['-c', `mpirun -n 4 ${sweep} --journal kept`], options);
  assert.equal(resumed.stderr.split(`${done} of ${matches} matches are done`).length, 2, resumed.stderr);
  assert.deepEqual(
    runsIn(journal).sort((a, b) => a - b),
    [...Array(matches).keys()],
  );
  const rows = readFileSync(csv, 'utf8');
  assert.equal(resumed.stdout, shell(sweep, options));
  assert.equal(rows, readFileSync(csv, 'utf8'));
});

test('ranks that differ are refused, and a mistake is reported once', () => {
  const options = project('different');
  const at = (/** @type {string} */ name) => join(options.cwd, name);
  for (const name of ['edited', 'rebuilt']) cpSync(at('demo'), at(name), { recursive: true });
  appendFileSync(at('edited/mind.wits'), '\n');
  appendFileSync(at('rebuilt/level.obj'), 'v 1 0 1\n');
  copyFileSync(join(installed, 'bin/wits'), at('other'));
  appendFileSync(at('other'), '\0');
  for (const [first, second, words] of [
    ['wits sweep demo', 'wits sweep edited', /rank 1 on .* has other sources/g],
    ['wits sweep demo', 'wits sweep rebuilt', /rank 1 on .* has another level/g],
    ['wits sweep demo', './other sweep demo', /rank 1 on .* has another build/g],
    ['wits sweep demo', 'wits sweep nowhere', /rank 1 on .* cannot play:\nwits: cannot read nowhere/g],
    ['wits sweep nowhere', 'wits sweep nowhere', /cannot read nowhere/g],
  ]) {
    const command = `mpirun --mca odls_base_sigkill_timeout 0 -n 1 ${first} --seeds 1..2 : -n 1 ${second} --seeds 1..2`;
    const { status, stdout, stderr } = attempt('sh', ['-c', command], options);
    assert.deepEqual([status, stdout, stderr.match(words)?.length], [1, '', 1], stderr);
  }
});

test("srun's tasks do not each play the whole sweep when MPI cannot join them", () => {
  const options = project('srun');
  const task = { ...options, env: { ...env, SLURM_PROCID: '0', SLURM_STEP_NUM_TASKS: '2' } };
  const { status, stdout, stderr } = attempt('wits', ['sweep', 'demo', '--seeds', '1..2'], task);
  assert.deepEqual([status, stdout], [1, '']);
  assert.match(stderr, /one of 2 ranks.*srun --mpi=pmix/);
});

test('without a launcher, MPI is not loaded', () => {
  const options = { ...project('alone'), env: { ...env, LD_DEBUG: 'files' } };
  const { status, stderr } = attempt('wits', ['sweep', 'demo', '--seeds', '1..1'], options);
  assert.equal(status, 0);
  assert.match(stderr, /libc\.so/);
  assert.doesNotMatch(stderr, /libmpi/);
});

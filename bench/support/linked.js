// A linked plan whose ticks cost 20 µs, beside the same game looping by itself on every core.
// A run is a game minute at 60 ticks a second, with an input on every tick and a metric.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { REPO, runback, scratch, timed } from './measure.js';

const [TICK_US, TICKS] = [20, 3600];
const RUNS_PER_CORE = { plan: 150, bare: 15, trial: 5 };

const execute = promisify(execFile);
const here = (name) => join(import.meta.dirname, name);

/** Each readies its game in a folder, and gives its command and a first guess at a tick's work. */
const LANGUAGES = {
  async Python(dir) {
    copyFileSync(here('linked-game.py'), join(dir, 'game.py'));
    copyFileSync(join(REPO, 'clients/runback.py'), join(dir, 'runback.py'));
    // A launcher on PATH may be slow to start.
    const { stdout } = await execute('python3', ['-c', 'import sys; print(sys.executable)']);
    return { command: [stdout.trim(), '-B', 'game.py'], guess: 200 };
  },
  async 'C++'(dir) {
    const flags = ['-std=c++17', '-O2', `-I${join(REPO, 'clients')}`];
    await execute('g++', [...flags, '-o', join(dir, 'game'), here('linked-game.cpp')]);
    return { command: ['./game'], guess: 4000 };
  },
};

export async function* linked() {
  const cores = availableParallelism();
  for (const [language, ready] of Object.entries(LANGUAGES)) {
    const dir = scratch();
    const { command, guess } = await ready(dir);
    const loopSeconds = async (work, runs) => {
      const args = [...command.slice(1), `${work}`, `${runs}`];
      const loop = () => execute(command[0], args, { cwd: dir });
      return (await timed(() => Promise.all(Array.from({ length: cores }, loop)))).seconds;
    };
    const startSeconds = await loopSeconds(guess, 0);
    const tickUs = async (work, runs) =>
      (((await loopSeconds(work, runs)) - startSeconds) * 1e6) / (runs * TICKS);
    const work = Math.round((guess * TICK_US) / (await tickUs(guess, RUNS_PER_CORE.trial)));
    writeFileSync(
      join(dir, 'runback.game.ts'),
      `import { defineProgram } from 'runback';
      const command = () => ${JSON.stringify([...command, work])};
      export default defineProgram({ name: 'linked', ticksPerSecond: 60, linked: true, command });`,
    );
    const total = RUNS_PER_CORE.plan * cores;
    const words = ['seed=1', `total=${total}`, `concurrent=${cores}`];
    const before = await tickUs(work, RUNS_PER_CORE.bare);
    const { seconds, result } = await timed(() => runback(['plan', 'start', ...words], dir));
    const bareUs = (before + (await tickUs(work, RUNS_PER_CORE.bare))) / 2;
    assert.equal(result.successes, total);
    const share = (bareUs * TICKS * RUNS_PER_CORE.plan) / 1e6 / seconds;
    yield {
      work: `a linked plan in ${language}, of ${total} runs on ${cores} cores, the whole command: ${seconds.toFixed(1)} s`,
      beside: `the game looping by itself: ${bareUs.toFixed(1)} µs a tick`,
      measured: `${share.toFixed(2)} of its speed`,
      goal: '0.80 or more',
      // A busy machine can spoil the calibration, and slower ticks would flatter the figure.
      met: share >= 0.8 && bareUs <= TICK_US * 1.1,
    };
  }
}

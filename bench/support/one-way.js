// A plan of one-second runs of a one-way program, beside the same game looping by itself on every core.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runback, scratch, timed } from './measure.js';

const SOURCE = join(import.meta.dirname, 'one-way-game.c');
const TRIAL_WORK = 500_000;
const RUNS_PER_CORE = { plan: 30, bare: 2 };

const execute = promisify(execFile);

export async function* oneWay() {
  const [dir, cores] = [scratch(), availableParallelism()];
  const game = join(dir, 'game');
  await execute('cc', ['-O2', '-o', game, SOURCE]);
  /** Gives the seconds that a run takes with every core looping. */
  const bareSeconds = async (work, runs) => {
    const loop = () => execute(game, [`${work}`, '1', `${runs}`]);
    const { seconds } = await timed(() => Promise.all(Array.from({ length: cores }, loop)));
    return seconds / runs;
  };
  const work = Math.round(TRIAL_WORK / (await bareSeconds(TRIAL_WORK, 1)));
  writeFileSync(
    join(dir, 'runback.game.ts'),
    `import { defineProgram } from 'runback';
    const command = ({ seed }) => ['./game', ${work}, seed];
    export default defineProgram({ name: 'one-way', ticksPerSecond: 60, command });`,
  );
  const total = RUNS_PER_CORE.plan * cores;
  const before = await bareSeconds(work, RUNS_PER_CORE.bare);
  const words = ['seed=1', `total=${total}`, `concurrent=${cores}`];
  const { seconds, result } = await timed(() => runback(['plan', 'start', ...words], dir));
  const bare = (before + (await bareSeconds(work, RUNS_PER_CORE.bare))) / 2;
  assert.equal(result.successes, total);
  const share = (bare * RUNS_PER_CORE.plan) / seconds;
  yield {
    work: `a one-way plan in C, of ${total} runs on ${cores} cores, the whole command: ${seconds.toFixed(1)} s`,
    beside: `the game looping by itself: ${bare.toFixed(2)} s a run`,
    measured: `${share.toFixed(2)} of its speed`,
    goal: '0.95 or more',
    met: share >= 0.95,
  };
}

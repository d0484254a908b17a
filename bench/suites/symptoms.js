// What watching for symptoms adds to the processor time of a plan's worker.
// `npm run bench -- symptoms:ants` measures one game.
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { GAMES } from '../support/games.js';
import { median, REPO, runback, scratch } from '../support/measure.js';
import { WALK } from '../support/walk.js';

const SECONDS = 15;
const GOAL = 0.03;
const WARM_UP_SHARE = 0.2;
/** Short batches in many turns let a busy machine slow both sides alike. */
const BATCH_SIZES = { dungeon: 1, ants: 1, '20-tick': 100 };

/** Gives the cost over each two rounds, in which each side has gone first once. */
function costsOf(rounds) {
  const warm = rounds.slice(Math.ceil(rounds.length * WARM_UP_SHARE));
  return Array.from({ length: Math.floor(warm.length / 2) }, (_, at) => {
    const [[bare, watched], [nextBare, nextWatched]] = warm.slice(2 * at);
    return (watched + nextWatched) / (bare + nextBare) - 1;
  });
}

async function measure(script, name) {
  const dir = scratch();
  const [folder, ...words] = GAMES[name] ?? [];
  const source = join(folder ? join(REPO, folder) : dir, 'runback.game.ts');
  if (!folder) writeFileSync(source, WALK);
  const run = await runback(['start', 'seed=1', ...words, '--game', source], dir);
  const { scenario, options, limits } = run;
  const setup = { scenario, options, limits };
  const given = {
    dir,
    build: run.build,
    setup,
    batchSize: BATCH_SIZES[name] ?? 1,
    seconds: SECONDS,
  };
  const nowhere = openSync(devNull, 'w');
  const stdio = ['ignore', 'pipe', 'inherit', 'ignore', nowhere];
  const rounds = execFileSync(process.execPath, [script, JSON.stringify(given)], { stdio });
  closeSync(nowhere);
  return costsOf(JSON.parse(rounds));
}

export default async function* symptoms(only) {
  const script = join(scratch(), 'watch-cost.mjs');
  const entryPoints = [join(REPO, 'bench/support/watch-cost.js')];
  await build({ entryPoints, bundle: true, platform: 'node', format: 'esm', outfile: script });
  for (const name of only ? [only] : Object.keys(BATCH_SIZES)) {
    const costs = await measure(script, name);
    const cost = median(costs);
    yield {
      work: `a worker's runs of the ${name} game, watched for symptoms`,
      beside: `the same runs unwatched, in ${costs.length} turns`,
      measured: `${cost < 0 ? '' : '+'}${(cost * 100).toFixed(1)}% processor time`,
      goal: 'under 3%',
      met: cost < GOAL,
    };
  }
}

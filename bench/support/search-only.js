// Runs the search of `explore` alone, since shrinking each win would take longer than finding it.
// The suite bundles this file beside the workers' scripts.
import { runJob } from '../../src/schedule/job.ts';
import { searchGame } from '../../src/schedule/search/search-game.ts';

const { game, seeds, ticks } = JSON.parse(process.argv[2]);

/** Gives the search's ticks at its first win that an ordinary replay confirms, or null. */
async function ticksToWin(job, worker, setup, seed) {
  const won = new AbortController();
  const onFound = async ({ kind, log }) => {
    if (kind !== 'win') return;
    const { record } = await worker.playOne({ setup, inputs: log }, { id: 'win', seed });
    if (record.verdict === 'success') won.abort();
  };
  const options = { worker, setup, seeds: [seed], concurrent: 1, ticks, onFound };
  const totals = await searchGame(job, { ...options, signal: won.signal });
  return won.signal.aborted ? totals.ticks : null;
}

await runJob({ game }, async (job) => {
  const worker = await job.startCurrentWorker();
  const { scenario, options, limits } = await worker.call('resolve', {}, { accepts: [] });
  const counts = [];
  for (const seed of seeds)
    counts.push(await ticksToWin(job, worker, { scenario, options, limits }, seed));
  console.log(JSON.stringify(counts));
});

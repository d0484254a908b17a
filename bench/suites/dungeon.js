import { inTurns, runback, scratch } from '../support/measure.js';

const RUNS = 50;
const SEEDS = 200;
const FAULTS = ['setup_failed', 'crashed', 'hung', 'invariant_failed'];

const dungeon = (words, dir) => runback([...words, '--game', 'dungeon'], dir);

/** The plan of `npm start`. */
async function* start() {
  const dir = scratch();
  const planOf = (total) => dungeon(['plan', 'start', 'crypt', `total=${total}`, 'seed=1'], dir);
  await planOf(1);
  const [{ seconds, result: plan }] = await inTurns(5, () => planOf(RUNS));
  yield {
    work: `${plan.finished} runs of crypt, on a warm build`,
    beside: '',
    measured: `${seconds.toFixed(1)} s`,
    goal: 'under 5 s',
    met: seconds < 5 && plan.finished === RUNS,
  };

  const { runs } = await runback(['history', '--plan', plan.id, '--limit', `${RUNS}`], dir);
  const clears = runs.filter(({ verdict }) => verdict === 'success').map(({ ticks }) => ticks);
  const minutes = Math.min(...clears) / plan.ticksPerSecond / 60;
  yield {
    work: `the shortest of their ${clears.length} clears`,
    beside: '',
    measured: `${minutes.toFixed(1)} game minutes`,
    goal: '10 or more',
    met: clears.length > 0 && minutes >= 10,
  };
}

async function* rates() {
  const dir = scratch();
  const { scenarios } = await dungeon(['list'], dir);
  const modes = scenarios.flatMap(({ name, info }) =>
    info.heroic ? [[name], [name, 'heroic']] : [[name]],
  );
  for (const mode of modes) {
    const plan = await dungeon(['plan', 'start', ...mode, `total=${SEEDS}`, 'seed=1'], dir);
    const faults = FAULTS.reduce((sum, verdict) => sum + (plan.verdicts[verdict] ?? 0), 0);
    yield {
      work: `${mode.join(' ')}, seeds 1 to ${plan.finished}`,
      beside: '',
      measured: `${(plan.rate * 100).toFixed(1)}% succeed, ${faults} faults`,
      goal: '55% to 95%, no faults',
      met: plan.rate >= 0.55 && plan.rate <= 0.95 && faults === 0,
    };
  }
}

const PARTS = { start, rates };

export default async function* suite(only) {
  for (const name of only ? [only] : Object.keys(PARTS)) yield* PARTS[name]();
}

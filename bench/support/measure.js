import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const REPO = join(import.meta.dirname, '../..');

/** With `--quick`, work of the usual length is timed once, and rows with no goal of their own are left out. */
export const QUICK = process.argv.includes('--quick');
/** The rounds of work that lasts many seconds. */
export const LONG_ROUNDS = QUICK ? 1 : 3;
/** A quick trial is long enough to size a plan by. */
const QUICK_TRIAL_S = 3;

// Loading extra certificates slows every Node start, the yardstick's most of all.
export const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

const ROOT = mkdtempSync(join(tmpdir(), 'runback-bench-'));
process.on('exit', () => rmSync(ROOT, { recursive: true, force: true }));

/** A folder that goes when the benchmark ends. */
export const scratch = () => mkdtempSync(join(ROOT, 'work-'));

/** Exit 1 is a result, such as a run that was lost. */
export function node(args, cwd) {
  return new Promise((resolve, reject) => {
    execFile(process.execPath, args, { cwd, env, maxBuffer: 2 ** 30 }, (error, stdout) =>
      error && (error.code !== 1 || stdout === '') ? reject(error) : resolve(stdout),
    );
  });
}

export async function runback(args, cwd) {
  return JSON.parse(await node([join(REPO, 'bin/runback.js'), ...args, '--json'], cwd));
}

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { seconds: (performance.now() - start) / 1000, result };
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Times each piece of work `rounds` times, taking turns, and gives its median and last result. */
export async function inTurns(rounds, ...works) {
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    const order = [...works.keys()];
    for (const index of round % 2 ? order.reverse() : order)
      times[index].push(await timed(works[index]));
  }
  return times.map((all) => ({
    seconds: median(all.map(({ seconds }) => seconds)),
    result: all.at(-1).result,
  }));
}

const sized = ({ total, durationMs }, seconds) => Math.ceil((total * seconds * 1000) / durationMs);

/** Finds, by shorter trials, the `total` at which `planOf(total)` lasts about `seconds`. */
export async function sizedTo(seconds, planOf) {
  if (QUICK) return quicklySizedTo(seconds, planOf);
  let trial = await planOf(20);
  // A short trial is mostly warm-up, and would make the plan too small.
  while (trial.durationMs < 0.6 * seconds * 1000) trial = await planOf(sized(trial, 0.8 * seconds));
  return { trial, total: sized(trial, seconds) };
}

/** Two short trials share their warm-up, so their difference gives the time of a further run. */
async function quicklySizedTo(seconds, planOf) {
  let before;
  let trial = await planOf(4);
  while (!before || trial.durationMs < QUICK_TRIAL_S * 1000) {
    before = trial;
    trial = await planOf(Math.max(2 * before.total, sized(before, 1.3 * QUICK_TRIAL_S)));
  }
  const msEach = (trial.durationMs - before.durationMs) / (trial.total - before.total);
  // Noise can make that difference as small as it likes.
  const leastMsEach = trial.durationMs / trial.total / 2;
  const more = (seconds * 1000 - trial.durationMs) / Math.max(msEach, leastMsEach);
  return { trial, total: trial.total + Math.max(0, Math.ceil(more)) };
}

/** The last fields of a row whose goal is a least ratio. Work of under 10 s is too much start-up to judge. */
export function atLeast(goal, ratio, seconds) {
  return seconds < 10
    ? { goal: `${goal} or more, but this was too short to judge` }
    : { goal: `${goal} or more`, met: ratio >= goal };
}

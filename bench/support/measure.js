import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const REPO = join(import.meta.dirname, '../..');

// Loading extra certificates slows every Node start, the yardstick's most of all.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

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

/** Finds, by shorter trials, the `total` at which `planOf(total)` lasts about `seconds`. */
export async function sizedTo(seconds, planOf) {
  const sized = ({ total, durationMs }, aim) => Math.ceil((total * aim * 1000) / durationMs);
  let trial = await planOf(20);
  // A short trial is mostly warm-up, and would make the plan too small.
  while (trial.durationMs < 0.6 * seconds * 1000) trial = await planOf(sized(trial, 0.8 * seconds));
  return { trial, total: sized(trial, seconds) };
}

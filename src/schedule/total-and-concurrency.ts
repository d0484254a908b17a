// A job's runs must stay within the config's `maxTotal` and `maxConcurrent`.
import { availableParallelism } from 'node:os';
import { usageError } from '../errors.js';
import type { Job } from './job.js';

export function checkTotal(job: Job, runs: number, what?: string): void {
  const { maxTotal } = job.project.config;
  if (!maxTotal || runs <= maxTotal) return;
  const asked = what ? `${what} may take ${runs} runs, which` : `total=${runs}`;
  throw usageError(`${asked} is over maxTotal, which the config sets to ${maxTotal}.`);
}

/** The default is one worker for each core. */
export function chooseConcurrency(job: Job, asked: number | undefined, total: number): number {
  if (job.queue && asked !== undefined) {
    throw usageError('concurrent= has no use with --queue. Each worker takes its own.');
  }
  if (job.queue) return job.queue.coresFor();
  const ceiling = job.project.config.maxConcurrent || Infinity;
  if (asked !== undefined && asked > ceiling) {
    throw usageError(
      `concurrent=${asked} is over maxConcurrent, which the config sets to ${ceiling}.`,
    );
  }
  const usual = Math.min(availableParallelism(), job.registration.freeWorkers());
  return Math.max(1, Math.min(asked ?? usual, total));
}

// A job's runs must stay within the config's `maxTotal` and `maxConcurrent`.
import { availableParallelism } from 'node:os';
import { usageError } from '../errors.js';
import type { Job } from './job.js';

export function checkTotal(job: Job, runs: number, what?: string): void {
  const { maxTotal } = job.project.config;
  if (!maxTotal || runs <= maxTotal) return;
  const over = `is over maxTotal, which the config sets to ${maxTotal}.`;
  const asked = `${what ?? 'This plan'} may take ${runs} runs, which ${over}`;
  throw usageError(what ? asked : `total=${runs} ${over}`, 'total', asked);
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
      'concurrent',
      `concurrent takes at most ${ceiling}, which is the config's maxConcurrent.`,
    );
  }
  const usual = Math.min(availableParallelism(), job.registration.freeWorkers());
  return Math.max(1, Math.min(asked ?? usual, total));
}

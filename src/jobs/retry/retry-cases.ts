// Cases are snapshots in the user's repository, which are played again on today's code.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Interrupted, RunbackError, usageError } from '../../errors.js';
import { type GameWorkers, openFile } from '../../replay/open.js';
import { Replay } from '../../replay/replay.js';
import { sourceOfRun } from '../../replay/source.js';
import { startWorkerOnToday } from '../../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { readResults } from '../../store/results.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { type CaseCheck, playCase, playSnapshot } from './play-case.js';

export interface RetryCasesOptions extends JobOptions {
  /** Each is a snapshot, or a folder whose `.json` and `.json.gz` files are, at any depth. */
  files?: string[];
  /** In place of `files`: an exploration, whose faults and symptoms are the cases, or one of its runs. */
  id?: string;
  onProgress?(progress: { finished: number; total: number; successes: number }): void;
}

export interface RetriedCase extends CaseCheck {
  /** A stored run has its id here. */
  file: string;
}

export interface RetryCasesResult {
  total: number;
  fixed: number;
  /** This counts every case that is not fixed, so the unchecked ones too. */
  stillFailing: number;
  unchecked: number;
  cases: RetriedCase[];
}

const CASE_NAME = /\.json(\.gz)?$/i;

/** Plays cases on today's code, and stores nothing. */
export function retryCases(options: RetryCasesOptions): Promise<RetryCasesResult> {
  return runJob(options, async (job) => {
    const { files, id } = options;
    if ((files === undefined) === (id === undefined))
      throw usageError('Give files or an id, and not both.');
    const asked = files ? fileCases(job, files, options) : runCases(job, id as string, options);
    const cases: RetriedCase[] = [];
    const counted = (status: RetriedCase['status']) =>
      cases.filter((it) => it.status === status).length;
    for (const { file, play } of asked) {
      try {
        cases.push({ file, ...(await play()) });
      } catch (error) {
        if (error instanceof Interrupted || !(error instanceof RunbackError)) throw error;
        cases.push({ file, status: 'unchecked', reason: error.message });
      }
      const successes = counted('fixed');
      options.onProgress?.({ finished: cases.length, total: asked.length, successes });
    }
    const [total, fixed] = [cases.length, counted('fixed')];
    return { total, fixed, stillFailing: total - fixed, unchecked: counted('unchecked'), cases };
  });
}

function fileCases(job: Job, typed: string[], options: JobOptions) {
  const { cwd } = options;
  const workers: GameWorkers = new Map();
  const open = (file: string) => openFile(job, cwd ? resolve(cwd, file) : file, options, workers);
  return [...new Set(typed.flatMap((it) => casesIn(it, cwd)))].map((file) => ({
    file,
    play: async () => playSnapshot(await open(file)),
  }));
}

/** No bot would give these runs' inputs again, so the inputs are played. */
function runCases(job: Job, id: string, options: JobOptions) {
  const runs = readResults(job.store, (results) => {
    const { table, entry } = results.find(id, ['runs', 'explorations']);
    if (table === 'runs') return [entry];
    return [...entry.faults, ...entry.symptoms].map(({ run }) => results.findRun(run));
  });
  if (runs.length === 0) throw usageError(`${id} found no fault or symptom to play again.`);
  let starting: Promise<WorkerClient> | undefined;
  return runs.map((run) => ({
    file: run.id,
    async play() {
      const recording = job.store.readRecording(run);
      if (!recording && run.fault?.hook !== 'bot')
        throw usageError('Its recording was cleaned away, so its inputs are lost.');
      starting = starting?.then((used) => used.revive()) ?? startWorkerOnToday(job, run, options);
      const worker = await starting;
      const renewed = await worker.call('renew', run.scenario, run.options);
      return playCase(new Replay(worker, sourceOfRun(run, recording)).on(worker, renewed));
    },
  }));
}

function casesIn(typed: string, cwd = ''): string[] {
  const path = resolve(cwd, typed);
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw usageError(`There is no file or folder ${typed}.`);
  if (!found.isDirectory()) return [typed];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(
    (name) => CASE_NAME.test(name) && !/(^|[/\\])\./.test(name),
  );
  if (names.length > 0) return names.sort().map((name) => join(typed, name));
  throw usageError(
    `${typed} holds no case, so nothing was checked. \`runback explore --out ${typed}\` writes one for each fault.`,
  );
}

// Finds the code for a stored run: the build that made it, or the same game as it is today.
import { existsSync } from 'node:fs';
import { fileError, usageError } from '../errors.js';
import type { Build } from '../formats/build.js';
import { isForeign } from '../formats/imported.js';
import { currentBuild } from '../project/current-build.js';
import { needGame, openProject } from '../project/project.js';
import { readBuild } from '../project/read-build.js';
import type { WorkerClient } from '../workers/worker-client.js';
import type { Job, JobOptions } from './job.js';

interface Stored {
  id: string;
  game: string;
  build: string;
  imported?: { from: string };
}

export function needReplayable(stored: Stored): void {
  if (!isForeign(stored)) return;
  throw usageError(
    `${stored.id} was imported from ${stored.imported?.from}, whose log holds no game, inputs or ` +
      `state, so Runback cannot play it again. \`runback show ${stored.id}\` gives what was logged.`,
  );
}

/** A build that was cleaned away comes back if the source has not changed since. */
export async function needOwnBuild(job: Job, stored: Stored): Promise<Build> {
  needReplayable(stored);
  const { id, build } = stored;
  const found = (await keptBuild(job, build)) ?? (await buildToday(job));
  if (found?.hash === build) return found;
  throw fileError(
    `The build that played ${id} (${build}) is not in ${job.store.buildsDir}: it was cleaned away, or the run was imported. ` +
      `\`runback retry ${id}\` plays its setup on today's code.`,
  );
}

/** The result is undefined if the build is not in the results folder. */
export function keptBuild(job: Job, hash: string): Promise<Build | undefined> {
  return job.openBuild((dir) => readBuild(dir, hash));
}

async function buildToday(job: Job): Promise<Build | undefined> {
  const source = job.project.findGame();
  if (!source) return undefined;
  job.store.create();
  return job.openBuild((dir) => currentBuild(source, dir));
}

/** Without --game, this takes the project's game if it is the run's, or else the run's own game file. */
export async function startWorkerOnToday(
  job: Job,
  stored: Stored,
  options: JobOptions,
): Promise<WorkerClient> {
  needReplayable(stored);
  const found = job.project.findGame();
  const builtFrom = (await keptBuild(job, stored.build))?.gameFile;
  const fallback =
    options.game === undefined && builtFrom && existsSync(builtFrom) ? builtFrom : undefined;
  if (found || !fallback) {
    const worker = await job.startCurrentWorker();
    if (worker.game.name === stored.game || found?.file === builtFrom) return worker;
    if (options.game !== undefined) {
      job.warn({
        code: 'other_game',
        message: `${stored.id} was played by "${stored.game}", and this game is "${worker.game.name}".`,
      });
      return worker;
    }
    await worker.close();
  }
  if (!fallback)
    throw usageError(`${stored.id} was played by "${stored.game}". Name it with --game FILE.`);
  return job.startCurrentWorker(needGame(await openProject({ ...options, game: fallback })));
}

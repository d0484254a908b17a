// Finds the code for a stored run: the build that made it, or the same game as it is today.
import { existsSync } from 'node:fs';
import { permanentFileError, usageError } from '../errors.js';
import type { Build } from '../formats/build.js';
import { isForeign } from '../formats/imported.js';
import { shellQuote } from '../game/shell-quote.js';
import { PACKAGE_DIR } from '../paths.js';
import { currentBuild } from '../project/current-build.js';
import { bundledGames, needGame, openProject } from '../project/project.js';
import { readBuild } from '../project/read-build.js';
import type { WorkerClient } from '../workers/worker-client.js';
import type { Job, JobOptions } from './job.js';

interface Stored {
  id: string;
  game: string;
  build: string;
  imported?: { from: string };
  /** The id is the path of a snapshot. */
  isFile?: boolean;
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
  throw permanentFileError(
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
  return job.openBuild((dir) => currentBuild(source, dir, job.signal));
}

/** Without --game, this takes the project's game if it is the run's, or else the run's own game file. */
export async function startWorkerOnToday(
  job: Job,
  stored: Stored,
  options: JobOptions,
  warn = job.warn,
): Promise<WorkerClient> {
  needReplayable(stored);
  const found = job.project.findGame();
  const builtFrom = (await keptBuild(job, stored.build))?.gameFile;
  const fallback =
    options.game === undefined && builtFrom && existsSync(builtFrom) ? builtFrom : undefined;
  if (found || !fallback) {
    const worker = await job.startCurrentWorker();
    const { name } = worker.game;
    if (name === stored.game || found?.file === builtFrom) return worker;
    const message = await describeOtherGame(job, stored, name);
    // The game may have been renamed, so a game that the user has named gets its try.
    if (options.game !== undefined) {
      warn({ code: 'other_game', message });
      return worker;
    }
    await worker.close();
    if (!fallback) throw usageError(message);
  }
  return job.startCurrentWorker(needGame(await openProject({ ...options, game: fallback })));
}

/** Names both games, and says how to get the right one. */
async function describeOtherGame(job: Job, stored: Stored, name: string): Promise<string> {
  const { id, game, build, isFile } = stored;
  const builtFrom = (await keptBuild(job, build))?.gameFile;
  const file = builtFrom && existsSync(builtFrom) ? builtFrom : undefined;
  const isBundled = bundledGames().includes(game) && (!file || file.startsWith(PACKAGE_DIR));
  const known = isBundled ? game : file;
  const flag = `--game ${known === undefined ? 'ADAPTER' : shellQuote(known)}`;
  const advice = isFile
    ? `Open it with \`runback analyze ${shellQuote(id)} ${flag}\``
    : `Give ${flag}`;
  const subject = isFile ? 'The snapshot' : id;
  const where = known === undefined ? ", where ADAPTER is that game's runback.game.ts" : '';
  return `${subject} was played by "${game}", and this game is "${name}". ${advice}${where}.`;
}

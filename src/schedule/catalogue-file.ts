import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunbackError } from '../errors.js';
import { SCHEMA } from '../formats/run-record.js';
import type { Catalogue } from '../game/catalogue.js';
import type { Limits } from '../game/limits.js';
import { matchName } from '../game/nearest.js';
import { hash } from '../state/hash.js';
import { replaceFile } from '../store/files.js';
import type { WorkerClient } from '../workers/worker-client.js';

const fileIn = (dir: string) => join(dir, 'catalogue.json');

/** Keeps `catalogue.json` to what `list` gives, for outside readers. Only a change costs any time. */
export async function publishCatalogue(dir: string, worker: WorkerClient, limits: Partial<Limits>) {
  const file = fileIn(dir);
  const { hash: build } = worker.build;
  const revision = hash([build, { ...limits }]);
  if (existsSync(file) && readFileSync(file, 'utf8').includes(revision)) return;
  try {
    const catalogue = await worker.call('describe', null, limits);
    replaceFile(file, JSON.stringify({ schema: SCHEMA, build, revision, ...catalogue }, null, 2));
  } catch (error) {
    // `list` says what is wrong with a scenario. It must not keep the others from being played.
    if (!(error instanceof RunbackError)) throw error;
  }
}

/** Gives the scenario's name for an alias, and any other text as it is, without building the game. */
export function unalias(dir: string, typed: string): string {
  try {
    const { scenarios }: Catalogue = JSON.parse(readFileSync(fileIn(dir), 'utf8'));
    return scenarios.find(({ aliases }) => matchName(typed, aliases))?.name ?? typed;
  } catch {
    return typed;
  }
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RunbackError } from '../errors.js';
import type { Limits } from '../game/limits.js';
import { SCHEMA } from '../play/record.js';
import { hash } from '../state/hash.js';
import { replaceFile } from '../store/files.js';
import type { Player } from '../workers/player.js';

/** Keeps `catalogue.json` to what `list` gives, for outside readers. Only a change costs any time. */
export async function publishCatalogue(dir: string, player: Player, limits: Partial<Limits>) {
  const file = join(dir, 'catalogue.json');
  const { hash: build } = player.build;
  const revision = hash([build, { ...limits }]);
  if (existsSync(file) && readFileSync(file, 'utf8').includes(revision)) return;
  try {
    const catalogue = await player.call('describe', null, limits);
    replaceFile(file, JSON.stringify({ schema: SCHEMA, build, revision, ...catalogue }, null, 2));
  } catch (error) {
    // `list` says what is wrong with a scenario. It must not keep the others from being played.
    if (!(error instanceof RunbackError)) throw error;
  }
}

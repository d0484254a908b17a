// A case is a snapshot of a fault, for the user to commit.
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileError, messageOf } from '../../errors.js';
import type { Fault } from '../../formats/run-record.js';
import type { Replay } from '../../replay/replay.js';
import { checkWritable, writeSnapshot } from '../../replay/write-snapshot.js';
import { hash } from '../../state/hash.js';
import type { Json } from '../../state/json.js';

const MAX_WORDS = 8;
const MAX_NAME = 60;

export interface CaseFolder {
  /** The folder is named as it was typed, from `cwd`. */
  out: string;
  cwd?: string;
}

/** A folder that cannot be written is refused before any search. */
export function makeCaseFolder({ out, cwd = '' }: CaseFolder): void {
  try {
    mkdirSync(resolve(cwd, out), { recursive: true });
  } catch (error) {
    throw fileError(`Cannot make the folder ${out} (${messageOf(error)}). Give --out another.`);
  }
  checkWritable(resolve(cwd, out, 'case.json'));
}

/** The name ends in a hash of the setup and inputs, so a case replaces only itself. */
export async function writeCase({ out, cwd = '' }: CaseFolder, replay: Replay, fault: Fault) {
  const { scenario, seed, options } = replay.source.setup;
  const played = hash([scenario, seed, options, replay.source.log] as unknown as Json);
  const file = join(out, `${caseName(fault)}-${played.slice(0, 6)}.json`);
  await writeSnapshot(resolve(cwd, file), replay, { tick: fault.tick, fault });
  return file;
}

function caseName({ kind, hook, message }: Fault): string {
  const said = { error: message, invariant: `invariant ${message}` }[kind as string];
  const words = (said ?? `${kind} in ${hook}`).toLowerCase().match(/\p{L}+/gu) ?? [kind];
  return [...words.slice(0, MAX_WORDS).join('-')].slice(0, MAX_NAME).join('');
}

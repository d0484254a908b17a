// A preset is a named launch, kept in the results folder.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { fileError, messageOf } from '../errors.js';
import { SCHEMA } from '../formats/run-record.js';
import { describeIssues, PLAIN_WORDING, sentence } from '../game/issue-wording.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { tryParseJson } from '../state/json.js';
import { cannotWrite, replaceFile } from '../store/files.js';
import { decodeUserText } from '../store/user-text.js';
import type { Preset } from './launch.js';
import { LAUNCH } from './play-launch.js';

export const PRESET_KEY = {
  game: z.string(),
  name: z.string().trim().min(1, 'A preset needs a name.').max(80),
};
export const PRESET = { ...PRESET_KEY, launch: z.strictObject(LAUNCH) };
const STORED = z.object({ schema: z.int().min(1).max(SCHEMA), presets: z.array(z.object(PRESET)) });

const fileIn = (dir: string) => join(dir, 'presets.json');

/** A file that cannot be read is refused, so that saving never writes over it. */
function read(file: string): Preset[] {
  const unreadable = (why: string) =>
    fileError(`The presets in ${file} cannot be read. ${why} Mend the file, or delete it.`);
  let text: string;
  try {
    text = existsSync(file) ? decodeUserText(readFileSync(file), 'It') : '';
  } catch (error) {
    throw unreadable(sentence(messageOf(error)));
  }
  if (text.trim() === '') return [];
  const json = tryParseJson(text);
  if (json === undefined) throw unreadable('It is not JSON.');
  const parsed = STORED.safeParse(json, PLAIN_WORDING);
  if (!parsed.success) throw unreadable(describeIssues(parsed.error.issues.slice(0, 1)));
  return parsed.data.presets;
}

export function listPresets(options: JobOptions): Promise<Preset[]> {
  return runJob(options, async ({ store }) => read(fileIn(store.dir)));
}

/** Saves a preset, or deletes it if `launch` is absent, and returns all presets. */
export function setPreset(
  options: JobOptions,
  { game, name, launch }: Omit<Preset, 'launch'> & Partial<Preset>,
): Promise<Preset[]> {
  return runJob(options, async ({ store }) => {
    const file = fileIn(store.dir);
    const presets = read(file)
      .filter((other) => other.game !== game || other.name !== name)
      .concat(launch ? { game, name, launch } : [])
      .sort((a, b) => a.name.localeCompare(b.name));
    store.create();
    try {
      replaceFile(file, JSON.stringify({ schema: SCHEMA, presets }, null, 2));
    } catch (error) {
      throw cannotWrite(file, error);
    }
    return presets;
  });
}

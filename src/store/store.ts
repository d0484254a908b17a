import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Warning } from '../errors.js';
import type { Recording } from '../formats/recording.js';
import { appendLines, cannotWrite, readLines, toText } from './files.js';
import { LiveFiles } from './live-files.js';
import { refuseNewerEnds } from './schema.js';
import { type Entries, TABLES, type Table } from './tables.js';

const OUR_FILES =
  /^(\.gitignore|builds|live|(live|catalogue|presets)\.json|recordings|(runs|plans|comparisons|sweeps)\.jsonl|index-\d+\.sqlite.*)$/;
const IGNORE_OURS = [
  '.gitignore',
  'builds',
  'live',
  'live.json',
  'catalogue.json',
  'presets.json',
  'recordings',
  'index-*.sqlite*',
  ...TABLES.map((table) => `${table}.jsonl`),
]
  .map((name) => `/${name}\n`)
  .join('');

/** A run as its worker serialized it. */
export interface StoredRun {
  recordText: string;
  recordingText: string | undefined;
}

/** The results folder: where things lie, and every write to it. Lookups are in `Results`. */
export class Store {
  readonly dir: string;
  readonly files: Record<Table, string>;
  readonly live: LiveFiles;
  readonly buildsDir: string;
  readonly recordingsDir: string;
  readonly warn: (warning: Warning) => void;

  constructor(dir: string, warn: (warning: Warning) => void) {
    const { RUNBACK_RUNS_FILE: runs, RUNBACK_PLANS_FILE: plans } = process.env;
    this.dir = dir;
    this.files = {
      runs: runs ? resolve(runs) : join(dir, 'runs.jsonl'),
      plans: plans ? resolve(plans) : join(dir, 'plans.jsonl'),
      comparisons: join(dir, 'comparisons.jsonl'),
      sweeps: join(dir, 'sweeps.jsonl'),
    };
    this.live = new LiveFiles(dir);
    this.buildsDir = join(dir, 'builds');
    this.recordingsDir = join(dir, 'recordings');
    this.warn = warn;
  }

  /** Call this before any write. */
  create(): void {
    for (const file of Object.values(this.files)) refuseNewerEnds(file);
    try {
      mkdirSync(this.dir, { recursive: true });
      const ignoreFile = join(this.dir, '.gitignore');
      if (!existsSync(ignoreFile)) {
        // In a folder that holds the user's own files, "*" would hide those from git too.
        const shared = readdirSync(this.dir).some((name) => !OUR_FILES.test(name));
        writeFileSync(ignoreFile, shared ? IGNORE_OURS : '*\n');
      }
      const dirs = [
        this.buildsDir,
        this.recordingsDir,
        ...Object.values(this.files).map((file) => dirname(file)),
      ];
      for (const dir of dirs) mkdirSync(dir, { recursive: true });
    } catch (error) {
      throw cannotWrite(this.dir, error);
    }
  }

  /** `group` is the plan's id, or a single run's own. */
  appendRuns(group: string, runs: StoredRun[]): void {
    if (runs.length === 0) return;
    // Recordings first: a record must never promise one that a kill has lost.
    const recordings = runs.flatMap((run) => run.recordingText ?? []);
    if (recordings.length > 0) appendLines(this.recordingsFile(group), recordings);
    this.appendTo(
      this.files.runs,
      runs.map((run) => run.recordText),
    );
  }

  /** The last line for an id wins. */
  append<T extends Table>(table: T, ...entries: Entries[T][]): void {
    this.appendTo(
      this.files[table],
      entries.map((entry) => JSON.stringify(entry)),
    );
  }

  /** One file for a whole plan: a file for each run would cost more than a short run does. */
  recordingsFile(group: string): string {
    return join(this.recordingsDir, `${encodeURIComponent(group)}.jsonl`);
  }

  readRecording(run: { id: string; planId: string | null }): Recording | undefined {
    const key = `"id":${JSON.stringify(run.id)}`;
    for (const { bytes } of readLines(this.recordingsFile(run.planId ?? run.id))) {
      if (!bytes.subarray(0, 100).includes(key)) continue;
      const recording = parseRecording(toText(bytes));
      if (recording) return recording;
      this.warn({
        code: 'bad_recording',
        message: `The recording of ${run.id} is damaged, so its setup is played again.`,
      });
    }
    return undefined;
  }

  private appendTo(file: string, lines: string[]): void {
    if (!appendLines(file, lines).torn) return;
    this.warn({
      code: 'torn_line',
      message: `${file} ended without a line break, so its last line may be torn. New records start after it.`,
    });
  }
}

function parseRecording(text: string): Recording | undefined {
  try {
    const recording: Recording = JSON.parse(text);
    const { log, checkpoints } = recording;
    const whole = log.ticks.length === log.inputs.length && Array.isArray(checkpoints);
    return whole ? recording : undefined;
  } catch {
    return undefined;
  }
}

import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Warning } from '../errors.js';
import type { Recording } from '../formats/recording.js';
import type { Screenshot } from '../formats/screenshot.js';
import { tryParseJson } from '../state/json.js';
import { appendLines, cannotWrite, readLines, toText } from './files.js';
import { LiveFiles } from './live-files.js';
import { refuseNewerEnds } from './schema-version.js';
import { Screenshots } from './screenshots.js';
import { type Entries, TABLES, type Table } from './tables.js';

const OUR_FILES = [
  ...['.gitignore', 'builds', 'live', 'live.json', 'catalogue.json', 'presets.json', 'recordings'],
  'index-*.sqlite*',
  ...TABLES.map((table) => `${table}.jsonl`),
];
export const isOurs = (name: string) => OUR_FILES.includes(name) || /^index-\d+\.sqlite/.test(name);

export interface StoredRun {
  recordText: string;
  recordingText?: string | undefined;
  observed?: { screenshot?: Screenshot | undefined };
}

/** These count the bytes of a log's new lines. */
export type OnIndexing = (progress: { done: number; total: number }) => void;

/** The store makes every write to the results folder. Lookups are in `Results`. */
export class Store {
  readonly dir: string;
  readonly files: Record<Table, string>;
  readonly live: LiveFiles;
  readonly buildsDir: string;
  readonly recordingsDir: string;
  readonly screenshots: Screenshots;
  readonly warn: (warning: Warning) => void;
  readonly onIndexing: OnIndexing | undefined;

  constructor(dir: string, warn: (warning: Warning) => void, onIndexing?: OnIndexing) {
    const { RUNBACK_RUNS_FILE: runs, RUNBACK_PLANS_FILE: plans } = process.env;
    this.dir = dir;
    this.files = {
      runs: runs ? resolve(runs) : join(dir, 'runs.jsonl'),
      plans: plans ? resolve(plans) : join(dir, 'plans.jsonl'),
      comparisons: join(dir, 'comparisons.jsonl'),
      sweeps: join(dir, 'sweeps.jsonl'),
      explorations: join(dir, 'explorations.jsonl'),
    };
    this.live = new LiveFiles(dir);
    this.buildsDir = join(dir, 'builds');
    this.recordingsDir = join(dir, 'recordings');
    this.screenshots = new Screenshots(this.recordingsDir);
    this.warn = warn;
    this.onIndexing = onIndexing;
  }

  /** Call this before any write. */
  create(): void {
    for (const file of Object.values(this.files)) refuseNewerEnds(file);
    try {
      mkdirSync(this.dir, { recursive: true });
      const ignoreFile = join(this.dir, '.gitignore');
      if (!existsSync(ignoreFile)) {
        // In a folder that holds the user's own files, "*" would hide those from git too.
        const onlyOurs = readdirSync(this.dir).every(isOurs);
        writeFileSync(
          ignoreFile,
          onlyOurs ? '*\n' : OUR_FILES.map((name) => `/${name}\n`).join(''),
        );
      }
      const logDirs = Object.values(this.files).map((file) => dirname(file));
      for (const dir of [this.buildsDir, this.recordingsDir, ...logDirs])
        mkdirSync(dir, { recursive: true });
    } catch (error) {
      throw cannotWrite(this.dir, error);
    }
  }

  /** `group` is the plan's id, or a single run's own. */
  appendRuns(group: string, runs: StoredRun[]): void {
    if (runs.length === 0) return;
    // Recordings go first, so that no record promises one that a kill has lost.
    const recordings = runs.flatMap((run) => run.recordingText ?? []);
    if (recordings.length > 0) appendLines(this.recordingsFile(group), recordings);
    for (const { observed, recordText } of runs) {
      if (observed?.screenshot)
        this.screenshots.write(group, JSON.parse(recordText).id, observed.screenshot);
    }
    const lines = runs.map((run) => run.recordText);
    this.appendTo(this.files.runs, lines);
  }

  /** The last line for an id wins. */
  append<T extends Table>(table: T, ...entries: Entries[T][]): void {
    const lines = entries.map((entry) => JSON.stringify(entry));
    this.appendTo(this.files[table], lines);
  }

  /** A plan shares one file, since a file for each run would cost more than a short run does. */
  recordingsFile(group: string): string {
    return join(this.recordingsDir, `${encodeURIComponent(group)}.jsonl`);
  }

  readRecording(run: { id: string; planId: string | null }): Recording | undefined {
    const key = `"id":${JSON.stringify(run.id)}`;
    for (const { bytes } of readLines(this.recordingsFile(run.planId ?? run.id))) {
      if (!bytes.subarray(0, 100).includes(key)) continue;
      const recording = tryParseJson(toText(bytes)) as Partial<Recording> | undefined;
      const { ticks, inputs } = recording?.log ?? {};
      const aligned = Array.isArray(ticks) && ticks.length === inputs?.length;
      if (aligned && Array.isArray(recording?.checkpoints)) return recording as Recording;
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

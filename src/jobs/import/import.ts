import { isUtf8 } from 'node:buffer';
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileError, messageOf, usageError } from '../../errors.js';
import { isForeign } from '../../formats/imported.js';
import type { AskedRuns, PlanRecord } from '../../formats/plan-record.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { toText } from '../../store/files.js';
import { type Results, readResults } from '../../store/results.js';
import { readUserLines, undecodable } from '../../store/user-text.js';
import { mismatchedShards } from '../plan/join-shards.js';
import {
  type GateCondition,
  parseGate,
  refuseUnreportedNames,
  unjudged,
} from '../summary/gates.js';
import { isKnownResult, NEWEST_SCHEMA } from './import-dungeon-clear.js';
import { type BadLine, type ImportedLine, readLine } from './import-line.js';
import { planToStore } from './import-plans.js';
import { askedBeside } from './planned-totals.js';

const MAX_LINE_MB = 16;
const BATCH_BYTES = 1 << 22;
const NAMED_LINES = 10;

export interface ImportOptions extends JobOptions {
  /** Each file is Runback's `runs.jsonl`, or mod-dungeon-clear's `dc_testruns.jsonl`. */
  files: string[];
  /** The gates judge the plans that are joined from shards. */
  require?: string[];
}

export interface ImportedFile {
  file: string;
  added: number;
  /** The store had this many runs already. */
  known: number;
  skipped: number;
  problems: { line: number; problem: string }[];
}

export interface ImportResult extends Pick<ImportedFile, 'added' | 'known' | 'skipped'> {
  files: ImportedFile[];
  /** These plans were made or brought up to date. The oldest comes first. */
  plans: Pick<
    PlanRecord,
    'id' | 'state' | 'scenario' | 'total' | 'successes' | 'finished' | 'rate' | 'startedAt'
  >[];
  /** The plans that were joined from shards are also given in full. */
  joined: PlanRecord[];
}

/** Adds runs from elsewhere to the store. A file with no good line fails it, after the others are kept. */
export function importRecords(options: ImportOptions): Promise<ImportResult> {
  return runJob(options, async (job) => {
    const { files: names, cwd = '.' } = options;
    const gates = [options.require ?? []].flat().map(parseGate);
    for (const name of names) needReadable(resolve(cwd, name), name);
    const importer = new Importer(job);
    const files: ImportedFile[] = [];
    for (const name of names) {
      if (!job.signal.aborted) files.push(await importer.readFile(resolve(cwd, name), name));
    }
    const stored = importer.storePlans(gates);
    const joined = stored.filter(({ shards }) => shards);
    const plans = stored.map(
      ({ id, state, scenario, total, successes, finished, rate, startedAt }) => ({
        ...{ id, state, scenario, total, successes, finished, rate, startedAt },
      }),
    );
    for (const warning of [
      ...mismatchedShards(joined),
      ...joined.flatMap(({ warnings }) => warnings),
    ])
      job.warn(warning);
    const sum = (key: 'added' | 'known' | 'skipped') => files.reduce((n, it) => n + it[key], 0);
    const [added, known, skipped] = [sum('added'), sum('known'), sum('skipped')];
    if (importer.refusals.length > 0) {
      const kept = added + known > 0 ? [`The other files were imported (new runs: ${added}).`] : [];
      throw fileError([...importer.refusals, ...kept].join('\n'));
    }
    if (gates.length > 0 && joined.length === 0 && !job.signal.aborted) {
      throw usageError(
        `--require judges a plan that is joined from shards, and these files have no run played with --shard. They are imported (new runs: ${added}).`,
      );
    }
    refuseUnreportedNames(gates, joined);
    return { added, known, skipped, files, plans, joined };
  });
}

function needReadable(path: string, name: string): void {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw fileError(`Cannot read ${name} (${messageOf(error)}). Check the path.`);
  }
  const stats = statSync(path);
  if (stats.isFile() || stats.isFIFO()) return;
  throw fileError(
    stats.isDirectory()
      ? `${name} is a folder. Name the runs.jsonl or dc_testruns.jsonl in it.`
      : `${name} is not a file. Name a runs.jsonl or a dc_testruns.jsonl.`,
  );
}

/** Holds one batch of lines at a time, and asks the store's index which runs are new. */
class Importer {
  readonly refusals: string[] = [];
  private readonly job: Job;
  private readonly planIds = new Set<string>();
  private readonly asked = new Map<string, AskedRuns>();
  private readonly badLines = new Map<string, number>();

  constructor(job: Job) {
    this.job = job;
  }

  async readFile(path: string, file: string): Promise<ImportedFile> {
    const report: ImportedFile = { file, added: 0, known: 0, skipped: 0, problems: [] };
    let batch: ImportedLine[] = [];
    let [line, batchStart] = [0, 0];
    let advice: string | undefined;
    for (const [id, asked] of askedBeside(path)) this.asked.set(id, asked);
    for (const { bytes, end, tooLong } of readUserLines(path, MAX_LINE_MB * 2 ** 20)) {
      line++;
      const text = toText(bytes).trim();
      if (text === '' && !tooLong) continue;
      const read: ImportedLine | BadLine = tooLong
        ? { problem: `is longer than the limit of ${MAX_LINE_MB} MB` }
        : readLine(text);
      if ('run' in read && !isUtf8(bytes)) {
        this.refusals.push(`${undecodable(`Line ${line} of ${file}`)} Then import it again.`);
        return report;
      }
      if ('run' in read) batch.push(read);
      else {
        if (report.skipped++ < NAMED_LINES) report.problems.push({ line, problem: read.problem });
        advice ??= read.advice;
        const planId = /"planId":\s*"([^"]+)"/.exec(text)?.[1];
        if (planId && !read.advice) this.badLines.set(planId, (this.badLines.get(planId) ?? 0) + 1);
      }
      if (end - batchStart < BATCH_BYTES) continue;
      this.storeRuns(batch, report);
      [batch, batchStart] = [[], end];
      // The pause lets a Ctrl-C be heard.
      await setImmediate();
      if (this.job.signal.aborted) return report;
    }
    this.storeRuns(batch, report);
    if (report.added + report.known === 0) this.refusals.push(refusal(report, advice));
    else this.nameSkipped(report, advice);
    return report;
  }

  /** Known runs count too, so that an import that was killed before this step is mended by the next. */
  storePlans(conditions: GateCondition[]): PlanRecord[] {
    if (this.planIds.size === 0) return [];
    const { store } = this.job;
    const gates = unjudged(conditions);
    const plans = readResults(store, (results) =>
      [...this.planIds].flatMap((id) => {
        const hints = { asked: this.asked.get(id), badLines: this.badLines.get(id) ?? 0 };
        return planToStore(results, id, hints, gates) ?? [];
      }),
    ).sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt));
    if (plans.length > 0) store.create();
    for (const plan of plans) store.append('plans', plan);
    return plans;
  }

  private storeRuns(batch: ImportedLine[], report: ImportedFile): void {
    if (batch.length === 0) return;
    const { store } = this.job;
    const fresh = readResults(store, (results) => newRuns(batch, results));
    for (const { run } of batch) if (run.planId) this.planIds.add(run.planId);
    report.known += batch.length - fresh.length;
    if (fresh.length === 0) return;
    store.create();
    const lines = fresh.map(({ run, text }) => ({ recordText: text ?? JSON.stringify(run) }));
    store.appendRuns('import', lines);
    report.added += fresh.length;
    for (const { run } of fresh) this.warnIfUnfamiliar(run.original, report.file);
  }

  private warnIfUnfamiliar(original: ImportedLine['run']['original'], file: string): void {
    if (!original) return;
    if (!isKnownResult(original.result)) {
      this.job.warn({
        code: 'unknown_result',
        message: `${file} has runs with an unknown result. They count as "lost", and each reason gives the result.`,
      });
    }
    if (Number(original.schema) > NEWEST_SCHEMA) {
      this.job.warn({
        code: 'newer_schema',
        message: `${file} has runs past schema ${NEWEST_SCHEMA}. Their new keys are only kept, under "original".`,
      });
    }
  }

  private nameSkipped({ file, skipped, problems }: ImportedFile, advice?: string): void {
    const tell = (message: string) => this.job.warn({ code: 'bad_line', message });
    for (const { line, problem } of problems) {
      tell(`Line ${line} of ${file} ${problem}, and is skipped.`);
    }
    if (skipped > problems.length) tell(`In all, ${skipped} lines of ${file} are skipped.`);
    if (advice) tell(advice);
  }
}

/** Another server's run with an id that is taken gets its key added to the id. */
function newRuns(batch: ImportedLine[], results: Results): ImportedLine[] {
  const fresh = new Map<string, ImportedLine>();
  const holder = (id: string) => fresh.get(id)?.run ?? results.get('runs', id);
  for (const incoming of batch) {
    const { run } = incoming;
    const other = holder(run.id);
    if (!other) fresh.set(run.id, incoming);
    else if (isForeign(run) && other.imported?.key !== run.imported.key) {
      const id = `${run.id}-${run.imported.key}`;
      if (!holder(id)) fresh.set(id, { run: { ...run, id } });
    }
  }
  return [...fresh.values()];
}

function refusal({ file, problems: [first] }: ImportedFile, advice?: string): string {
  const cause = first ? `line ${first.line} ${first.problem}` : 'it is empty';
  const usual =
    "Import takes Runback's runs.jsonl or mod-dungeon-clear's dc_testruns.jsonl: UTF-8, with one JSON record a line.";
  return `${file} has no run to import: ${cause}. ${advice ?? usual}`;
}

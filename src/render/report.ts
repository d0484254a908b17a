import { constants } from 'node:buffer';
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { fileError, messageOf, usageError } from '../errors.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { countedPairs } from '../jobs/compare/stored-pairs.js';
import { metricDistributions } from '../jobs/history/distribution.js';
import { upToDate } from '../jobs/history/up-to-date.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { type Results, readResults } from '../store/results.js';
import { type Found, TABLES } from '../store/tables.js';
import { shellQuote } from '../views/format-value.js';
import { comparisonCsv, planCsv, sweepCsv } from './csv.js';
import { drawPage } from './html/page.js';
import { comparisonCases, drawJunit, planCases, sweepCases, type TestCase } from './junit.js';
import { drawMarkdown } from './markdown.js';
import { outlineComparison } from './outline/comparison.js';
import type { ReportOutline } from './outline/outline.js';
import { outlinePlan } from './outline/plan.js';
import { outlineSweep } from './outline/sweep.js';
import { EXTENSIONS, FORMATS, type ReportFormat } from './report-formats.js';
import { type Commands, printable } from './text.js';

export interface ReportOptions extends JobOptions {
  /** The id names a plan, comparison or sweep. It may be a unique prefix, or `last`. */
  id: string;
  /** The default goes by the extension of `out`, or else is `markdown`. */
  format?: ReportFormat;
  /** The report is written to this file, in place of being returned. */
  out?: string;
  /** Spells the commands that a report suggests. */
  command?: Commands;
}

export interface ReportResult {
  id: string;
  format: ReportFormat;
  /** The file is set if `out` was given. */
  file?: string;
  /** The text is set unless `out` was given. */
  text?: string;
}

type ReportSource = Found<'plans' | 'comparisons' | 'sweeps'>;

interface Views {
  outline(): ReportOutline;
  cases(): Iterable<TestCase>;
  csv(): Iterable<string>;
}

const plainCommand: Commands = (...words) => ['runback', ...words.map(shellQuote)].join(' ');

/** Renders a plan, comparison or sweep as a document. */
export function report(options: ReportOptions): Promise<ReportResult> {
  return runJob(options, async (job) => {
    const { out, command = plainCommand } = options;
    const format = chooseFormat(options);
    const path = out === undefined ? undefined : resolve(options.cwd ?? '', out);
    if (path && Object.values(job.store.files).includes(path)) {
      throw usageError(`${out} holds the results themselves. Give --out another file.`);
    }
    return readResults(job.store, (results) => {
      const source = upToDate(findSource(results, options.id), results, job.warn);
      const parts = draw(format, source, viewsOf(source, results, command));
      const { id } = source.entry;
      if (path === undefined) return { id, format, text: gather(parts) };
      write(path, parts);
      return { id, format, file: out };
    });
  });
}

function chooseFormat({ format, out = '' }: ReportOptions): ReportFormat {
  if (format === undefined) {
    const extension = extname(out).toLowerCase();
    return FORMATS.find((name) => EXTENSIONS[name].includes(extension)) ?? 'markdown';
  }
  const known = matchName(String(format), FORMATS);
  if (known) return known as ReportFormat;
  const advice = didYouMean(String(format), FORMATS);
  throw usageError(`The format is "${format}". It takes ${FORMATS.join(', ')}. ${advice}`);
}

function findSource(results: Results, typed: string): ReportSource {
  const isLast = String(typed).trim().toLowerCase() === 'last';
  const found = results.find(typed, isLast ? TABLES.filter((it) => it !== 'runs') : TABLES);
  if (found.table !== 'runs') return found;
  const { id, planId } = found.entry;
  const advice = planId
    ? `It is part of ${planId}: runback report ${planId}`
    : `It was played alone: runback show ${id}`;
  throw usageError(`${id} is a run, and a report is of a plan, comparison or sweep. ${advice}`);
}

function viewsOf({ table, entry }: ReportSource, results: Results, command: Commands): Views {
  if (table === 'plans') {
    const runs = () => results.runsOf(entry.id);
    return {
      outline: () => outlinePlan(entry, metricDistributions(runs), command),
      cases: () => planCases(entry, runs(), command),
      csv: () => planCsv(entry, runs()),
    };
  }
  if (table === 'comparisons') {
    return {
      outline: () => outlineComparison(entry, command),
      cases: () => comparisonCases(entry, command),
      csv: () => comparisonCsv(entry, countedPairs(results, entry)),
    };
  }
  return {
    outline: () => outlineSweep(entry, command),
    cases: () => sweepCases(entry),
    csv: () => sweepCsv(entry),
  };
}

/** The document comes in parts, since a row for each run may not fit in memory. */
function draw(format: ReportFormat, { entry }: ReportSource, views: Views): Iterable<string> {
  if (format === 'csv') return views.csv();
  if (format === 'junit') return drawJunit(entry, views.cases);
  return [(format === 'html' ? drawPage : drawMarkdown)(printable(views.outline()))];
}

function gather(parts: Iterable<string>): string {
  let text = '';
  for (const part of parts) {
    if (text.length + part.length > constants.MAX_STRING_LENGTH / 2) {
      throw usageError('This report is too long to print. Write it to a file with --out.');
    }
    text += part;
  }
  return text;
}

function write(path: string, parts: Iterable<string>): void {
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    descriptor = openSync(path, 'w');
    for (const part of parts) writeFileSync(descriptor, part);
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw fileError(`Cannot write the report (${messageOf(error)}). Give --out another file.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

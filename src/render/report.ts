import { extname, resolve } from 'node:path';
import { usageError } from '../errors.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { countedPairs } from '../jobs/compare/stored-pairs.js';
import { traceOf } from '../jobs/history/charts.js';
import { metricDistributions } from '../jobs/history/distribution.js';
import { type ResultContext, resultContext } from '../jobs/history/result-context.js';
import { lastFramesOf } from '../jobs/history/screenshots.js';
import { upToDate } from '../jobs/history/up-to-date.js';
import { inRealFolder } from '../paths.js';
import { noteOutput } from '../project/folder/own-outputs.js';
import { type JobOptions, runJob } from '../schedule/job.js';
import { type Results, readResults, readResultsAsync } from '../store/results.js';
import type { Store } from '../store/store.js';
import { type Found, TABLES } from '../store/tables.js';
import type { Charts, ResultView } from '../views/result-view.js';
import { lastFrames } from '../views/screenshot-wording.js';
import { spellCommand } from '../views/spell-command.js';
import type { Result } from '../views/status.js';
import { testCases } from '../views/test-cases.js';
import { viewOf } from '../views/view-of.js';
import { comparisonCsv, explorationCsv, planCsv, sweepCsv } from './csv.js';
import { drawPage } from './html/page.js';
import { drawJunit } from './junit.js';
import { drawMarkdown } from './markdown.js';
import { EXTENSIONS, FORMATS, type ReportFormat } from './report-formats.js';
import { gather, type TextStream, toFile, toStream } from './report-output.js';
import { type Commands, printable } from './text.js';

export interface ReportOptions extends JobOptions {
  /** The id names a plan, comparison, sweep or exploration. It may be a unique prefix, or `last`. */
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

type ReportSource = Found<'plans' | 'comparisons' | 'sweeps' | 'explorations'>;

interface Source {
  /** These are the one result that was asked for, or every comparison of its set. */
  members: Result[];
  context: ResultContext;
  results: Results;
  store: Store;
}

/** Renders a plan, comparison, sweep or exploration as a document. */
export function report(options: ReportOptions): Promise<ReportResult> {
  return reportTo(undefined, options);
}

/** As `report`, but a document with no `out` goes to the stream, in place of being returned. */
export function reportTo(
  stream: TextStream | undefined,
  options: ReportOptions,
): Promise<ReportResult> {
  return runJob(options, async (job) => {
    const { out, game, results: folder } = options;
    const shell = { program: 'runback', game, results: folder };
    const { command = (...words) => spellCommand(shell, words) } = options;
    const format = chooseFormat(options);
    const path = out === undefined ? undefined : resolve(options.cwd ?? '', out);
    if (path && Object.values(job.store.files).includes(inRealFolder(path))) {
      throw usageError(`${out} holds the results themselves. Give --out another file.`);
    }
    const { entry } = readResults(job.store, (results) =>
      upToDate(findSource(results, options.id), results, job.warn),
    );
    const { id } = entry;
    const context = await resultContext(options, [entry], { kept: true });
    const print = stream && toStream(stream, job.signal);
    return readResultsAsync(job.store, async (results) => {
      const members = context.set?.comparisons ?? [entry];
      const parts = draw(format, { members, context, results, store: job.store }, (...words) =>
        printable(command(...words)),
      );
      if (path !== undefined) await toFile(path, parts, job.signal);
      else if (print) await print(parts);
      else return { id, format, text: await gather(parts, job.signal) };
      if (path !== undefined) noteOutput(job.store.buildsDir, path);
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
  throw usageError(
    `${id} is a run, and a report is of a plan, comparison, sweep or exploration. ${advice}`,
  );
}

/** The document comes in parts, since a row for each run may not fit in memory. */
function draw(format: ReportFormat, source: Source, command: Commands): Iterable<string> {
  if (format === 'csv') return drawCsv(source);
  const { members, results } = source;
  const { set, ...context } = source.context;
  if (format === 'junit') {
    const suites = members.map((entry) => ({
      entry,
      view: viewOf(entry, context),
      cases: () => testCases(entry, () => results.runsOf(entry.id)),
    }));
    return drawJunit(suites, command);
  }
  const parts = members.map((it) => {
    const part = viewOf(it, { ...context, ...chartsOf(it, results) });
    const groups = 'cells' in it ? it.cells.flatMap(({ planId }) => planId ?? []) : [it.id];
    const frames = format === 'html' ? lastFramesOf(source.store, results, groups) : [];
    return { ...part, sections: [...part.sections, ...lastFrames(frames)] };
  });
  const view = set ? { ...viewOf(set, context), parts } : (parts[0] as ResultView);
  return [(format === 'html' ? drawPage : drawMarkdown)(printable(view), command)];
}

function drawCsv({ members, context, results }: Source): Iterable<string> {
  const [entry] = members as [Result];
  if ('furthest' in entry) return explorationCsv(entry);
  if ('cells' in entry) return sweepCsv(entry);
  if (!('method' in entry)) return planCsv(entry, results.runsOf(entry.id));
  return comparisonCsv(context.set?.comparisons ?? [entry], (it) => countedPairs(results, it));
}

function chartsOf(entry: Result, results: Results): Charts {
  if ('cells' in entry || 'furthest' in entry) return {};
  if ('method' in entry) return { trace: traceOf(entry, results) };
  return { distributions: Object.fromEntries(metricDistributions(() => results.runsOf(entry.id))) };
}

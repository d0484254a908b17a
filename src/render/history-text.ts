import type { SweepRecord } from '../formats/sweep-record.js';
import type { CleanResult } from '../jobs/clean.js';
import type { History } from '../jobs/history/history.js';
import { paintOutcome } from './comparison-text.js';
import { changeRange } from './comparison-wording.js';
import { count, percent, shorten } from './format-value.js';
import { type Commands, dim, lines, paintVerdict, paragraphs, section, table } from './text.js';

const SHOWN_REMOVED = 20;

export function formatHistory(
  { runs, plans, comparisons, sweeps, more }: History,
  command: Commands,
  filtered: boolean,
  kind = 'runs',
): string {
  const entries = [...runs, ...plans, ...comparisons, ...sweeps];
  if (entries.length === 0) {
    if (filtered) return `No stored ${kind.slice(0, -1)} fits these filters.`;
    return kind === 'runs'
      ? `No runs to list. Play one: ${command('start')}`
      : `No ${kind} to list.`;
  }
  const oneGame = new Set(entries.map(({ game }) => game)).size === 1;
  const played = ({ game, scenario }: { game: string; scenario: string }) =>
    oneGame ? scenario : `${game} ${scenario}`;
  const planRows = plans.map((plan) => [
    plan.id,
    localTime(plan.startedAt),
    played(plan),
    `${plan.successes}/${plan.finished}`,
    plan.rate === null ? '' : percent(plan.rate),
    plan.state,
  ]);
  const comparisonRows = comparisons.map((it) => [
    it.id,
    localTime(it.startedAt),
    played(it),
    it.state === 'completed' ? paintOutcome(it) : it.state,
    changeRange(it),
    { identical: 'identical', unpaired: 'unpaired' }[it.method as string] ?? it.pairs,
  ]);
  const runRows = runs.map((run) => [
    run.id,
    localTime(run.startedAt),
    played(run),
    run.seed || 'none',
    paintVerdict(run.verdict),
    run.ticks,
    shorten(run.reason, 60),
  ]);
  return paragraphs(
    planRows.length > 0 &&
      section(
        'Latest plans',
        table(planRows, ['id', 'started', 'scenario', 'succeeded', 'rate', 'state'], [3, 4]),
      ),
    comparisonRows.length > 0 &&
      section(
        'Latest comparisons',
        table(
          comparisonRows,
          ['id', 'started', 'scenario', 'verdict', 'change in points', 'pairs'],
          [5],
        ),
      ),
    sweepSection(sweeps, played),
    runRows.length > 0 &&
      section(
        'Latest runs',
        table(runRows, ['id', 'started', 'scenario', 'seed', 'verdict', 'ticks', 'reason'], [3, 5]),
      ),
    more && dim(`There are older ${kind}. Use --limit N or --offset N to see them.`),
  );
}

function sweepSection(sweeps: SweepRecord[], played: (sweep: SweepRecord) => string): string {
  if (sweeps.length === 0) return '';
  const rows = sweeps.map((sweep) => [
    sweep.id,
    localTime(sweep.startedAt),
    played(sweep),
    sweep.vary.map(({ option }) => option).join(', '),
    sweep.cells.length,
    sweep.state,
  ]);
  const head = ['id', 'started', 'scenario', 'varied', 'cells', 'state'];
  return section('Latest sweeps', table(rows, head, [4]));
}

function localTime(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return '';
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 16).replace('T', ' ');
}

export function formatClean({ dryRun, builds, recordings, bytes, kept }: CleanResult): string {
  const rows = [
    ...builds.map(({ hash, bytes }) => ['build', hash, size(bytes)]),
    ...recordings.map(({ id, bytes }) => ['recordings of', id, size(bytes)]),
  ];
  const things = (builds: number, recordings: number) =>
    `${count(builds, 'build')} and ${count(recordings, 'file')} of recordings`;
  const left = `${dryRun ? 'Would keep' : 'Kept'} ${things(kept.builds, kept.recordings)}, and every record.`;
  if (rows.length + kept.builds + kept.recordings === 0) {
    return 'Removed nothing: there are no builds or recordings.';
  }
  if (rows.length === 0) {
    return `Removed nothing: all is recent or in use. ${left}\nTo free more, use --older-than DAYS or --all.`;
  }
  return paragraphs(
    section(
      `${dryRun ? 'Would remove' : 'Removed'} ${things(builds.length, recordings.length)}, ${size(bytes)} in all`,
      lines(
        table(rows.slice(0, SHOWN_REMOVED), [], [2]),
        rows.length > SHOWN_REMOVED && dim(`and ${rows.length - SHOWN_REMOVED} more`),
      ),
    ),
    left,
  );
}

function size(bytes: number): string {
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

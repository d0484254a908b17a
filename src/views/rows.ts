// A row is what a list says of one result, in the terminal and in the Deck alike.

import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import { isNumeric, measureOf } from '../formats/measure.js';
import type { OriginContext } from '../formats/origin.js';
import type { PlanRecord } from '../formats/plan-record.js';
import type { RunRecord } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import type { Interval } from '../stats/wilson.js';
import type { Entries, Table } from '../store/tables.js';
import { changeRange, leadSentence } from './comparison-wording.js';
import { explorationLead, furthestPoint } from './exploration-wording.js';
import { count, lastValue, percent, shorten, ticksAndTime } from './format-value.js';
import { figureName, formatOf, scoreSentence } from './measure-wording.js';
import { type OriginView, originOf } from './origin.js';
import { type Status, statusOf, verdictTone } from './status.js';
import { sweepLead } from './sweep-view.js';
import { kindsOf } from './symptom-wording.js';

export interface Row {
  kind: 'run' | 'plan' | 'comparison' | 'sweep' | 'exploration';
  id: string;
  game: string;
  scenario: string;
  startedAt: string;
  running: boolean;
  status: Status;
  /** The rows of one kind have the same labels. */
  figures: [label: string, text: string][];
  /** This is a run's symptoms and reason, or what a sweep varies. */
  detail: string;
  /** This says the figures in words, where there are no columns. */
  summary: string;
  gauge?: { interval: Interval; estimate: number | null; signed: boolean };
  origin: OriginView;
}

type OwnPart = Pick<Row, 'kind' | 'figures' | 'summary' | 'gauge'> & { detail?: string };

const REASON_WIDTH = 200;

/** A run's row also has the last value of `metric`, if one is named. */
export function rowOf(entry: Entries[Table], context?: OriginContext, metric?: string): Row {
  const { id, game, scenario, startedAt } = entry;
  const shared = { id, game, scenario, startedAt, detail: '', origin: originOf(entry, context) };
  if ('reason' in entry) {
    const status = { text: entry.verdict, tone: verdictTone(entry.verdict) };
    return { ...shared, running: false, status, ...ofRun(entry, metric) };
  }
  const own =
    'furthest' in entry
      ? ofExploration(entry)
      : 'cells' in entry
        ? ofSweep(entry)
        : 'method' in entry
          ? ofComparison(entry)
          : ofPlan(entry);
  return { ...shared, running: entry.state === 'running', status: statusOf(entry), ...own };
}

const partOf = (done: number, all: number) => (done < all ? `${done} of ${all}` : `${done}`);

function ofRun(run: RunRecord, metric?: string): OwnPart {
  const { seed, ticks, ticksPerSecond, metrics } = run;
  const figures: Row['figures'] = [
    ['seed', `${seed || 'none'}`],
    ['ticks', `${ticks}`],
  ];
  const series = metric === undefined ? undefined : (metrics[metric] ?? metrics['']);
  if (metric !== undefined) figures.push([metric, series ? lastValue(series) : '']);
  const summary = `${seed ? `seed ${seed}` : 'no seed'}, ${ticksAndTime(ticks, ticksPerSecond)}`;
  const kinds = kindsOf(run.symptoms).join(', ');
  const detail = [kinds && `symptoms: ${kinds}`, shorten(run.reason, REASON_WIDTH)];
  return { kind: 'run', figures, summary, detail: detail.filter(Boolean).join(' · ') };
}

function ofPlan({ successes, finished, total, rate, interval, score }: PlanRecord): OwnPart {
  const result =
    rate === null
      ? 'No run has finished.'
      : `${score ? `${scoreSentence(score)} ` : ''}${successes} of ${count(finished, 'run')} succeeded (${percent(rate)}).`;
  return {
    kind: 'plan',
    figures: [
      ['runs', partOf(finished, total)],
      ['succeeded', `${successes}`],
      ['rate', rate === null ? '' : percent(rate)],
    ],
    summary:
      finished < total ? `${result} ${total - finished} of ${total} have not finished.` : result,
    detail:
      score && score.mean !== null
        ? `${figureName(score.measure)} ${formatOf(score.measure)(score.mean)}`
        : '',
    gauge: interval ? { interval, estimate: rate, signed: false } : undefined,
  };
}

function ofComparison(comparison: ComparisonRecord): OwnPart {
  const { method, pairs, difference, interval } = comparison;
  const measure = measureOf(comparison);
  const numeric = isNumeric(measure);
  return {
    kind: 'comparison',
    figures: [
      ['pairs', method === 'unpaired' ? method : `${pairs}`],
      ['change in points', numeric ? '' : changeRange(comparison)],
    ],
    detail:
      measure.kind === 'rate'
        ? ''
        : `by ${measure.name}${numeric ? ` ${changeRange(comparison)}` : ''}`.trim(),
    summary: leadSentence(comparison),
    gauge:
      interval && difference !== null && !numeric
        ? { interval, estimate: difference, signed: true }
        : undefined,
  };
}

function ofSweep(sweep: SweepRecord): OwnPart {
  const { cells, total, vary } = sweep;
  const done = cells.filter(({ finished }) => finished === total).length;
  const runs = cells.reduce((sum, { finished }) => sum + finished, 0);
  return {
    kind: 'sweep',
    figures: [
      ['cells', partOf(done, cells.length)],
      ['runs', partOf(runs, total * cells.length)],
    ],
    detail: `varies ${vary.map(({ option }) => option).join(' × ')}`,
    summary: sweepLead(sweep),
  };
}

function ofExploration(record: ExplorationRecord): OwnPart {
  const { ticks, states, won } = record;
  return {
    kind: 'exploration',
    figures: [
      ['ticks', `${ticks}`],
      ['states', `${states}`],
    ],
    detail: won ? 'won' : furthestPoint(record),
    summary: explorationLead(record),
  };
}

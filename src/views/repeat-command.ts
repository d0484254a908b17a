// These words play a result's seeds and setup again, on the code as it is today.

import type { ComparisonRecord } from '../formats/comparison-record.js';
import type { ExplorationRecord } from '../formats/exploration-record.js';
import { isImportedPlan } from '../formats/imported.js';
import { measureOf, spellMeasure } from '../formats/measure.js';
import type { Asked, PlanRecord } from '../formats/plan-record.js';
import type { PlanSeeds } from '../formats/run-record.js';
import type { SweepRecord } from '../formats/sweep-record.js';
import { DEFAULT_LIMITS, type Limits } from '../game/limits.js';
import type { ScanSettings } from '../motion/scan.js';
import type { Json } from '../state/json.js';
import { wordValue } from './format-value.js';
import { motionFlags } from './run-commands.js';
import type { Result } from './status.js';

/** There is no such command for an imported plan, or for a sweep that did not store its words. */
export function repeatWords(result: Result, set?: ComparisonRecord[]): string[] | undefined {
  if ('furthest' in result) return explorationWords(result);
  if ('cells' in result) return sweepWords(result);
  if (!('method' in result)) return planWords(result);
  return comparisonWords(result, seedWords(result), set);
}

const assignments = (values: object = {}, prefix = '') =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `${prefix}${name}=${wordValue(value)}`,
  );

const flag = (name: string, value: unknown, usual?: unknown) =>
  value === usual || value === undefined ? [] : [name, String(value)];

function seedWords({ seed, sample, total }: PlanSeeds): string[] {
  return [
    `total=${total}`,
    ...(sample === undefined ? [`seed=${seed}`] : flag('--sample', sample)),
  ];
}

function setupWords({ scenario, words = [], options, limits }: Asked): string[] {
  return [
    ...(scenario === undefined ? [] : [scenario]),
    ...words,
    ...assignments({ ...limits, ...options }),
  ];
}

const playFlags = ({ isolate, by }: Asked, keep?: string) => [
  ...flag('--by', by),
  ...flag('--keep', keep, 'failures'),
  ...(isolate ? ['--isolate'] : []),
];

const scanFlags = (scan: ScanSettings | undefined) =>
  scan ? ['--motion', ...motionFlags(scan.changed)] : [];

function planWords(plan: PlanRecord): string[] | undefined {
  if (isImportedPlan(plan)) return undefined;
  const { scenario, options, gates = [], scan, shard, keep } = plan;
  const limits = Object.entries(plan.limits).filter(
    ([name, value]) => value !== DEFAULT_LIMITS[name as keyof Limits],
  );
  // What was typed comes first, since a game may refuse an option that is spelled out beside another.
  const asked = plan.asked ?? { scenario, options, limits: Object.fromEntries(limits) };
  return [
    ...['plan', 'start', ...setupWords(asked), ...seedWords(shard ?? plan)],
    ...(shard ? ['--shard', `${shard.index}/${shard.count}`] : []),
    ...gates.flatMap(({ expression }) => ['--require', expression]),
    ...scanFlags(scan),
    ...playFlags(asked, keep),
  ];
}

function sweepWords(sweep: SweepRecord): string[] | undefined {
  const { asked, vary, keep, scan } = sweep;
  if (!asked) return undefined;
  return [
    ...['sweep', ...setupWords(asked), ...seedWords(sweep)],
    ...vary.flatMap(({ option, values }) => ['--vary', `${option}=${varyList(values)}`]),
    ...scanFlags(scan),
    ...playFlags(asked, keep),
  ];
}

function explorationWords(record: ExplorationRecord): string[] {
  const { asked, seed, sample, budget, stopAt, out } = record;
  return [
    ...['explore', ...setupWords(asked)],
    ...(sample === undefined ? [`seed=${seed}`] : flag('--sample', sample)),
    ...flag('--budget', budget.seconds ?? 0, budget.ticks === null ? undefined : 0),
    ...flag('--ticks', budget.ticks, null),
    ...flag('--stop-at', stopAt),
    ...flag('--out', out),
  ];
}

/** `--vary` reads a list as JSON if it starts like a string, a list or an object. */
function varyList(values: Json[]): string {
  const isWord = (value: Json) =>
    typeof value === 'string' ? /^[a-z][\w-]*$/i.test(value) : !value || typeof value !== 'object';
  const json = JSON.stringify(values).slice(1, -1);
  return values.every(isWord) || !/^["[{]/.test(json) ? values.map(wordValue).join(',') : json;
}

/** Without its `set`, a comparison is repeated alone, with its share of alpha. */
export function comparisonWords(
  comparison: ComparisonRecord,
  counts: string[],
  set = [comparison],
): string[] {
  const { asked, margin, tests, keep, a, b } = comparison;
  // A scenario whose sides were identical does not say which test the command asked for.
  const { method, alpha } = set.find((it) => it.method !== 'identical') ?? comparison;
  const each = method === 'sequential' ? alpha : alpha / tests;
  const thresholds = [
    ...flag('--alpha', Number((each * set.length).toPrecision(12)), 0.05),
    ...flag('--margin', margin, 0.05),
    ...flag('--require', comparison.require),
  ];
  if (!asked) {
    const measure = measureOf(comparison);
    const by = measure.kind === 'rate' && !b.score ? [] : ['--by', spellMeasure(measure)];
    return ['compare', '--plans', a.planId ?? '', b.planId ?? '', ...by, ...thresholds];
  }
  const scenario = set.length > 1 ? set.map((it) => it.scenario).join(',') : asked.scenario;
  return [
    ...['compare', ...setupWords({ ...asked, scenario })],
    ...assignments(asked.baseOptions, 'base.'),
    ...counts,
    ...flag('--base', asked.baseCommit ?? asked.base),
    ...flag('--base-game', asked.baseGame),
    ...thresholds,
    ...(method === 'paired' ? ['--fixed'] : []),
    ...scanFlags(b.scan),
    ...playFlags(asked, keep),
  ];
}

// What a plan's summary counts a run under. It has no Node built-ins, so pages can use it too.

import { isForeign } from '../formats/imported.js';
import { isFailure, type RunRecord } from '../formats/run-record.js';
import { taskOf } from '../motion/scan.js';

/** In a filter, a missing or empty text, such as a reason or a site: an address cannot hold one. */
export const NONE = '(none)';

/** In a summary of schema 1, the group of the reasons that had no room. No filter finds it. */
export const OTHER_REASONS = '(other reasons)';

/** An aborted run has no traits, as it is in none of a summary's shares. */
export interface TraitFilter {
  /** A failure's reason: its first line, in which any number stands for every other. */
  reason?: string;
  /** A failure's `fault.site`. */
  site?: string;
  /** One that the run reached. */
  milestone?: string;
  /** The kind of a finding, in a plan with `--motion`. */
  finding?: string;
  /** That finding's task. */
  task?: string;
  /** One that the run reported. `min`, `max` and `below` bound its last value. */
  metric?: string;
  min?: number;
  max?: number;
  below?: number;
}

/** The first line, with each number folded, so that one cause makes one group. */
function foldReason(reason: string): string {
  const [line = ''] = reason.split('\n', 1);
  return line.replace(/(?:(?<![\w)])-)?\d+(?:\.\d+)?(?:e[+-]?\d+)?/g, 'N');
}

export function reasonGroup(run: RunRecord): string {
  const { reason } = run;
  // Bot names differ from run to run, and would split one cause into many.
  return foldReason(isForeign(run) ? reason.replace(/ \(last standing: [^()]*\)$/, '') : reason);
}

/** As JSON, since SQLite ends a text at a NUL and cannot hold half a surrogate pair. */
const nameOf = (...parts: string[]) =>
  JSON.stringify(parts.map((part) => (part === NONE ? '' : part)));

/** Every metric's trait has a name between these two. */
export const METRIC_NAMES = ['["metric",', '["metric"-'] as const;

export const metricOf = (name: string): string => JSON.parse(name)[1];

/** By name. Only a metric's has a value other than 0. */
export function traitsOf(run: RunRecord): Map<string, number> {
  const traits = new Map<string, number>();
  const add = (...parts: string[]) => traits.set(nameOf(...parts), 0);
  if (run.verdict === 'aborted') return traits;
  if (isFailure(run.verdict)) {
    add('reason', reasonGroup(run));
    add('site', run.fault?.site ?? '');
  }
  for (const { name } of run.milestones) add('milestone', name);
  for (const finding of run.scan?.findings ?? []) {
    add('finding', finding.kind);
    add('finding', finding.kind, taskOf(finding) ?? '');
  }
  for (const [name, { last }] of Object.entries(run.metrics)) {
    if (Number.isFinite(last)) traits.set(nameOf('metric', name), last);
  }
  return traits;
}

/** The names of the traits that a filter asks for: its metric, and then the likely rarest. */
export function traitsWanted({ metric, finding, task, reason, site, milestone }: TraitFilter) {
  return [
    metric !== undefined && nameOf('metric', metric),
    finding !== undefined && nameOf('finding', finding, ...(task === undefined ? [] : [task])),
    reason !== undefined && nameOf('reason', foldReason(reason)),
    site !== undefined && nameOf('site', site),
    milestone !== undefined && nameOf('milestone', milestone),
  ].filter((name) => name !== false);
}

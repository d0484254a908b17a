// A trait is something that a plan's summary counts a run under. Pages import this file too.

import { isForeign } from '../formats/imported.js';
import { isFailure, type RunRecord } from '../formats/run-record.js';
import { taskOf } from '../motion/scan.js';

/** This stands for a missing or empty text in a filter, since an address cannot hold one. */
export const NONE = '(none)';

/** A summary of schema 1 groups the reasons that had no room under this. No filter finds it. */
export const OTHER_REASONS = '(other reasons)';

/** An aborted run has no traits, as it is in none of a summary's shares. */
export interface TraitFilter {
  /** This matches a failure's first line, in which any number stands for every other. */
  reason?: string;
  site?: string;
  milestone?: string;
  /** These match a finding's kind and task, in a plan with `--motion`. */
  finding?: string;
  task?: string;
  /** `min`, `max` and `below` bound the metric's last value. */
  metric?: string;
  min?: number;
  max?: number;
  below?: number;
}

/** Numbers are folded, so that one cause makes one group. */
function foldReason(reason: string): string {
  const [line = ''] = reason.split('\n', 1);
  return line.replace(/(?:(?<![\w)])-)?\d+(?:\.\d+)?(?:e[+-]?\d+)?/g, 'N');
}

export function reasonGroup(run: RunRecord): string {
  const { reason } = run;
  // Bot names differ from run to run, and would split one cause into many.
  return foldReason(isForeign(run) ? reason.replace(/ \(last standing: [^()]*\)$/, '') : reason);
}

/** A name is JSON, since SQLite ends a text at a NUL and cannot hold half a surrogate pair. */
const nameOf = (...parts: string[]) =>
  JSON.stringify(parts.map((part) => (part === NONE ? '' : part)));

/** Every metric's trait has a name between these two. */
export const METRIC_NAMES = ['["metric",', '["metric"-'] as const;

export const metricOf = (name: string): string => JSON.parse(name)[1];

/** Only a metric's trait has a value other than 0. */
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

/** The metric's trait comes first, and then the likely rarest. */
export function traitsWanted({ metric, finding, task, reason, site, milestone }: TraitFilter) {
  return [
    metric !== undefined && nameOf('metric', metric),
    finding !== undefined && nameOf('finding', finding, ...(task === undefined ? [] : [task])),
    reason !== undefined && nameOf('reason', foldReason(reason)),
    site !== undefined && nameOf('site', site),
    milestone !== undefined && nameOf('milestone', milestone),
  ].filter((name) => name !== false);
}

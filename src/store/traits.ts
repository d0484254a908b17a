// A trait is something that a plan's summary counts a run under. Pages import this file too.

import { isForeign } from '../formats/imported.js';
import { isFailure, type RunRecord } from '../formats/run-record.js';
import { allowPatternOf } from '../formats/symptom.js';
import { taskOf } from '../motion/scan.js';

/** This stands for a missing or empty text in a filter, since an address cannot hold one. */
export const NONE = '(none)';

/** A summary of schema 1 groups the reasons that had no room under this. No filter finds it. */
export const OTHER_REASONS = '(other reasons)';

/** An aborted run has no traits, as it is in none of a summary's shares. */
export interface TraitFilter {
  /** This matches any part of a failure's first line, in any case. A number stands for every other. */
  reason?: string;
  site?: string;
  /** This matches any part of a milestone's name, in any case. */
  milestone?: string;
  /** `reason` and `milestone` must match whole and in their case, as a summary groups them. */
  exact?: boolean;
  /** These match a finding's kind and task, in a plan with `--motion`. */
  finding?: string;
  task?: string;
  /** This is a symptom's kind, or its whole `allow` line. With the line of a logged error, `site` is that error's. */
  symptom?: string;
  /** `min`, `max` and `below` bound the metric's last value. */
  metric?: string;
  min?: number;
  max?: number;
  below?: number;
}

/** Numbers are folded, so that one cause makes one group. */
function foldReason(reason: string, mark = 'N'): string {
  const [line = ''] = reason.split('\n', 1);
  return line.replace(/(?:(?<![\w)])-)?\d+(?:\.\d+)?(?:e[+-]?\d+)?/g, mark);
}

/** Most runs of a plan repeat a few texts, so the answers for the latest are kept. */
function remembered(work: (text: string) => string): (text: string) => string {
  const answers = new Map<string, string>();
  return (text) => {
    const known = answers.get(text);
    if (known !== undefined) return known;
    if (answers.size >= 1000) answers.clear();
    return answers.set(text, work(text)).get(text) as string;
  };
}

const groupOf = remembered(foldReason);

export function reasonGroup(run: RunRecord): string {
  const { reason } = run;
  // Bot names differ from run to run, and would split one cause into many.
  return groupOf(isForeign(run) ? reason.replace(/ \(last standing: [^()]*\)$/, '') : reason);
}

/** A name is JSON, since SQLite ends a text at a NUL and cannot hold half a surrogate pair. */
const nameOf = (...parts: string[]) =>
  JSON.stringify(parts.map((part) => (part === NONE ? '' : part)));

const namer = (kind: string) => remembered((text) => nameOf(kind, text));
const NAME = {
  reason: namer('reason'),
  site: namer('site'),
  milestone: namer('milestone'),
  metric: namer('metric'),
};

/** Every metric's trait has a name between these two. */
export const METRIC_NAMES = ['["metric",', '["metric"-'] as const;

export const metricOf = (name: string): string => JSON.parse(name)[1];

/** Only a metric's trait has a value other than 0. */
export function traitsOf(run: RunRecord): Map<string, number> {
  const traits = new Map<string, number>();
  const add = (...parts: string[]) => traits.set(nameOf(...parts), 0);
  if (run.verdict === 'aborted') return traits;
  if (isFailure(run.verdict)) {
    traits.set(NAME.reason(reasonGroup(run)), 0);
    traits.set(reasonLineName(run), 0);
    traits.set(NAME.site(run.fault?.site ?? ''), 0);
  }
  for (const { name } of run.milestones) traits.set(NAME.milestone(name), 0);
  for (const finding of run.scan?.findings ?? []) {
    add('finding', finding.kind);
    add('finding', finding.kind, taskOf(finding) ?? '');
  }
  for (const symptom of run.symptoms ?? []) {
    const allow = allowPatternOf(symptom);
    add('symptom', symptom.kind);
    add('symptom', allow);
    if (symptom.kind === 'logged_error') add('symptom', allow, symptom.site ?? '');
  }
  for (const [name, { last }] of Object.entries(run.metrics)) {
    if (last !== null && Number.isFinite(last)) traits.set(NAME.metric(name), last);
  }
  return traits;
}

/** The whole line is a trait of its own only where its group leaves some of it out. */
function reasonLineName(run: RunRecord): string {
  const line = groupOf(run.reason);
  return line === reasonGroup(run) ? NAME.reason(line) : nameOf('reason line', line);
}

/** No text has this private character, whereas `N` for a number would match each letter n. */
const NUMBER_MARK = '\u{10fffd}';

/** Lowering and then raising joins ß with ss, and both sigmas. SQLite folds only ASCII. */
function foldCase(text: string): string {
  const upper = text.toLowerCase().toUpperCase().replaceAll('I\u0307', 'I').normalize('NFC');
  return upper.replace(/[\0\p{Cs}]/gu, '\ufffd');
}

/** A phrase is a text in which a filter looks for a part. */
export interface Phrase {
  kind: 'reason' | 'milestone';
  text: string;
}

/** Gives the run's phrases by the name of their trait, less those that are `known`. */
export function* phrasesOf(
  run: RunRecord,
  known: Map<string, Phrase>,
): Generator<[string, Phrase]> {
  const reason = isFailure(run.verdict) && reasonLineName(run);
  if (reason && !known.has(reason)) {
    // The second line is the reason as a summary shows it, so that a part of that is found too.
    const text = `${foldReason(run.reason, NUMBER_MARK)}\n${foldReason(run.reason)}`;
    yield [reason, { kind: 'reason', text: foldCase(text) }];
  }
  for (const milestone of run.milestones) {
    const name = NAME.milestone(milestone.name);
    if (!known.has(name)) yield [name, { kind: 'milestone', text: foldCase(milestone.name) }];
  }
}

/** Each is a trait's name, or a part of a phrase. The metric comes first, and then the likely rarest. */
export function traitsWanted(filter: TraitFilter): (string | Phrase)[] {
  const { metric, finding, task, reason, site, milestone, exact, symptom } = filter;
  const isErrorSite = site !== undefined && symptom?.startsWith('logged_error:');
  const isWhole = (typed: string) => exact || typed === NONE || typed === '';
  const reasonPart = (typed: string): Phrase => {
    const marked = foldReason(typed.trim(), NUMBER_MARK);
    const text = marked.includes(NUMBER_MARK) ? marked.replace(/\bN\b/g, NUMBER_MARK) : marked;
    return { kind: 'reason', text: foldCase(text) };
  };
  const wanted: (string | Phrase | false)[] = [
    metric !== undefined && nameOf('metric', metric),
    finding !== undefined && nameOf('finding', finding, ...(task === undefined ? [] : [task])),
    symptom !== undefined && nameOf('symptom', symptom, ...(isErrorSite ? [site] : [])),
    reason !== undefined &&
      (isWhole(reason) ? nameOf('reason', foldReason(reason)) : reasonPart(reason)),
    site !== undefined && !isErrorSite && nameOf('site', site),
    milestone !== undefined &&
      (isWhole(milestone)
        ? nameOf('milestone', milestone)
        : { kind: 'milestone', text: foldCase(milestone.trim()) }),
  ];
  return wanted.filter((it) => it !== false);
}

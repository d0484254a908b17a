// Each function of `runback/node` refuses an option that it would otherwise ignore, as the command
// refuses a flag that it does not have.

import { usageError } from './errors.js';
import { SYMPTOM_KINDS } from './formats/symptom.js';
import { didYouMean } from './game/nearest.js';
import { FILTER_RULES } from './jobs/history/history-filters.js';
import { checkValues, oneOf, RULES, type Rule, required } from './jobs/option-rules.js';
import { describeValue, isObject } from './state/json.js';

type AnyJob = (options: never) => Promise<unknown>;
/** A job's new option does not compile until it has a rule. */
type RulesOf<Job extends AnyJob> = Record<keyof NonNullable<Parameters<Job>[0]>, Rule>;

export function checked<Job extends AnyJob>(name: string, job: Job, rules: RulesOf<Job>): Job {
  return (async (options: unknown = {}) => {
    if (!isObject(options)) {
      throw usageError(`${name}() takes an object of options, not ${describeValue(options)}.`);
    }
    const known = Object.keys(rules);
    const stray = Object.keys(options).find(
      (it) => options[it] !== undefined && !known.includes(it),
    );
    if (stray !== undefined) {
      const elsewhere = known.includes('options')
        ? " A game's own options go under `options`."
        : '';
      throw usageError(
        `${name}() has no option "${stray}". ${didYouMean(stray, known)}${elsewhere}`,
      );
    }
    checkValues(options, rules);
    return job(options as never);
  }) as unknown as Job;
}

const { text, texts, boolean, object, callback, asWord, tick, keep, sample, share } = RULES;
const id = required(RULES.id);

const job = {
  ...{ game: text, results: text, cwd: text },
  ...{ signal: RULES.signal, onWarning: callback, onStop: callback, onIndexing: callback },
};
const setup = { words: texts, scenario: text, seed: asWord, options: object, limits: object };
const live = { pace: RULES.pace, queue: text, onLive: callback };
const debug = { inspect: boolean, breakAt: tick, onDebugger: callback };
const counts = { total: asWord, concurrent: asWord };
const playing = { ...live, ...counts, onLog: callback, onStart: callback, onProgress: callback };
const plan = { ...job, ...setup, ...playing, sample, keep, isolate: boolean };
const judging = { by: text, alpha: share, margin: share, require: oneOf(['better']) };
const replaying = { ...job, allowNewFields: boolean, onProgress: callback };
const target = { target: required(text), as: oneOf(['run', 'file']) };

export const OPTIONS = {
  job,
  again: { ...job, ...live, id, current: boolean },
  analyze: {
    ...{ ...replaying, ...target, tick, motion: object, onCapture: callback },
    ...{ replay: boolean, ahead: boolean, bot: boolean, current: boolean },
  },
  clean: { ...job, olderThanDays: RULES.amount, all: boolean, dryRun: boolean },
  compare: {
    ...plan,
    ...judging,
    base: text,
    baseGame: text,
    baseOptions: object,
    fixed: boolean,
    motion: RULES.motion,
  },
  comparePlans: { ...job, ...judging, a: id, b: id },
  deck: { ...job, host: RULES.host, port: RULES.port },
  diff: { ...replaying, a: id, b: id },
  doctor: {
    ...{ ...job, ...setup, total: asWord, sample, onProgress: callback },
    ...{ heavy: boolean, browser: boolean, budgetS: RULES.amount },
  },
  explore: {
    ...{ ...job, ...setup, concurrent: asWord, sample, budget: RULES.amount, ticks: RULES.limit },
    ...{ stopAt: RULES.stopAt, out: RULES.folder },
    ...{ onLive: callback, onStart: callback, onProgress: callback },
  },
  history: { ...job, ...FILTER_RULES },
  importRecords: { ...job, files: required(RULES.files), require: RULES.gates },
  init: { ...job, language: oneOf(['python', 'cpp']) },
  list: { ...job, scenario: text },
  menu: { ...job, ...setup, name: required(text) },
  openViewer: { ...job, ...target, target: required(RULES.viewed) },
  planResume: { ...job, ...playing, id, words: texts },
  planStart: { ...plan, motion: RULES.motion, require: RULES.gates, shard: text },
  query: {
    ...{ ...replaying, ...target, paths: texts, tick, from: tick, to: tick },
    ...{ agent: RULES.agent, writes: boolean, current: boolean },
  },
  replay: { ...replaying, ...debug, id, current: boolean, headed: boolean, onLog: callback },
  report: { ...job, id, format: text, out: RULES.file, command: callback },
  retry: {
    ...{ ...job, id, words: texts, concurrent: asWord, limits: object, keep },
    ...{ finding: RULES.finding, symptom: RULES.symptom, onLog: callback, onProgress: callback },
  },
  retryCases: { ...job, files: RULES.cases, id: RULES.id, onProgress: callback },
  show: { ...job, id },
  shrink: {
    ...job,
    id,
    out: required(RULES.file),
    symptom: oneOf(SYMPTOM_KINDS),
    budget: RULES.amount,
    onProgress: callback,
  },
  snapshot: { ...job, id, out: required(RULES.file), tick, onProgress: callback },
  start: {
    ...{ ...job, ...setup, ...debug, keep, pace: RULES.pace },
    ...{ onLive: callback, onLog: callback, onSeed: callback },
  },
  steerWatcher: { ...job, order: required(oneOf(['next', 'off'])) },
  stop: { ...job, target: text },
  sweep: { ...plan, vary: RULES.vary, by: text, motion: RULES.motion },
  worker: {
    ...{ ...job, queue: required(text), signal: required(RULES.signal) },
    ...{ words: texts, concurrent: asWord, name: text, onNews: callback },
  },
};

// This file works out a comparison's two sides: their builds, and the words that each gets.

import { RunbackError, usageError, type Warning } from '../../errors.js';
import type { ComparedSide, ComparisonRequest } from '../../formats/comparison-record.js';
import type { Measure } from '../../formats/measure.js';
import { matchName } from '../../game/nearest.js';
import type { Request, Resolved } from '../../game/request.js';
import { COUNT_WORDS, splitWords, type Word } from '../../game/words.js';
import { needGame, openProject } from '../../project/project.js';
import type { Job, JobOptions } from '../../schedule/job.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { chooseScan, type MotionOptions } from '../plan/choose-scan.js';
import { askedOf, type ResolvedPlan, resolvePlan } from '../plan/draft-plan.js';
import { spellWord, splitScenarios } from '../scenarios.js';
import { requestOf } from '../start.js';
import { chooseMeasure, type MeasureOptions, measurableBy } from '../summary/choose-measure.js';
import type { PairOptions } from './play-pairs.js';

/** With none of these and no `base.` word, A is the git revision HEAD. */
export interface BaseOptions {
  /** A is this git revision. */
  base?: string;
  /** A is this other adapter. */
  baseGame?: string;
  /** These options are for A alone, as the word `base.ilvl=100` sets one. */
  baseOptions?: Record<string, unknown>;
}

export interface ComparisonSetup extends Pick<Resolved, 'scenario' | 'seed' | 'concurrent'> {
  a: ComparedSide;
  b: ComparedSide;
  total: number;
  asked: ComparisonRequest;
  /** The two builds differ in nothing but comments and layout, if at all. */
  sameCode: boolean;
  /** Today's files or packages stand in for some of the revision's, which may hide a change. */
  baseIncomplete: boolean;
  ticksPerSecond: number | null;
  warnings: Warning[];
}

type SideOptions = JobOptions &
  Request &
  BaseOptions &
  MotionOptions &
  MeasureOptions & { isolate?: boolean };

const DEFAULT_PAIRS = 500;
const TODAY = 'the working tree';
const BASE_PREFIX = /^base\./i;

export async function resolveSides(
  job: Job,
  options: SideOptions,
): Promise<
  { setups: ComparisonSetup[]; several: boolean; measure: Measure } & Pick<PairOptions, 'loaded'>
> {
  const warnings: Warning[] = [];
  const warn = (warning: Warning) => {
    if (!warnings.some(({ message }) => message === warning.message)) warnings.push(warning);
    job.warn(warning);
  };
  const typed = splitWords(options.words ?? []);
  const baseWords = typed.filter(({ name }) => BASE_PREFIX.test(name)).map(withoutPrefix);
  const words = typed.filter(({ name }) => !BASE_PREFIX.test(name));
  const hasTotal = words.some(({ name }) => name.toLowerCase() === 'total');
  const total = options.total ?? (hasTotal ? undefined : DEFAULT_PAIRS);
  const request = { ...requestOf(options), total, words: words.map(spellWord) };

  const loading = job.startCurrentWorker();
  const ownOptions = baseWords.length > 0 || options.baseOptions !== undefined;
  const opening = openBase(job, loading, options, ownOptions, warn);
  // Both are waited for, so that no worker starts after the job has failed.
  await Promise.allSettled([loading, opening]);
  const today = await loading;
  const [base, label, baseCommit] = await opening;
  // Building a revision warns only of the parts that it had to take from today.
  const baseIncomplete = warnings.length > 0;
  const requests = await splitScenarios(today, request);
  const lacking = base === today ? [] : await optionsOnlyIn(today, base);
  const sideOf = ({ game, build }: WorkerClient, label: string, resolved: ResolvedPlan) => {
    const { options: given, limits, milestones, origin } = resolved;
    const setup = { game: game.name, build: build.hash, options: given, limits, milestones };
    return { label, ...setup, origin, isolate: options.isolate || game.isolate };
  };
  const overrules = options.isolate && !(base.game.isolate && today.game.isolate);
  const setups: ComparisonSetup[] = [];
  for (const asked of requests ?? [request]) {
    const b = await resolvePlan(job, today, asked);
    const forBase = requestForBase(asked, baseWords, options.baseOptions ?? {}, lacking, warn);
    const a = await resolveBase(job, base, label, forBase, b.scenario);
    setups.push({
      ...b,
      asked: {
        ...toRepeat(asked, baseWords, options),
        baseCommit,
        by: options.by,
        isolate: overrules || undefined,
      },
      a: sideOf(base, label, a),
      b: sideOf(today, TODAY, b),
      sameCode: base.build.codeHash === today.build.codeHash,
      baseIncomplete,
      ticksPerSecond: today.game.ticksPerSecond,
      warnings,
    });
  }
  const trials = setups.flatMap(({ scenario, a, b }) => [
    { worker: today, setup: { scenario, ...b } },
    { worker: base, setup: { scenario, ...a } },
  ]);
  const measure = await chooseMeasure(options.by, measurableBy(trials));
  const scan = chooseScan(job, today, options.motion || measure.kind === 'finding');
  if (scan && !base.game.hooks.includes('agents')) {
    throw usageError(
      `A (${label}) has no \`agents\` hook, so it has no findings to compare. Choose a base that has one.`,
    );
  }
  for (const { a, b } of setups) a.scan = b.scan = scan;
  const loaded = { A: base === today ? undefined : base, B: today };
  return { setups, several: requests !== undefined, measure, loaded };
}

function toRepeat(request: Request, baseWords: Word[], bases: BaseOptions): ComparisonRequest {
  const { words = [], ...asked } = askedOf(request);
  const { base, baseGame, baseOptions } = bases;
  const ofBase = baseWords.map((word) => `base.${spellWord(word)}`);
  return { ...asked, words: [...words, ...ofBase], base, baseGame, baseOptions };
}

function withoutPrefix(word: Word): Word {
  const name = word.name.replace(BASE_PREFIX, '');
  if (!matchName(name, COUNT_WORDS)) return { ...word, name };
  throw usageError(`${spellWord(word)} is refused: both sides play the same seeds. Drop "base.".`);
}

async function openBase(
  job: Job,
  today: Promise<WorkerClient>,
  options: SideOptions,
  ownOptions: boolean,
  warn: (warning: Warning) => void,
): Promise<[WorkerClient, label: string, commit?: string]> {
  const { baseGame } = options;
  const revision = options.base ?? (baseGame === undefined && !ownOptions ? 'HEAD' : undefined);
  if (revision === undefined && baseGame === undefined) return [await today, TODAY];
  const source = needGame(
    baseGame === undefined ? job.project : await openProject({ ...options, game: baseGame }),
  );
  if (revision === undefined) return [await job.startCurrentWorker(source), baseGame as string];
  const { buildRevision } = await import('../../project/revision/revision.js');
  const { label, commit, ...build } = await job.openBuild(async (buildsDir) => {
    const built = await buildRevision(source, revision, { buildsDir, warn, signal: job.signal });
    return { ...built.build, label: built.label, commit: built.commit };
  });
  return [
    await job.startWorker(build),
    baseGame === undefined ? label : `${baseGame} at ${label}`,
    commit,
  ];
}

async function optionsOnlyIn(today: WorkerClient, base: WorkerClient): Promise<string[]> {
  const [ours, theirs] = await Promise.all(
    [today, base].map((worker) => worker.call('describe', null, {})),
  );
  return Object.keys(ours?.options ?? {}).filter(
    (name) => !Object.hasOwn(theirs?.options ?? {}, name),
  );
}

/** A's defaults are its own, since a new default is a change too. */
function requestForBase(
  request: Request,
  baseWords: Word[],
  baseOptions: Record<string, unknown>,
  lacking: string[],
  warn: (warning: Warning) => void,
): Request {
  const replaced = [...baseWords.map(({ name }) => name), ...Object.keys(baseOptions)];
  const isShared = (typed: string) => {
    const name = matchName(typed, lacking);
    if (name)
      warn({
        code: 'option_missing',
        message: `A has no option "${name}", so it is set for B alone.`,
      });
    return !name && !matchName(typed, replaced);
  };
  const shared = (values: object = {}) =>
    Object.fromEntries(Object.entries(values).filter(([name]) => isShared(name)));
  return {
    ...request,
    words: [
      ...splitWords(request.words ?? []).filter(({ name }) => isShared(name)),
      ...baseWords,
    ].map(spellWord),
    options: { ...shared(request.options), ...baseOptions },
    limits: shared(request.limits),
  };
}

async function resolveBase(
  job: Job,
  base: WorkerClient,
  label: string,
  request: Request,
  scenario: string,
) {
  const resolved = await resolvePlan(job, base, request).catch((error) => {
    throw error instanceof RunbackError
      ? error.prefixed(`For A (${label}): `, error.form?.field && `base.${error.form.field}`)
      : error;
  });
  if (resolved.scenario === scenario) return resolved;
  throw usageError(
    `A (${label}) plays "${resolved.scenario}", and B "${scenario}". Both need the one scenario.`,
  );
}

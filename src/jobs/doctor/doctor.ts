import { usageError } from '../../errors.js';
import { matchName } from '../../game/nearest.js';
import type { Request, Resolved } from '../../game/request.js';
import { chooseSeeds, seedOrder } from '../../game/sample.js';
import { MAX_SEED, splitWords, type Word } from '../../game/words.js';
import { isOneWay } from '../../play/session.js';
import { Browser } from '../../runtimes/browser-check/browser.js';
import type { ClientCheck } from '../../runtimes/runtime.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { spellWord, splitScenarios } from '../scenarios.js';
import { requestOf } from '../start.js';
import type { BrowserResult } from './browser-check.js';
import { createBrowserCheck } from './browser-check.js';
import { CheckContext } from './check-context.js';
import { checkClient } from './client-check.js';
import type { CheckCoverage, RunCoverage } from './coverage.js';
import type { Diagnosis } from './diagnosis.js';
import { checkMenus } from './failure.js';
import type { CheckpointCost, DoctorNote } from './hook-notes.js';
import { checkIsolation, type Isolation } from './isolation.js';
import { SeedChecker } from './seed-checker.js';
import { TrialRunner } from './trial-runner.js';
import { onceForEachSite } from './warning-checks.js';

export interface DoctorOptions extends JobOptions, Omit<Request, 'concurrent'> {
  /** This number picks a sample of scattered seeds. With no `seed` either, one is rolled. */
  sample?: number;
  /** The doctor saves, loads and compares on every tick. */
  heavy?: boolean;
  /** The build is also played in Chromium, and compared with Node. */
  browser?: boolean;
  /** The doctor looks for this long. The default is 30, or as long as `total` takes. */
  budgetS?: number;
  onProgress?(progress: { seeds: number; total: number | undefined; share: number }): void;
}

export interface DoctorResult {
  faults: Diagnosis[];
  warnings: Diagnosis[];
  /** Time ran out before each check had run once, so an empty `faults` is no pass. */
  outOfTime: boolean;
  browser?: BrowserResult;
  /** A linked program's client has been put through the conformance suite. */
  client?: ClientCheck[];
  /** It is null if a fault, the budget or the runtime kept it from being tested. */
  isolation: Isolation | null;
  /** The notes say what may be a slip, and what could not be checked. */
  notes: DoctorNote[];
  /** The game lacks these hooks. */
  missingHooks: { hook: string; unlocks: string }[];
  /** It is null if no run could be timed. */
  checkpoint: CheckpointCost | null;
  /** These are the options and limits among the words given. */
  words: string[];
  budgetS?: number;
  game: string;
  /** The game is a one-way program, so only its reports were compared. */
  oneWay?: boolean;
  build: string;
  coverage: {
    scenarios: string[];
    /** The seeds run from this one on, in a row or in `sample`'s order. The scenarios take them in turn. */
    seed: number;
    sample?: number;
    seeds: number;
    plays: number;
    ticks: number;
    checks: CheckCoverage[];
    /** This run was checked furthest. It is null if no run could be checked. */
    furthest: RunCoverage | null;
    /** This many runs were not checked to their end. */
    cutShort: number;
    heavy: boolean;
    durationMs: number;
  };
}

const DEFAULT_BUDGET_S = 30;
/** This leaves room for all the seeds that the time allows. */
const MOST_SEEDS = 100_000;

/** Looks for whatever would keep a game's runs from repeating, and names the cause. */
export function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  return runJob(options, async (job) => {
    const chromium = options.browser ? job.own(await Browser.launch()) : undefined;
    const startMs = performance.now();
    job.workers.startSpares(2);
    const worker = await job.startCurrentWorker();
    if (chromium && worker.build.runtime)
      throw usageError(
        `--browser compares a game in Node with Chromium, and this is a ${worker.build.runtime}. Leave it out.`,
      );
    const { requests, words } = await resolveAll(job, worker, requestOf(options));
    const { total, seed: given } = requests[0] as (typeof requests)[number];
    const choice = chooseSeeds({ seed: given, sample: options.sample }, total ?? 1);
    const { seed } = choice;
    const { seedAt } = seedOrder(choice);
    const heavy = options.heavy ?? false;
    const runner = new TrialRunner(job, [worker, await job.startWorker(worker.build)]);
    const budgetMs = (options.budgetS ?? (total ? Infinity : DEFAULT_BUDGET_S)) * 1000;
    runner.deadlineMs = startMs + budgetMs;
    const context = new CheckContext(runner, worker.game, heavy);
    const browser = chromium && createBrowserCheck(job, chromium, worker, total !== undefined);
    const checker = new SeedChecker(context, budgetMs, browser);
    const { savingMs, leaksMs } = checker.shares;
    const isolationMs = !context.can('reuse') ? 0 : worker.game.isolate ? savingMs : leaksMs;
    const most = total ?? Math.min(MOST_SEEDS, choice.sample ? Infinity : MAX_SEED - seed + 1);
    const client = await checkClient(context, worker, {
      ...(requests[0] as Resolved),
      seed: seedAt(0),
    });
    let seeds = 0;
    const checkUpTo = async (count: number, keptMs: number) => {
      while (seeds < count && (seeds === 0 || runner.leftMs > keptMs) && !checker.gaveUp) {
        const { scenario, options: chosen, limits } = requests[seeds % requests.length] as Resolved;
        await checker.check({ scenario, options: chosen, limits, seed: seedAt(seeds++) });
        const share = Math.max(seeds / most, (performance.now() - startMs) / budgetMs);
        options.onProgress?.({ seeds, total, share: Math.min(1, share) });
      }
    };
    await checkUpTo(Math.min(most, requests.length), isolationMs);
    const isolation = await checkIsolation(context, [...checker.firsts.values()], isolationMs);
    context.failed(runner.overLimit);
    await checkUpTo(most, 0);
    if (worker.game.hooks.includes('menus')) {
      // The menus get a worker of their own, since a run may have taken the others down.
      const asked = await job.startWorker(worker.build);
      for (const { scenario } of requests) {
        const fault = await checkMenus(asked, { scenario, words }, seed);
        if (!fault) continue;
        context.add(fault);
        break;
      }
    }
    const unplayed = requests.slice(seeds).map(({ scenario }) => scenario);
    if (unplayed.length > 0) context.unchecked.add(`These scenarios: ${unplayed.join(', ')}.`);
    if (total && seeds < total && !checker.gaveUp)
      context.unchecked.add(`${total - seeds} of the ${total} seeds: time ran out.`);
    const { reach, ...found } = conclude(context, checker, isolation);
    return {
      ...found,
      outOfTime: reach.checks.some(({ status }) => status === 'out_of_time'),
      ...(browser && { browser: browser.conclude() }),
      client,
      words,
      budgetS: options.budgetS,
      game: worker.game.name,
      ...(isOneWay(worker.game) && { oneWay: true }),
      build: worker.build.hash,
      coverage: {
        scenarios: requests.slice(0, seeds).map(({ scenario }) => scenario),
        ...choice,
        seeds,
        plays: runner.plays,
        ticks: runner.ticks,
        ...reach,
        heavy,
        durationMs: Math.round(performance.now() - startMs),
      },
    };
  });
}

function conclude(
  context: CheckContext,
  { undecided, ignoredSeed }: SeedChecker,
  isolation: Isolation | null,
) {
  const { faults, unchecked, coverage, heavyStoppedAt } = context;
  if (heavyStoppedAt < Infinity)
    unchecked.add(`A load on every tick, from tick ${heavyStoppedAt} on.`);
  if (undecided.length > 0 && !context.known('similar_seeds')) {
    const where = undecided[0] === 'default' ? '' : ` in ${undecided.join(', ')}`;
    unchecked.add(`Whether neighbouring seeds start alike${where}: too few fitted in the time.`);
  }
  const ofSeeds = ignoredSeed.conclude();
  context.add(ofSeeds.fault);
  const { notes, ...rest } = context.hookNotes.conclude(context.game);
  const { realTimeUses } = context.runner;
  notes.push(...realTimeUses.notes());
  for (const message of [...unchecked, ...ofSeeds.unchecked])
    notes.push({ kind: 'not_checked', message });
  if (isolation && context.hasFault) isolation.optOutAdvised = false;
  // Without a fault, only time can have kept a check from running.
  coverage.ranOutOfTime ||= !context.hasFault;
  const warnings = [...onceForEachSite(context.warnings), ...realTimeUses.warnings()];
  return { faults, warnings, isolation, notes, ...rest, reach: coverage.conclude(context.known) };
}

/** Resolves every scenario, unless the request names some. */
async function resolveAll(job: Job, worker: WorkerClient, request: Request) {
  const context = {
    accepts: ['seed', 'total'] as ('seed' | 'total')[],
    configLimits: job.project.config.limits,
  };
  const options = Object.keys((await worker.call('describe', null, {})).options);
  const isScenario = ({ name, value }: Word) => value === undefined && !matchName(name, options);
  const named = request.scenario !== undefined || splitWords(request.words ?? []).some(isScenario);
  const requests = (await splitScenarios(
    worker,
    named ? request : { ...request, scenario: 'all' },
  )) ?? [request];
  const resolved = [];
  for (const one of requests) resolved.push(await worker.call('resolve', one, context));
  const isSetting = ({ name, value }: Word) =>
    value === undefined ? matchName(name, options) : !matchName(name, context.accepts);
  const words = splitWords(request.words ?? [])
    .filter(isSetting)
    .map(spellWord);
  return { requests: resolved, words };
}

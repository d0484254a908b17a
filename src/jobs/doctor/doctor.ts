import { matchName } from '../../game/nearest.js';
import type { Request, Resolved } from '../../game/request.js';
import { chooseSeeds, seedOrder } from '../../game/sample.js';
import { MAX_SEED, splitWords, type Word } from '../../game/words.js';
import { launchChromium } from '../../runtimes/page/chromium.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { spellWord, splitScenarios } from '../scenarios.js';
import { requestOf } from '../start.js';
import { BrowserCheck } from './browser-check.js';
import type { BrowserResult } from './browser-result.js';
import type { CheckCoverage, RunCoverage } from './coverage.js';
import type { Diagnosis } from './diagnose.js';
import { checkMenus } from './failure.js';
import type { CheckpointCost, Note } from './hook-notes.js';
import type { Isolation } from './isolation.js';
import { Examiner } from './seed-checker.js';
import { Lab } from './trial-runner.js';

export interface DoctorOptions extends JobOptions, Omit<Request, 'concurrent'> {
  /** The sample of scattered seeds. With no `seed` either, one is rolled. */
  sample?: number;
  /** Save, load and compare on every tick. */
  heavy?: boolean;
  /** Also play the build in Chromium, and compare it with Node. */
  browser?: boolean;
  /** How long to look. Default: 30, or as long as `total` takes. */
  budgetS?: number;
  onProgress?(progress: { seeds: number; total: number | undefined; share: number }): void;
}

export interface DoctorResult {
  faults: Diagnosis[];
  warnings: Diagnosis[];
  /** Time ran out before each check had run once, so an empty `faults` is no pass. */
  outOfTime: boolean;
  browser?: BrowserResult;
  /** Null where a fault, or the budget, kept it from being tested. */
  isolation: Isolation | null;
  /** What may be a slip, and what could not be checked. */
  notes: Note[];
  /** Each hook that the game lacks, and what it would give. */
  missingHooks: { hook: string; unlocks: string }[];
  /** Null if no run could be timed. */
  checkpoint: CheckpointCost | null;
  /** The options and limits among the words given. */
  words: string[];
  budgetS?: number;
  game: string;
  build: string;
  coverage: {
    scenarios: string[];
    /** `seeds` from `seed` on, in a row or in `sample`'s order. The scenarios take them in turn. */
    seed: number;
    sample?: number;
    seeds: number;
    plays: number;
    ticks: number;
    checks: CheckCoverage[];
    /** The run that was checked furthest. Null if no run could be checked. */
    furthest: RunCoverage | null;
    /** Runs that were not checked to their end. */
    cutShort: number;
    heavy: boolean;
    durationMs: number;
  };
}

const DEFAULT_BUDGET_S = 30;
/** Room for the seeds that the time allows. */
const MOST_SEEDS = 100_000;

/** Looks for whatever would keep a game's runs from repeating, and names the cause. */
export function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  return runJob(options, async (job) => {
    const chromium = options.browser ? job.own(await launchChromium()) : undefined;
    const startMs = performance.now();
    job.warmUp(2);
    const worker = await job.startCurrentWorker();
    const { requests, words } = await resolveAll(job, worker, requestOf(options));
    const { total, seed: given } = requests[0] as (typeof requests)[number];
    const choice = chooseSeeds({ seed: given, sample: options.sample }, total ?? 1);
    const { seed } = choice;
    const { seedAt } = seedOrder(choice);
    const heavy = options.heavy ?? false;
    const lab = new Lab(job, [worker, await job.startWorker(worker.build)]);
    const budgetMs = (options.budgetS ?? (total ? Infinity : DEFAULT_BUDGET_S)) * 1000;
    lab.deadlineMs = startMs + budgetMs;
    const examiner = new Examiner(lab, worker.game, heavy, budgetMs);
    examiner.browser = chromium && new BrowserCheck(job, chromium, worker, total !== undefined);
    const most = total ?? Math.min(MOST_SEEDS, choice.sample ? Infinity : MAX_SEED - seed + 1);
    let seeds = 0;
    const examineUpTo = async (count: number, keptMs: number) => {
      while (seeds < count && (seeds === 0 || lab.leftMs > keptMs) && !examiner.gaveUp) {
        const { scenario, options: chosen, limits } = requests[seeds % requests.length] as Resolved;
        await examiner.examine({ scenario, options: chosen, limits, seed: seedAt(seeds++) });
        const share = Math.max(seeds / most, (performance.now() - startMs) / budgetMs);
        options.onProgress?.({ seeds, total, share: Math.min(1, share) });
      }
    };
    await examineUpTo(Math.min(most, requests.length), examiner.isolationMs);
    await examiner.testIsolation(job);
    await examineUpTo(most, 0);
    if (worker.game.hooks.includes('menus')) {
      // In a worker of its own, since a run may have taken the others down.
      const asked = await job.startWorker(worker.build);
      for (const { scenario } of requests) {
        const fault = await checkMenus(asked, { scenario, words }, seed);
        if (!fault) continue;
        examiner.findings.add(fault);
        break;
      }
    }
    const unplayed = requests.slice(seeds).map(({ scenario }) => scenario);
    if (unplayed.length > 0) examiner.skipped(`These scenarios: ${unplayed.join(', ')}.`);
    if (total && seeds < total && !examiner.gaveUp)
      examiner.skipped(`${total - seeds} of the ${total} seeds: time ran out.`);
    const { reach, ...found } = examiner.conclude();
    return {
      ...found,
      outOfTime: reach.checks.some(({ status }) => status === 'out_of_time'),
      ...(examiner.browser && { browser: examiner.browser.conclude() }),
      words,
      budgetS: options.budgetS,
      game: worker.game.name,
      build: worker.build.hash,
      coverage: {
        scenarios: requests.slice(0, seeds).map(({ scenario }) => scenario),
        ...choice,
        seeds,
        plays: lab.plays,
        ticks: lab.ticks,
        ...reach,
        heavy,
        durationMs: Math.round(performance.now() - startMs),
      },
    };
  });
}

/** With no scenario named, all of them. */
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

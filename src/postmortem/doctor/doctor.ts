import { matchName } from '../../game/nearest.js';
import type { Request } from '../../game/request.js';
import { splitWords, type Word } from '../../game/words.js';
import { type Job, type JobOptions, runJob } from '../../plans/job.js';
import { splitScenarios } from '../../plans/scenarios.js';
import { firstSeed } from '../../plans/seeds.js';
import { requestOf } from '../../plans/start.js';
import { launchChromium } from '../../workers/browser/chromium.js';
import type { Player } from '../../workers/player.js';
import { BrowserCheck } from './browser.js';
import type { BrowserResult } from './browser-result.js';
import type { Diagnosis } from './diagnose.js';
import { Examiner } from './examiner.js';
import { Lab } from './lab.js';

export interface DoctorOptions extends JobOptions, Omit<Request, 'concurrent'> {
  /** Save, load and compare on every tick. */
  heavy?: boolean;
  /** Also play the build in Chromium, and compare it with Node. */
  browser?: boolean;
  /** How long to look, where no `total` is given. Default: 30. */
  budgetS?: number;
  onProgress?(progress: { seeds: number; total: number | undefined; share: number }): void;
}

export interface DoctorResult {
  faults: Diagnosis[];
  warnings: Diagnosis[];
  browser?: BrowserResult;
  game: string;
  build: string;
  coverage: {
    scenarios: string[];
    /** `seeds` in a row from `seed`, shared out among the scenarios in turn. */
    seed: number;
    seeds: number;
    plays: number;
    ticks: number;
    /** Runs that were too long to check to their end. */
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
    const player = await job.playerOnCurrent();
    const requests = await resolveAll(job, player, requestOf(options));
    const { total, seed: given } = requests[0] as (typeof requests)[number];
    const seed = firstSeed(given, total ?? (given === undefined ? MOST_SEEDS : 1));
    const heavy = options.heavy ?? false;
    const lab = new Lab(job, [player, await job.playerOn(player.build)]);
    const examiner = new Examiner(lab, player.game.hooks, heavy);
    examiner.browser = chromium && new BrowserCheck(job, chromium, player, total !== undefined);
    const budgetMs = (options.budgetS ?? DEFAULT_BUDGET_S) * 1000;
    let seeds = 0;
    for (let share = 0; share < 1 && seeds < (total ?? MOST_SEEDS); ) {
      const {
        scenario,
        options: words,
        limits,
      } = requests[seeds % requests.length] as (typeof requests)[number];
      await examiner.examine({ scenario, options: words, limits, seed: seed + seeds++ });
      share = total ? seeds / total : (performance.now() - startMs) / budgetMs;
      options.onProgress?.({ seeds, total, share: Math.min(1, share) });
    }
    return {
      ...examiner.conclude(),
      ...(examiner.browser && { browser: examiner.browser.conclude() }),
      game: player.game.name,
      build: player.build.hash,
      coverage: {
        scenarios: requests.slice(0, seeds).map(({ scenario }) => scenario),
        seed,
        seeds,
        plays: lab.plays,
        ticks: lab.ticks,
        cutShort: examiner.cutShort,
        heavy,
        durationMs: Math.round(performance.now() - startMs),
      },
    };
  });
}

/** With no scenario named, all of them. */
async function resolveAll(job: Job, player: Player, request: Request) {
  const context = {
    accepts: ['seed', 'total'] as ('seed' | 'total')[],
    configLimits: job.project.config.limits,
  };
  const options = Object.keys((await player.call('describe', null, {})).options);
  const isScenario = ({ name, value }: Word) => value === undefined && !matchName(name, options);
  const named = request.scenario !== undefined || splitWords(request.words ?? []).some(isScenario);
  const requests = (await splitScenarios(
    player,
    named ? request : { ...request, scenario: 'all' },
  )) ?? [request];
  const resolved = [];
  for (const one of requests) resolved.push(await player.call('resolve', one, context));
  return resolved;
}

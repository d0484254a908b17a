import { matchName } from '../../game/nearest.js';
import type { Request, Resolved } from '../../game/request.js';
import { MAX_SEED, splitWords, type Word } from '../../game/words.js';
import { type Job, type JobOptions, runJob } from '../../plans/job.js';
import { firstSeed } from '../../plans/pool/seeds.js';
import { spellWord, splitScenarios } from '../../plans/scenarios.js';
import { requestOf } from '../../plans/start.js';
import { launchChromium } from '../../workers/browser/chromium.js';
import type { Player } from '../../workers/player.js';
import { BrowserCheck } from './browser.js';
import type { BrowserResult } from './browser-result.js';
import type { Diagnosis } from './diagnose.js';
import { Examiner } from './examiner.js';
import { checkMenus } from './failure.js';
import type { CheckpointCost, Note } from './hook-notes.js';
import { Lab } from './lab.js';

export interface DoctorOptions extends JobOptions, Omit<Request, 'concurrent'> {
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
  browser?: BrowserResult;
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
/** A seed is played some 25 times, so one play gets a small share of the budget. */
const PLAYS_PER_BUDGET = 50;
const MIN_PLAY_MS = 200;
const UNHURRIED_PLAY_MS = 1500;

/** Looks for whatever would keep a game's runs from repeating, and names the cause. */
export function doctor(options: DoctorOptions = {}): Promise<DoctorResult> {
  return runJob(options, async (job) => {
    const chromium = options.browser ? job.own(await launchChromium()) : undefined;
    const startMs = performance.now();
    job.warmUp(2);
    const player = await job.playerOnCurrent();
    const { requests, words } = await resolveAll(job, player, requestOf(options));
    const { total, seed: given } = requests[0] as (typeof requests)[number];
    const seed = firstSeed(given, total ?? (given === undefined ? MOST_SEEDS : 1));
    const heavy = options.heavy ?? false;
    const lab = new Lab(job, [player, await job.playerOn(player.build)]);
    const budgetMs = (options.budgetS ?? (total ? Infinity : DEFAULT_BUDGET_S)) * 1000;
    const longestPlayMs =
      budgetMs === Infinity
        ? UNHURRIED_PLAY_MS
        : Math.max(MIN_PLAY_MS, budgetMs / PLAYS_PER_BUDGET);
    lab.deadlineMs = startMs + budgetMs;
    const examiner = new Examiner(lab, player.game.hooks, heavy, longestPlayMs);
    examiner.browser = chromium && new BrowserCheck(job, chromium, player, total !== undefined);
    const most = total ?? Math.min(MOST_SEEDS, MAX_SEED - seed + 1);
    let seeds = 0;
    do {
      const { scenario, options: chosen, limits } = requests[seeds % requests.length] as Resolved;
      await examiner.examine({ scenario, options: chosen, limits, seed: seed + seeds++ });
      const share = Math.max(seeds / most, (performance.now() - startMs) / budgetMs);
      options.onProgress?.({ seeds, total, share: Math.min(1, share) });
    } while (seeds < most && !lab.late && !examiner.gaveUp);
    if (player.game.hooks.includes('menus')) {
      // In a worker of its own, since a run may have taken the others down.
      const asked = await job.playerOn(player.build);
      for (const { scenario } of requests) {
        const fault = await checkMenus(asked, { scenario, words }, seed);
        if (!fault) continue;
        examiner.add(fault);
        break;
      }
    }
    const unplayed = requests.slice(seeds).map(({ scenario }) => scenario);
    if (unplayed.length > 0) examiner.skipped(`These scenarios: ${unplayed.join(', ')}.`);
    return {
      ...examiner.conclude(),
      ...(examiner.browser && { browser: examiner.browser.conclude() }),
      words,
      budgetS: options.budgetS,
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
  const isSetting = ({ name, value }: Word) =>
    value === undefined ? matchName(name, options) : !matchName(name, context.accepts);
  const words = splitWords(request.words ?? [])
    .filter(isSetting)
    .map(spellWord);
  return { requests: resolved, words };
}

import { usageError, type Warning } from '../errors.js';
import type { MotionSettings } from '../game/config.js';
import type { Request } from '../game/request.js';
import type { ScanSettings } from '../motion/scan.js';
import { MOTION_NAMES, mergeMotion, motionProblem } from '../motion/settings.js';
import { SCHEMA } from '../play/record.js';
import { hash } from '../state/hash.js';
import { newPlanId } from '../store/ids.js';
import type { Keep, PlanRecord, ScanSummary } from '../store/plan-record.js';
import type { Played, Player } from '../workers/player.js';
import type { PlaySpec } from '../workers/protocol.js';
import { type Job, type JobOptions, type LogOptions, passLog, runJob } from './job.js';
import { checkTotal, chooseConcurrency, LIKELY_WORKERS, playSeeds } from './pool.js';
import { essenceOf } from './probe.js';
import { firstSeed, SeedQueue } from './seeds.js';
import { requestOf } from './start.js';
import { Tally } from './tally.js';

export interface Progress {
  finished: number;
  successes: number;
  total: number;
}

export interface PlanOptions extends JobOptions, LogOptions, Request {
  /** Default: `failures`. */
  keep?: Keep;
  /** Fresh module state for every run, whatever the probe finds. */
  isolate?: boolean;
  /** Look for findings in every window of every run. Thresholds here win over the config's. */
  motion?: boolean | Partial<MotionSettings>;
  /** Receives the plan's first line, before any run. */
  onStart?(plan: PlanRecord): void;
  onProgress?(progress: Progress): void;
}

/** Plays a plan and stores its records. A stopped plan gives its summary so far. */
export function planStart(options: PlanOptions): Promise<PlanRecord> {
  return runJob(options, async (job) => {
    job.warmUp(LIKELY_WORKERS);
    const player = await job.playerOnCurrent();
    const plan = await draftPlan(job, player, options);
    job.store.append('plans', plan);
    options.onStart?.(plan);
    return playPlan(job, player, plan, options);
  });
}

async function draftPlan(job: Job, player: Player, options: PlanOptions): Promise<PlanRecord> {
  const { limits: configLimits } = job.project.config;
  const request = await player.call('resolve', requestOf(options), {
    accepts: ['seed', 'total', 'concurrent'],
    configLimits,
  });
  const { total, milestones } = request;
  if (total === undefined) throw usageError('A plan needs its number of runs, such as total=100.');
  checkTotal(job, total);
  return {
    schema: SCHEMA,
    id: newPlanId(),
    state: 'running',
    game: player.game.name,
    build: player.build.hash,
    node: process.version,
    scenario: request.scenario,
    seed: firstSeed(request.seed, total),
    options: request.options,
    limits: request.limits,
    total,
    concurrent: chooseConcurrency(job, request.concurrent, total),
    isolate: options.isolate ?? false,
    keep: options.keep ?? 'failures',
    milestones,
    ticksPerSecond: player.game.ticksPerSecond,
    ...new Tally(milestones, await chooseScan(job, player, options)).summarize(),
    warnings: [],
    pid: process.pid,
    startedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

async function chooseScan(
  job: Job,
  player: Player,
  { motion }: PlanOptions,
): Promise<ScanSettings | undefined> {
  if (!motion) return undefined;
  const asked = motion === true ? {} : motion;
  const problem = motionProblem(asked, 'motion');
  if (problem) throw usageError(problem);
  if (!(await player.call('hasAgents'))) {
    throw usageError(
      `--motion watches a game's agents, and ${player.game.name} has no \`agents\` hook. ` +
        'Add agents(world), which returns a list of { id, x, y }.',
    );
  }
  const configured = job.project.config.motion;
  const settings = mergeMotion(configured, asked);
  const usual = [mergeMotion(), mergeMotion(configured)];
  const changed = MOTION_NAMES.filter((name) => usual.some((it) => it[name] !== settings[name]));
  return { settings, changed: Object.fromEntries(changed.map((name) => [name, settings[name]])) };
}

async function playPlan(job: Job, player: Player, draft: PlanRecord, options: PlanOptions) {
  const plan: PlanRecord = { ...draft, warnings: [...draft.warnings] };
  const startMs = performance.now();
  const tally = new Tally(plan.milestones, plan.scan);
  const sameness = new Sameness();
  const spec: PlaySpec = {
    scenario: plan.scenario,
    options: plan.options,
    limits: plan.limits,
    planId: plan.id,
    keep: plan.keep,
    isolate: plan.isolate,
    fullLog: options.onLog !== undefined,
    hashInputs: true,
    scan: plan.scan,
  };
  const warn = (warning: Warning) => {
    plan.warnings.push(warning);
    job.warn(warning);
  };

  await playSeeds(job, player, {
    spec,
    seeds: SeedQueue.range(plan.seed, plan.total),
    concurrent: plan.concurrent,
    onWarning(warning) {
      warn(warning);
      // Stored at once, so that the plan remembers it even if it is killed.
      plan.isolate = true;
      job.store.append('plans', plan);
    },
    onRuns(runs) {
      job.store.appendRuns(plan.id, runs);
      for (const run of runs) {
        tally.add(run.record);
        sameness.add(run);
        if (spec.fullLog) passLog(options, run);
      }
      spec.hashInputs = sameness.holds;
      options.onProgress?.({
        finished: tally.finished,
        successes: tally.successes,
        total: plan.total,
      });
    },
  });

  Object.assign(plan, tally.summarize());
  if (sameness.holds && plan.finished > 1) {
    plan.interval = null;
    warn({
      code: 'seed_ignored',
      message:
        `All ${plan.finished} seeds gave the same run, so this is one result and not a rate. ` +
        'Use `seed` in create(), or `random` in the bot.',
    });
  }
  if (plan.scan?.cutShort) warn(scanCutShort(plan.scan.cutShort));
  plan.state = plan.finished === plan.total ? 'completed' : 'interrupted';
  plan.durationMs = Math.round(performance.now() - startMs);
  job.store.append('plans', plan);
  return plan;
}

function scanCutShort({ runs, seed, error }: NonNullable<ScanSummary['cutShort']>): Warning {
  return {
    code: 'scan_failed',
    message: `The scan of ${runs} of the runs stopped early, and their verdicts stand. Seed ${seed}, ${error}`,
  };
}

/** Whether every run so far was the same one. */
class Sameness {
  holds = true;
  private first: string | undefined;

  add({ record, notes }: Played): void {
    if (!this.holds) return;
    const signature = hash([essenceOf(record), notes.inputsHash ?? null]);
    this.first ??= signature;
    // A run that left no state says nothing about what its seed did.
    this.holds = signature === this.first && record.stateHash !== null;
  }
}

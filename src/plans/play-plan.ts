// Plays plans whose first lines are stored. Nothing but that line says what a plan plays.
import type { Build } from '../build/build.js';
import type { Warning } from '../errors.js';
import { hash } from '../state/hash.js';
import { wilson } from '../stats/wilson.js';
import type { PlanRecord, ScanSummary } from '../store/plan-record.js';
import type { Played, Player } from '../workers/player.js';
import type { PlaySpec } from '../workers/protocol.js';
import { GateTally } from './gates.js';
import { type Job, type LogOptions, passLog } from './job.js';
import { type PoolWork, playSeeds } from './pool.js';
import type { Standing } from './presence.js';
import { essenceOf } from './probe.js';
import { SeedQueue } from './seeds.js';
import { Tally } from './tally.js';

/** A gate's metric that this many runs have not reported is probably mistyped. */
const DOUBT_AFTER_RUNS = 10;

export interface Progress {
  finished: number;
  successes: number;
  total: number;
}

export interface PlayOptions extends LogOptions {
  /** Receives each plan's first line, before any of its runs. */
  onStart?(plan: PlanRecord): void;
  /** Counts over all the plans. */
  onProgress?(progress: Progress): void;
}

/** One after another. After a stop, those not begun are stored as interrupted. */
export async function playPlans(
  job: Job,
  player: Player,
  drafts: PlanRecord[],
  { onStart, onProgress, onLog }: PlayOptions,
): Promise<PlanRecord[]> {
  const played: PlanRecord[] = [];
  const total = drafts.reduce((sum, plan) => sum + plan.total, 0);
  const before = { finished: 0, successes: 0 };
  const options: PlayOptions = {
    onLog,
    onProgress: ({ finished, successes }) =>
      onProgress?.({
        finished: before.finished + finished,
        successes: before.successes + successes,
        total,
      }),
  };
  // A worker gives each plan fresh modules, but an external package lives as long as its process.
  const shareWorkers = drafts.length === 1 || !job.project.config.bundle?.external?.length;
  const crew: PoolWork['crew'] = [];
  if (!shareWorkers) job.dropSpares();
  for (const draft of drafts) {
    if (job.signal.aborted) break;
    onStart?.(draft);
    const plan = await (shareWorkers
      ? playPlan(job, player, draft, options, crew)
      : job.within(undefined, (part) => playPlan(part, player.build, draft, options)));
    played.push(plan);
    before.finished += plan.finished;
    before.successes += plan.successes;
  }
  const rest = drafts
    .slice(played.length)
    .map((it): PlanRecord => ({ ...it, state: 'interrupted' }));
  if (rest.length > 0) job.store.append('plans', ...rest);
  return [...played, ...rest];
}

function standingOf({ finished, successes, total }: Progress): Standing {
  const known = finished > 0;
  return {
    total,
    finished,
    successes,
    rate: known ? successes / finished : null,
    interval: known ? wilson(successes, finished) : null,
  };
}

function specOf(plan: PlanRecord, fullLog: boolean): PlaySpec {
  const { scenario, options, limits, id: planId, keep, isolate, scan } = plan;
  return { scenario, options, limits, planId, keep, isolate, fullLog, hashInputs: true, scan };
}

/** `on` is the plan's build, or a worker that has it. */
async function playPlan(
  job: Job,
  on: Player | Build,
  draft: PlanRecord,
  options: PlayOptions,
  crew?: PoolWork['crew'],
): Promise<PlanRecord> {
  const plan: PlanRecord = { ...draft, warnings: [...draft.warnings] };
  const startMs = performance.now();
  const tally = new Tally(plan.milestones, plan.scan);
  const sameness = new Sameness();
  const gates = new GateTally(plan.gates ?? []);
  const spec = specOf(plan, options.onLog !== undefined);
  let doubted = !plan.gates;
  const warn = (warning: Warning) => {
    plan.warnings.push(warning);
    job.warn(warning);
  };

  const hide = job.presence.show('plan', plan, () => standingOf({ ...tally, total: plan.total }));
  await playSeeds(job, on, {
    spec,
    crew,
    seeds: SeedQueue.range(plan.seed, plan.total),
    concurrent: plan.concurrent,
    onWarning(warning) {
      warn(warning);
      // Stored at once, so that the plan remembers it even if it is killed.
      plan.isolate = true;
      job.store.append('plans', plan);
    },
    onAborted(runs) {
      job.store.appendRuns(plan.id, runs);
      for (const { record } of runs) tally.add(record);
    },
    onRuns(runs) {
      job.store.appendRuns(plan.id, runs);
      for (const run of runs) {
        tally.add(run.record);
        gates.add(run.record);
        sameness.add(run);
        if (spec.fullLog) passLog(options, run);
      }
      spec.hashInputs = sameness.holds;
      if (!doubted && tally.finished >= DOUBT_AFTER_RUNS && tally.finished < plan.total) {
        doubted = true;
        for (const doubt of gates.doubts(Object.keys(tally.summarize().metrics))) job.warn(doubt);
      }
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
  if (plan.gates) plan.gates = gates.judge(plan);
  plan.durationMs = Math.round(performance.now() - startMs);
  job.store.append('plans', plan);
  hide();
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

// A shard is one share of a plan's seeds. All shards have one id, and mark their records.
import { usageError } from '../../errors.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import type { RunRecord, Shard } from '../../formats/run-record.js';
import { seedOrder } from '../../game/sample.js';
import { hash } from '../../state/hash.js';
import { derivedPlanId } from '../../store/ids.js';
import type { PlayedRun } from '../../workers/batch-progress.js';

type Share = Pick<Shard, 'index' | 'count'>;

const MAX_SHARDS = 10_000;
/** What a plan's checks find cannot be worked out from the records, so they carry it. */
const CHECK_CODES = ['module_state', 'nondeterministic'];

export function parseShard(typed: string): Share {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(String(typed).trim())?.map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw usageError(
    `--shard ${typed} is refused. It takes K/N, such as 2/4, with K from 1 to N, and N up to ${MAX_SHARDS}.`,
  );
}

/** A shard has a stretch of the plan's seeds, in their order. Two differ by one run at most. */
export function seedsOf(shard: Shard): { seed: number; total: number } {
  const { index, count, total } = shard;
  const before = (share: number) => Math.floor(((share - 1) * total) / count);
  return { seed: seedOrder(shard).seedAt(before(index)), total: before(index + 1) - before(index) };
}

/** Gives the index of the shard that has a seed. */
export function shardFinder(whole: Omit<Shard, 'index'>): (seed: number) => number {
  const { positionOf } = seedOrder(whole);
  return (seed) => Math.ceil(((positionOf(seed) + 1) * whole.count) / whole.total);
}

function idOf({ build, scenario, options, limits }: RunRecord | PlanRecord, shard: Shard): string {
  const { seed, sample, total, scan } = shard;
  const seeds = sample === undefined ? seed : [seed, sample];
  return derivedPlanId(
    hash([build, scenario, seeds, options, { ...limits }, total, { ...scan?.settings }]),
  );
}

/** Gives the first line of one shard. Every machine works out the same id. */
export function draftShard(whole: PlanRecord, share: Share): PlanRecord {
  const { seed, sample, total, milestones, isolate } = whole;
  if (share.count > total) {
    throw usageError(`total=${total} cannot fill ${share.count} shards. Use ${total} or fewer.`);
  }
  const scan = whole.scan && { settings: whole.scan.settings, changed: whole.scan.changed };
  const shard: Shard = {
    ...share,
    seed,
    sample,
    total,
    milestones,
    ...(scan && { scan }),
    isolate,
  };
  const seeds = seedsOf(shard);
  const concurrent = Math.min(whole.concurrent, seeds.total);
  return { ...whole, id: idOf(whole, shard), ...seeds, concurrent, shard };
}

/** An edited total would pass part of a plan off as all of it. */
export function fitsItsShard(run: RunRecord): boolean {
  const { shard, seed, planId } = run;
  if (!shard) return true;
  const inRange = shard.index >= 1 && shard.index <= shard.count;
  return inRange && shard.index === shardFinder(shard)(seed) && planId === idOf(run, shard);
}

/** Adds what a worker cannot know: what the plan's checks found, and the shard of a joined plan's seed. */
export function markShard(
  { shard, shards, warnings: all }: PlanRecord,
  runs: PlayedRun[],
): PlayedRun[] {
  const warnings = all.filter(({ code }) => CHECK_CODES.includes(code));
  const split = shard ?? shards;
  if (!split || (shard && warnings.length === 0)) return runs;
  const { count, seed, sample, total, milestones, scan, isolate } = split;
  const whole = { count, seed, sample, total, milestones, scan, isolate };
  const indexOf = shardFinder(split);
  return runs.map((run) => {
    const own = { index: indexOf(run.record.seed), ...whole, inputsHash: run.observed.playHash };
    const record = { ...run.record, shard: { ...own, ...(warnings.length > 0 && { warnings }) } };
    return { ...run, record, recordText: JSON.stringify(record) };
  });
}

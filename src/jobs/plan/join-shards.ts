import { isDeepStrictEqual } from 'node:util';
import type { Warning } from '../../errors.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import { type RunRecord, SCHEMA, type Shard } from '../../formats/run-record.js';
import type { Job } from '../../schedule/job.js';
import type { Results } from '../../store/results.js';
import { unjudged } from '../summary/gates.js';
import { PlanTally } from '../summary/plan-tally.js';
import { Tally } from '../summary/tally.js';
import { seedsOf, shardFinder } from './shard.js';

const NAMED_SHARDS = 10;

/** Makes the whole plan from its shards' stored runs. It is undefined for a plan with no shards. */
export function joinShards(
  results: Results,
  id: string,
  gates?: PlanRecord['gates'],
): PlanRecord | undefined {
  const [earliest] = results.runsOf(id);
  const stored = results.get('plans', id);
  const shard = earliest?.shard ?? stored?.shards;
  if (!earliest || !shard) return undefined;
  const first = {
    ...wholeOf(earliest, shard),
    keep: stored?.keep ?? 'failures',
    ...(gates && { gates }),
  };
  const tally = new PlanTally(first);
  const shares = Array.from({ length: shard.count }, (_, at) => ({
    index: at + 1,
    ...seedsOf({ ...shard, index: at + 1 }),
    finished: 0,
  }));
  const nodes = new Set<string>();
  const counts = new Set<number>();
  const found = new Map<string, Warning>();
  const span = { startMs: Infinity, endMs: -Infinity };
  const indexOf = shardFinder(shard);
  for (const run of results.runsOf(id)) {
    const share = shares[indexOf(run.seed) - 1];
    if (!share) continue;
    tally.add(run);
    nodes.add(run.node);
    counts.add(run.shard?.count ?? shard.count);
    for (const warning of run.shard?.warnings ?? [])
      if (!found.has(warning.code)) found.set(warning.code, warning);
    if (run.verdict !== 'aborted') share.finished++;
    span.startMs = Math.min(span.startMs, Date.parse(run.startedAt));
    span.endMs = Math.max(span.endMs, Date.parse(run.startedAt) + run.durationMs);
  }
  const plan = tally.finish(first);
  const missing = shares.filter(({ finished, total }) => finished < total);
  return {
    ...plan,
    isolate: Boolean(shard.isolate) || found.size > 0,
    shards: { ...first.shards, missing: missing.map(({ index }) => index) },
    warnings: [
      ...missingShards(id, missing, [...counts]),
      ...mixedNodes(nodes),
      ...found.values(),
      ...plan.warnings,
    ],
    startedAt: new Date(span.startMs).toISOString(),
    durationMs: Math.round(span.endMs - span.startMs),
  };
}

/** Shards that were played into one results folder need no import. */
export async function joinIfAmongOthers({ store }: Job, shares: PlanRecord[]): Promise<void> {
  const { readResults } = await import('../../store/results.js');
  for (const { id, shard, finished, gates = [] } of shares) {
    const whole =
      shard && readResults(store, (results) => joinShards(results, id, unjudged(gates)));
    if (whole && whole.finished > finished) store.append('plans', whole);
  }
}

function wholeOf(run: RunRecord, shard: Omit<Shard, 'index'>) {
  const { count, seed, sample, total, milestones, scan } = shard;
  const { game, build, node, scenario, options, limits, ticksPerSecond, startedAt } = run;
  return {
    ...{ schema: SCHEMA, id: run.planId as string, state: 'running' as const, game, build, node },
    ...{ scenario, seed, sample, options, limits, total, concurrent: 0, isolate: false },
    ...{ milestones, ticksPerSecond, ...new Tally(milestones, scan).summarize() },
    shards: { count, seed, sample, total, milestones, scan, missing: [] },
    ...{ warnings: [], pid: 0, startedAt, durationMs: 0 },
  };
}

function missingShards(
  id: string,
  missing: { index: number; finished: number; total: number }[],
  counts: number[],
): Warning[] {
  const [count] = counts;
  if (missing.length === 0) return [];
  const named = missing
    .slice(0, NAMED_SHARDS)
    .map(
      ({ index, finished, total }) =>
        `${index}/${count}${finished > 0 ? ` (${total - finished} of its ${total} runs)` : ''}`,
    );
  if (missing.length > named.length) named.push(`${missing.length - named.length} more`);
  const list = new Intl.ListFormat('en-GB').format(named);
  return [
    {
      code: 'missing_shard',
      message:
        `Plan ${id} is missing ${missing.length > 1 ? 'shards' : 'shard'} ${list}. ` +
        (counts.length > 1
          ? `It was split in more than one way (N of ${counts.join(', ')}), so give every --shard one N. `
          : '') +
        `Import the rest, or play it here with \`runback plan resume ${id}\`.`,
    },
  ];
}

function mixedNodes(nodes: Set<string>): Warning[] {
  if (nodes.size < 2) return [];
  const message = `The shards ran on Node ${[...nodes].sort().join(', ')}, which may play a seed differently. Give them one version.`;
  return [{ code: 'other_node', message }];
}

/** Two unfinished plans of one scenario, whose shards fill each other's gaps, were meant as one. */
export function mismatchedShards(joined: PlanRecord[]): Warning[] {
  const lacks = (plan: PlanRecord) => plan.shards?.missing ?? [];
  return joined.flatMap((plan, at) => {
    const other = joined
      .slice(0, at)
      .find(
        (it) =>
          it.scenario === plan.scenario &&
          lacks(it).some((index) => !lacks(plan).includes(index)) &&
          lacks(plan).some((index) => !lacks(it).includes(index)),
      );
    if (!other) return [];
    const seeds = plan.sample === other.sample ? 'seed' : 'sample';
    const keys = (['build', seeds, 'total', 'options', 'limits'] as const).filter(
      (key) => !isDeepStrictEqual(plan[key], other[key]),
    );
    const message =
      `The shards of ${other.id} and ${plan.id} differ in ${keys.join(', ') || '--motion'}, so they make two plans. ` +
      'To make one, play all on the same code and words.';
    return { code: 'unlike_shards', message };
  });
}

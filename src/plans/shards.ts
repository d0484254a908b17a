// A plan split among machines that share no server: each one's share, and the plan that they make.
import { usageError, type Warning } from '../errors.js';
import { type RunRecord, SCHEMA, type Shard } from '../play/record.js';
import { hash } from '../state/hash.js';
import { derivedPlanId } from '../store/ids.js';
import type { PlanRecord } from '../store/plan-record.js';
import type { Results } from '../store/results.js';
import type { Job } from './job.js';
import { PlanSum } from './plan-sum.js';
import { Tally } from './tally.js';

type Share = Pick<Shard, 'index' | 'count'>;

const MAX_SHARDS = 10_000;
const NAMED_SHARDS = 10;

export function parseShard(typed: string): Share {
  const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(String(typed).trim())?.map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw usageError(
    `--shard ${typed} is refused. It takes K/N, such as 2/4, with K from 1 to N, and N up to ${MAX_SHARDS}.`,
  );
}

/** Seeds in a row. Two shares differ by one run at most. */
function seedsOf({ index, count, seed, total }: Shard): { seed: number; total: number } {
  const before = (shard: number) => Math.floor(((shard - 1) * total) / count);
  return { seed: seed + before(index), total: before(index + 1) - before(index) };
}

/** The first line of one share of a plan. Every machine works out the same id. */
export function shareOf(whole: PlanRecord, share: Share): PlanRecord {
  const { build, scenario, seed, options, limits, total, milestones } = whole;
  if (share.count > total) {
    throw usageError(`total=${total} cannot fill ${share.count} shards. Use ${total} or fewer.`);
  }
  const scan = whole.scan && { settings: whole.scan.settings, changed: whole.scan.changed };
  const shard: Shard = { ...share, seed, total, milestones, ...(scan && { scan }) };
  const id = derivedPlanId(
    hash([build, scenario, seed, options, { ...limits }, total, { ...scan?.settings }]),
  );
  const seeds = seedsOf(shard);
  return { ...whole, id, ...seeds, concurrent: Math.min(whole.concurrent, seeds.total), shard };
}

/** The whole plan, from as many of its shards' runs as the store has. Nothing for any other plan. */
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
    keep: stored?.keep ?? 'none',
    ...(gates && { gates }),
  };
  const sum = new PlanSum(first);
  const shares = Array.from({ length: shard.count }, (_, at) => ({
    index: at + 1,
    ...seedsOf({ ...shard, index: at + 1 }),
    finished: 0,
  }));
  const nodes = new Set<string>();
  const span = { startMs: Infinity, endMs: -Infinity, share: 0 };
  for (const run of results.runsOf(id)) {
    if (run.seed < shard.seed || run.seed >= shard.seed + shard.total) continue;
    sum.add(run);
    nodes.add(run.node);
    while ((shares[span.share + 1]?.seed ?? Infinity) <= run.seed) span.share++;
    if (run.verdict !== 'aborted') (shares[span.share] as { finished: number }).finished++;
    span.startMs = Math.min(span.startMs, Date.parse(run.startedAt));
    span.endMs = Math.max(span.endMs, Date.parse(run.startedAt) + run.durationMs);
  }
  const plan = sum.finish(first);
  const missing = shares.filter(({ finished, total }) => finished < total);
  return {
    ...plan,
    shards: { ...first.shards, missing: missing.map(({ index }) => index) },
    warnings: [...missingShards(id, missing, shard.count), ...mixedNodes(nodes), ...plan.warnings],
    startedAt: new Date(span.startMs).toISOString(),
    durationMs: Math.round(span.endMs - span.startMs),
  };
}

/** Shards that were played into one results folder need no import. */
export async function joinIfAmongOthers({ store }: Job, shares: PlanRecord[]): Promise<void> {
  const { readResults } = await import('../store/results.js');
  for (const { id, shard, finished } of shares) {
    const whole = shard && readResults(store, (results) => joinShards(results, id));
    if (whole && whole.finished > finished) store.append('plans', whole);
  }
}

function wholeOf(run: RunRecord, { count, seed, total, milestones, scan }: Omit<Shard, 'index'>) {
  const { game, build, node, scenario, options, limits, ticksPerSecond, startedAt } = run;
  return {
    ...{ schema: SCHEMA, id: run.planId as string, state: 'running' as const, game, build, node },
    ...{ scenario, seed, options, limits, total, concurrent: 0, isolate: false },
    ...{ milestones, ticksPerSecond, ...new Tally(milestones, scan).summarize() },
    shards: { count, seed, total, milestones, scan, missing: [] },
    ...{ warnings: [], pid: 0, startedAt, durationMs: 0 },
  };
}

function missingShards(
  id: string,
  missing: { index: number; finished: number; total: number }[],
  count: number,
): Warning[] {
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
        `Import the rest, or play it here with \`runback plan resume ${id}\`.`,
    },
  ];
}

function mixedNodes(nodes: Set<string>): Warning[] {
  if (nodes.size < 2) return [];
  const message = `The shards ran on Node ${[...nodes].sort().join(', ')}, which may play a seed differently. Give them one version.`;
  return [{ code: 'other_node', message }];
}

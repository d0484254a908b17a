// Makes the plan line that imported runs came without.
import { isDeepStrictEqual } from 'node:util';
import type { Warning } from '../../errors.js';
import { isForeign, isImportedPlan } from '../../formats/imported.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import { type RunRecord, SCHEMA } from '../../formats/run-record.js';
import { isComparisonId, isExplorationId } from '../../store/ids.js';
import type { Results } from '../../store/results.js';
import { joinShards } from '../plan/join-shards.js';
import { seedIgnored } from '../summary/plan-tally.js';
import { SameRuns } from '../summary/same-runs.js';
import { Tally } from '../summary/tally.js';
import { Completeness, type PlanHints } from './completeness.js';

const NAMED_SCENARIOS = 4;

/** Returns `undefined` if the id is a comparison's, or its plan was played here or is up to date. */
export function planToStore(
  results: Results,
  id: string,
  hints: PlanHints,
  gates?: PlanRecord['gates'],
): PlanRecord | undefined {
  if (isComparisonId(id) || isExplorationId(id)) return undefined;
  const joined = joinShards(results, id, gates);
  if (joined) return joined;
  const stored = results.get('plans', id);
  if (stored && !isImportedPlan(stored)) return undefined;
  const builder = new PlanBuilder({ ...hints, asked: hints.asked ?? stored?.imported?.asked });
  for (const run of results.everyRunOf(id)) builder.add(run);
  const plan = builder.toPlan(id);
  return JSON.stringify(plan) === JSON.stringify(stored) ? undefined : plan;
}

/** The runs must come in seed order. */
class PlanBuilder {
  private first: RunRecord | undefined;
  private readonly tally = new Tally([]);
  private readonly rosters = new Map<string, string[]>();
  private readonly counts = { runs: 0, seeds: 0, seedless: 0, lastSeed: 0 };
  private readonly varied = new Set<string>();
  private readonly same = new SameRuns();
  private readonly completeness: Completeness;
  private startMs = Infinity;
  private endMs = -Infinity;

  constructor(hints: PlanHints) {
    this.completeness = new Completeness(hints);
  }

  add(run: RunRecord): void {
    const { counts } = this;
    this.first ??= run;
    this.tally.add(run);
    counts.runs++;
    if (run.seed === 0) counts.seedless++;
    else if (run.seed !== counts.lastSeed) counts.seeds++;
    counts.lastSeed = run.seed;
    this.completeness.add(run);
    this.same.add(run);
    const roster = run.imported?.milestones ?? [];
    const longest = this.rosters.get(run.scenario);
    if (!longest || roster.length > longest.length) this.rosters.set(run.scenario, roster);
    const [ours, theirs] = [setupOf(this.first), setupOf(run)];
    for (const name of Object.keys({ ...ours, ...theirs })) {
      if (!isDeepStrictEqual(ours[name], theirs[name])) this.varied.add(name);
    }
    const startMs = Date.parse(run.startedAt);
    this.startMs = Math.min(this.startMs, startMs);
    this.endMs = Math.max(this.endMs, startMs + run.durationMs);
  }

  toPlan(id: string): PlanRecord | undefined {
    const { first, counts, completeness } = this;
    if (!first) return undefined;
    const scenarios = [...this.rosters.keys()].sort();
    const milestones = [...new Set(scenarios.flatMap((name) => this.rosters.get(name) ?? []))];
    const summary = this.tally.summarize();
    const reached = new Map(summary.funnel.map((step) => [step.name, step.reached]));
    // Only a record that names its plan shows how the run started and went on.
    const ignoresSeed = first.plan && this.same.allSame && summary.finished > 1;
    const shared = <T extends object>(values: T) =>
      Object.fromEntries(Object.entries(values).filter(([name]) => !this.varied.has(name))) as T;
    return {
      schema: SCHEMA,
      id,
      ...completeness.measure(),
      game: first.game,
      build: first.build,
      node: first.node,
      scenario:
        scenarios.length > NAMED_SCENARIOS ? `pool of ${scenarios.length}` : scenarios.join(','),
      options: shared(first.options),
      limits: shared(first.limits),
      concurrent: 0,
      isolate: false,
      keep: 'none',
      milestones,
      ticksPerSecond: first.ticksPerSecond,
      ...summary,
      ...(ignoresSeed && {
        interval: null,
        score: summary.score && { ...summary.score, interval: null },
      }),
      funnel: [...new Set([...milestones, ...reached.keys()])].map((name) => ({
        name,
        reached: reached.get(name) ?? 0,
      })),
      warnings: [
        ...this.planWarnings(scenarios),
        ...(ignoresSeed ? [seedIgnored(summary.finished)] : []),
      ],
      pid: 0,
      startedAt: new Date(this.startMs).toISOString(),
      durationMs: Math.round(this.endMs - this.startMs),
      imported: {
        from: first.imported?.from ?? 'runback',
        ...counts,
        scenarios,
        asked: completeness.asked,
      },
    };
  }

  private planWarnings(scenarios: string[]): Warning[] {
    const summaries = this.first && isForeign(this.first) ? 'dc_testplans.jsonl' : 'plans.jsonl';
    const found = {
      total_unknown:
        !this.completeness.asked &&
        `Its runs do not say how many there were to be, so its last ones may be missing. Import again with ${summaries} beside the log.`,
      mixed_scenarios:
        scenarios.length > 1 &&
        `The plan mixes ${scenarios.length} scenarios. Every share, a milestone's too, is of all its runs.`,
      mixed_setups:
        this.varied.size > 0 && `Its runs differ in ${[...this.varied].sort().join(', ')}.`,
    };
    return Object.entries(found).flatMap(([code, message]) => (message ? { code, message } : []));
  }
}

function setupOf({ options, limits, build }: RunRecord): Record<string, unknown> {
  return { ...limits, ...options, build };
}

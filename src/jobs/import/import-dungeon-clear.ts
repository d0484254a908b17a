// Converts a line of mod-dungeon-clear's dc_testruns.jsonl, whose schemas only add keys.
import { z } from 'zod';
import {
  type GameEvent,
  type MetricSeries,
  type RunRecord,
  SCHEMA,
  VERDICTS,
  type Verdict,
} from '../../formats/run-record.js';
import type { Limits } from '../../game/limits.js';
import { hash } from '../../state/hash.js';
import { isObject, type Json } from '../../state/json.js';

const DUNGEON_CLEAR = 'mod-dungeon-clear';
export const NEWEST_SCHEMA = 15;

/** The module's results are `wipe`, and all of Runback's verdicts but these. */
const RUNBACK_ONLY = ['crashed', 'hung', 'invariant_failed', 'lost', 'draw'];
const VERDICT_OF = new Map<string, Verdict>([
  ['wipe', 'party_wiped'],
  ...VERDICTS.filter((it) => !RUNBACK_ONLY.includes(it)).map((it) => [it, it] as const),
]);

const LAST_DATE_MS = 8.64e15;
const text = z.string().default('');
/** The funnel matches bosses by name, so a space that an editor changed must not split one. */
const bossName = text.transform((name) => name.replace(/\s+/g, ' ').trim() || 'unnamed boss');
const whole = z.int().min(0);
const moment = whole.max(LAST_DATE_MS).default(0);
const t = whole.default(0);
const nameOrNumber = z.union([z.string(), z.number()]).optional();
const listOf = <Shape extends z.ZodRawShape>(shape: Shape) => z.array(z.looseObject(shape));

// A missing key takes its default. One of the wrong kind spoils the line: a guess would be counted.
// Lists that became metrics stay optional, since an older schema's silence does not mean "none".
const LINE = z.object({
  runId: text,
  planId: text,
  dungeon: text,
  dungeonName: text,
  scenario: text,
  wing: text,
  level: whole.optional(),
  heroic: z.boolean().default(false),
  size: whole.default(0),
  compSeed: z.uint32().default(0),
  gearIlvl: z.int().optional(),
  gearQuality: whole.optional(),
  roster: z.boolean().default(false),
  // A fork writes these two. Each is kept as it comes, whether that is a name or a number.
  startBoss: nameOrNumber,
  excludeMask: nameOrNumber,
  comp: listOf({ name: text, class: text, spec: text, role: text }).default([]),
  startedAtMs: moment,
  endedAtMs: moment,
  durationS: whole.optional(),
  result: text,
  failReason: text,
  setupStage: text,
  bossRoster: z.array(bossName).default([]),
  bossTimeline: listOf({ t, name: bossName, via: text }).default([]),
  deaths: listOf({ t }).optional(),
  releases: listOf({ t }).optional(),
  loot: listOf({ t }).optional(),
  pulls: listOf({ t }).optional(),
  pullsElided: whole.default(0),
  statusTimeline: listOf({ t, state: text, detail: text }).default([]),
  pauses: listOf({ t, reason: text }).default([]),
  watchdog: z
    .object({ pauseGraceS: whole, stallGraceS: whole, noProgressS: whole, overallS: whole })
    .partial()
    .default({}),
  extras: z.record(z.string(), z.unknown()).default({}),
});
type DungeonClearLine = z.infer<typeof LINE>;
type RawLine = Record<string, Json>;

export function isKnownResult(result: unknown): boolean {
  return VERDICT_OF.has(String(result));
}

/** Returns a record, or what is wrong with the line. */
export function fromDungeonClear(original: RawLine): RunRecord | string {
  const parsed = LINE.safeParse(withoutNulls(original));
  if (!parsed.success) return `has no valid "${parsed.error.issues[0]?.path.join('.')}"`;
  const line = parsed.data;
  const ticks =
    line.durationS ??
    (line.startedAtMs && Math.max(0, Math.round((line.endedAtMs - line.startedAtMs) / 1000)));
  const milestones = bossKills(line);
  const { overallS, ...graces } = line.watchdog;
  const states = line.statusTimeline.filter(({ state }) => state !== '...');
  const elided = line.statusTimeline.find(({ state }) => state === '...');
  const endsPaused = line.result === 'paused_timeout' || states.at(-1)?.state === 'paused';
  const key = keyOf(original);
  return {
    schema: SCHEMA,
    id: line.runId || `tr-${key}`,
    planId: line.planId || null,
    game: DUNGEON_CLEAR,
    build: '',
    node: '',
    scenario: line.scenario || line.dungeon || 'unknown',
    seed: line.compSeed,
    options: optionsOf(line),
    limits: withoutGaps({ ...graces, overallTimeoutS: overallS }) as unknown as Limits,
    ticksPerSecond: 1,
    ...endingOf(line),
    ticks,
    stateHash: null,
    metrics: metricsOf(line, milestones, ticks),
    events: eventsOf(line),
    timeline: states.map(({ t: tick, state, detail }) => ({
      tick,
      state: detail ? `${state}: ${detail}` : state,
    })),
    // The module logs no end of a pause, but the next change of state is one.
    pauses: line.pauses.map(({ t: tick, reason }) => ({
      tick,
      endTick:
        states.find((it) => it.t > tick && it.state !== 'paused')?.t ?? (endsPaused ? null : ticks),
      reason,
    })),
    milestones,
    dropped: {
      events: line.pullsElided,
      timeline: Number.parseInt(elided?.detail ?? '', 10) || 0,
      pauses: 0,
    },
    diagnostics: diagnosticsOf(line, original),
    startedAt: new Date(line.startedAtMs).toISOString(),
    durationMs: ticks * 1000,
    imported: { from: DUNGEON_CLEAR, key, milestones: rosterOf(line, original) },
    original,
  };
}

/** A `runId` is local time and a counter that restarts, so two runs may share one. */
function keyOf(original: RawLine): string {
  const facts = ['runId', 'planId', 'dungeon', 'instanceId', 'compSeed', 'startedAtMs'];
  return hash([...facts, 'endedAtMs', 'durationS', 'result'].map((key) => original[key] ?? null));
}

function endingOf({ result, failReason, setupStage }: DungeonClearLine): {
  verdict: Verdict;
  reason: string;
} {
  const verdict = VERDICT_OF.get(result);
  const reason = setupStage ? `${failReason} (while ${setupStage})`.trim() : failReason;
  if (verdict) return { verdict, reason };
  // The module itself counts all but `success` as a failure.
  return { verdict: 'lost', reason: `unknown result "${result}"${reason && `: ${reason}`}` };
}

function optionsOf(line: DungeonClearLine) {
  return withoutGaps({
    wing: line.wing || undefined,
    level: line.level,
    heroic: line.heroic,
    size: line.size || line.comp.length || undefined,
    startBoss: line.startBoss === '' ? undefined : line.startBoss,
    excludeMask: line.excludeMask === '' ? undefined : line.excludeMask,
    // A roster's characters wear their own gear.
    ...(line.roster ? { roster: true } : { ilvl: line.gearIlvl, quality: line.gearQuality }),
  });
}

function bossKills({ bossTimeline }: DungeonClearLine): RunRecord['milestones'] {
  const first = new Map<string, number>();
  for (const { name, t: tick, via } of bossTimeline) {
    if (via === 'mask' && !first.has(name)) first.set(name, tick);
  }
  return [...first].map(([name, tick]) => ({ name, tick }));
}

/** Before schema 6, only the diagnostics list the bosses. */
function rosterOf({ bossRoster }: DungeonClearLine, { diag }: RawLine): string[] {
  if (bossRoster.length > 0) return [...new Set(bossRoster)];
  const entries = isObject(diag) && Array.isArray(diag.roster) ? diag.roster : [];
  const names = entries
    .flatMap((entry) => (isObject(entry) && entry.kind === 'boss' ? [entry] : []))
    .sort((a, b) => Number(a.order) - Number(b.order))
    .flatMap(({ name }) => bossName.safeParse(name).data ?? []);
  return [...new Set(names)];
}

function eventsOf(line: DungeonClearLine): GameEvent[] {
  const lists = {
    pull: line.pulls,
    death: line.deaths,
    release: line.releases,
    loot: line.loot,
    objective: line.bossTimeline.filter(({ via }) => via !== 'mask').map((it) => ({ t: it.t })),
  };
  return Object.entries(lists)
    .flatMap(([type, list = []]) =>
      list.map(({ t: tick, ...data }) => ({ tick, type, data: data as Json })),
    )
    .sort((a, b) => a.tick - b.tick);
}

function metricsOf(line: DungeonClearLine, kills: { tick: number }[], ticks: number) {
  const counter = (list: { t: number }[] | undefined, more = 0): MetricSeries | undefined => {
    if (!list) return undefined;
    const last = list.length + more;
    const area = list.reduce((sum, it) => sum + Math.max(0, ticks - it.t), 0);
    const mean = ticks > 0 ? area / ticks : last;
    return { last, min: ticks > 0 ? 0 : last, max: last, mean, firstTick: list[0]?.t ?? null };
  };
  const extras = Object.entries(line.extras).flatMap(([name, last]) =>
    typeof last === 'number' && Number.isFinite(last)
      ? [[name, { last, min: last, max: last, mean: last, firstTick: last ? ticks : null }]]
      : [],
  );
  return {
    ...Object.fromEntries(extras),
    ...withoutGaps({
      bosses: counter(kills.map(({ tick }) => ({ t: tick }))),
      deaths: counter(line.deaths),
      pulls: counter(line.pulls, line.pullsElided),
      releases: counter(line.releases),
      loot: counter(line.loot),
    }),
  } as RunRecord['metrics'];
}

function diagnosticsOf(line: DungeonClearLine, original: RawLine): Json {
  const kept = ['wipeOpponent', 'disableReason', 'stallAtEnd', 'phaseAtEnd', 'finalTankPos'];
  return withoutGaps({
    dungeon: line.dungeonName || undefined,
    party: line.comp.map((it) => ({
      name: it.name,
      role: it.role,
      class: it.class,
      spec: it.spec,
    })),
    ...Object.fromEntries(kept.map((key) => [key, original[key] || undefined])),
  });
}

/** The module writes no null, but a tool that rewrote its log may, for a missing key. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isObject(value)) return value;
  const given = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(given.map(([key, item]) => [key, withoutNulls(item)]));
}

function withoutGaps<T>(values: Record<string, T | undefined>): Record<string, T> {
  return Object.fromEntries(
    Object.entries(values).filter((entry): entry is [string, T] => entry[1] !== undefined),
  );
}

// A game reports its status, its events and its metrics as it plays. A state's hash misses
// whatever `save` leaves out, so two plays are the same only if these agree too.

import type { GameEvent, ReportedHashes } from '../formats/run-record.js';
import type { Status } from '../game/contract.js';
import { avalanche, hashWord } from '../state/hash.js';
import type { Json } from '../state/json.js';

/** What was reported at one tick. */
export type Reported = {
  /** The status has every key, with null for one that is not set. */
  status: Record<string, Json>;
  /** These are the first 1,000 events of the call of `tick` that led here. */
  events: Json[];
  /** Metrics are there only at a tick where they were sampled. */
  metrics?: Record<string, number>;
};

const STATUS_KEYS = [
  'outcome',
  'reason',
  'progress',
  'state',
  'wiped',
  'paused',
  'stalled',
] as const;
const MAX_EVENTS_OF_TICK = 1000;

/** Hashes all that a run reports, at a cost low enough for every run. */
export class ReportedLog {
  /** The first `won`, `lost` or `draw` is kept, since a replay plays on past it. */
  outcome: { tick: number; outcome: string; reason: string } | undefined;
  private readonly sums: ReportedHashes = { status: 0, events: 0, metrics: 0 };
  private readonly status: Json[] = STATUS_KEYS.map(() => null);
  private events: GameEvent[] = [];
  private eventsTick = -1;
  private eventCount = 0;

  hashes(): ReportedHashes {
    return { ...this.sums };
  }

  /** Only a change is hashed. Each key is named, which is quicker than a loop over them. */
  addStatus(
    { outcome, reason, progress, state, wiped, paused, stalled }: Status,
    tick: number,
  ): void {
    this.addStatusKey(0, outcome ?? null, tick);
    this.addStatusKey(1, reason ?? null, tick);
    this.addStatusKey(2, progress ?? null, tick);
    this.addStatusKey(3, state ?? null, tick);
    this.addStatusKey(4, wiped || null, tick);
    this.addStatusKey(5, paused || null, tick);
    this.addStatusKey(6, stalled || null, tick);
    if (outcome && outcome !== 'disabled') this.outcome ??= { tick, outcome, reason: reason ?? '' };
  }

  private addStatusKey(index: number, value: Json, tick: number): void {
    if (this.status[index] === value) return;
    this.status[index] = value;
    this.sums.status = add(this.sums.status, tick, index, hashWord(value));
  }

  addEvent(event: GameEvent): void {
    const { tick, type, data = null } = event;
    if (tick !== this.eventsTick) {
      this.events = [];
      this.eventsTick = tick;
      this.eventCount = 0;
    }
    if (this.eventCount < MAX_EVENTS_OF_TICK) this.events.push(event);
    this.sums.events = add(this.sums.events, tick, this.eventCount++, hashWord([type, data]));
  }

  /** `nameHash` is the `hashWord` of the metric's name. */
  addMetric(nameHash: number, value: number, tick: number): void {
    this.sums.metrics = add(this.sums.metrics, tick, nameHash, hashWord(value));
  }

  /** `tick` must be the run's. */
  at(tick: number): Omit<Reported, 'metrics'> {
    // A program's report gives its events the tick that it is of.
    const events = this.eventsTick >= tick - 1 ? this.events : [];
    return {
      status: Object.fromEntries(STATUS_KEYS.map((key, at) => [key, this.status[at] as Json])),
      events: events.map(
        ({ type, data }): Json => (data === undefined ? { type } : { type, data }),
      ),
    };
  }
}

function add(sum: number, tick: number, place: number, word: number): number {
  return (sum + avalanche(avalanche(avalanche(tick) + place) ^ word)) >>> 0;
}

/** Leaves out the metrics, unless both plays sampled them at this tick. */
export function comparable(a: Reported, b: Reported): [Json, Json] {
  const both = a.metrics && b.metrics;
  const pick = ({ status, events, metrics = {} }: Reported) =>
    ({ status, events, ...(both && { metrics }) }) as Json;
  return [pick(a), pick(b)];
}

import type { Ending, GameEvent, Outcome, Pause, Telemetry } from '../formats/run-record.js';
import type { Status } from '../game/contract.js';
import { hashWord } from '../state/hash.js';
import { describeValue, isObject } from '../state/json.js';
import { BoundedList } from './bounded-list.js';
import { ContractError, copyResult, wrongResult } from './hook-results.js';
import { type Reported, ReportedLog } from './reported-hashes.js';

export const EVENTS_KEPT = { head: 200, tail: 300 };
export const TIMELINE_KEPT = { head: 50, tail: 150 };
const MAX_MILESTONES = 1000;
const RECENT_STATES = 24;

/** The last changes of state, and milestones, of a run under way. */
export interface Recent {
  timeline: Telemetry['timeline'];
  milestones: string[];
}

interface MetricSamples {
  last: number;
  min: number;
  max: number;
  sum: number;
  count: number;
  firstTick: number | null;
  lastTick: number;
  /** The latest sample, if it was not finite. */
  endedAs: string | undefined;
  nameHash: number;
}

/** Gathers a run's events, status timeline, pauses and metrics, in bounded memory. */
export class TelemetryLog {
  readonly reported = new ReportedLog();
  /** Each metric's first NaN sample, and the tick of the finite one before it, or -1. */
  nanMetrics: Map<string, { after: number; tick: number }> | undefined;
  private readonly events = new BoundedList<GameEvent>(EVENTS_KEPT.head, EVENTS_KEPT.tail);
  private readonly timeline = new BoundedList<{ tick: number; state: string }>(
    TIMELINE_KEPT.head,
    TIMELINE_KEPT.tail,
  );
  private readonly pauses = new BoundedList<Pause>(50, 50);
  /** Milestones are kept apart, so that a funnel never misses one that the events dropped. */
  private readonly milestones = new Map<string, number>();
  private readonly metrics = new Map<string, MetricSamples>();
  private state: string | undefined;
  private pause: Pause | undefined;
  private sampledAt = -1;

  emit(tick: number, type: unknown, data: unknown): GameEvent {
    if (typeof type !== 'string') {
      throw new ContractError(
        `tick() called emit with ${describeValue(type)} for the event's type`,
      );
    }
    const event: GameEvent = { tick, type };
    if (data !== undefined) event.data = copyResult(data, `tick() emitted "${type}" with`, 'data');
    if (type === 'milestone') this.reach(tick, data);
    this.events.push(event);
    this.reported.addEvent(event);
    return event;
  }

  private reach(tick: number, data: unknown): void {
    if (!isObject(data) || typeof data.name !== 'string') {
      throw new ContractError('tick() emitted "milestone" with no text at data.name');
    }
    if (this.milestones.size < MAX_MILESTONES && !this.milestones.has(data.name)) {
      this.milestones.set(data.name, tick);
    }
  }

  noteStatus(status: Status, tick: number): void {
    const { state, paused } = status;
    this.reported.addStatus(status, tick);
    if (state !== this.state && typeof state === 'string') {
      this.state = state;
      this.timeline.push({ tick, state });
    }
    if (paused && !this.pause) {
      this.pause = { tick, endTick: null, reason: paused };
      this.pauses.push(this.pause);
    } else if (!paused && this.pause) {
      this.pause.endTick = tick;
      this.pause = undefined;
    }
  }

  noteMetrics(metrics: unknown, tick: number): void {
    if (!isObject(metrics) || metrics instanceof Promise) {
      throw wrongResult('metrics()', metrics, 'an object of numbers and booleans');
    }
    this.sampledAt = tick;
    for (const name in metrics) {
      const value = metrics[name];
      if (typeof value === 'number' || typeof value === 'boolean') this.sample(name, +value, tick);
      else if (value !== undefined && value !== null) {
        throw new ContractError(
          `metrics() returned ${describeValue(value)} at ${name}, which must be a number or a boolean`,
          name,
        );
      }
    }
  }

  private sample(name: string, value: number, tick: number): void {
    let samples = this.metrics.get(name);
    if (!Number.isFinite(value)) {
      if (samples) samples.endedAs = String(value);
      if (Number.isNaN(value) && !this.nanMetrics?.has(name)) {
        this.nanMetrics ??= new Map();
        this.nanMetrics.set(name, { after: samples?.lastTick ?? -1, tick });
      }
      return;
    }
    if (!samples) {
      // A ratio is 0/0 until its first event, and that is no symptom.
      this.nanMetrics?.delete(name);
      samples = {
        last: value,
        min: value,
        max: value,
        sum: 0,
        count: 0,
        firstTick: null,
        lastTick: tick,
        endedAs: undefined,
        nameHash: hashWord(name),
      };
      this.metrics.set(name, samples);
    }
    this.reported.addMetric(samples.nameHash, value, tick);
    samples.lastTick = tick;
    samples.last = value;
    samples.endedAs = undefined;
    samples.sum += value;
    samples.count++;
    if (value < samples.min) samples.min = value;
    if (value > samples.max) samples.max = value;
    if (value !== 0) samples.firstTick ??= tick;
  }

  /** `tick` must be the run's. */
  reportedAt(tick: number): Reported {
    const reported: Reported = this.reported.at(tick);
    if (this.sampledAt !== tick) return reported;
    const sampled = [...this.metrics].filter(([, { lastTick }]) => lastTick === tick);
    return {
      ...reported,
      metrics: Object.fromEntries(sampled.map(([name, { last }]) => [name, last])),
    };
  }

  recent(): Recent {
    return {
      timeline: this.timeline.toArray().slice(-RECENT_STATES),
      milestones: [...this.milestones.keys()].slice(-RECENT_STATES),
    };
  }

  summarize(): Telemetry {
    const { events, timeline, pauses } = this;
    return {
      metrics: Object.fromEntries(
        Array.from(this.metrics, ([name, { last, min, max, sum, count, firstTick, endedAs }]) => {
          const series = { last, min, max, mean: sum / count, firstTick };
          return [name, endedAs ? { ...series, last: null, endedAs } : series];
        }),
      ),
      events: events.toArray(),
      timeline: timeline.toArray(),
      pauses: pauses.toArray(),
      milestones: Array.from(this.milestones, ([name, tick]) => ({ name, tick })),
      dropped: { events: events.dropped, timeline: timeline.dropped, pauses: pauses.dropped },
      reportedHashes: this.reported.hashes(),
    };
  }
}

/** The outcome of a run whose process or page took all else with it. */
export function outcomeOfLoss(ending: Ending, ticks = ending.fault?.tick ?? 0): Outcome {
  return {
    ...ending,
    ticks,
    stateHash: null,
    ...new TelemetryLog().summarize(),
    diagnostics: null,
  };
}

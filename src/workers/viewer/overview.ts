// An overview samples a run's metrics and its agents' positions from end to end.

import type { GameEvent, LogLine } from '../../formats/run-record.js';
import type { Agent } from '../../game/contract.js';
import { tileOf, zoneOf } from '../../motion/agent-match.js';
import { BoundedList } from '../../play/bounded-list.js';
import { inTiles, readZones } from '../../play/frames.js';
import type { ObservedRun } from '../../play/observer.js';
import type { Outline, Overview } from './protocol.js';

const SAMPLES = 1000;

export class OverviewSampler {
  readonly log = new BoundedList<LogLine>(2500, 2500);
  private readonly events = new BoundedList<GameEvent>(2500, 2500);
  private readonly marks = new BoundedList<GameEvent>(2500, 2500);
  readonly inputs = new BoundedList<Overview['inputs'][number]>(2500, 2500);
  private readonly teams = new Set<string>();
  private readonly zones = new Set<string>();
  private readonly heat = new Map<string, Map<string, [number, number, number]>>();
  private readonly samples: { tick: number; metrics: Record<string, unknown> }[] = [];
  private readonly lastTick: number | undefined;
  private nextTick = 0;
  private onTiles = true;

  constructor(lastTick: number | undefined) {
    this.lastTick = lastTick;
  }

  /** Gives the next tick that it wants. */
  sample(run: ObservedRun): number {
    const { tick, game } = run;
    if (tick < this.nextTick && tick !== this.lastTick) {
      if (this.onTiles && tick - 1 === this.samples.at(-1)?.tick)
        this.noteFractions(run.read.agents(), game.cellSize);
      return this.nextTick;
    }
    this.nextTick = tick + Math.max(1, Math.ceil((this.lastTick ?? 5 * tick) / SAMPLES));
    this.samples.push({ tick, metrics: { ...(run.read.metrics() as object) } });
    const agents = run.read.agents();
    for (const zone of readZones(run, agents)) this.zones.add(zone);
    for (const { team = '' } of agents) this.teams.add(team);
    for (const agent of agents.filter(({ still }) => !still)) {
      const tiles = this.heat.get(zoneOf(agent)) ?? new Map();
      const tile = tileOf(agent, game.cellSize);
      tiles.set(String(tile), [...tile, (tiles.get(String(tile))?.[2] ?? 0) + 1]);
      this.heat.set(zoneOf(agent), tiles);
    }
    this.noteFractions(agents, game.cellSize);
    // Evenly spaced samples may all fall on whole positions, so the tick after each is read too.
    return this.onTiles && agents.length > 0 ? tick + 1 : this.nextTick;
  }

  private noteFractions(agents: Agent[], cellSize: number): void {
    const isWhole = (value: number) => Number.isInteger(inTiles(value, cellSize));
    this.onTiles &&= agents.every(({ x, y }) => isWhole(x) && isWhole(y));
  }

  addEvent(event: GameEvent): void {
    this.events.push(event);
    if (event.type === 'milestone' || event.type === 'death') this.marks.push(event);
  }

  outline(): Outline {
    return { zones: [...this.zones], onTiles: this.onTiles, teams: [...this.teams] };
  }

  summarize(): Omit<Overview, 'ticks' | 'stateHash' | 'timeline'> {
    const { samples, events, inputs, log } = this;
    const names = new Set(samples.flatMap(({ metrics }) => Object.keys(metrics)));
    const series = (name: string) =>
      samples.map(({ metrics }) => {
        const value = typeof metrics[name] === 'boolean' ? Number(metrics[name]) : metrics[name];
        return Number.isFinite(value) ? (value as number) : null;
      });
    return {
      ...this.outline(),
      metrics: {
        ticks: samples.map(({ tick }) => tick),
        values: Object.fromEntries(Array.from(names, (name) => [name, series(name)])),
      },
      heat: Object.fromEntries(
        Array.from(this.heat, ([zone, tiles]) => [zone, [...tiles.values()]]),
      ),
      events: events.toArray(),
      marks: this.marks.toArray(),
      inputs: inputs.toArray(),
      log: log.toArray(),
      dropped: { events: events.dropped, inputs: inputs.dropped, log: log.dropped },
    };
  }
}

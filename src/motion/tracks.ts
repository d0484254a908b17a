import type { Agent } from '../game/contract.js';
import type { AgentMatch, ZoneTile } from './agent-match.js';
import { commonest, tileOf, zoneOf } from './agent-match.js';
import type { FindingKind } from './finding.js';
import { PositionRing, ValueRing } from './rings.js';
import type { PastWork, WorkHistory } from './work-history.js';

/** A `still` that ends this many times in a window flickers, and counts for nothing. */
const FLICKERS = 3;

/** Each list has an item for every tick from `firstTick` to the end of the window. */
export interface Track {
  id: Agent['id'];
  team: string | null;
  firstTick: number;
  /** The agent was there for the whole window. */
  full: boolean;
  /** Equal places are the same object. */
  places: ZoneTile[];
  tasks: (string | null)[];
  /** The agent stood or patrolled by design on these ticks. */
  stills: boolean[];
  /** Positions are in tiles, with their fractions. */
  xs: number[];
  ys: number[];
  /** It is missing for an agent whose `work` never rose. */
  pastWork?: PastWork;
}

/** In its rings, a tick's age is its distance from `firstTick`. */
interface AgentHistory extends Pick<Track, 'team' | 'firstTick'> {
  still: boolean;
  /** The agent stopped being `still` at these ticks. Only the last `FLICKERS` are kept. */
  stillEnds: number[];
  work: number;
  workRoseAt: number;
  lastTick: number;
  zones: ValueRing<string>;
  tasks: ValueRing<string | null>;
  stills: ValueRing<boolean>;
  /** Positions are in the game's own units. */
  positions: PositionRing;
}

export class Tracker {
  private readonly logs = new Map<Agent['id'], AgentHistory>();
  private readonly length: number;
  private readonly cellSize: number;
  private tick = -1;

  constructor(length: number, cellSize: number) {
    this.length = length;
    this.cellSize = cellSize;
  }

  /** Ticks must come in order. An agent that misses one starts afresh. */
  add(tick: number, agents: Agent[]): void {
    this.tick = tick;
    for (const agent of agents) {
      const { work = 0 } = agent;
      let log = this.logs.get(agent.id);
      if (log?.lastTick !== tick - 1) {
        log = {
          team: null,
          still: false,
          stillEnds: [],
          work,
          workRoseAt: -1,
          firstTick: tick,
          lastTick: tick,
          zones: new ValueRing(this.length),
          tasks: new ValueRing(this.length),
          stills: new ValueRing(this.length),
          positions: new PositionRing(this.length),
        };
        this.logs.set(agent.id, log);
      }
      const age = tick - log.firstTick;
      if (work > log.work) log.workRoseAt = tick;
      log.work = work;
      log.team = agent.team ?? null;
      if (log.still && !agent.still) log.stillEnds = [...log.stillEnds, tick].slice(-FLICKERS);
      log.still = agent.still ?? false;
      log.lastTick = tick;
      log.zones.set(age, zoneOf(agent));
      log.tasks.set(age, agent.task ?? null);
      log.stills.set(age, log.still);
      log.positions.set(age, agent.x, agent.y);
    }
    if (this.logs.size === agents.length) return;
    for (const [id, log] of this.logs) if (log.lastTick !== tick) this.logs.delete(id);
  }

  /**
   * An agent can be stuck only if it is there at the end, is not steadily `still`, and did no work.
   * Tracks come one at a time, since each is many times the size of its rings.
   */
  *suspects(history: WorkHistory): Generator<Track> {
    const windowStart = this.tick - this.length + 1;
    for (const [id, log] of this.logs) {
      if (this.isSuspect(id, log))
        yield { ...this.unroll(id, log, windowStart), pastWork: history.of(id) };
    }
  }

  /** Names the tile on which a suspect stood `ticks` ago, and gives nothing for any other agent. */
  earlierPlaceOf(id: Agent['id'], ticks: number): string | undefined {
    const log = this.logs.get(id);
    if (!log || !this.isSuspect(id, log)) return undefined;
    const age = Math.max(0, this.tick - Math.min(ticks, this.length - 1) - log.firstTick);
    const [x, y] = [log.positions.x(age), log.positions.y(age)];
    return `${tileOf({ id, x, y }, this.cellSize)} ${log.zones.at(age)}`;
  }

  private isSuspect(id: Agent['id'], { still, workRoseAt, firstTick }: AgentHistory): boolean {
    const worked = workRoseAt > Math.max(this.tick - this.length + 1, firstTick);
    return !worked && (!still || this.stillFlickers(id));
  }

  stillFlickers(id: Agent['id']): boolean {
    const earliest = this.logs.get(id)?.stillEnds.at(-FLICKERS);
    return earliest !== undefined && earliest > this.tick - this.length + 1;
  }

  private unroll(id: Agent['id'], log: AgentHistory, windowStart: number): Track {
    const firstTick = Math.max(log.firstTick, windowStart);
    const [from, to] = [firstTick - log.firstTick, log.lastTick - log.firstTick];
    const inOrder = <T>(ring: ValueRing<T>) => ring.between(from, to);
    const { xs, ys } = log.positions.between(from, to);
    const known = new Map<string, ZoneTile>();
    let last: ZoneTile | undefined;
    const places = inOrder(log.zones).map((zone, index) => {
      const tile = tileOf({ id, x: xs[index] as number, y: ys[index] as number }, this.cellSize);
      if (last?.zone === zone && last.tile[0] === tile[0] && last.tile[1] === tile[1]) return last;
      const key = `${tile} ${zone}`;
      last = known.get(key) ?? { zone, tile };
      known.set(key, last);
      return last;
    });
    const inTiles = (value: number) => value / this.cellSize;
    return {
      id,
      team: log.team,
      firstTick,
      full: firstTick === windowStart,
      places,
      tasks: inOrder(log.tasks),
      stills: this.stillFlickers(id) ? xs.map(() => false) : inOrder(log.stills),
      xs: xs.map(inTiles),
      ys: ys.map(inTiles),
    };
  }
}

/** `from` is the index at which the behaviour began. */
export function matchOf(
  kind: FindingKind,
  track: Track,
  from: number,
  places: ZoneTile[],
  group: unknown,
): AgentMatch {
  const { zone } = track.places.findLast((place) => places.includes(place)) as ZoneTile;
  return {
    kind,
    group: JSON.stringify(group),
    id: track.id,
    team: track.team,
    task: commonest(track.tasks.slice(from))[0]?.[0] ?? null,
    zone,
    places,
    sinceTick: track.firstTick + from,
  };
}

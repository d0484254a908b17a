import type { LiveRun } from '../store/live-record.js';
import type { Beacon, GameInfo, PlaySpec, RunTicket } from './protocol.js';

/** Which run of a batch is under way, and how far it is, by what its worker has said. */
export class LiveBatch {
  private readonly shared: Pick<LiveRun, 'game' | 'build' | 'ticksPerSecond'>;
  private readonly spec: PlaySpec;
  private readonly tickets: RunTicket[];
  private index = 0;
  private news: Partial<Beacon> = {};
  private sinceMs = Date.now();

  constructor(game: GameInfo, build: string, spec: PlaySpec, tickets: RunTicket[]) {
    this.shared = { game: game.name, build, ticksPerSecond: game.ticksPerSecond };
    this.spec = spec;
    this.tickets = tickets;
  }

  hear(beacon: Beacon): void {
    const index = this.tickets.findIndex(({ seed }) => seed === beacon.seed);
    if (index < this.index) return;
    this.moveTo(index);
    Object.assign(this.news, beacon);
  }

  /** `count` of its runs are over. */
  moveTo(count: number): void {
    if (count <= this.index) return;
    this.index = count;
    this.news = {};
    this.sinceMs = Date.now();
  }

  seedOf(id: string): number | undefined {
    return this.tickets.find((ticket) => ticket.id === id)?.seed;
  }

  get run(): LiveRun | undefined {
    const ticket = this.tickets[this.index];
    const { planId, scenario, options, limits, live } = this.spec;
    const unheard = {
      tick: 0,
      state: null,
      progress: null,
      timeline: [],
      milestones: [],
      agents: [],
    };
    return (
      ticket && {
        ...ticket,
        ...this.shared,
        ...{ planId, scenario, options, limits, pace: live?.pace ?? null },
        ...unheard,
        ...this.news,
        startedAt: new Date(this.sinceMs).toISOString(),
        pid: process.pid,
      }
    );
  }
}

import type { LiveRun } from '../formats/live-record.js';
import type { GameInfo, LiveUpdate, PlayRequest, RunKey } from './protocol.js';

/** Which run of a batch is under way, and how far it is, by what its worker has said. */
export class LiveBatch {
  private readonly shared: Pick<LiveRun, 'game' | 'build' | 'ticksPerSecond'>;
  private readonly spec: PlayRequest;
  private readonly keys: RunKey[];
  private index = 0;
  private news: Partial<LiveUpdate> = {};
  private sinceMs = Date.now();

  constructor(game: GameInfo, build: string, spec: PlayRequest, keys: RunKey[]) {
    this.shared = { game: game.name, build, ticksPerSecond: game.ticksPerSecond };
    this.spec = spec;
    this.keys = keys;
  }

  hear(beacon: LiveUpdate): void {
    const index = this.keys.findIndex(({ seed }) => seed === beacon.seed);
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
    return this.keys.find((key) => key.id === id)?.seed;
  }

  get run(): LiveRun | undefined {
    const key = this.keys[this.index];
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
      key && {
        ...key,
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

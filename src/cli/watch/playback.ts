import type { Ending, GameEvent } from '../../formats/run-record.js';
import type { Agent } from '../../game/contract.js';
import type { Watched } from '../../jobs/live/watch.js';
import { openViewer, type Viewer } from '../../jobs/viewer/viewer.js';
import type { Frame, TerrainImage } from '../../play/frames.js';
import type { JobOptions } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type { DivergenceNotice } from '../../workers/viewer/protocol.js';

const SPEEDS = { min: 1 / 16, max: 1024 };
/** A run that took no longer than this is checked to its end before its first tick is shown. */
const CHECK_AHEAD_MS = 1000;

export interface CameraPosition {
  zone: string;
  x: number;
  y: number;
}

export class WatchPlayback {
  readonly run: Watched;
  frame: Frame | undefined;
  terrains: Record<string, TerrainImage> = {};
  events: GameEvent[] = [];
  /** The state is fetched only for a game with no agents. */
  state: Json | undefined;
  ending: Ending | undefined;
  problem: string | undefined;
  diverged: DivergenceNotice | undefined;
  paused = false;
  speed: number;
  free = false;
  camera: CameraPosition | undefined;
  private followedId: Agent['id'] | undefined;
  /** The clock is the tick that is due, with its fraction. */
  private clock: number;
  private readonly opening: Promise<Viewer>;

  constructor(run: Watched, job: JobOptions) {
    const isLive = 'pace' in run;
    this.run = run;
    this.clock = isLive ? run.tick : 0;
    this.speed = (isLive && run.pace) || 1;
    this.opening = openViewer({ ...job, target: isLive ? run : run.id, as: 'run' });
  }

  /** The camera follows the first agent, unless another was chosen and is still there. */
  get followed(): Agent | undefined {
    const agents = this.frame?.agents ?? [];
    return agents.find(({ id }) => id === this.followedId) ?? agents[0];
  }

  async opened(): Promise<void> {
    await this.opening;
  }

  /** Moves the clock on, and fetches the tick that is then due. */
  async advance(ms: number): Promise<void> {
    const viewer = await this.opening;
    if (this.frame && !this.paused && !this.ending)
      this.clock += (ms / 1000) * (this.run.ticksPerSecond ?? 1) * this.speed;
    const from = Math.floor(this.clock);
    if (from === this.frame?.tick || (this.ending && from > (this.frame?.tick ?? 0))) return;
    const { lastTick, hasAgents } = viewer.viewed;
    const isShort = 'durationMs' in this.run && this.run.durationMs <= CHECK_AHEAD_MS;
    if (!this.frame && isShort) await viewer.reel({ from: lastTick ?? 0, count: 1 });
    const request = { from, count: 1, withState: !hasAgents };
    const { frames, terrains, events, state, ending, problem, diverged } =
      await viewer.reel(request);
    const frame = frames[0] ?? this.frame;
    const tick = frame?.tick ?? 0;
    const isLast = 'verdict' in this.run && tick >= (lastTick ?? this.run.ticks);
    // A replay stops short of a call that failed, and the record has that call's events.
    if (isLast && 'events' in this.run)
      events.push(...this.run.events.filter((event) => event.tick >= tick));
    if (!hasAgents) this.state = state ?? null;
    Object.assign(this, { frame, terrains, problem, diverged, events });
    // A replay goes past outcomes, so only the record has the verdict.
    this.ending = isLast ? (this.run as Ending) : ending;
    if (this.ending) this.clock = tick;
    if (!this.free) this.follow();
  }

  step(ticks: number): void {
    this.paused = true;
    if (ticks < 0 || !this.ending) this.clock = Math.max(0, Math.floor(this.clock) + ticks);
  }

  changeSpeed(factor: number): void {
    this.speed = Math.min(SPEEDS.max, Math.max(SPEEDS.min, this.speed * factor));
  }

  /** Follows the agent `by` places further on in the list, or the same one again. */
  follow(by = 0): void {
    const { agents = [], terrain = {} } = this.frame ?? {};
    const index = agents.indexOf(this.followed as Agent);
    if (by !== 0) this.followedId = agents.at((index + by) % agents.length)?.id;
    const { zone = Object.keys(terrain)[0] ?? 'main', x = 0, y = 0 } = this.followed ?? {};
    this.free = false;
    this.camera = { zone, x, y };
  }

  pan(x: number, y: number): void {
    if (!this.camera) return;
    this.free = true;
    this.camera = { ...this.camera, x: this.camera.x + x, y: this.camera.y + y };
  }

  async close(): Promise<void> {
    await (await this.opening.catch(() => undefined))?.close();
  }
}

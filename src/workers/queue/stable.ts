// A queue worker's builds and processes, kept from batch to batch.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Build } from '../../build/build.js';
import { unpackBuild } from '../../build/parcel.js';
import { Player } from '../player.js';

const MAX_BUILDS = 16;

export class Stable {
  private readonly dir = mkdtempSync(join(tmpdir(), 'runback-worker-'));
  private readonly builds = new Map<string, Build>();
  /** The one that has rested longest comes first. */
  private idle: { lane: string; player: Player }[] = [];
  private readonly busy = new Set<Player>();
  private readonly maxIdle: number;

  constructor(maxIdle: number) {
    this.maxIdle = maxIdle;
  }

  /** Nothing if `fetch` finds no parcel. */
  async build(digest: string, fetch: () => Promise<Buffer | null>): Promise<Build | undefined> {
    const parcel = this.builds.has(digest) ? null : await fetch();
    const build =
      this.builds.get(digest) ?? (parcel ? unpackBuild(parcel, digest, this.dir) : undefined);
    if (!build) return undefined;
    this.builds.delete(digest);
    this.builds.set(digest, build);
    const players = [...this.busy, ...this.idle.map(({ player }) => player)];
    for (const [old, { dir }] of [...this.builds].slice(0, -MAX_BUILDS)) {
      if (players.some((player) => player.build?.dir === dir)) continue;
      this.builds.delete(old);
      rmSync(dir, { recursive: true, force: true });
    }
    return build;
  }

  /** Lends a process that has played nothing but this lane. One that is stopped, or fails, is not kept. */
  async lend<T>(lane: string, build: Build, work: (player: Player) => Promise<T>): Promise<T> {
    const rested = this.idle.findLast((it) => it.lane === lane);
    this.idle = this.idle.filter((it) => it !== rested);
    const player = rested?.player ?? new Player();
    this.busy.add(player);
    try {
      const result = await work(rested ? player : await player.load(build));
      if (player.stopped) await player.close();
      else this.idle.push({ lane, player });
      for (const oldest of this.idle.splice(0, this.idle.length - this.maxIdle))
        void oldest.player.close();
      return result;
    } catch (error) {
      await player.close();
      throw error;
    } finally {
      this.busy.delete(player);
    }
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.busy, ...this.idle.map(({ player }) => player)].map((player) => player.close()),
    );
    rmSync(this.dir, { recursive: true, force: true });
  }
}

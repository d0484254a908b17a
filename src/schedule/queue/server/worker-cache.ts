// A queue worker's builds and processes, kept from batch to batch.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Build } from '../../../formats/build.js';
import { unpackBuild } from '../../../project/build-archive.js';
import { WorkerClient } from '../../../workers/worker-client.js';

const MAX_BUILDS = 16;

export class WorkerCache {
  private readonly dir = mkdtempSync(join(tmpdir(), 'runback-worker-'));
  private readonly builds = new Map<string, Build>();
  /** The one that has rested longest comes first. */
  private idle: { lane: string; client: WorkerClient }[] = [];
  private readonly busy = new Set<WorkerClient>();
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
    const clients = [...this.busy, ...this.idle.map(({ client }) => client)];
    for (const [old, { dir }] of [...this.builds].slice(0, -MAX_BUILDS)) {
      if (clients.some((client) => client.build?.dir === dir)) continue;
      this.builds.delete(old);
      rmSync(dir, { recursive: true, force: true });
    }
    return build;
  }

  /** Lends a process that has played nothing but this lane. One that is stopped, or fails, is not kept. */
  async lend<T>(
    lane: string,
    build: Build,
    work: (client: WorkerClient) => Promise<T>,
  ): Promise<T> {
    const rested = this.idle.findLast((it) => it.lane === lane);
    this.idle = this.idle.filter((it) => it !== rested);
    const client = rested?.client ?? new WorkerClient();
    this.busy.add(client);
    try {
      const result = await work(rested ? client : await client.load(build));
      if (client.stopped) await client.close();
      else this.idle.push({ lane, client });
      for (const oldest of this.idle.splice(0, this.idle.length - this.maxIdle))
        void oldest.client.close();
      return result;
    } catch (error) {
      await client.close();
      throw error;
    } finally {
      this.busy.delete(client);
    }
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.busy, ...this.idle.map(({ client }) => client)].map((client) => client.close()),
    );
    rmSync(this.dir, { recursive: true, force: true });
  }
}

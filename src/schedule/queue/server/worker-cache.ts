// A server keeps its builds and workers from batch to batch.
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
  /** Batches that need one build at the same time share its download. */
  private readonly downloads = new Map<string, Promise<Buffer | null>>();
  /** The worker that has been idle longest comes first. */
  private idle: { pool: string; worker: WorkerClient }[] = [];
  private readonly busy = new Set<WorkerClient>();
  private readonly maxIdle: number;

  constructor(maxIdle: number) {
    this.maxIdle = maxIdle;
  }

  /** The result is undefined if `fetch` finds no archive. */
  async build(digest: string, fetch: () => Promise<Buffer | null>): Promise<Build | undefined> {
    const archive = this.builds.has(digest) ? null : await this.download(digest, fetch);
    const build =
      this.builds.get(digest) ?? (archive ? unpackBuild(archive, digest, this.dir) : undefined);
    if (!build) return undefined;
    this.builds.delete(digest);
    this.builds.set(digest, build);
    const workers = [...this.busy, ...this.idle.map(({ worker }) => worker)];
    for (const [old, { dir }] of [...this.builds].slice(0, -MAX_BUILDS)) {
      if (workers.some((worker) => worker.build?.dir === dir)) continue;
      this.builds.delete(old);
      rmSync(dir, { recursive: true, force: true });
    }
    return build;
  }

  private download(digest: string, fetch: () => Promise<Buffer | null>): Promise<Buffer | null> {
    const download =
      this.downloads.get(digest) ?? fetch().finally(() => this.downloads.delete(digest));
    this.downloads.set(digest, download);
    return download;
  }

  /** Lends a worker that has played only for this pool. One that is stopped, or fails, is not kept. */
  async lend<T>(
    pool: string,
    build: Build,
    work: (worker: WorkerClient) => Promise<T>,
  ): Promise<T> {
    const reused = this.idle.findLast((it) => it.pool === pool);
    this.idle = this.idle.filter((it) => it !== reused);
    const worker = reused?.worker ?? new WorkerClient();
    this.busy.add(worker);
    try {
      const result = await work(reused ? worker : await worker.load(build));
      if (worker.stopped) await worker.close();
      else this.idle.push({ pool, worker });
      for (const oldest of this.idle.splice(0, this.idle.length - this.maxIdle))
        void oldest.worker.close();
      return result;
    } catch (error) {
      await worker.close();
      throw error;
    } finally {
      this.busy.delete(worker);
    }
  }

  async close(): Promise<void> {
    await Promise.all(
      [...this.busy, ...this.idle.map(({ worker }) => worker)].map((worker) => worker.close()),
    );
    rmSync(this.dir, { recursive: true, force: true });
  }
}

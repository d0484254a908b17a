// The pool holds the runs and snapshots that the Deck's pages have open.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunbackError, usageError } from '../errors.js';
import { NoWorld, openViewer, type Viewer } from '../jobs/viewer/viewer.js';
import type { JobOptions } from '../schedule/job.js';
import type { Overview } from '../workers/viewer/protocol.js';

/** Each viewer is a process and each upload a file, so the oldest are dropped. */
const MAX_VIEWERS = 4;
const MAX_UPLOADS = 20;
const UPLOAD = 'upload-';

type ViewTarget = JobOptions & { target: string; as: 'run' | 'file' };

export class ViewerPool {
  private readonly job: JobOptions;
  private readonly viewers = new Map<string, Promise<Viewer>>();
  private readonly uploads = new Map<string, string>();
  private readonly reached = new WeakMap<Viewer, number>();
  private dir: string | undefined;

  constructor(job: JobOptions) {
    this.job = job;
  }

  /** Returns the id to view the snapshot by. A file that cannot be opened is not kept. */
  async upload(bytes: Uint8Array): Promise<string> {
    this.dir ??= mkdtempSync(join(tmpdir(), 'runback-deck-'));
    const id = UPLOAD + randomUUID().slice(0, 8);
    const gzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const file = join(this.dir, `${id}.json${gzipped ? '.gz' : ''}`);
    await writeFile(file, bytes);
    this.uploads.set(id, file);
    // A valid snapshot with no world still has a post-mortem.
    await this.view(id, () => {}).catch((error) => {
      if (error instanceof NoWorld) return;
      this.removeUpload(id);
      throw error;
    });
    for (const old of [...this.uploads.keys()].slice(0, -MAX_UPLOADS)) this.removeUpload(old);
    return id;
  }

  /** Calls `work` with the job options for an id. An id is never taken for a path. */
  async withTarget<T>(id: string, work: (target: ViewTarget) => Promise<T>): Promise<T> {
    const file = this.uploads.get(id);
    if (!file && id.startsWith(UPLOAD))
      throw usageError('The Deck no longer has this snapshot. Drop the file on Analyze again.');
    if (!file) return work({ ...this.job, target: id, as: 'run' });
    return work({ ...this.job, target: file, as: 'file' }).catch((error) => {
      // The path of our copy means nothing to the user.
      if (error instanceof RunbackError) error.message = error.message.replaceAll(file, 'the file');
      throw error;
    });
  }

  /** A viewer that fails is closed, so that the next request gets a new one. */
  async view<T>(id: string, ask: (viewer: Viewer) => T | Promise<T>): Promise<T> {
    const viewer = this.viewers.get(id) ?? this.withTarget(id, openViewer);
    this.viewers.delete(id);
    this.viewers.set(id, viewer);
    try {
      const opened = await viewer;
      // Old viewers close only after this one has opened, so that a bad id closes none.
      for (const old of [...this.viewers.keys()].slice(0, -MAX_VIEWERS)) void this.closeViewer(old);
      return await ask(opened);
    } catch (error) {
      if (this.viewers.get(id) === viewer) void this.closeViewer(id);
      throw error;
    }
  }

  /** Works as `view`, but waits for the overview, which a reopened viewer has to make again. */
  seek<T>(id: string, ask: (viewer: Viewer, overview: Overview) => T | Promise<T>): Promise<T> {
    return this.view(id, async (viewer) =>
      ask(viewer, await viewer.overview((tick) => this.reached.set(viewer, tick))),
    );
  }

  /** Returns the tick that the overview has reached. */
  progress(id: string): Promise<number> {
    return this.view(id, (viewer) => this.reached.get(viewer) ?? 0);
  }

  async close(): Promise<void> {
    await Promise.all([...this.viewers.keys()].map((id) => this.closeViewer(id)));
    if (this.dir) rmSync(this.dir, { recursive: true, force: true });
  }

  private removeUpload(id: string): void {
    rmSync(this.uploads.get(id) as string, { force: true });
    this.uploads.delete(id);
  }

  private async closeViewer(id: string): Promise<void> {
    const viewer = this.viewers.get(id);
    this.viewers.delete(id);
    await (await viewer?.catch(() => undefined))?.close();
  }
}

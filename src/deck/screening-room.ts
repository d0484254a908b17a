// The runs and snapshots that the Deck's pages have open.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { usageError } from '../errors.js';
import type { JobOptions } from '../plans/job.js';
import { openViewer, type Viewer } from '../postmortem/viewer.js';

/** Each viewer is a process, and each upload a file. The one that was used longest ago goes first. */
const MAX_VIEWERS = 4;
const MAX_UPLOADS = 20;
const UPLOAD = 'upload-';

export class ScreeningRoom {
  private readonly job: JobOptions;
  private readonly viewers = new Map<string, Promise<Viewer>>();
  private readonly uploads = new Map<string, string>();
  private dir: string | undefined;

  constructor(job: JobOptions) {
    this.job = job;
  }

  /** Gives the id under which it can be viewed. The file's name is our own. */
  upload(bytes: Uint8Array, gzipped: boolean): string {
    this.dir ??= mkdtempSync(join(tmpdir(), 'runback-deck-'));
    const id = UPLOAD + randomUUID().slice(0, 8);
    const file = join(this.dir, `${id}.json${gzipped ? '.gz' : ''}`);
    writeFileSync(file, bytes);
    this.uploads.set(id, file);
    for (const [old, path] of [...this.uploads].slice(0, -MAX_UPLOADS)) {
      this.uploads.delete(old);
      rmSync(path);
    }
    return id;
  }

  /** The options that name an id to a job. Nothing from a request is ever taken for a path. */
  subject(id: string): JobOptions & { target: string; as: 'run' | 'file' } {
    const file = this.uploads.get(id);
    if (file) return { ...this.job, target: file, as: 'file' };
    if (id.startsWith(UPLOAD))
      throw usageError('The Deck no longer has this snapshot. Drop the file on Analyze again.');
    return { ...this.job, target: id, as: 'run' };
  }

  /** A viewer that fails is closed, so that the next request gets a new one. */
  async view<T>(id: string, ask: (viewer: Viewer) => T | Promise<T>): Promise<T> {
    const viewer = this.viewers.get(id) ?? openViewer(this.subject(id));
    this.viewers.delete(id);
    this.viewers.set(id, viewer);
    for (const old of [...this.viewers.keys()].slice(0, -MAX_VIEWERS)) void this.dismiss(old);
    try {
      return await ask(await viewer);
    } catch (error) {
      if (this.viewers.get(id) === viewer) void this.dismiss(id);
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.viewers.keys()].map((id) => this.dismiss(id)));
    if (this.dir) rmSync(this.dir, { recursive: true, force: true });
  }

  private async dismiss(id: string): Promise<void> {
    const viewer = this.viewers.get(id);
    this.viewers.delete(id);
    await (await viewer?.catch(() => undefined))?.close();
  }
}

// The pool holds the runs and snapshots that the Deck's pages have open.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RunbackError, usageError, type Warning } from '../errors.js';
import { shellQuote } from '../game/shell-quote.js';
import {
  NoWorld,
  openViewer,
  type Preview,
  type ViewedRun,
  type Viewer,
} from '../jobs/viewer/viewer.js';
import type { JobOptions } from '../schedule/job.js';
import { warnPage } from './page-warnings.js';

/** Each viewer is a process and each upload a file, so the oldest are dropped. */
const MAX_VIEWERS = 4;
const MAX_UPLOADS = 20;
const UPLOAD = 'upload-';

type ViewTarget = JobOptions & { target: string; as: 'run' | 'file' };

export class ViewerPool {
  private readonly job: JobOptions;
  private readonly viewers = new Map<string, Promise<Viewer>>();
  private readonly uploads = new Map<string, { file: string; name: string }>();
  /** A viewer warns once as it opens, and each page that shows it should hear of that. */
  private readonly warnings = new WeakMap<Viewer, Warning[]>();
  private dir: string | undefined;

  constructor(job: JobOptions) {
    this.job = job;
  }

  /** Returns the id to view the snapshot by. A file that cannot be opened is not kept. */
  async upload(bytes: Uint8Array, name = 'FILE'): Promise<string> {
    this.dir ??= mkdtempSync(join(tmpdir(), 'runback-deck-'));
    const id = UPLOAD + randomUUID().slice(0, 8);
    const gzipped = bytes[0] === 0x1f && bytes[1] === 0x8b;
    const file = join(this.dir, `${id}.json${gzipped ? '.gz' : ''}`);
    await writeFile(file, bytes);
    this.uploads.set(id, { file, name });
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
  async withTarget<T>(
    id: string,
    work: (target: ViewTarget) => Promise<T>,
    job = this.job,
  ): Promise<T> {
    const upload = this.uploads.get(id);
    if (!upload && id.startsWith(UPLOAD))
      throw usageError('The Deck no longer has this snapshot. Drop the file here again.');
    if (!upload) return work({ ...job, target: id, as: 'run' });
    const { file, name } = upload;
    // The path of our copy means nothing to the user.
    const reword = (message: string) =>
      message
        .replaceAll(`analyze ${shellQuote(file)}`, () => `analyze ${shellQuote(name)}`)
        .replaceAll(file, 'the file');
    const onWarning = ({ code, message }: Warning) =>
      job.onWarning?.({ code, message: reword(message) });
    return work({ ...job, onWarning, target: file, as: 'file' }).catch((error) => {
      if (error instanceof RunbackError) error.message = reword(error.message);
      throw error;
    });
  }

  /** A page starts here, so a snapshot that is open on older code is opened anew. */
  async open(id: string): Promise<ViewedRun> {
    const held = this.viewers.get(id);
    // Opening it anew gives the error of a game that no longer builds.
    const isOutdated = await held?.then((viewer) => viewer.isOutdated()).catch(() => true);
    if (isOutdated && this.viewers.get(id) === held) await this.closeViewer(id);
    return this.view(id, (viewer) => {
      for (const warning of this.warnings.get(viewer) ?? []) warnPage(warning);
      return viewer.viewed;
    });
  }

  /** A viewer that fails is closed, so that the next request gets a new one. */
  async view<T>(id: string, ask: (viewer: Viewer) => T | Promise<T>): Promise<T> {
    const viewer = this.viewers.get(id) ?? this.openViewer(id);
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

  /**
   * Works as `view`, but waits for the overview, which a reopened viewer has to make again. With
   * `early`, a preview answers until then, and its failure leaves the overview to go on.
   */
  async seek<T>(id: string, early: boolean, ask: (from: Viewer | Preview) => Promise<T>) {
    const preview = early && (await this.view(id, (viewer) => viewer.preview()));
    if (preview) return ask(preview);
    return this.view(id, (viewer) => viewer.overview().then(() => ask(viewer)));
  }

  async close(): Promise<void> {
    await Promise.all([...this.viewers.keys()].map((id) => this.closeViewer(id)));
    if (this.dir) rmSync(this.dir, { recursive: true, force: true });
  }

  private async openViewer(id: string): Promise<Viewer> {
    const warnings: Warning[] = [];
    const onWarning = (warning: Warning) => {
      // Every later reply has a divergence in its body.
      if (warning.code !== 'replay_diverged') warnings.push(warning);
      this.job.onWarning?.(warning);
    };
    const viewer = await this.withTarget(id, openViewer, { ...this.job, onWarning });
    this.warnings.set(viewer, warnings);
    return viewer;
  }

  private removeUpload(id: string): void {
    rmSync(this.uploads.get(id)?.file as string, { force: true });
    this.uploads.delete(id);
  }

  private async closeViewer(id: string): Promise<void> {
    const viewer = this.viewers.get(id);
    this.viewers.delete(id);
    await (await viewer?.catch(() => undefined))?.close();
  }
}

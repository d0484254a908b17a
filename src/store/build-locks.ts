// Keeps `clean` from removing a build that another command uses. Each side writes its own lock
// before it reads the other's, so of two that start together, at least one sees the other.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { newRunId } from './ids.js';
import { ProcessFolder } from './process-folder.js';

const BEAT_MS = 2000;
const POLL_MS = 20;

interface Lock {
  builds: string[];
  /** This many builds are being made or looked up, so their hashes are not known yet. */
  opening: number;
  cleaning: boolean;
}

/** A job's lock lasts until `release` or the end of its process. */
export class BuildLocks {
  private readonly buildsDir: string;
  private readonly folder: ProcessFolder<Lock>;
  private readonly name = `${process.pid}-${newRunId()}`;
  private readonly own: Lock = { builds: [], opening: 0, cleaning: false };
  private timer: NodeJS.Timeout | undefined;
  private released = false;

  constructor(buildsDir: string) {
    this.buildsDir = buildsDir;
    this.folder = new ProcessFolder(join(buildsDir, '.locks'));
  }

  /** Waits for any `clean` that is under way, and locks the build that `open` then gives. */
  async use<Opened extends { hash: string } | undefined>(
    open: (buildsDir: string) => Opened | Promise<Opened>,
    signal: AbortSignal,
  ): Promise<Opened> {
    this.own.opening++;
    try {
      this.write();
      while (!signal.aborted && this.others().some(({ cleaning }) => cleaning))
        await sleep(POLL_MS);
      const build = await open(this.buildsDir);
      if (build) this.own.builds.push(build.hash);
      return build;
    } finally {
      this.own.opening--;
      this.write();
    }
  }

  /** Makes other commands wait until `release`, and gives the builds that they use already. */
  beginCleaning(): Set<string> | 'any' {
    this.own.cleaning = true;
    this.write();
    const others = this.others();
    if (others.some(({ opening }) => opening > 0)) return 'any';
    return new Set(others.flatMap(({ builds }) => builds));
  }

  release(): void {
    this.released = true;
    if (!this.timer) return;
    clearInterval(this.timer);
    this.folder.take(this.name);
  }

  private write(): void {
    // A build may still be under way when its job fails.
    if (this.released || !existsSync(this.buildsDir)) return;
    try {
      this.folder.write(this.name, this.own);
      this.timer ??= setInterval(() => this.write(), BEAT_MS).unref();
    } catch {
      // A read-only folder must still replay, and a full disk must still be cleaned.
    }
  }

  private others(): Lock[] {
    return this.folder.pruneDead().flatMap(([name, lock]) => (name === this.name ? [] : lock));
  }
}

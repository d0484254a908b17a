// Keeps `clean` from removing a build that another command uses. Each side writes its own lock
// before it reads the other's, so of two that start together, at least one sees the other.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { replaceFile } from './files.js';
import { newRunId } from './ids.js';
import { isAlive, type Owner, thisProcess } from './live-files.js';

const BEAT_MS = 2000;
const POLL_MS = 20;

interface Lock extends Owner {
  beatAt: number;
  /** The hashes of the builds that the command uses. */
  builds: string[];
  /** How many builds it is making or looking up, whose hashes are not known yet. */
  opening: number;
  cleaning: boolean;
}

/** One job's lock, which lasts until `release` or the end of its process. */
export class BuildLocks {
  private readonly buildsDir: string;
  private readonly dir: string;
  private readonly name = `${process.pid}-${newRunId()}.json`;
  private readonly own = { builds: [] as string[], opening: 0, cleaning: false };
  private timer: NodeJS.Timeout | undefined;
  private released = false;

  constructor(buildsDir: string) {
    this.buildsDir = buildsDir;
    this.dir = join(buildsDir, '.locks');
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
    rmSync(join(this.dir, this.name), { force: true });
  }

  private write(): void {
    // A build may still be under way when its job fails.
    if (this.released || !existsSync(this.buildsDir)) return;
    try {
      mkdirSync(this.dir, { recursive: true });
      const lock: Lock = { ...thisProcess(), beatAt: Date.now(), ...this.own };
      replaceFile(join(this.dir, this.name), JSON.stringify(lock));
      this.timer ??= setInterval(() => this.write(), BEAT_MS).unref();
    } catch {
      // A read-only folder must still replay, and a full disk must still be cleaned.
    }
  }

  /** A dead command's lock is removed on the way. */
  private others(): Lock[] {
    const names = existsSync(this.dir) ? readdirSync(this.dir) : [];
    return names.flatMap((name) => {
      if (name === this.name || !name.endsWith('.json')) return [];
      try {
        const lock: Lock = JSON.parse(readFileSync(join(this.dir, name), 'utf8'));
        if (isAlive(lock)) return lock;
        rmSync(join(this.dir, name));
      } catch {
        // Its command has just ended, or the folder is read-only.
      }
      return [];
    });
  }
}

// The terminals that are watching runs, so that another process can move or end them.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from './files.js';
import { newRunId } from './ids.js';
import { isAlive, thisProcess } from './live-files.js';

export type WatchOrder = 'next' | 'off';

export class Watchers {
  private readonly dir: string;
  /** The latest to open sorts last. */
  private readonly name = `${Date.now()}-${process.pid}`;

  constructor(resultsDir: string) {
    this.dir = join(resultsDir, 'live', 'watchers');
  }

  /** Says that this process is watching, and gives the orders that were left for it. */
  beat(): WatchOrder[] {
    mkdirSync(this.dir, { recursive: true });
    const sign = JSON.stringify({ ...thisProcess(), beatAt: Date.now() });
    replaceFile(join(this.dir, `${this.name}.json`), sign);
    return this.take(this.name, (file) => /\.(next|off)$/.test(file)).map(
      (file) => file.split('.').at(-1) as WatchOrder,
    );
  }

  leave(): void {
    this.take(this.name, () => true);
  }

  /** Oldest first. */
  open(): string[] {
    const names = this.files().flatMap((file) => /^(.*)\.json$/.exec(file)?.[1] ?? []);
    return names.filter((name) => this.isOpen(name)).sort();
  }

  order(name: string, order: WatchOrder): void {
    writeFileSync(join(this.dir, `${name}.${newRunId()}.${order}`), '');
  }

  private isOpen(name: string): boolean {
    try {
      if (isAlive(JSON.parse(readFileSync(join(this.dir, `${name}.json`), 'utf8')))) return true;
    } catch {
      // It has just left.
    }
    this.take(name, () => true);
    return false;
  }

  private take(name: string, wanted: (file: string) => boolean): string[] {
    const files = this.files().filter((file) => file.startsWith(`${name}.`) && wanted(file));
    for (const file of files) rmSync(join(this.dir, file), { force: true });
    return files;
  }

  private files(): string[] {
    return existsSync(this.dir) ? readdirSync(this.dir) : [];
  }
}

// Terminals that watch runs register here, so that another process can move or end them.
import { join } from 'node:path';
import { newRunId } from './ids.js';
import { ProcessFolder } from './process-folder.js';

export type WatchOrder = 'next' | 'off';

export class Watchers {
  private readonly folder: ProcessFolder<object>;
  /** The name starts with the time, so that the latest watcher sorts last. */
  private readonly name = `${Date.now()}-${process.pid}`;

  constructor(resultsDir: string) {
    this.folder = new ProcessFolder(join(resultsDir, 'live', 'watchers'));
  }

  /** Says that this process is watching, and returns the orders that were left for it. */
  beat(): WatchOrder[] {
    this.folder.write(this.name, {});
    return this.folder.take(this.name, /\.(next|off)$/).map((it) => it.split('.')[1] as WatchOrder);
  }

  leave(): void {
    this.folder.take(this.name);
  }

  /** Returns the names of the live watchers, oldest first. */
  open(): string[] {
    return this.folder
      .pruneDead()
      .map(([name]) => name)
      .sort();
  }

  order(name: string, order: WatchOrder): void {
    this.folder.send(name, `${newRunId()}.${order}`);
  }
}

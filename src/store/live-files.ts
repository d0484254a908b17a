// Each command that is playing keeps one entry in `live/`, and looks there for requests to stop.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Estimate, Live, LivePlan, LiveRun } from '../formats/live-record.js';
import { SCHEMA } from '../formats/run-record.js';
import { replaceFile } from './files.js';
import { type Heartbeat, isAlive } from './is-alive.js';
import { ProcessFolder } from './process-folder.js';

export interface LiveEntry extends Heartbeat {
  schema: number;
  name: string;
  /** The workers count towards `maxConcurrent`. */
  workers: number;
  /** The command's plans, comparisons and sweeps count as one plan towards `maxPlans`. */
  ids: string[];
  /** The shard is written `K/N`. Other shards of its plans may play beside it. */
  shard?: string;
  plans: LivePlan[];
  runs: LiveRun[];
  /** Each plan's past estimates are kept by its id, for a Deck that opens late. */
  estimates?: Record<string, Estimate[]>;
}

/** The target is a run's id, or `all` for the whole command. */
export type StopTarget = string;

const SHOW_DEAD_MS = 3_600_000;
const WATCHED_FOR_MS = 3000;
/** A user's program may hold `live.json` open for good, and must not stall every heartbeat. */
const PUBLISH_WAIT_MS = 40;

export class LiveFiles {
  private readonly folder: ProcessFolder<LiveEntry>;
  private readonly summaryFile: string;

  constructor(resultsDir: string) {
    this.folder = new ProcessFolder(join(resultsDir, 'live'));
    this.summaryFile = join(resultsDir, 'live.json');
  }

  write(entry: LiveEntry): void {
    this.folder.write(entry.name, entry);
  }

  remove(name: string): void {
    this.folder.take(name);
  }

  entries(): { alive: LiveEntry[]; dead: LiveEntry[] } {
    const all = this.folder.states().flatMap(([name, entry]) => {
      const valid =
        entry.name === name && [entry.ids, entry.plans, entry.runs].every(Array.isArray);
      return valid ? entry : [];
    });
    const alive = all.filter(isAlive);
    return { alive, dead: all.filter((entry) => !alive.includes(entry)) };
  }

  liveIds(): Set<string> {
    return new Set(this.entries().alive.flatMap(({ ids }) => ids));
  }

  summarize(): Live {
    const { alive, dead } = this.entries();
    const recentlyDead = dead.filter(({ beatAt }) => Date.now() - beatAt < SHOW_DEAD_MS);
    const oldestFirst = <T extends { startedAt: string; id: string }>(items: T[]) =>
      items.sort((a, b) => (a.startedAt + a.id < b.startedAt + b.id ? -1 : 1));
    const interrupted = (plan: LivePlan): LivePlan => ({
      ...plan,
      state: 'interrupted',
      msLeft: null,
    });
    return {
      schema: SCHEMA,
      updatedAt: new Date().toISOString(),
      plans: oldestFirst(alive.flatMap(({ plans }) => plans)),
      runs: oldestFirst(alive.flatMap(({ runs }) => runs)),
      interrupted: {
        plans: oldestFirst(recentlyDead.flatMap(({ plans }) => plans.map(interrupted))),
        runs: oldestFirst(
          recentlyDead.flatMap(({ runs }) => runs.filter(({ planId }) => planId === null)),
        ),
      },
    };
  }

  /** Replaces `live.json` if it can: a full disk or a read-only folder must not hide what is live. */
  publish(): Live {
    const live = this.summarize();
    try {
      replaceFile(this.summaryFile, JSON.stringify(live, null, 2), PUBLISH_WAIT_MS);
    } catch {
      // Its `updatedAt` tells a reader that it is stale.
    }
    return live;
  }

  /** Drops the entries of dead commands that are long past, or whose plans go on under another. */
  removeDeadEntries(resumed: string[]): void {
    for (const { name, beatAt, ids } of this.entries().dead) {
      if (Date.now() - beatAt >= SHOW_DEAD_MS || ids.some((id) => resumed.includes(id)))
        this.remove(name);
    }
  }

  askToStop({ name }: LiveEntry, target: StopTarget): void {
    this.folder.send(name, `stop-${encodeURIComponent(target)}`);
  }

  takeRequests(name: string): StopTarget[] {
    return this.folder.take(name, /^stop-/).map((message) => message.slice('stop-'.length));
  }

  /** Asks live runs to report their agents, for the next few seconds. */
  askForAgents(): void {
    if (this.folder.files().length > 0) writeFileSync(join(this.folder.dir, 'watched'), '');
  }

  areAgentsWanted(): boolean {
    const asked = statSync(join(this.folder.dir, 'watched'), { throwIfNoEntry: false });
    return asked !== undefined && Date.now() - asked.mtimeMs < WATCHED_FOR_MS;
  }
}

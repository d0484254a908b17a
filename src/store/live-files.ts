// The folder through which processes see and steer each other. Each command that is playing keeps
// one entry there, and looks there for requests to stop.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Estimate, Live, LivePlan, LiveRun } from '../formats/live-record.js';
import { SCHEMA } from '../formats/run-record.js';
import { isObject } from '../state/json.js';
import { replaceFile } from './files.js';

export interface Owner {
  pid: number;
  host: string;
  /** Tells a process from a later one with its pid, where the system says when each began. */
  born: string | null;
}

export interface LiveEntry extends Owner {
  schema: number;
  name: string;
  beatAt: number;
  /** Its share of `maxConcurrent`. */
  workers: number;
  /** The plans, comparisons and sweeps that it plays or has yet to. Together they count as one plan. */
  ids: string[];
  /** `K/N`. Other shards of its plans may play beside it. */
  shard?: string;
  plans: LivePlan[];
  runs: LiveRun[];
  /** How each plan's estimate has moved, by its id, for whoever looks in late. */
  estimates?: Record<string, Estimate[]>;
}

/** A run's id, or `all` for the whole command. */
export type StopTarget = string;

/** Where a process cannot be looked up, it counts as dead after this long with no beat. */
const SILENCE_MS = 10_000;
/** How long a dead command stays in `status`. */
const SHOW_DEAD_MS = 3_600_000;
const WATCHED_FOR_MS = 3000;

/** `undefined` for a process that is gone, or has ended and not been collected. */
function bornOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' ') ?? [];
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export const thisProcess = (): Owner => ({
  pid: process.pid,
  host: hostname(),
  born: bornOf(process.pid) ?? null,
});

export function isAlive({ pid, host, born, beatAt }: Owner & { beatAt: number }): boolean {
  const beats = Date.now() - beatAt < SILENCE_MS;
  if (host !== hostname()) return beats;
  if (born !== null) return bornOf(pid) === born;
  try {
    return beats && process.kill(pid, 0);
  } catch (error) {
    return beats && (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export class LiveFiles {
  private readonly dir: string;
  private readonly summaryFile: string;

  constructor(resultsDir: string) {
    this.dir = join(resultsDir, 'live');
    this.summaryFile = join(resultsDir, 'live.json');
  }

  write(entry: LiveEntry): void {
    mkdirSync(this.dir, { recursive: true });
    replaceFile(join(this.dir, `${entry.name}.json`), JSON.stringify(entry));
  }

  remove(name: string): void {
    for (const file of this.names().filter((it) => it.startsWith(`${name}.`))) {
      rmSync(join(this.dir, file), { force: true });
    }
  }

  entries(): { alive: LiveEntry[]; dead: LiveEntry[] } {
    const all = this.names().flatMap((name) =>
      name.endsWith('.json') ? (this.read(name) ?? []) : [],
    );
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
    const cutOff = (plan: LivePlan): LivePlan => ({ ...plan, state: 'interrupted', msLeft: null });
    return {
      schema: SCHEMA,
      updatedAt: new Date().toISOString(),
      plans: oldestFirst(alive.flatMap(({ plans }) => plans)),
      runs: oldestFirst(alive.flatMap(({ runs }) => runs)),
      interrupted: {
        plans: oldestFirst(recentlyDead.flatMap(({ plans }) => plans.map(cutOff))),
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
      replaceFile(this.summaryFile, JSON.stringify(live, null, 2));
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
    writeFileSync(join(this.dir, `${name}.stop-${encodeURIComponent(target)}`), '');
  }

  /** Each request is given once. */
  takeRequests(name: string): StopTarget[] {
    const prefix = `${name}.stop-`;
    const files = this.names().filter((file) => file.startsWith(prefix));
    for (const file of files) rmSync(join(this.dir, file), { force: true });
    return files.map((file) => file.slice(prefix.length));
  }

  /** Asks live runs to report their agents, for the next few seconds. */
  askForAgents(): void {
    if (this.names().length > 0) writeFileSync(join(this.dir, 'watched'), '');
  }

  areAgentsWanted(): boolean {
    const asked = statSync(join(this.dir, 'watched'), { throwIfNoEntry: false });
    return asked !== undefined && Date.now() - asked.mtimeMs < WATCHED_FOR_MS;
  }

  private names(): string[] {
    return statSync(this.dir, { throwIfNoEntry: false }) ? readdirSync(this.dir) : [];
  }

  /** Nothing for one that has just gone, or that is not ours to read. */
  private read(file: string): LiveEntry | undefined {
    try {
      const entry = JSON.parse(readFileSync(join(this.dir, file), 'utf8'));
      const whole = isObject(entry) && [entry.ids, entry.plans, entry.runs].every(Array.isArray);
      return whole && `${entry.name}.json` === file ? (entry as unknown as LiveEntry) : undefined;
    } catch {
      return undefined;
    }
  }
}

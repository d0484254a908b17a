// Processes see each other through folders. Each keeps its state in NAME.json, and others leave
// messages for it as empty files called NAME.MESSAGE.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { isObject } from '../state/json.js';
import { replaceFile, tryReadJson } from './files.js';

export interface Heartbeat {
  pid: number;
  host: string;
  /** The start time, where the system gives one, tells a process from a later one with its pid. */
  born: string | null;
  beatAt: number;
}

/** A process that cannot be looked up counts as dead after this long with no heartbeat. */
const SILENCE_MS = 10_000;

/** Returns `undefined` for a process that is gone or is a zombie. */
function startTimeOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' ') ?? [];
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export const thisProcess = (): Omit<Heartbeat, 'beatAt'> => ({
  pid: process.pid,
  host: hostname(),
  born: startTimeOf(process.pid) ?? null,
});

export function isAlive({ pid, host, born, beatAt }: Heartbeat): boolean {
  const recent = Date.now() - beatAt < SILENCE_MS;
  if (host !== hostname()) return recent;
  if (born !== null) return startTimeOf(pid) === born;
  try {
    return recent && process.kill(pid, 0);
  } catch (error) {
    return recent && (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export class ProcessFolder<State extends object> {
  readonly dir: string;

  constructor(dir: string) {
    this.dir = dir;
  }

  write(name: string, state: State): void {
    mkdirSync(this.dir, { recursive: true });
    const text = JSON.stringify({ ...thisProcess(), beatAt: Date.now(), ...state });
    replaceFile(join(this.dir, `${name}.json`), text);
  }

  /** Leaves out a file that has just gone or cannot be read. */
  states(): [name: string, state: State & Heartbeat][] {
    return this.files().flatMap((file) => {
      if (!file.endsWith('.json')) return [];
      const state = tryReadJson<State & Heartbeat>(join(this.dir, file));
      return isObject(state) ? [[file.slice(0, -'.json'.length), state]] : [];
    });
  }

  pruneDead(): [name: string, state: State & Heartbeat][] {
    return this.states().filter(([name, state]) => {
      if (isAlive(state)) return true;
      try {
        this.take(name);
      } catch {
        // The folder may be read-only.
      }
      return false;
    });
  }

  send(name: string, message: string): void {
    writeFileSync(join(this.dir, `${name}.${message}`), '');
  }

  /** Deletes a process's files, or those whose ending fits `pattern`, and returns their endings. */
  take(name: string, pattern = /./): string[] {
    const own = this.files().filter((file) => file.startsWith(`${name}.`));
    const endings = own.map((file) => file.slice(name.length + 1)).filter((it) => pattern.test(it));
    for (const ending of endings) rmSync(join(this.dir, `${name}.${ending}`), { force: true });
    return endings;
  }

  files(): string[] {
    return statSync(this.dir, { throwIfNoEntry: false }) ? readdirSync(this.dir) : [];
  }
}

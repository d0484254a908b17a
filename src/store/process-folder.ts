// Processes see each other through folders. Each keeps its state in NAME.json, and others leave
// messages for it as empty files called NAME.MESSAGE.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../state/json.js';
import { replaceFile, tryReadJson } from './files.js';
import { type Heartbeat, isAlive, thisProcess } from './is-alive.js';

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

// The worker's side of a program. The adapter is evaluated here, and says how to start the program.
import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { RunbackError } from '../../errors.js';
import type { Build, ProgramLayout } from '../../formats/build.js';
import type { Setup } from '../../game/contract.js';
import type { ProgramGame } from '../../game/program-contract.js';
import { relativePath, replaceFolder } from '../../paths.js';
import { type CallState, HOOK } from '../../play/call-state.js';
import type { Explanation } from '../../play/faults.js';
import { wrongResult } from '../../play/hook-results.js';
import type { GameInfo, GameSession } from '../../play/session.js';
import { cloneJson, isObject } from '../../state/json.js';
import type { Lookups } from '../node/game-files.js';
import { gameInfoOf } from '../node/hook-session.js';
import type { LoadedGame } from '../node/loaded-game.js';
import type { Runtime, RuntimeHost, RuntimeNotes } from '../runtime.js';
import { checkCommand, isInstalled, pathsIn } from './command.js';
import { OneWaySession } from './one-way-session.js';
import { ProgramFault } from './program-faults.js';
import type { ProgramHost } from './program-host.js';
import { type Launch, RUN_ROOT } from './program-link.js';
import { ProgramProcess } from './program-process.js';

const ONE_WAY_LACKS: GameInfo['lacks'] = {
  reuse: 'Each run is a new process.',
  inputs: 'A one-way program takes no inputs from Runback.',
  reading: 'A one-way program is known only by its reports.',
  loading: 'A one-way program cannot begin from a save.',
  interception: "Runback cannot hold a program's clock or randomness still.",
};

export class ProgramRuntime implements Runtime, ProgramHost {
  readonly build: Build;
  readonly calls: CallState;
  info: GameInfo;
  readonly host: RuntimeHost;
  readonly timersFired = 0;
  protected readonly loaded: LoadedGame;
  protected program: ProgramProcess | undefined;
  /** A program that does not start is the command's error, and no run's fault. */
  private startError: RunbackError | undefined;
  private readonly lookedUp = new Set<string>();
  private readonly lookups: Lookups = [];

  constructor(loaded: LoadedGame, host: RuntimeHost) {
    this.build = loaded.build;
    this.calls = loaded.calls;
    this.loaded = loaded;
    this.host = host;
    const info = gameInfoOf(loaded.game);
    this.info = {
      ...info,
      // Any report may have these.
      hooks: [...info.hooks, 'status', 'save', 'metrics', 'agents'],
      runtime: 'program',
      lacks: ONE_WAY_LACKS,
    };
  }

  get adapter(): ProgramGame {
    return this.loaded.game as unknown as ProgramGame;
  }

  get fresh(): boolean {
    return this.loaded.fresh;
  }

  async start(): Promise<void> {
    const { scratch, machine } = this.host;
    this.program ??= await ProgramProcess.create(this.build, this.calls, scratch, {
      PYTHONUNBUFFERED: '1',
      ...(process.platform === 'linux' && { PYTHONUSERBASE: join(machine.home, '.local') }),
      ...machine.env,
      // Some engines take their language from this variable alone.
      LANG: 'en_US.UTF-8',
      // Every Linux has this locale, and few servers have the worker's.
      ...(process.platform === 'linux' && { LC_ALL: 'C.UTF-8' }),
    });
  }

  openSession(): GameSession {
    this.loaded.fresh = false;
    return new OneWaySession(this);
  }

  launch(setup: Setup): ProgramProcess {
    const program = this.program as ProgramProcess;
    const launch = this.launchOf(setup);
    this.starting(() => program.start(launch));
    return program;
  }

  protected launchOf(setup: Setup): Launch {
    const { adapter, loaded } = this;
    this.calls.enter(HOOK.create, 0);
    const command = checkCommand(adapter.command(copyOf(setup)));
    const [files, ownEnv] = [this.textsOf('files', setup), this.textsOf('env', setup)];
    this.calls.enter(HOOK.idle, 0);
    this.noteLookups(command);
    // The adapter's own location is in the build, and the program gets a copy of that.
    const place = (text: string) => text.replaceAll(loaded.files.root, RUN_ROOT);
    const env = Object.fromEntries(Object.entries(ownEnv).map(([name, it]) => [name, place(it)]));
    const { hangTimeoutS, memoryMb } = this.host.limits;
    return {
      command: command.map((word) => this.installedAt(place(word)) ?? place(word)),
      env: { RUNBACK_SETUP: JSON.stringify(copyOf(setup)), ...env },
      files,
      logFile: adapter.logFile,
      dropRoot: adapter.dropRoot,
      limits: { hangTimeoutS, memoryMb },
    };
  }

  protected starting(start: () => void): void {
    try {
      start();
    } catch (error) {
      if (error instanceof RunbackError) this.startError = error;
      throw error;
    }
  }

  protected endProcess(): void {
    this.program?.end();
  }

  readerFor(setup: Setup): ((line: string) => unknown) | undefined {
    if (!this.adapter.read) return undefined;
    const reader: unknown = this.adapter.read(copyOf(setup));
    if (typeof reader === 'function') return reader as (line: string) => unknown;
    throw wrongResult('read()', reader, 'a function: (line) => report');
  }

  explain(error: unknown): Explanation {
    if (!(error instanceof ProgramFault))
      return { ...this.loaded.explain(error), hasNoHooks: true };
    return { frames: [], advice: error.advice && this.relativize(error.advice), hasNoHooks: true };
  }

  readonly relativize = (message: string): string => {
    const folder = this.program?.folder;
    const own = folder ? replaceFolder(message, folder, '') : message;
    return this.loaded.relativize(own).replace(/(?<=<scratch>\/program\/run)-\d+/g, '');
  };

  async refresh(): Promise<void> {
    this.endProcess();
    await this.loaded.refresh();
  }

  reuse(): void {}

  async settle(): Promise<void> {
    this.endProcess();
    const { startError } = this;
    this.startError = undefined;
    if (startError) throw startError;
  }

  dropTimers(): void {}

  takeNotes(): RuntimeNotes {
    return this.lookups.length > 0 ? { lookups: this.lookups.splice(0) } : {};
  }

  private get folder(): string {
    return (this.build.program as ProgramLayout).folder;
  }

  private installedAt(word: string): string | undefined {
    if (!isInstalled(word)) return undefined;
    const { root } = this.build;
    const path = resolve(
      root,
      this.folder,
      word.replace(RUN_ROOT, () => root),
    );
    return existsSync(path) ? path : undefined;
  }

  /** An option may name a file of the project that the build lacks. */
  private noteLookups(command: string[]): void {
    const kept = join(this.build.dir, this.build.files);
    for (const word of pathsIn(command)) {
      if (isAbsolute(word) || isInstalled(word) || /^[-\d]*$/.test(word)) continue;
      const file = resolve(kept, this.folder, word);
      if (this.lookedUp.has(file)) continue;
      this.lookedUp.add(file);
      if (!existsSync(file)) this.lookups.push({ path: relativePath(kept, file), access: 'read' });
    }
  }

  private textsOf(key: 'files' | 'env', setup: Setup): Record<string, string> {
    const texts: unknown = this.adapter[key]?.(copyOf(setup)) ?? {};
    if (isObject(texts) && Object.values(texts).every((it) => typeof it === 'string'))
      return { ...texts } as Record<string, string>;
    throw wrongResult(`${key}()`, texts, 'an object whose values are text');
  }
}

/** An adapter may change what it is handed, and the record must not change with it. */
function copyOf({ scenario, seed, options }: Setup): Setup {
  return { scenario, seed, options: cloneJson(options) };
}

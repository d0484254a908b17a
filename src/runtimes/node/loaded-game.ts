import { readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { types } from 'node:util';
import { fileError, RunbackError, usageError } from '../../errors.js';
import { type Build, SCRIPT_FILE } from '../../formats/build.js';
import { checkGame } from '../../game/check-game.js';
import type { Game } from '../../game/contract.js';
import * as runback from '../../index.js';
import { type CallState, HOOK } from '../../play/call-state.js';
import type { Explanation } from '../../play/faults.js';
import { describeWithStack } from '../../play/faults.js';
import type { GameInfo } from '../../play/session.js';
import type { GameClock } from '../../play/time/game-clock.js';
import { VirtualGlobals } from '../../play/time/virtual-globals.js';
import { type ProcessUse, WorkClock } from '../../play/time/work-clock.js';
import type { Runtime, RuntimeNotes } from '../runtime.js';
import type { Evaluate } from './bundle-host.js';
import { compileScript, createBundleHost } from './bundle-script.js';
import { nodeEventLoop } from './event-loop.js';
import { Explainer } from './explain-error.js';
import { GameFiles } from './game-files.js';
import type { HookHost } from './hook-session.js';
import { gameInfoOf, HookSession } from './hook-session.js';
import { isExternal, ZOD } from './package-patterns.js';
import { rememberSharedState } from './shared-state.js';
import { virtualizeContexts } from './vm-contexts.js';

/** An observer that must evaluate the modules itself, in place of `refresh`. */
export interface ModuleLoader {
  loadModules(): Promise<void>;
}

/** Gives the runtime to an observer that works on this process, where only a Node game runs. */
export function nodeRuntimeFor(feature: string, runtime: Runtime, advice = ''): LoadedGame {
  if (runtime instanceof LoadedGame) return runtime;
  throw usageError(
    `${feature} needs a game that runs in Node, and this is a ${runtime.build.runtime}. ${advice}`.trim(),
  );
}

function processUse(): ProcessUse {
  const { userCPUTime, systemCPUTime, involuntaryContextSwitches } = process.resourceUsage();
  return {
    processorMs: (userCPUTime + systemCPUTime) / 1000,
    preemptions: involuntaryContextSwitches,
  };
}

/** A build, loaded in this process. It holds one evaluation of the game's modules at a time. */
export class LoadedGame implements HookHost, Runtime {
  readonly build: Build;
  readonly calls: CallState;
  readonly loop: ReturnType<typeof nodeEventLoop>;
  readonly globals: VirtualGlobals;
  readonly clock: GameClock;
  readonly workClock = new WorkClock(processUse);
  readonly files: GameFiles;
  game!: Game;
  /** No run has touched the modules since they were evaluated. */
  fresh = false;
  private evaluate: Evaluate;
  private readonly explainer: Explainer;
  private projectRequire: NodeJS.Require;
  private readonly ourModules: Set<string>;
  private readonly restoreSharedState: () => void;

  /** `scratch` is a folder that does not exist yet, and that ends with this process. */
  constructor(build: Build, calls: CallState, scratch: string) {
    const file = join(build.dir, SCRIPT_FILE);
    const script = readFileSync(file, 'utf8');
    this.build = build;
    this.calls = calls;
    this.loop = nodeEventLoop();
    this.globals = new VirtualGlobals(calls, this.loop);
    this.clock = this.globals.clock;
    this.files = new GameFiles(build, script, scratch);
    this.explainer = new Explainer(build, this.files);
    this.projectRequire = createRequire(build.gameFile);
    this.ourModules = new Set(Object.keys(this.projectRequire.cache));
    this.evaluate = compileScript(script, file);
    this.globals.install();
    virtualizeContexts(this.globals);
    this.restoreSharedState = rememberSharedState();
  }

  /** Compiles the script again with this text after it, such as a source map. */
  recompile(trailer: string): void {
    const file = join(this.build.dir, SCRIPT_FILE);
    this.evaluate = compileScript(readFileSync(file, 'utf8') + trailer, file);
  }

  /** Evaluates the game's modules anew, and drops what the old ones left in shared places. */
  async refresh(beforeModules?: () => void): Promise<void> {
    const { clock } = this;
    this.calls.enter(HOOK.idle, 0);
    this.restoreSharedState();
    this.files.restore();
    if (this.build.external.length > 0) this.forgetExternals();
    clock.reset();
    clock.begin(0, 1);
    this.globals.setSeed(0);
    beforeModules?.();
    this.calls.enter(HOOK.module, 0);
    try {
      const runtime = createBundleHost(this.files.root, this.require);
      this.game = checkGame(await clock.wait(this.evaluate(runtime)));
    } catch (error) {
      throw this.cannotLoad(error instanceof RunbackError ? error.message : this.describe(error));
    }
    this.fresh = true;
  }

  get info(): GameInfo {
    return gameInfoOf(this.game);
  }

  get timersFired(): number {
    return this.clock.fired;
  }

  reuse(): void {
    this.files.restore();
  }

  settle(): Promise<void> {
    return this.loop.settle();
  }

  dropTimers(): void {
    this.clock.reset();
  }

  takeNotes(): RuntimeNotes {
    return {
      needsNewProcess: this.needsNewProcess || undefined,
      lookups: this.files.takeLookups(),
    };
  }

  /** The modules count as used from here on. */
  openSession(): HookSession {
    this.fresh = false;
    return new HookSession(this.game, this);
  }

  setSeed(seed: number): void {
    this.globals.setSeed(seed);
  }

  cannotLoad(problem: string): Error {
    return fileError(`The game does not load (${this.build.gameFile}): ${problem}`);
  }

  explain(error: unknown): Explanation {
    return this.explainer.explain(error);
  }

  describe(error: unknown): string {
    return describeWithStack(this, error);
  }

  relativize(message: string): string {
    return this.files.relativize(this.explainer.relativizeStacks(message));
  }

  private readonly require = (name: string): unknown => {
    if (name === 'runback') return runback;
    const { globals, promises } = this.globals.timers;
    if (/^(node:)?timers$/.test(name)) return { ...globals, promises };
    if (/^(node:)?timers\/promises$/.test(name)) return { ...promises };
    if (isBuiltin(name) || isExternal(name, this.build.external)) return this.projectRequire(name);
    throw Object.assign(new Error(`Cannot find module '${name}' in the build`), {
      code: 'MODULE_NOT_FOUND',
    });
  };

  /** Only the end of a process frees what a run left open, or an external ES module or native addon. */
  private get needsNewProcess(): boolean {
    if (this.loop.hasPeers() || this.files.hasManyOpen()) return true;
    return this.externals().some(
      ({ filename, exports }) =>
        filename.endsWith('.node') || types.isModuleNamespaceObject(exports),
    );
  }

  /** The modules loaded from outside the bundle, but for zod, which holds nothing of a run. */
  private externals(): NodeJS.Module[] {
    if (this.build.external.length === 0) return [];
    return Object.entries(this.projectRequire.cache).flatMap(([path, module]) =>
      !module || this.ourModules.has(path) || ZOD.test(path) ? [] : module,
    );
  }

  private forgetExternals(): void {
    for (const { filename } of this.externals())
      if (!filename.endsWith('.node')) delete this.projectRequire.cache[filename];
    // A `require` holds on to every module that it has loaded.
    this.projectRequire = createRequire(this.build.gameFile);
  }
}

import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';
import { type Build, isExternal, SCRIPT_FILE } from '../../build/build.js';
import type { Evaluate } from '../../build/runtime.js';
import { compileScript, createRuntime } from '../../build/script.js';
import { fileError, RunbackError } from '../../errors.js';
import { checkGame } from '../../game/check-game.js';
import type { Game } from '../../game/contract.js';
import * as runback from '../../index.js';
import { Ambient } from '../../play/ambient.js';
import { describeError, type Explanation, formatStack } from '../../play/faults.js';
import { HOOK, type Pulse } from '../../play/pulse.js';
import type { Host } from '../../play/run.js';
import { Explainer } from './explain.js';

/** A build, loaded in this process. It holds one evaluation of the game's modules at a time. */
export class Realm implements Host {
  readonly build: Build;
  readonly pulse: Pulse;
  readonly ambient: Ambient;
  readonly explainer: Explainer;
  game!: Game;
  /** No run has touched the modules since they were evaluated. */
  fresh = false;
  private evaluate!: Evaluate;
  private readonly files: string;
  private readonly projectRequire: NodeJS.Require;
  private readonly ourGlobals: Set<string | symbol>;
  private readonly ourModules: Set<string>;

  constructor(build: Build, pulse: Pulse) {
    this.build = build;
    this.pulse = pulse;
    this.ambient = new Ambient(pulse);
    this.explainer = new Explainer(build);
    this.files = join(build.dir, build.files);
    this.projectRequire = createRequire(build.gameFile);
    this.ourGlobals = new Set(Reflect.ownKeys(globalThis));
    this.ourModules = new Set(Object.keys(this.projectRequire.cache));
    // With no assets it is empty, and a copy of the results, such as a CI artifact, drops it.
    mkdirSync(this.files, { recursive: true });
    // A relative path then reads the build's own copy of an asset.
    process.chdir(this.files);
    this.compile();
  }

  compile(trailer = ''): void {
    const file = join(this.build.dir, SCRIPT_FILE);
    this.evaluate = compileScript(readFileSync(file, 'utf8') + trailer, file);
  }

  /** Evaluates the game's modules anew, and drops what the old ones left in shared places. */
  async refresh(beforeModules?: () => void): Promise<void> {
    for (const key of Reflect.ownKeys(globalThis)) {
      if (!this.ourGlobals.has(key)) Reflect.deleteProperty(globalThis, key);
    }
    if (this.build.external.length > 0) this.forgetExternals();
    this.ambient.install();
    this.ambient.begin(0, 1);
    beforeModules?.();
    this.pulse.enter(HOOK.module, 0);
    try {
      this.game = checkGame(await this.evaluate(createRuntime(this.files, this.require)));
    } catch (error) {
      throw this.cannotLoad(error instanceof RunbackError ? error.message : this.describe(error));
    }
    this.fresh = true;
  }

  cannotLoad(problem: string): Error {
    return fileError(`The game does not load (${this.build.gameFile}): ${problem}`);
  }

  explain(error: unknown): Explanation {
    return this.explainer.explain(error);
  }

  describe(error: unknown): string {
    return this.tidy(describeError(error)) + formatStack(this.explain(error));
  }

  tidy(message: string): string {
    return this.explainer.relativize(message);
  }

  private readonly require = (name: string): unknown => {
    if (name === 'runback') return runback;
    if (/^(node:)?timers$/.test(name)) {
      // The globals are the ones that end with their run.
      return { ...this.projectRequire(name), setTimeout, setInterval, setImmediate };
    }
    if (isBuiltin(name) || isExternal(name, this.build.external)) return this.projectRequire(name);
    throw Object.assign(new Error(`Cannot find module '${name}' in the build`), {
      code: 'MODULE_NOT_FOUND',
    });
  };

  private forgetExternals(): void {
    const { cache } = this.projectRequire;
    for (const path of Object.keys(cache)) {
      // A native addon cannot be loaded twice.
      if (!this.ourModules.has(path) && !path.endsWith('.node')) delete cache[path];
    }
  }
}

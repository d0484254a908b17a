// The runtime of a program that takes orders. Its first line says which hooks it has.
import { RunbackError } from '../../../errors.js';
import { defaultsOf } from '../../../game/catalogue.js';
import { type Setup, scenariosOf } from '../../../game/contract.js';
import { mergeLimits } from '../../../game/limits.js';
import { type Explanation, SessionFault } from '../../../play/faults.js';
import type { GameInfo, GameSession } from '../../../play/session.js';
import { gameInfoOf } from '../../node/hook-session.js';
import { RemoteSession } from '../../remote/remote-session.js';
import type { ClientCheck } from '../../runtime.js';
import type { Launch } from '../program-link.js';
import type { ProgramProcess } from '../program-process.js';
import { ProgramRuntime } from '../program-runtime.js';
import { checkConformance } from './conformance.js';
import { Connection } from './connection.js';
import { LinkedHost } from './linked-host.js';
import { PROTOCOL, REQUIRED_HOOKS } from './messages.js';
import { Stacks } from './stacks.js';

const LINKED_LACKS: GameInfo['lacks'] = {
  reuse: 'Each run gets a process that no other has used.',
  interception: "Runback cannot see a program's calls of its clock, randomness or locale.",
};

/** These would make a run depend on the machine, or keep a process from being copied. */
const PINNED_ENV = {
  RUNBACK_PROTOCOL: String(PROTOCOL),
  PYTHONHASHSEED: '0',
  PYTHONUTF8: '1',
  PYTHONDONTWRITEBYTECODE: '1',
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  MKL_NUM_THREADS: '1',
};

export class LinkedRuntime extends ProgramRuntime {
  readonly stacks = new Stacks(this.build, () => this.root, this.host.machine.env);
  private connection!: Connection;

  /** Starts the program, since only it knows its hooks. The first run can use that process. */
  async link(configLimits: Partial<Launch['limits']>): Promise<void> {
    await this.start();
    const { game } = this.loaded;
    const runFolder = () => this.root.slice(0, -this.build.files.length);
    this.connection = new Connection(this.program as ProgramProcess, runFolder);
    const [[scenario, { limits }]] = Object.entries(scenariosOf(game)) as [[string, typeof game]];
    const { hangTimeoutS, memoryMb } = mergeLimits(game.limits, limits, configLimits);
    let launch: Launch;
    try {
      launch = this.linkedLaunch({ scenario, seed: 1, options: defaultsOf(game, scenario) });
    } catch (error) {
      throw error instanceof RunbackError
        ? error
        : this.loaded.cannotLoad(this.loaded.describe(error));
    }
    this.explained(() => this.connection.begin({ ...launch, limits: { hangTimeoutS, memoryMb } }));
    const { hooks, builtInBot = false } = this.connection.hello;
    const described = gameInfoOf(game);
    const all = [...described.hooks, ...REQUIRED_HOOKS, ...hooks];
    this.info = {
      ...described,
      hooks: [...new Set(builtInBot ? [...all, 'bot' as const] : all)],
      builtInBot,
      runtime: 'program',
      protocol: PROTOCOL,
      lacks: LINKED_LACKS,
    };
  }

  override openSession(): GameSession {
    this.loaded.fresh = false;
    return new RemoteSession(this.info, new LinkedHost(this, this.connection));
  }

  /** Readies a fresh process for a run of this setup. */
  begin(setup: Setup): void {
    const launch = this.linkedLaunch(setup);
    this.starting(() => this.explained(() => this.connection.begin(launch)));
  }

  conform(setup: Setup): ClientCheck[] {
    const launch = this.linkedLaunch(setup);
    return checkConformance(this.connection, launch, setup, this.info);
  }

  override explain(error: unknown): Explanation {
    const isRemote = error instanceof SessionFault || !(error instanceof Error);
    if (!isRemote) return this.loaded.explain(error);
    return { frames: Stacks.parse(String((error as Partial<Error>).stack)) };
  }

  protected override endProcess(): void {
    this.connection.finish();
  }

  private get root(): string {
    return this.program?.folder ?? '';
  }

  /** One process may serve many setups, so each comes with its order, and none at the start. */
  private linkedLaunch(setup: Setup): Launch {
    const launch = this.launchOf(setup);
    const { RUNBACK_SETUP, ...env } = launch.env;
    return { ...launch, env: { ...PINNED_ENV, ...env } };
  }

  private explained(start: () => void): void {
    try {
      start();
    } catch (error) {
      if (error instanceof RunbackError) error.message = this.relativize(error.message);
      throw error;
    }
  }
}

// A worker process: the only place where a game's code runs.
import { homedir } from 'node:os';
import { Worker } from 'node:worker_threads';
import { fileError, RunbackError } from '../../errors.js';
import type { Fault } from '../../formats/run-record.js';
import { invalidSnapshot } from '../../formats/snapshot.js';
import { changedSettings, describeGame, openMenu } from '../../game/catalogue.js';
import type { Async } from '../../game/contract.js';
import { describeEmergency, type Limits, mergeLimits } from '../../game/limits.js';
import { outlineGame } from '../../game/outline.js';
import { isProgramGame } from '../../game/program-contract.js';
import { renewOptions, resolveRequest } from '../../game/request.js';
import { CallState, HOOK } from '../../play/call-state.js';
import { describeError, type Explanation, faultEnding, formatStack } from '../../play/faults.js';
import { ABORTED } from '../../play/judge.js';
import { LoadedGame } from '../../runtimes/node/loaded-game.js';
import type { Runtime, RuntimeHost } from '../../runtimes/runtime.js';
import { ValueError } from '../../state/json.js';
import type { CallFailure, MethodCall, WorkerMethods } from '../protocol.js';
import type { Emergency } from '../supervision.js';
import { describeViewerFault } from '../viewer/protocol.js';
import type { ReplaySession } from '../viewer/replay-session.js';
import { BatchRunner } from './batch.js';
import { channelOf, killSelf, send } from './channel.js';
import { GameLog } from './game-log.js';
import type { SearchRunner } from './search-runner.js';
import { EMERGENCY_HANDLER, SharedLimits } from './shared-limits.js';

const scratch = process.argv[2] as string;
const shared = {
  scratch,
  calls: new SharedArrayBuffer(CallState.BYTES),
  limits: new SharedArrayBuffer(SharedLimits.BYTES),
};
const calls = new CallState(shared.calls);
const limits = new SharedLimits(shared.limits);
new Worker(new URL('./supervisor.js', import.meta.url), { workerData: shared }).on(
  'error',
  (error) => fail({ message: String(error.stack) }),
);
const gameLog = new GameLog(calls);
/** The adapter is evaluated here whatever its runtime, since words and listings need it. */
let loaded: LoadedGame;
let runtime: Runtime;
let replaySession: ReplaySession;
let batches: BatchRunner | undefined;
let searcher: SearchRunner | undefined;
let betweenCalls = false;
/** The size of the process when it last answered. */
let answeredRss = process.memoryUsage.rss();

// Between calls, a callback of the game's can still hang. The count of calls then stops rising.
setInterval(() => betweenCalls && calls.enter(HOOK.background, 0), 50);

// A stack needs room for the game's frames below a deep library's.
Error.stackTraceLimit = 50;

const handlers: {
  [Name in keyof WorkerMethods]: (
    ...args: Parameters<WorkerMethods[Name]>
  ) => Async<ReturnType<WorkerMethods[Name]>>;
} = {
  async load(build, configLimits) {
    // The game's own limits are not known until it has loaded.
    const loadLimits = mergeLimits(configLimits);
    limits.forModules.hangTimeoutS = loadLimits.hangTimeoutS;
    limits.setBaseline();
    limits.set(loadLimits);
    const machine = build.runtime && { env: { ...process.env }, home: homedir() };
    loaded = new LoadedGame(build, calls, scratch);
    await loaded.refresh();
    runtime = loaded;
    if (machine) {
      calls.enter(HOOK.idle, 0);
      const host = { scratch, machine, limits, log: gameLog.addRemote };
      runtime = await remoteRuntime(host, configLimits);
    }
    batches = new BatchRunner(runtime, gameLog, limits, () => handleEmergency('memory'));
    return runtime.info;
  },
  describe: (scenario, configLimits) =>
    askGame(() => describeGame(loaded.game, scenario ?? undefined, configLimits)),
  menu: (name, request) => askGame(() => openMenu(loaded.game, name, request)),
  resolve: (request, context) => askGame(() => resolveRequest(loaded.game, request, context)),
  renew: (scenario, options) => askGame(() => renewOptions(loaded.game, scenario, options)),
  changed: (setup, configLimits) =>
    askGame(() => changedSettings(loaded.game, setup, configLimits)),
  async readSnapshot(text) {
    const { fromHookResult } = await import('../../formats/parse-snapshot.js');
    const file = JSON.parse(text);
    calls.enter(HOOK.readSnapshot, 0);
    try {
      return fromHookResult(loaded.game.readSnapshot?.(file));
    } catch (error) {
      if (error instanceof RunbackError) throw error;
      throw hookRefused(describeError(error), loaded.explain(error));
    }
  },
  outline: (stored, configLimits) => askGame(() => outlineGame(loaded.game, stored, configLimits)),
  async openReplay(request) {
    const { ReplaySession } = await import('../viewer/replay-session.js');
    await runtime.start?.();
    replaySession = new ReplaySession(runtime, gameLog, limits, request);
    return null;
  },
  overview: (cacheFrames) => replaySession.overview(cacheFrames, channelOf('filling')),
  frames: (request) => replaySession.frames(request),
  stateAt: (tick) => replaySession.stateAt(tick),
  pictureAt: (tick) => replaySession.pictureAt(tick),
  async openWindow() {
    await runtime.startInWindow?.();
    return null;
  },
  divergence: () => replaySession.divergence,
  conform({ limits: given, ...setup }) {
    limits.set(given);
    return runtime.conform?.(setup) ?? [];
  },
  async search(round) {
    const { SearchRunner } = await import('./search-runner.js');
    await runtime.start?.();
    if (round.start) searcher = new SearchRunner(runtime, gameLog, limits, round.start);
    await searcher?.play(round);
    return null;
  },
  async play(batch) {
    await runtime.start?.();
    await batches?.play(batch);
    return null;
  },
};

async function remoteRuntime(host: RuntimeHost, configLimits: Partial<Limits>): Promise<Runtime> {
  if (!isProgramGame(loaded.game))
    return new (await import('../../runtimes/page/page-runtime.js')).PageRuntime(loaded, host);
  if (!loaded.game.linked) {
    const { ProgramRuntime } = await import('../../runtimes/program/program-runtime.js');
    return new ProgramRuntime(loaded, host);
  }
  const { LinkedRuntime } = await import('../../runtimes/program/linked/linked-runtime.js');
  const linked = new LinkedRuntime(loaded, host);
  await linked.link(configLimits);
  return linked;
}

function hookRefused(problem: string, { frames }: Explanation): RunbackError {
  const where = frames[0] ? ` at ${frames[0].site}` : '';
  return invalidSnapshot(`the game's readSnapshot() failed${where}: ${loaded.relativize(problem)}`);
}

/** Calls the game's `options`, `refuse` or `menus`, any of which may throw. */
async function askGame<T>(ask: () => Async<T>): Promise<T> {
  calls.enter(HOOK.module, 0);
  try {
    return await loaded.clock.wait(ask());
  } catch (error) {
    if (error instanceof RunbackError) throw error;
    const problem =
      error instanceof ValueError ? `${error.describe()} is not JSON` : loaded.describe(error);
    throw fileError(`The game's options, refuse() or menus failed: ${problem}`);
  }
}

async function answer({ name, args }: MethodCall): Promise<void> {
  betweenCalls = false;
  calls.enter(HOOK.idle, 0);
  // A call may bring a long input log with it.
  const broughtBytes = name === 'load' ? 0 : Math.max(0, process.memoryUsage.rss() - answeredRss);
  limits.addOwnBytes(broughtBytes);
  try {
    const result = await (handlers[name] as (...args: unknown[]) => unknown)(...args);
    calls.enter(HOOK.idle, 0);
    send('done', JSON.stringify(result));
  } catch (error) {
    calls.enter(HOOK.idle, 0);
    const failure: CallFailure =
      error instanceof RunbackError
        ? { kind: error.kind, message: error.message, form: error.form, permanent: error.permanent }
        : { message: String((error as Error).stack) };
    send('error', JSON.stringify(failure));
  }
  // The viewer keeps what `openReplay` brought.
  if (name !== 'openReplay') limits.addOwnBytes(-broughtBytes);
  answeredRss = process.memoryUsage.rss();
  limits.set(limits.forModules);
  betweenCalls = true;
  calls.enter(HOOK.background, 0);
}

function fail(failure: CallFailure): void {
  send('error', JSON.stringify({ ...failure, last: true } satisfies CallFailure));
  killSelf();
}

/** Ends the process from wherever it stands, with a full record of the run under way. */
function reportFatal(kind: Fault['kind'], message: string, error: unknown): void {
  const call = { hook: calls.hook, tick: calls.tick };
  calls.enter(HOOK.idle, 0);
  const explanation = loaded.explain(error);
  if (call.hook === 'readSnapshot') {
    fail({ kind: 'file', message: hookRefused(message, explanation).message });
  }
  const ending = faultEnding(kind, loaded.relativize(message), call, explanation);
  if (replaySession && call.hook !== 'module')
    fail({ kind: 'file', message: describeViewerFault(ending) });
  searcher?.reportFatal(ending);
  const reported = searcher !== undefined || batches?.reportFatal(ending);
  // A fault between runs was left behind by a finished one, so the parent starts another worker.
  if (reported || batches?.reportedRuns) killSelf();
  else
    fail({ kind: 'file', message: loaded.cannotLoad(message + formatStack(explanation)).message });
}

/** `callCount` is the call that the supervisor saw. The game may have moved on since. */
function handleEmergency(emergency: Emergency, callCount = calls.callCount): void {
  if (calls.hook === 'idle' || (emergency !== 'memory' && callCount !== calls.callCount)) return;
  if (emergency === 'stop') {
    (searcher ?? batches)?.reportFatal(ABORTED);
    killSelf();
  } else {
    const message = describeEmergency(emergency, limits);
    const loading = `it ${message}. Until a game has loaded, only runback.config.ts sets its limits`;
    const isLoading = (betweenCalls && !replaySession) || calls.hook === 'module';
    reportFatal(emergency, isLoading ? loading : message, new Error());
  }
}

Reflect.set(globalThis, Symbol.for(EMERGENCY_HANDLER), handleEmergency);
process.on('uncaughtException', (error) => reportFatal('error', describeError(error), error));
process.on('unhandledRejection', (error) => reportFatal('error', describeError(error), error));
process.on('exit', (code) =>
  reportFatal('exit', `the game called process.exit(${code})`, new Error()),
);
// A service manager may interrupt every process, and the parent decides what that means.
process.on('SIGINT', () => {});
process.on('message', (call: MethodCall) => void answer(call));

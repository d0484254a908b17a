// The worker's side of a page. Chromium is driven from a thread, so that this one can wait for a read.

import { once } from 'node:events';
import { join } from 'node:path';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { usageError } from '../../errors.js';
import type { Build } from '../../formats/build.js';
import type { RealTimeUse } from '../../formats/real-time.js';
import type { PageGame } from '../../game/page-contract.js';
import { type CallState, HOOK } from '../../play/call-state.js';
import type { Explanation } from '../../play/faults.js';
import type { TraceAnswer, TraceRequest } from '../../play/query/trace.js';
import type { GameInfo, GameSession, Pictures } from '../../play/session.js';
import { realNow } from '../../play/time/real-clock.js';
import type { Lookups } from '../node/game-files.js';
import { gameInfoOf } from '../node/hook-session.js';
import type { LoadedGame } from '../node/loaded-game.js';
import type { Answer, Order } from '../remote/protocol.js';
import { RemoteSession } from '../remote/remote-session.js';
import type { Runtime, RuntimeHost, RuntimeNotes } from '../runtime.js';
import { PageExplainer } from './explain-page-error.js';
import { scriptAdvice } from './failed-scripts.js';
import { findChromium } from './find-chromium.js';
import { asGame, PAGE_LACKS } from './page-defaults.js';
import {
  CHROMIUM_FOLDER,
  type DriverReply,
  type DriverRequest,
  type DriverSettings,
} from './page-link.js';
import { Site } from './site.js';

const DEFAULT_VIEWPORT = { width: 1280, height: 720 };
/** This many frames before a picture are drawn in full. */
const DRAWN_FRAMES = 2;
const WAIT_SLICE_MS = 50;
/** How long a stopped run may go on waiting for its page. */
const STOP_GRACE_MS = 500;

export class PageRuntime implements Runtime {
  readonly build: Build;
  readonly calls: CallState;
  readonly info: GameInfo;
  /** Each session loads the page anew. */
  readonly fresh = true;
  readonly timersFired = 0;
  private readonly adapter: PageGame;
  private readonly host: RuntimeHost;
  private readonly explainer: PageExplainer;
  /** The driver adds one to this after each reply. */
  private readonly replies = new Int32Array(new SharedArrayBuffer(4));
  private port: MessagePort | undefined;
  private lastId = 0;
  private readonly lookups: Lookups = [];

  constructor(loaded: LoadedGame, host: RuntimeHost) {
    this.build = loaded.build;
    this.calls = loaded.calls;
    this.adapter = loaded.game as unknown as PageGame;
    this.info = { ...gameInfoOf(asGame(this.adapter)), runtime: 'page', lacks: PAGE_LACKS };
    this.host = host;
    this.explainer = new PageExplainer(this.build, new Site(this.build));
  }

  async startInWindow(): Promise<void> {
    const { DISPLAY, WAYLAND_DISPLAY } = this.host.machine.env;
    if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
      throw usageError(
        '--headed needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. `runback deck` shows the run in a browser elsewhere.',
      );
    }
    await this.start(true);
  }

  async start(headed = false): Promise<void> {
    if (this.port) return;
    const { path, why } = findChromium({
      ...this.host.machine,
      platform: process.platform,
      root: '/',
    });
    if (!path) throw usageError(`A page needs Chromium, and ${why}.`);
    const { port1, port2 } = new MessageChannel();
    const settings: DriverSettings = {
      build: this.build,
      chromium: path,
      folder: join(this.host.scratch, CHROMIUM_FOLDER),
      viewport: this.adapter.viewport ?? DEFAULT_VIEWPORT,
      headed,
    };
    const driver = new Worker(new URL('./page-driver.js', import.meta.url), {
      workerData: { settings, port: port2, replies: this.replies },
      transferList: [port2],
      env: this.host.machine.env,
    });
    await once(driver, 'message');
    this.port = port1;
    const failure = this.ask({ id: ++this.lastId, launch: true })?.failure;
    if (!failure) return;
    this.port = undefined;
    await driver.terminate();
    const advice = headed
      ? '--headed needs a display that it can open, and a Chromium that has windows'
      : 'Set CHROMIUM_PATH to a Chromium that does';
    throw usageError(`${path} does not start (${failure}). ${advice}.`);
  }

  openSession(): GameSession {
    let drawFrom: number | null = null;
    const pictures: Pictures = {
      prepare(tick) {
        drawFrom = Math.max(0, tick - DRAWN_FRAMES);
      },
      take: () => this.ask({ id: ++this.lastId, picture: true })?.jpeg,
    };
    let latest: DriverReply | undefined;
    const uses: RealTimeUse[] = [];
    const exchange = (order: Order): Answer | undefined => {
      const { hangTimeoutS, memoryMb } = this.host.limits;
      const reply = this.ask({
        id: ++this.lastId,
        order,
        limits: { hangTimeoutS, memoryMb },
        drawFrom,
      });
      latest = reply ?? latest;
      this.explainer.addUses(uses, reply?.realTime ?? []);
      this.lookups.push(...(reply?.lookups ?? []));
      if (reply?.failure === undefined) return reply?.answer;
      const message = `Chromium failed: ${reply.failure}`;
      return { tick: session.tick, fault: { hook: 'background', kind: 'exit', message } };
    };
    const session: RemoteSession = new RemoteSession(this.info, {
      calls: this.calls,
      exchange,
      log: this.host.log,
      relativize: this.relativize,
      explain: (error) => ({
        ...this.explain(error),
        advice: scriptAdvice(latest?.failedScripts ?? []),
      }),
    });
    const trace = (request: TraceRequest) =>
      session.ask({ order: 'read', hook: 'save', trace: request }) as unknown as TraceAnswer;
    return Object.assign(session, {
      pictures,
      trace,
      blockedRequests: () => latest?.blocked ?? [],
      realTimeUses: () => uses,
    });
  }

  explain(error: unknown): Explanation {
    return this.explainer.explain(error);
  }

  readonly relativize = (message: string): string => this.explainer.relativize(message);

  async refresh(): Promise<void> {}

  reuse(): void {}

  async settle(): Promise<void> {}

  dropTimers(): void {}

  takeNotes(): RuntimeNotes {
    return this.lookups.length > 0 ? { lookups: this.lookups.splice(0) } : {};
  }

  /** Blocks until the driver replies, or the run has been stopped for too long. */
  private ask(request: DriverRequest): DriverReply | undefined {
    const { calls, replies } = this;
    const port = this.port as MessagePort;
    calls.enter(HOOK.idle, calls.tick);
    port.postMessage(request);
    for (let giveUpAtMs = Infinity; realNow() < giveUpAtMs; ) {
      const seen = Atomics.load(replies, 0);
      const reply: DriverReply | undefined = receiveMessageOnPort(port)?.message;
      if (reply?.id === request.id) return reply;
      if (!reply) Atomics.wait(replies, 0, seen, WAIT_SLICE_MS);
      if (calls.stopRequested) giveUpAtMs = Math.min(giveUpAtMs, realNow() + STOP_GRACE_MS);
    }
    port.postMessage({ id: ++this.lastId, discard: true } satisfies DriverRequest);
    return undefined;
  }
}

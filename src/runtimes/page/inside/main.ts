// The driver runs this in a page and in each of its frames, before their first script.

import { checkGame } from '../../../game/check-game.js';
import type { Untyped } from '../../../game/contract.js';
import type { PageGame } from '../../../game/page-contract.js';
import { CallState, HOOK } from '../../../play/call-state.js';
import { describeError } from '../../../play/faults.js';
import { ContractError } from '../../../play/hook-results.js';
import { isAllowed } from '../../../play/symptoms/allow.js';
import { realNow } from '../../../play/time/real-clock.js';
import { VirtualGlobals } from '../../../play/time/virtual-globals.js';
import { evaluatorOf } from '../../node/bundle-host.js';
import { HookSession } from '../../node/hook-session.js';
import { OrderServer } from '../../remote/order-server.js';
import type { Answer, Entry, LogEntry, Order } from '../../remote/protocol.js';
import { createBundleHost } from '../bundle-host.js';
import { PAGE_GLOBAL, type PageStart, SEND_BINDING } from '../page-link.js';
import { virtualizeAnimations } from './animations.js';
import { holdCallLoads } from './call-loads.js';
import { takeConsole, watchErrors } from './console.js';
import type { PageContext } from './context.js';
import { noteMouseListeners } from './default-hooks.js';
import { Drawing } from './drawing.js';
import { holdElementLoads } from './element-loads.js';
import { Frames } from './frames.js';
import { ObjectUrls } from './object-urls.js';
import { gameOfPage, type PageState } from './page-game.js';
import { PageLoop } from './page-loop.js';
import type { Win } from './patch.js';
import { watchRealTime } from './real-time.js';
import { emptyStorage, fixSurroundings } from './surroundings.js';
import { virtualizeTime } from './time.js';
import { silenceWebAudio } from './web-audio.js';

const BEAT_MS = 100;
/** An answer holds this many lines of the log at most, besides errors. */
const MAX_LINES = 20_000;

// The game may replace or remove these.
const { parse, stringify } = JSON;
const sendText: (text: string) => void = Reflect.get(window, SEND_BINDING);

/** One load of the page, which is one run. */
class PageRun {
  private readonly start: PageStart;
  private readonly calls = new CallState();
  private readonly journal: Entry[] = [];
  private readonly objectUrls = new ObjectUrls();
  private readonly context: PageContext;
  private readonly state: PageState;
  private adapter: PageGame | undefined;
  private session: HookSession | undefined;
  private server!: OrderServer;
  private beatAtMs = 0;
  /** These files did not load, and have not been logged yet. */
  private readonly failed: string[] = [];

  constructor(start: PageStart) {
    const { calls } = this;
    const loop = new PageLoop();
    const globals = new VirtualGlobals(calls, loop);
    const { clock } = globals;
    this.start = start;
    this.state = { drawing: new Drawing(() => this.askForDrawing()), drawFrom: start.drawFrom };
    this.state.drawing.isOn = start.drawFrom === 0;
    this.state.drawing.isWatched = start.drawFrom !== null;
    this.context = {
      globals,
      loop,
      frames: new Frames(clock, loop),
      after: (delayMs, callback) =>
        clock.add({ callback, delayMs: Math.max(0, delayMs), repeats: false, immediate: false }).id,
      noteBlocked: (blocked) => this.send({ blocked }),
      noteFailed: (element, url) => this.noteFailed(element, url),
      leave: (reason) => {
        this.state.left ??= reason;
      },
    };
    calls.onEnter = this.beat;
    loop.onProgress = this.beat;
    // A hook that awaits a load has no timer that would make the clock hand it over.
    loop.onBegin = () => {
      if (calls.hook === 'create' || calls.hook === 'bot') loop.settle().catch(() => {});
    };
  }

  /** The adapter's modules await nothing real, so all of this is done before the page's first script. */
  async open(script: Untyped): Promise<void> {
    const { calls, context, state } = this;
    const { globals } = context;
    Error.stackTraceLimit = 50;
    emptyStorage();
    globals.install();
    calls.enter(HOOK.module, 0);
    takeConsole(window, () => {});
    try {
      this.adapter = checkGame(
        await evaluatorOf(script)(createBundleHost()),
      ) as unknown as PageGame;
    } catch (error) {
      const fault = {
        hook: 'create',
        message: describeError(error),
        stack: (error as Error)?.stack,
      } as const;
      return this.send({ answer: { tick: 0, fault } });
    }
    if (!this.adapter.save) state.drawing.noteCalls();
    this.adopt(window);
    if (!this.adapter.moves) noteMouseListeners();
    context.frames.atEnd.push(state.drawing.endFrame);
    this.session = new HookSession(gameOfPage(this.adapter, context, state), {
      calls,
      clock: globals.clock,
      setSeed: (seed) => globals.setSeed(seed),
      explain: () => ({ frames: [] }),
      relativize: (message) => message,
    });
    this.server = new OrderServer(this.session, this.journal);
    return sendText(await this.serve(this.start.open));
  }

  /** Puts a window on the run's clock. */
  adopt(win: Win): void {
    const { context } = this;
    takeConsole(win, this.log);
    watchErrors(win, context.loop);
    holdCallLoads(win, context.loop);
    holdElementLoads(win, context);
    virtualizeTime(win, context);
    virtualizeAnimations(win, context);
    silenceWebAudio(win, context);
    fixSurroundings(win, context);
    this.state.drawing.install(win);
    this.objectUrls.install(win);
    watchRealTime(win, (feature, stack) => this.send({ realTime: { feature, stack } }));
  }

  get lacksDrawing(): boolean {
    return this.state.drawing.isLacking;
  }

  async serve(order: Order, drawFrom = this.start.drawFrom): Promise<string> {
    this.state.drawFrom = drawFrom;
    return this.textOf({ answer: await this.server.serve(order) });
  }

  answerSoFar(): string {
    const fault = { hook: this.calls.hook, message: '', stack: new Error().stack };
    const answer: Answer = { tick: this.session?.tick ?? 0, journal: this.journal, fault };
    return this.objectUrls.numberIn(stringify(answer));
  }

  /** Modules are fetched and evaluated one import at a time. */
  importInTurn(load: () => Promise<unknown>): Promise<unknown> {
    const {
      loop,
      globals: { clock },
    } = this.context;
    return new Promise((resolve, reject) => {
      loop.inTurn(() => {
        // A module that has begun a load or a timer is being evaluated, and may be waiting for that.
        const [begun, pending] = [loop.begun + 1, clock.pending];
        const fetching = loop.begin(() => loop.begun > begun || clock.pending !== pending);
        void load().then(resolve, reject).finally(fetching.end);
      });
    });
  }

  private send(message: object): void {
    sendText(this.textOf(message));
  }

  private textOf(message: object): string {
    return this.objectUrls.numberIn(stringify({ load: this.start.load, ...message }));
  }

  private readonly beat = (): void => {
    const nowMs = realNow();
    if (nowMs - this.beatAtMs < BEAT_MS) return;
    this.beatAtMs = nowMs;
    this.send({ beat: true });
  };

  private readonly log = (line: LogEntry): void => {
    const { tick, hook } = this.calls;
    const room = line.error ? 2 * MAX_LINES : MAX_LINES;
    if (this.journal.length < room) this.journal.push({ tick, hook, ...line });
  };

  /** The driver plays the run again with drawing on, so nothing more of this play counts. */
  private askForDrawing(): void {
    this.send({ needsDrawing: true });
    this.start.load = -1;
    this.context.loop.fail(new ContractError('the page read pixels that were not drawn'));
  }

  /** What the network would have supplied is listed apart. */
  private noteFailed({ localName }: Element, url: string): void {
    if (localName === 'script' && url === '')
      this.context.loop.fail(new ContractError('a module that the page imports did not load'));
    if (!url.startsWith(`${location.origin}/`) || url === location.href) return;
    const path = url.slice(location.origin.length).replace(/[?#].*/, '');
    const message = `<${localName}> could not load ${path}`;
    if (localName === 'script' && !isAllowed(this.adapter?.allow ?? [], 'logged_error', message)) {
      const advice = `If the game plays without it, add allow: ["logged_error:*${path}"] to definePage.`;
      this.context.loop.fail(new ContractError(`the script ${path} did not load. ${advice}`));
    }
    // Files fail in any order, so each is logged in its turn.
    this.failed.push(message);
    this.context.loop.addSteps([() => this.logFailed()]);
  }

  private logFailed(): false {
    for (const message of this.failed.splice(0).sort())
      this.log({ log: message, level: 'error', error: { message, stack: '' } });
    return false;
  }
}

function topRun(): PageRun | undefined {
  try {
    return Reflect.get(top as Window, PAGE_GLOBAL).run;
  } catch {
    // A frame of another origin may not see the page.
    return undefined;
  }
}

const entry = {
  script: undefined,
  run: window === top ? undefined : topRun(),
  start(text: string): void {
    if (window !== top || location.href === 'about:blank') return;
    entry.run = new PageRun(parse(text));
    void entry.run.open(entry.script);
  },
  serve: (text: string, drawFrom: number | null) => entry.run?.serve(parse(text), drawFrom),
  lacksDrawing: () => entry.run?.lacksDrawing,
  answerSoFar: () => entry.run?.answerSoFar(),
  importInTurn: (load: () => Promise<unknown>) => entry.run?.importInTurn(load),
};
Object.defineProperty(window, PAGE_GLOBAL, { value: entry, configurable: true });
entry.run?.adopt(window);

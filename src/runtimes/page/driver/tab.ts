// One tab in a browser context of its own. It serves many runs, since a new context costs a second.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SCRIPT_FILE } from '../../../formats/build.js';
import type { Untyped } from '../../../game/contract.js';
import type { Answer, Order } from '../../remote/protocol.js';
import { ADAPTER_URL } from '../explain-page-error.js';
import {
  type DriverSettings,
  PAGE_GLOBAL,
  type PageMessage,
  type PageStart,
  SEND_BINDING,
} from '../page-link.js';
import { PAGE_URL } from '../page-url.js';
import type { Cdp } from './cdp.js';
import type { Requests } from './requests.js';

/** Native code does not let the debugger in. */
const PAUSE_WAIT_MS = 3000;
const PICTURE_WAIT_MS = 60_000;
/** A picture takes the first of these qualities at which it fits in 300 kB. */
const JPEG_QUALITIES = [80, 40, 10, 1];
const MAX_JPEG_BASE64 = 400_000;
/** Linux tells a process's memory, which spares the page the cost of its own metrics. */
const MEASURES_HEAP = process.platform !== 'linux';
/** A window's tabs and address bar are about this tall. */
const TOOLBAR_PIXELS = 90;

export interface TabListener {
  onMessage(message: PageMessage): void;
  /** The page is gone, and this says how. */
  onLoss(how: string): void;
}

export class Tab {
  private readonly cdp: Cdp;
  private readonly requests: Requests;
  private readonly listener: TabListener;
  private contextId: string | undefined;
  private sessionId = '';
  private startScript: string | undefined;
  private expectsDocument = false;
  private onPause: ((callFrameId: string) => void) | undefined;

  constructor(cdp: Cdp, requests: Requests, listener: TabListener) {
    this.cdp = cdp;
    this.requests = requests;
    this.listener = listener;
  }

  async create({ build, viewport, headed }: DriverSettings, debugs: boolean): Promise<void> {
    const { cdp } = this;
    const inWindow = { newWindow: true, ...viewport, height: viewport.height + TOOLBAR_PIXELS };
    ({ browserContextId: this.contextId, sessionId: this.sessionId } = await cdp.openTab(
      headed ? inWindow : {},
    ));
    cdp.on(this.sessionId, this.onEvent);
    const runtime = readFileSync(new URL('./page-inside.js', import.meta.url), 'utf8');
    const adapter = readFileSync(join(build.dir, SCRIPT_FILE), 'utf8');
    const screen = { screenWidth: viewport.width, screenHeight: viewport.height };
    await Promise.all([
      this.send('Page.enable'),
      this.send('Runtime.enable'),
      this.send('Runtime.addBinding', { name: SEND_BINDING }),
      // A page that is stuck cannot switch the debugger on, which says where it stands.
      debugs && this.send('Debugger.enable', { maxScriptsCacheSize: 0 }),
      MEASURES_HEAP && this.send('Performance.enable'),
      this.send('Fetch.enable'),
      this.send('Emulation.setDeviceMetricsOverride', {
        ...viewport,
        ...screen,
        deviceScaleFactor: 1,
        mobile: false,
      }),
      this.send('Emulation.setTimezoneOverride', { timezoneId: 'UTC' }),
      this.send('Emulation.setLocaleOverride', { locale: 'en-US' }),
      this.send('Emulation.setHardwareConcurrencyOverride', { hardwareConcurrency: 4 }),
      this.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      headed && this.send('Input.setIgnoreInputEvents', { ignore: true }),
      this.addScript(runtime),
      this.addScript(`${PAGE_GLOBAL}.script=${adapter}\n//# sourceURL=${ADAPTER_URL}`),
    ]);
  }

  /** Loads the page with empty storage. It answers the order in `start` once it is ready. */
  async load(start: PageStart): Promise<void> {
    const { startScript: identifier } = this;
    [this.startScript] = await Promise.all([
      this.addScript(`${PAGE_GLOBAL}.start(${literalOf(start)})`),
      identifier && this.send('Page.removeScriptToEvaluateOnNewDocument', { identifier }),
      identifier && this.send('Page.resetNavigationHistory'),
      identifier &&
        this.send('Storage.clearDataForOrigin', {
          origin: new URL(PAGE_URL).origin,
          storageTypes: 'cookies,file_systems,indexeddb,cache_storage',
        }),
      // A page's timeline stands still, and the ticks move its animations.
      this.send('Animation.setPlaybackRate', { playbackRate: 0 }),
    ]);
    // A URL that differs from the tab's only in its fragment would load nothing.
    if (identifier && this.requests.pageUrl.includes('#')) await this.navigate('about:blank');
    await this.navigate(this.requests.pageUrl);
  }

  async order(order: Order, drawFrom: number | null): Promise<void> {
    const expression = `${PAGE_GLOBAL}.serve(${literalOf(order)},${drawFrom})`;
    // A page that is lost meanwhile has an event that says how.
    const reply = await this.send('Runtime.evaluate', { expression, awaitPromise: true }).catch(
      () => undefined,
    );
    if (reply?.result.value) this.listener.onMessage(JSON.parse(reply.result.value));
  }

  /** Says whether a frame that was skipped would still be visible. */
  async lacksDrawing(): Promise<boolean> {
    const expression = `${PAGE_GLOBAL}.lacksDrawing()`;
    return (await this.sendOrGiveUp('Runtime.evaluate', { expression }))?.result.value === true;
  }

  async screenshot(): Promise<string | undefined> {
    for (const quality of JPEG_QUALITIES) {
      const shot = await this.sendOrGiveUp('Page.captureScreenshot', { format: 'jpeg', quality });
      if (!shot || shot.data.length <= MAX_JPEG_BASE64) return shot?.data;
    }
    return undefined;
  }

  /** Stops the page where it stands, and gives the answer so far, with the call and its stack. */
  async interrupt(): Promise<Answer | undefined> {
    const paused = new Promise<string>((resolve) => {
      this.onPause = resolve;
    });
    const read = async () => {
      await this.send('Debugger.pause');
      // A page that only waits has no script to pause in.
      this.send('Runtime.evaluate', { expression: `${PAGE_GLOBAL}.answerSoFar()` }).catch(() => {});
      const { result } = await this.send('Debugger.evaluateOnCallFrame', {
        callFrameId: await paused,
        expression: `${PAGE_GLOBAL}.answerSoFar()`,
      });
      return JSON.parse(result.value) as Answer;
    };
    return Promise.race([read().catch(() => undefined), sleep(PAUSE_WAIT_MS, undefined)]);
  }

  async heapBytes(): Promise<number | undefined> {
    if (!MEASURES_HEAP) return undefined;
    const reply = await this.sendOrGiveUp('Performance.getMetrics', {}, PAUSE_WAIT_MS);
    return reply?.metrics.find(({ name }: Untyped) => name === 'JSHeapUsedSize').value ?? 0;
  }

  async close(): Promise<void> {
    this.cdp.off(this.sessionId, this.onEvent);
    await this.cdp
      .send('Target.disposeBrowserContext', { browserContextId: this.contextId })
      .catch(() => {});
  }

  private async navigate(url: string): Promise<void> {
    this.expectsDocument = url !== 'about:blank';
    const { errorText } = await this.send('Page.navigate', { url });
    if (errorText) throw new Error(`the page did not load (${errorText})`);
  }

  private send(method: string, params?: object): Promise<Untyped> {
    return this.cdp.send(method, params, this.sessionId);
  }

  /** Nothing watches for a hang between orders. */
  private sendOrGiveUp(method: string, params: object, waitMs = PICTURE_WAIT_MS): Promise<Untyped> {
    const answer = this.send(method, params).catch(() => undefined);
    return Promise.race([answer, sleep(waitMs, undefined)]);
  }

  private async addScript(source: string): Promise<string> {
    return (await this.send('Page.addScriptToEvaluateOnNewDocument', { source })).identifier;
  }

  private readonly onEvent = (method: string, params: Untyped): void => {
    // A request may have been cancelled, and a dialog closed, by the time of the reply.
    const reply = (name: string, given: object) => void this.send(name, given).catch(() => {});
    if (method === 'Runtime.bindingCalled') this.listener.onMessage(JSON.parse(params.payload));
    else if (method === 'Fetch.requestPaused') reply(...this.requests.answer(params));
    else if (method === 'Debugger.paused' && this.onPause)
      this.onPause(params.callFrames[0].callFrameId);
    else if (method === 'Debugger.paused') {
      // The game has a `debugger` statement.
      reply('Debugger.setBreakpointsActive', { active: false });
      reply('Debugger.resume', {});
    } else if (method === 'Page.javascriptDialogOpening')
      reply('Page.handleJavaScriptDialog', { accept: true });
    else if (method === 'Inspector.detached') this.listener.onLoss("the page's tab was closed");
    else if (method === 'Inspector.targetCrashed') this.listener.onLoss("the page's tab died");
    else if (method === 'Page.frameNavigated' && !params.frame.parentId) {
      const { url } = params.frame;
      if (this.expectsDocument && url === 'about:blank') return;
      if (!this.expectsDocument && url !== 'about:blank')
        this.listener.onLoss(`the page went to ${url}`);
      this.expectsDocument = false;
    }
  };
}

/** The page parses this text, which keeps a key named `__proto__` a key. */
function literalOf(value: unknown): string {
  return JSON.stringify(JSON.stringify(value));
}

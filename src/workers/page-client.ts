// Plays a build in a page of Chromium, as a `WorkerClient` does in a process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, CDPSession, Page } from 'playwright-core';
import { Interrupted } from '../errors.js';
import { type Build, SCRIPT_FILE } from '../formats/build.js';
import type { Ending } from '../formats/run-record.js';
import { faultEnding, type HookCall } from '../play/faults.js';
import { outcomeOfLoss } from '../play/telemetry.js';
import {
  HEARTBEAT,
  PAGE_URL,
  type PageAnswer,
  type PageGlobals,
} from '../runtimes/page/page-protocol.js';
import type { PlayedRun } from './batch-progress.js';
import type { PlayRequest, RunKey } from './protocol.js';
import { toRecord } from './to-record.js';
import type { WorkerClient } from './worker-client.js';

type InPage = typeof globalThis & PageGlobals;

/** A page gets this long to say which call it is in. */
const ANSWER_MS = 1000;
const NO_CALL: HookCall = { hook: 'idle', tick: 0 };

export class PageClient {
  /** The last run asked for these modules, files and addresses, and did not get them. */
  readonly lacked = new Set<string>();
  private readonly browser: Browser;
  private readonly build: Build;
  private readonly game: WorkerClient['game'];
  private readonly signal: AbortSignal | undefined;
  private tab: { page: Page; session: CDPSession } | undefined;

  constructor(browser: Browser, { build, game }: WorkerClient, signal: AbortSignal | undefined) {
    this.browser = browser;
    this.build = build;
    this.game = game;
    this.signal = signal;
  }

  async playOne(
    request: PlayRequest,
    key: RunKey,
  ): Promise<Pick<PlayedRun, 'record' | 'observed'>> {
    const startedAt = new Date().toISOString();
    const startMs = performance.now();
    this.lacked.clear();
    const {
      outcome,
      observed = {},
      missing,
    } = await this.ask(request, key.seed).finally(() => {
      if (this.signal?.aborted) throw new Interrupted();
    });
    for (const name of missing) this.lacked.add(name);
    const origin = { request, key, game: this.game, build: this.build.hash };
    const durationMs = performance.now() - startMs;
    return { record: toRecord(origin, outcome, { startedAt, durationMs }), observed };
  }

  private async ask(request: PlayRequest, seed: number): Promise<PageAnswer> {
    this.tab ??= await this.open();
    const { page, session } = this.tab;
    const { hangTimeoutS } = request.setup.limits;
    let watchdog: NodeJS.Timeout | undefined;
    const onHeartbeat = () => watchdog?.refresh();
    const silence = new Promise<undefined>((resolve) => {
      if (hangTimeoutS > 0)
        watchdog = setTimeout(() => resolve(undefined), Math.min(hangTimeoutS * 1000, 2 ** 31 - 1));
    });
    session.on('Runtime.bindingCalled', onHeartbeat);
    let ending: Ending;
    try {
      const text = JSON.stringify({ request, seed });
      const playing = page.evaluate((it) => (globalThis as InPage).__runbackPage.play(it), text);
      const answer = await Promise.race([playing, silence]);
      if (answer !== undefined) return JSON.parse(answer);
      const call = await findCall(page, session);
      ending = faultEnding('hang', `did not return within ${hangTimeoutS} s`, call);
    } catch {
      ending = faultEnding('exit', 'the page crashed, closed or left for another address', NO_CALL);
    } finally {
      clearTimeout(watchdog);
      session.off('Runtime.bindingCalled', onHeartbeat);
    }
    this.tab = undefined;
    await page.close();
    return { outcome: outcomeOfLoss(ending), missing: [] };
  }

  private async open() {
    const page = await this.browser.newPage({ serviceWorkers: 'block' });
    await page.route('**/*', (route) => {
      const url = route.request().url();
      if (url === PAGE_URL)
        return route.fulfill({ contentType: 'text/html', body: '<!doctype html>' });
      this.lacked.add(url.replace(PAGE_URL, ''));
      return route.abort();
    });
    await page.goto(PAGE_URL);
    const session = await page.context().newCDPSession(page);
    await session.send('Runtime.enable');
    // Unlike an answer to a question, a call of this gets out of a page that never yields.
    await session.send('Runtime.addBinding', { name: HEARTBEAT });
    await page.evaluate(readFileSync(new URL('./page.js', import.meta.url), 'utf8'));
    await page.evaluate(
      (script) => (globalThis as InPage).__runbackPage.load(script),
      readFileSync(join(this.build.dir, SCRIPT_FILE), 'utf8'),
    );
    return { page, session };
  }
}

/** A page that waits for a promise answers at once. One that spins must be cut short first. */
async function findCall(page: Page, session: CDPSession): Promise<HookCall> {
  const ask = () =>
    Promise.race([
      page
        .evaluate(() => (globalThis as InPage).__runbackPage.currentCall())
        .catch(() => undefined),
      sleep(ANSWER_MS, undefined, { ref: false }),
    ]);
  const waiting = await ask();
  if (waiting) return waiting;
  session.send('Runtime.terminateExecution').catch(() => {});
  return (await ask()) ?? (await ask()) ?? NO_CALL;
}

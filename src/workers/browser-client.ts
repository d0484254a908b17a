// Plays a Node game's build in Chromium, as a `WorkerClient` does in a process.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Interrupted } from '../errors.js';
import { type Build, SCRIPT_FILE } from '../formats/build.js';
import type { Ending } from '../formats/run-record.js';
import { faultEnding, type HookCall } from '../play/faults.js';
import { outcomeOfLoss } from '../play/telemetry.js';
import type { Browser, EmptyTab } from '../runtimes/browser-check/browser.js';
import type { PageAnswer, PageGlobals } from '../runtimes/browser-check/protocol.js';
import type { PlayedRun } from './batch-progress.js';
import type { PlayRequest, RunKey } from './protocol.js';
import { toRecord } from './to-record.js';
import type { WorkerClient } from './worker-client.js';

/** A page gets this long to say which call it is in. */
const ANSWER_MS = 1000;
const NO_CALL: HookCall = { hook: 'idle', tick: 0 };

export class BrowserClient {
  /** The last run asked for these modules, files and addresses, and did not get them. */
  readonly lacked = new Set<string>();
  private readonly browser: Browser;
  private readonly build: Build;
  private readonly game: WorkerClient['game'];
  private readonly signal: AbortSignal | undefined;
  private tab: EmptyTab | undefined;
  private watchdog: NodeJS.Timeout | undefined;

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
    const tab = this.tab ?? (await this.open());
    this.tab = tab;
    const { hangTimeoutS } = request.setup.limits;
    const silence = new Promise<undefined>((resolve) => {
      const ms = Math.min(hangTimeoutS * 1000, 2 ** 31 - 1);
      if (ms > 0) this.watchdog = setTimeout(() => resolve(undefined), ms);
    });
    let ending: Ending;
    try {
      const playing = tab.evaluate(callOf('play', JSON.stringify({ request, seed })));
      const answer = await Promise.race([playing, silence]);
      if (answer !== undefined) return JSON.parse(answer);
      ending = faultEnding('hang', `did not return within ${hangTimeoutS} s`, await findCall(tab));
    } catch {
      ending = faultEnding('exit', 'the page crashed, closed or left for another address', NO_CALL);
    } finally {
      clearTimeout(this.watchdog);
      this.watchdog = undefined;
    }
    this.tab = undefined;
    await tab.close();
    return { outcome: outcomeOfLoss(ending), missing: [] };
  }

  private async open(): Promise<EmptyTab> {
    const tab = await this.browser.openTab({
      onHeartbeat: () => this.watchdog?.refresh(),
      onRefused: (url) => this.lacked.add(url),
    });
    await tab.evaluate(readFileSync(new URL('./browser-check-inside.js', import.meta.url), 'utf8'));
    await tab.evaluate(callOf('load', readFileSync(join(this.build.dir, SCRIPT_FILE), 'utf8')));
    return tab;
  }
}

function callOf(name: keyof PageGlobals['__runbackPage'], text = ''): string {
  return `__runbackPage.${name}(${JSON.stringify(text)})`;
}

/** A page that waits for a promise answers at once. One that spins must be cut short first. */
async function findCall(tab: EmptyTab): Promise<HookCall> {
  const ask = (): Promise<HookCall | undefined> =>
    Promise.race([
      tab.evaluate(callOf('currentCall')).catch(() => undefined),
      sleep(ANSWER_MS, undefined, { ref: false }),
    ]);
  const waiting = await ask();
  if (waiting) return waiting;
  tab.terminate();
  return (await ask()) ?? (await ask()) ?? NO_CALL;
}

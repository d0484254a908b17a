// Replays the doctor's seeds in Chromium, and compares each with its replay in Node.
import type { Browser } from '../../runtimes/browser-check/browser.js';
import type { Job } from '../../schedule/job.js';
import { BrowserClient } from '../../workers/browser-client.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { Baseline } from './baseline.js';
import { diagnose } from './diagnose.js';
import type { Diagnosis } from './diagnosis.js';
import { findMismatch } from './mismatch.js';
import { type TrialResult, TrialRunner } from './trial-runner.js';

const KIND = 'browser_differs';
/** The page gets this share of the doctor's time. Each scenario's first seed is played whatever it costs. */
const TIME_SHARE = 1 / 3;
const NODE_GLOBAL = /^ReferenceError: (process|Buffer|global|setImmediate|clearImmediate) is not/;

export interface BrowserResult {
  version: string;
  /** It is `unchecked` if the build cannot be played in a page, or no seed had a run to replay. */
  result: 'pass' | 'fail' | 'unchecked';
  /** This many seeds were played both in Node and in the page. */
  seeds: number;
  agreed: number;
  /** The page played no run further than this. */
  ticks: number;
  scenarios: string[];
  /** This says why the result is `unchecked`. */
  reason?: string;
}

export type BrowserCheck = ReturnType<typeof createBrowserCheck>;

export function createBrowserCheck(
  job: Job,
  browser: Browser,
  worker: WorkerClient,
  everySeed: boolean,
) {
  const page = new BrowserClient(browser, worker, job.signal);
  const pageRunner = new TrialRunner(job, [worker, page]);
  const { version } = browser;
  const createdMs = performance.now();
  const scenarios = new Set<string>();
  /** Each seed maps to whether it agreed. A long run is played twice, first in part and then whole. */
  const agreement = new Map<number, boolean>();
  let [spentMs, ticks] = [0, 0];
  let obstacle: string | undefined;
  let pageLost = false;
  return { check, conclude };

  async function check(baseline: Baseline): Promise<void> {
    const { runner, context } = baseline;
    if (runner.overLimit) return;
    if (runner.alwaysNewProcess) {
      context.unchecked.add('Chromium, until the game keeps no state on a built-in.');
      return;
    }
    const startMs = performance.now();
    const due =
      everySeed ||
      agreement.has(baseline.replayed.setup.seed) ||
      !scenarios.has(baseline.replayed.setup.scenario) ||
      spentMs < (startMs - createdMs) * TIME_SHARE;
    if (!due || obstacle || pageLost) return;
    context.add(await compare(baseline));
    spentMs += performance.now() - startMs;
  }

  function conclude(): BrowserResult {
    const seeds = agreement.size;
    const agreed = [...agreement.values()].filter(Boolean).length;
    const counts = { version, seeds, agreed, ticks, scenarios: [...scenarios] };
    const reason = obstacle ?? (seeds === 0 ? 'No seed had a run to replay.' : undefined);
    if (reason) return { result: 'unchecked', ...counts, reason };
    return { result: agreed === seeds ? 'pass' : 'fail', ...counts };
  }

  async function compare({ replayed, results, context }: Baseline): Promise<Diagnosis | undefined> {
    const { scenario, seed } = replayed.setup;
    const inPage = await pageRunner.play(replayed, 1);
    const mismatch = findMismatch(KIND, [replayed, replayed], [results.replayed, inPage]);
    obstacle = mismatch && obstacleTo(inPage);
    if (obstacle) return undefined;
    agreement.set(seed, !mismatch);
    ticks = Math.max(ticks, inPage.record.ticks);
    scenarios.add(scenario);
    if (!mismatch) return undefined;
    const { fault, reason } = inPage.record;
    // Each further trial would wait out the hang, or lose its page, again.
    pageLost = fault?.kind === 'hang' || fault?.kind === 'exit';
    if (fault && pageLost) {
      const where = fault.hook === 'idle' ? {} : { tick: fault.tick, hook: fault.hook };
      const advice =
        'This run ends in Node, and not in a page. Look for code that takes another path where ' +
        'there is a `window`, or a loop that waits for an exact result of Math.';
      const message = fault.kind === 'hang' ? reason : fault.message;
      return { kind: KIND, scenario, seed, ...where, message, advice };
    }
    // A game that does not repeat itself in Node differs in Chromium for that reason.
    if (context.known(KIND) || context.known('unseeded')) return undefined;
    const found = await diagnose(pageRunner, mismatch);
    return context.known(found.kind) ? undefined : found;
  }

  function obstacleTo({ record: { fault } }: TrialResult): string | undefined {
    const global = NODE_GLOBAL.exec(fault?.message ?? '')?.[1];
    const lacked = [...page.lacked, ...(global ? [`Node's \`${global}\``] : [])];
    if (lacked.length > 0) return `The build needs ${lacked.join(', ')}, which a page cannot give.`;
    return fault?.hook === 'module' && fault.kind === 'error'
      ? `The build does not load in a page: ${fault.message}`
      : undefined;
  }
}

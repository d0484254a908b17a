// Replays the doctor's seeds in Chromium, and sets each beside its replay in Node.
import type { Browser } from 'playwright-core';
import type { Job } from '../../schedule/job.js';
import { PageClient } from '../../workers/page-client.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { BrowserResult } from './browser-result.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Patient } from './fault-checks.js';
import { partingSpan } from './locate.js';
import { Lab, type Result } from './trial-runner.js';

const KIND = 'browser_differs';
/** Of the doctor's time. Each scenario's first seed is played whatever it costs. */
const TIME_SHARE = 1 / 3;
const NODE_GLOBAL = /^ReferenceError: (process|Buffer|global|setImmediate|clearImmediate) is not/;

export class BrowserCheck {
  private readonly page: PageClient;
  private readonly lab: Lab;
  private readonly version: string;
  private readonly everySeed: boolean;
  private readonly scenarios = new Set<string>();
  private readonly startMs = performance.now();
  private spentMs = 0;
  /** By seed: whether it agreed. A long run is played twice, first in part and then whole. */
  private readonly agreement = new Map<number, boolean>();
  private ticks = 0;
  private obstacle: string | undefined;
  private lost = false;

  constructor(job: Job, browser: Browser, worker: WorkerClient, everySeed: boolean) {
    this.page = new PageClient(browser, worker, job.signal);
    this.lab = new Lab(job, [worker, this.page]);
    this.version = browser.version();
    this.everySeed = everySeed;
  }

  /** A cause that is not known yet, if this seed shows one. */
  async examine(patient: Patient): Promise<Diagnosis | undefined> {
    const startMs = performance.now();
    const due =
      this.everySeed ||
      this.agreement.has(patient.replayed.subject.seed) ||
      !this.scenarios.has(patient.replayed.subject.scenario) ||
      this.spentMs < (startMs - this.startMs) * TIME_SHARE;
    if (!due || this.obstacle || this.lost) return undefined;
    const found = await this.compare(patient);
    this.spentMs += performance.now() - startMs;
    return found && !patient.known(found.kind) ? found : undefined;
  }

  conclude(): BrowserResult {
    const { version, ticks } = this;
    const seeds = this.agreement.size;
    const agreed = [...this.agreement.values()].filter(Boolean).length;
    const counts = { version, seeds, agreed, ticks, scenarios: [...this.scenarios] };
    const reason = this.obstacle ?? (seeds === 0 ? 'No seed had a run to replay.' : undefined);
    if (reason) return { result: 'unchecked', ...counts, reason };
    return { result: agreed === seeds ? 'pass' : 'fail', ...counts };
  }

  private async compare({ replayed, results, known }: Patient): Promise<Diagnosis | undefined> {
    const { scenario, seed } = replayed.subject;
    const inPage = await this.lab.play(replayed, 1);
    const agrees = !partingSpan(results.replayed, inPage);
    this.obstacle = agrees ? undefined : this.obstacleTo(inPage);
    if (this.obstacle) return undefined;
    this.agreement.set(seed, agrees);
    this.ticks = Math.max(this.ticks, inPage.record.ticks);
    this.scenarios.add(scenario);
    if (agrees) return undefined;
    const { fault, reason } = inPage.record;
    // Each further play would wait out the hang, or lose its page, again.
    this.lost = fault?.kind === 'hang' || fault?.kind === 'exit';
    if (fault && this.lost) {
      const where = fault.hook === 'idle' ? {} : { tick: fault.tick, hook: fault.hook };
      const advice =
        'This run ends in Node, and not in a page. Look for code that takes another path where ' +
        'there is a `window`, or a loop that waits for an exact result of Math.';
      const message = fault.kind === 'hang' ? reason : fault.message;
      return { kind: KIND, scenario, seed, ...where, message, advice };
    }
    // A game that does not repeat itself in Node differs in Chromium for that reason.
    if (known(KIND) || known('unseeded')) return undefined;
    return diagnose(this.lab, {
      kind: KIND,
      trials: [replayed, replayed],
      results: [results.replayed, inPage],
    });
  }

  private obstacleTo({ record: { fault } }: Result): string | undefined {
    const global = NODE_GLOBAL.exec(fault?.message ?? '')?.[1];
    const lacked = [...this.page.lacked, ...(global ? [`Node's \`${global}\``] : [])];
    if (lacked.length > 0) return `The build needs ${lacked.join(', ')}, which a page cannot give.`;
    return fault?.hook === 'module' && fault.kind === 'error'
      ? `The build does not load in a page: ${fault.message}`
      : undefined;
  }
}

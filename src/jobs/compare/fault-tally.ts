import type { Evidence, Regression } from '../../formats/comparison-record.js';
import { isFault, type RunRecord } from '../../formats/run-record.js';
import { reasonGroup } from '../../store/traits.js';

const MAX_REGRESSIONS = 20;

/** Finds the faults that B has and A never showed. */
export class FaultTally {
  /** This many of B's runs had a fault. */
  faults = 0;
  private readonly keysOfA = new Set<string>();
  private readonly firstOfB = new Map<string, { keys: string[]; example: Regression }>();

  add(side: 0 | 1, run: RunRecord): void {
    if (!isFault(run.verdict)) return;
    const keys = keysOf(run);
    if (side === 0) {
      for (const key of keys) this.keysOfA.add(key);
      return;
    }
    this.faults++;
    const [reason = ''] = run.reason.split('\n', 1);
    const example = { kind: run.verdict, seed: run.seed, run: run.id, reason };
    if (!this.firstOfB.has(keys.join())) this.firstOfB.set(keys.join(), { keys, example });
  }

  summarize(): Required<Pick<Evidence, 'faults' | 'regressions'>> {
    const regressions: Regression[] = [];
    const listed = new Set<string>();
    for (const { keys, example } of this.firstOfB.values()) {
      if (keys.some((key) => this.keysOfA.has(key) || listed.has(key))) continue;
      for (const key of keys) listed.add(key);
      if (regressions.push(example) === MAX_REGRESSIONS) break;
    }
    return { faults: this.faults, regressions };
  }
}

/**
 * Two faults are the same if they share a key. An edit moves a site, and a message may name a
 * different thing in each run, so either one is enough.
 */
function keysOf(run: RunRecord): string[] {
  const { verdict, fault } = run;
  // Where a limit of time or memory strikes is a matter of chance.
  if (verdict === 'hung' || fault?.kind === 'memory') return [verdict];
  const site = fault?.kind === 'error' && fault.site;
  return [`${verdict} saying ${reasonGroup(run)}`, ...(site ? [`${verdict} at ${site}`] : [])];
}

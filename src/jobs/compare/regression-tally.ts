import type { Evidence, Regression } from '../../formats/comparison-record.js';
import { isFault, type RunRecord } from '../../formats/run-record.js';
import { allowPatternOf } from '../../formats/symptom.js';
import { reasonGroup } from '../../store/traits.js';

const MAX_REGRESSIONS = 20;

/** A symptom of B's alone on this many seeds is no luck, as 8 losses to none are not. */
const SURE_RUNS = 8;

/** Finds the faults and the symptoms that B has and A never showed. */
export class RegressionTally {
  /** This many of B's runs had a fault. */
  faults = 0;
  private readonly keysOfA = new Set<string>();
  private readonly ofB = new Map<string, { keys: string[]; example: Regression; runs: number }>();
  /** A's runs may be from before symptoms were looked for, and so have had any. */
  private unwatchedA = false;

  add(side: 0 | 1, run: RunRecord): void {
    const { verdict, seed, id, symptoms } = run;
    if (isFault(verdict)) {
      const [reason = ''] = run.reason.split('\n', 1);
      this.note(side, keysOf(run), { kind: verdict, seed, run: id, reason });
      this.faults += side;
    } else if (side === 0 && !symptoms && verdict !== 'aborted') this.unwatchedA = true;
    for (const symptom of symptoms ?? []) {
      const { kind, tick, path, message, site } = symptom;
      const allow = allowPatternOf(symptom);
      // An edit moves a site, and may reword a message, so either one is enough here too.
      const keys = [allow, ...(site ? [`${kind} at ${site}`] : [])];
      const reason = path ?? message ?? '';
      this.note(side, keys, { kind, seed, run: id, reason, tick, site: site ?? undefined, allow });
    }
  }

  /** B has a symptom that A lacks, but on so few seeds that A may yet show it too. */
  get isInDoubt(): boolean {
    const found = this.onlyInB();
    return (
      found.length > 0 &&
      found.every(({ example, runs }) => !isFault(example.kind) && runs < SURE_RUNS)
    );
  }

  summarize(): Required<Pick<Evidence, 'faults' | 'regressions'>> {
    const regressions: Regression[] = [];
    const listed = new Set<string>();
    for (const { keys, example } of this.onlyInB()) {
      if (keys.some((key) => listed.has(key))) continue;
      for (const key of keys) listed.add(key);
      if (regressions.push(example) === MAX_REGRESSIONS) break;
    }
    return { faults: this.faults, regressions };
  }

  private note(side: 0 | 1, keys: string[], example: Regression): void {
    if (side === 0) {
      for (const key of keys) this.keysOfA.add(key);
      return;
    }
    const group = this.ofB.get(keys.join()) ?? { keys, example, runs: 0 };
    group.runs++;
    this.ofB.set(keys.join(), group);
  }

  /** Faults come first. */
  private onlyInB() {
    const found = [...this.ofB.values()].filter(
      ({ keys }) => !keys.some((key) => this.keysOfA.has(key)),
    );
    const faults = found.filter(({ example }) => isFault(example.kind));
    return this.unwatchedA ? faults : [...new Set([...faults, ...found])];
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

import { isDeepStrictEqual } from 'node:util';
import type { Evidence } from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';

type Changes = Required<Pick<Evidence, 'changed' | 'alike'>> & Pick<Evidence, 'firstChanged'>;

/** Counts the pairs whose play differs at all, and those that are known to be alike all the way. */
export class ChangeTally {
  private readonly changes: Changes = { changed: 0, alike: 0, firstChanged: undefined };

  addPair(a: RunRecord, b: RunRecord): void {
    const { changes } = this;
    if (differ(a, b)) {
      const brief = ({ id, verdict }: RunRecord) => ({ id, verdict });
      changes.changed++;
      changes.firstChanged ??= { seed: a.seed, a: brief(a), b: brief(b) };
    } else if ([a, b].every((run) => run.playHash && run.stateHash)) changes.alike++;
  }

  summarize(): Changes {
    return { ...this.changes };
  }
}

/** What only one run has, such as a new metric or a hash that an older Runback did not take, is no change. */
function differ(a: RunRecord, b: RunRecord): boolean {
  const names = Object.keys(a.metrics).filter((name) => Object.hasOwn(b.metrics, name));
  const sameNames = [a, b].every(({ metrics }) => Object.keys(metrics).length === names.length);
  const [ofA, ofB] = [a, b].map((run) => [
    ...[run.verdict, run.ticks, run.fault?.message, run.stateHash, run.startHash, run.playHash],
    ...[run.reportedHashes?.status, run.reportedHashes?.events],
    sameNames ? run.reportedHashes?.metrics : undefined,
    ...names.map((name) => run.metrics[name]),
  ]) as [unknown[], unknown[]];
  const isKnown = (value: unknown) => value !== undefined && value !== null;
  return ofA.some((it, at) => isKnown(it) && isKnown(ofB[at]) && !isDeepStrictEqual(it, ofB[at]));
}

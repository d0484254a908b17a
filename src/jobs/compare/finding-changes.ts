import type { FindingChange, FindingChanges } from '../../formats/comparison-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { FINDING_KINDS, type FindingKind } from '../../motion/finding.js';
import { type ScanSettings, showsFinding } from '../../motion/scan.js';
import { MOTION_NAMES } from '../../motion/settings.js';
import { FindingTally, MAX_TASKS_PER_KIND } from '../summary/finding-tally.js';

/** Counts both sides' runs with each kind and task of finding. */
export class FindingChangeTally {
  private readonly scans: (ScanSettings | undefined)[];
  private readonly tallies = [new FindingTally(), new FindingTally()] as const;
  private readonly unchecked: FindingChanges['unchecked'] = { a: {}, b: {} };

  constructor(sides: { scan?: ScanSettings }[]) {
    this.scans = sides.map(({ scan }) => scan);
  }

  add(side: 0 | 1, run: RunRecord): void {
    if (!this.scans[side] || run.verdict === 'aborted') return;
    this.tallies[side].add(run);
    const unchecked = this.unchecked[side === 0 ? 'a' : 'b'];
    for (const kind of FINDING_KINDS) {
      if (showsFinding(run.scan, kind) === undefined) unchecked[kind] = (unchecked[kind] ?? 0) + 1;
    }
  }

  /** Gives nothing if neither side was scanned. */
  summarize(): FindingChanges | undefined {
    const [a, b] = this.scans;
    if (!a && !b) return undefined;
    const none = { groups: [], unchecked: { a: {}, b: {} } };
    if (!a || !b) return { ...none, incomparable: a ? 'only_a_scanned' : 'only_b_scanned' };
    if (MOTION_NAMES.some((name) => a.settings[name] !== b.settings[name]))
      return { ...none, incomparable: 'other_thresholds' };
    const groups = FINDING_KINDS.flatMap((kind) => this.changesOf(kind));
    return { groups, unchecked: structuredClone(this.unchecked) };
  }

  /** Both sides are joined before the list is cut, so that a task that was cut never reads as 0. */
  private changesOf(kind: FindingKind): FindingChange[] {
    const byTask = new Map<string | null, FindingChange>();
    for (const [index, side] of (['a', 'b'] as const).entries()) {
      for (const { task, runs, example } of this.tallies[index as 0 | 1].groupsOf(kind)) {
        const change = byTask.get(task) ?? { kind, task, a: 0, b: 0, examples: {} };
        change[side] = runs;
        change.examples[side] = example;
        byTask.set(task, change);
      }
    }
    return [...byTask.values()]
      .sort((x, y) => Math.max(y.a, y.b) - Math.max(x.a, x.b))
      .slice(0, MAX_TASKS_PER_KIND);
  }
}

import { FINDING_KINDS, type FindingKind } from '../../motion/finding.js';
import { taskOf } from '../../motion/scan.js';
import type { RunRecord } from '../../play/record.js';
import type { FindingGroup, ScanSummary } from '../../store/plan-record.js';

/** For each kind. A game may put an id into every task's name. */
const MAX_TASKS = { counted: 500, listed: 20 };

type Example = FindingGroup['example'];

/** Counts the runs that have each kind and task of finding. Their order never shows. */
export class FindingTally {
  private readonly kinds = new Map<FindingKind, Map<string | null, FindingGroup>>();
  private withFindings = 0;
  private cutShort: ScanSummary['cutShort'] = null;

  add({ id, seed, scan }: RunRecord): void {
    if (!scan) return;
    if (scan.findings.length > 0) this.withFindings++;
    if (scan.error !== undefined) {
      const { cutShort: before } = this;
      const lowest = before && before.seed < seed ? before : { seed, error: scan.error };
      this.cutShort = { ...lowest, runs: (before?.runs ?? 0) + 1 };
    }
    const counted = new Set<FindingGroup>();
    for (const finding of scan.findings) {
      const example = { id, seed, tick: finding.tick, agents: finding.agents.length };
      const group = this.groupOf(finding.kind, taskOf(finding), example);
      if (!counted.has(group)) group.runs++;
      counted.add(group);
      if (isPlainer(example, group.example)) group.example = example;
    }
    for (const tasks of this.kinds.values()) {
      // Those that go are the last by name, and so the same ones in any order.
      if (tasks.size <= MAX_TASKS.counted) continue;
      const surplus = [...tasks.values()].sort(byTask).slice(MAX_TASKS.counted);
      for (const { task } of surplus) tasks.delete(task);
    }
  }

  summarize(): ScanSummary {
    const findings = FINDING_KINDS.flatMap((kind) =>
      [...(this.kinds.get(kind)?.values() ?? [])]
        .sort((a, b) => b.runs - a.runs || byTask(a, b))
        .slice(0, MAX_TASKS.listed),
    );
    return { withFindings: this.withFindings, findings, cutShort: this.cutShort };
  }

  private groupOf(kind: FindingKind, task: string | null, example: Example): FindingGroup {
    const tasks = this.kinds.get(kind) ?? new Map<string | null, FindingGroup>();
    const group = tasks.get(task) ?? { kind, task, runs: 0, example };
    this.kinds.set(kind, tasks.set(task, group));
    return group;
  }
}

const byTask = (a: FindingGroup, b: FindingGroup) =>
  JSON.stringify(a.task) < JSON.stringify(b.task) ? -1 : 1;

/** More agents show a fault better, and an earlier tick is quicker to reach. */
const isPlainer = (a: Example, b: Example) =>
  (b.agents - a.agents || a.tick - b.tick || a.seed - b.seed) < 0;

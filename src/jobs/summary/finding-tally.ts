import type { FindingGroup, ScanSummary } from '../../formats/plan-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { FINDING_KINDS, type FindingKind } from '../../motion/finding.js';
import { taskOf } from '../../motion/scan.js';
import { BoundedGroups } from './bounded-groups.js';

export const MAX_TASKS_PER_KIND = 20;

type Example = FindingGroup['example'];

/** Counts the runs that have each kind and task of finding. Their order never shows. */
export class FindingTally {
  private readonly kinds = new Map<FindingKind, BoundedGroups<FindingGroup>>();
  private withFindings = 0;
  private cutShort: ScanSummary['cutShort'] = null;

  add({ id, seed, scan }: RunRecord): void {
    if (!scan) return;
    if (scan.findings.length > 0) this.withFindings++;
    if (scan.error !== undefined) this.addError(seed, scan.error);
    const counted = new Set<string>();
    for (const finding of scan.findings) {
      const { kind } = finding;
      const task = taskOf(finding);
      const key = JSON.stringify([kind, task]);
      const example = { id, seed, tick: finding.tick, agents: finding.agents.length };
      const tasks = this.kinds.get(kind) ?? new BoundedGroups();
      this.kinds.set(kind, tasks);
      tasks.update(key, (group) => ({
        kind,
        task,
        runs: (group?.runs ?? 0) + (counted.has(key) ? 0 : 1),
        example: group && isBetterExample(group.example, example) ? group.example : example,
      }));
      counted.add(key);
    }
  }

  groupsOf(kind: FindingKind): FindingGroup[] {
    return this.kinds.get(kind)?.list() ?? [];
  }

  summarize(): ScanSummary {
    const findings = FINDING_KINDS.flatMap((kind) =>
      this.groupsOf(kind)
        .sort((a, b) => b.runs - a.runs)
        .slice(0, MAX_TASKS_PER_KIND),
    );
    return { withFindings: this.withFindings, findings, cutShort: this.cutShort };
  }

  private addError(seed: number, error: string): void {
    const { cutShort: before } = this;
    const keepsBefore = before && (before.seed - seed || (before.error < error ? -1 : 1)) < 0;
    this.cutShort = { ...(keepsBefore ? before : { seed, error }), runs: (before?.runs ?? 0) + 1 };
  }
}

/** More agents show a fault better, and an earlier tick is quicker to reach. */
const isBetterExample = (a: Example, b: Example) =>
  (b.agents - a.agents || a.tick - b.tick || a.seed - b.seed || (a.id < b.id ? -1 : 1)) < 0;

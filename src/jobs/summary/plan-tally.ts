// A plan's last line is made here from its runs, whether played just now, before a kill, or by shards.

import type { Warning } from '../../errors.js';
import { describeBlocked } from '../../formats/blocked-requests.js';
import type { PlanRecord, ScanSummary } from '../../formats/plan-record.js';
import { describeUnheld, isUnheld, nameUse } from '../../formats/real-time.js';
import type { RunRecord } from '../../formats/run-record.js';
import { NOT_LOOKED_FOR } from '../../motion/finding.js';
import { settingsOf } from '../../motion/scan.js';
import { windowTicks } from '../../play/detect.js';
import { GateTally } from './gates.js';
import { SameRuns } from './same-runs.js';
import { Tally } from './tally.js';

/** These follow from the runs, so an earlier line's are out of date. */
const DERIVED_WARNINGS = [
  'seed_ignored',
  'scan_failed',
  'short_runs',
  'missing_shard',
  'no_network',
  'real_time',
];

const MAX_BLOCKED = 20;

export class PlanTally {
  readonly runs: Tally;
  readonly gates: GateTally;
  private readonly same = new SameRuns();
  /** A scan needs this many states for a full window. It is 0 with no scan. */
  private readonly window: number;
  private shortRuns = 0;
  /** The first addresses in sorted order are kept, whatever the order of the runs. */
  private blocked: string[] = [];
  private readonly unheld = new Set<string>();

  constructor({ milestones, scan, score, gates = [], ticksPerSecond }: PlanRecord) {
    this.window = scan ? windowTicks(scan.settings, ticksPerSecond) : 0;
    this.runs = new Tally(milestones, settingsOf(scan), score?.measure);
    this.gates = new GateTally(gates, Boolean(scan));
  }

  get allSame(): boolean {
    return this.same.allSame;
  }

  add(record: RunRecord, inputsHash?: string): void {
    this.runs.add(record);
    this.gates.add(record);
    for (const use of record.realTimeUses ?? []) if (isUnheld(use)) this.unheld.add(nameUse(use));
    if (record.blockedRequests)
      this.blocked = [...new Set([...this.blocked, ...record.blockedRequests])]
        .sort()
        .slice(0, MAX_BLOCKED);
    this.same.add(record, inputsHash);
    if (record.verdict !== 'aborted' && record.ticks + 1 < this.window) this.shortRuns++;
  }

  finish(first: PlanRecord, warn: (warning: Warning) => void = () => {}): PlanRecord {
    const plan = { ...first, ...this.runs.summarize() };
    const found: Warning[] = [];
    if (this.allSame && plan.finished > 1) {
      plan.interval = null;
      if (plan.score) plan.score.interval = null;
      found.push(seedIgnored(plan.finished));
    }
    if (plan.scan?.cutShort) found.push(scanCutShort(plan.scan.cutShort));
    if (this.shortRuns > 0) found.push(shortRuns(this.shortRuns));
    if (this.blocked.length > 0)
      found.push({ code: 'no_network', message: describeBlocked(this.blocked) });
    if (this.unheld.size > 0)
      found.push({ code: 'real_time', message: describeUnheld([...this.unheld].sort()) });
    for (const warning of found) warn(warning);
    plan.warnings = [
      ...plan.warnings.filter(({ code }) => !DERIVED_WARNINGS.includes(code)),
      ...found,
    ];
    plan.state = plan.finished === plan.total ? 'completed' : 'interrupted';
    if (plan.gates) plan.gates = this.gates.judge(plan);
    return plan;
  }
}

export function seedIgnored(runs: number): Warning {
  return {
    code: 'seed_ignored',
    message:
      `All ${runs} seeds gave the same run, so this is one result and not a rate. ` +
      'Use `seed` in create(), or `random` in the bot.',
  };
}

function scanCutShort({ runs, seed, error }: NonNullable<ScanSummary['cutShort']>): Warning {
  return {
    code: 'scan_failed',
    message: `The scan of ${runs} of the runs stopped early, and their verdicts stand. Seed ${seed}, ${error}`,
  };
}

function shortRuns(runs: number): Warning {
  return {
    code: 'short_runs',
    message: `${runs} of the runs ended within one window, so ${NOT_LOOKED_FOR} in them. Give a shorter --window.`,
  };
}

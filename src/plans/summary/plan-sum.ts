// A plan's last line from its runs, whether they were played just now, before a kill, or by shards.
import type { Warning } from '../../errors.js';
import type { RunRecord } from '../../play/record.js';
import { hash } from '../../state/hash.js';
import type { PlanRecord, ScanSummary } from '../../store/plan-record.js';
import { essenceOf } from '../pool/probe.js';
import { GateTally } from './gates.js';
import { Tally } from './tally.js';

/** These follow from the runs, so an earlier line's are out of date. */
const OF_THE_RUNS = ['seed_ignored', 'scan_failed', 'missing_shard'];

export class PlanSum {
  readonly tally: Tally;
  readonly gates: GateTally;
  /** Whether every run so far was the same one. */
  allSame = true;
  private essence: string | undefined;
  private inputs: string | undefined;

  constructor({ milestones, scan, gates = [] }: PlanRecord) {
    this.tally = new Tally(milestones, scan && { settings: scan.settings, changed: scan.changed });
    this.gates = new GateTally(gates);
  }

  add(record: RunRecord, inputsHash = record.shard?.inputsHash): void {
    this.tally.add(record);
    this.gates.add(record);
    if (!this.allSame || record.verdict === 'aborted') return;
    const essence = hash(essenceOf(record));
    this.essence ??= essence;
    this.inputs ??= inputsHash;
    const sameInputs = inputsHash === undefined || inputsHash === this.inputs;
    // A run that left no state says nothing about what its seed did.
    this.allSame = essence === this.essence && sameInputs && record.stateHash !== null;
  }

  finish(first: PlanRecord, warn: (warning: Warning) => void = () => {}): PlanRecord {
    const plan = { ...first, ...this.tally.summarize() };
    const found: Warning[] = [];
    if (this.allSame && plan.finished > 1) {
      plan.interval = null;
      found.push(seedIgnored(plan.finished));
    }
    if (plan.scan?.cutShort) found.push(scanCutShort(plan.scan.cutShort));
    for (const warning of found) warn(warning);
    plan.warnings = [...plan.warnings.filter(({ code }) => !OF_THE_RUNS.includes(code)), ...found];
    plan.state = plan.finished === plan.total ? 'completed' : 'interrupted';
    if (plan.gates) plan.gates = this.gates.judge(plan);
    return plan;
  }
}

function seedIgnored(runs: number): Warning {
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

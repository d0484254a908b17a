import type { RunRecord } from '../../formats/run-record.js';
import { deterministicFields } from '../../schedule/isolation-check.js';
import { hash } from '../../state/hash.js';

/** Finds out whether several seeds gave one and the same run, from its start to its end. */
export class SameRuns {
  allSame = true;
  private readonly first: (string | undefined)[] = [];

  /** A hash that a run lacks, as an older Runback's does, is compared with nothing. */
  add(record: RunRecord, inputsHash = (record.plan ?? record.shard)?.inputsHash): void {
    if (!this.allSame || record.verdict === 'aborted') return;
    // A run that left no state says nothing about what its seed did.
    if (record.stateHash === null) this.allSame = false;
    for (const [at, value] of [
      hash(deterministicFields(record)),
      record.startHash,
      inputsHash,
    ].entries()) {
      this.first[at] ??= value;
      if (value !== undefined && value !== this.first[at]) this.allSame = false;
    }
  }
}

// What the doctor has learned so far. Checks add to it as they go, since time may run out in any play.
import type { Nudgeable } from '../../runtimes/node/doctor/exam.js';
import { traceChance } from './add-fault.js';
import type { Coverage } from './coverage.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import { diagnoseLoad } from './diagnose-load.js';
import { failureOf } from './failure.js';
import type { Patient, Suspicion } from './fault-checks.js';
import type { HookNotes } from './hook-notes.js';
import type { Result } from './trial-runner.js';

export class Findings {
  readonly faults: Diagnosis[] = [];
  readonly warnings: Diagnosis[] = [];
  /** Each says what was not checked, and why. */
  readonly unchecked = new Set<string>();
  readonly coverage: Coverage;
  readonly hookNotes: HookNotes;

  constructor(coverage: Coverage, hookNotes: HookNotes) {
    this.coverage = coverage;
    this.hookNotes = hookNotes;
  }

  get hasFault(): boolean {
    return this.faults.length > 0;
  }

  readonly known = (kind: string, hook?: string): boolean =>
    [...this.faults, ...this.warnings].some(
      (it) => it.kind === kind && (!hook || it.hook === hook),
    );

  hasWarnedOf(call: Nudgeable): boolean {
    return this.warnings.some((it) => it.call === call);
  }

  /** Keeps the faults whose cause is new. */
  add(...found: Diagnosis[]): void {
    for (const one of found)
      if (!this.faults.some((it) => sameCause(it, one))) this.faults.push(one);
  }

  /** Keeps the play's own fault, and says whether it had one. */
  failed(result: Result): boolean {
    if (result.record.fault) this.add(failureOf(result));
    return result.record.fault !== undefined;
  }

  async addSuspicion(patient: Patient, suspicion: Suspicion): Promise<Diagnosis> {
    const explain = suspicion.kind === 'save_incomplete' ? diagnoseLoad : diagnose;
    const found = await explain(patient.lab, suspicion, patient.previous);
    await this.addFault(patient, found);
    return found;
  }

  async addFault(patient: Patient, found: Diagnosis): Promise<void> {
    const isNewChance = found.kind === 'unseeded' && !this.known('unseeded');
    // Kept first, since time may run out while its site is looked for.
    this.add(found);
    if (isNewChance) this.faults[this.faults.length - 1] = await traceChance(patient, found);
  }
}

/** A load that hands out ids moves the counter that `module_state` has named already. */
function sameCause(a: Diagnosis, b: Diagnosis): boolean {
  if (a.kind === b.kind) return a.kind !== 'hook_failed' || a.hook === b.hook;
  const field = ({ path }: Diagnosis) => path?.replace(/\b\d+\b/g, '*');
  const isPair = a.kind === 'module_state' && b.kind === 'save_incomplete';
  return isPair && a.path !== undefined && field(a) === field(b);
}

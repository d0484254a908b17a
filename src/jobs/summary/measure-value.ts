import type { Measure } from '../../formats/measure.js';
import { isFault, type RunRecord } from '../../formats/run-record.js';
import type { FindingKind } from '../../motion/finding.js';
import { showsFinding } from '../../motion/scan.js';

/** A run that is too short for a finding, or whose game lacks what it needs, has a no that tells nothing. */
export function couldShow({ scan }: RunRecord, { kind, name }: Measure): boolean {
  return kind !== 'finding' || showsFinding(scan, name as FindingKind) !== undefined;
}

/**
 * Gives a run's value, if it has one. A fault cuts a run short, so it leaves no value but a yes: fewer
 * deaths, or no circling, would otherwise be a reward for crashing.
 */
export function measureValue(run: RunRecord, { kind, name, better }: Measure): number | undefined {
  const { verdict, scan, symptoms } = run;
  const faulted = isFault(verdict);
  const yesOrNo = (yes: boolean | undefined, looked: unknown) =>
    yes ? 1 : looked && !faulted ? 0 : undefined;
  switch (kind) {
    case 'rate':
      return Number(verdict === 'success');
    case 'verdict':
      return isFault(name) || name === 'success'
        ? Number(verdict === name)
        : yesOrNo(verdict === name, true);
    case 'finding':
      return yesOrNo(
        scan?.findings.some((it) => it.kind === name),
        scan && scan.error === undefined,
      );
    case 'symptom':
      return yesOrNo(
        symptoms?.some((it) => it.kind === name),
        symptoms,
      );
    case 'ticks':
      // Failing fast is no speed-up.
      return faulted || (better === 'lower' && verdict !== 'success') ? undefined : run.ticks;
    case 'tickMs':
      return faulted ? undefined : run.cost?.tickMs;
    case 'metric':
      return faulted || !Object.hasOwn(run.metrics, name)
        ? undefined
        : (run.metrics[name]?.last ?? undefined);
  }
}

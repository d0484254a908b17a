// A gate and a retry both ask whether a run showed one kind of finding or of symptom.
import { FINDING_KINDS, type FindingKind } from '../motion/finding.js';
import { showsFinding } from '../motion/scan.js';
import type { RunRecord } from './run-record.js';
import { SYMPTOM_KINDS, type SymptomKind } from './symptom.js';

export type ShownKind = { of: 'finding'; kind: FindingKind } | { of: 'symptom'; kind: SymptomKind };

export const SHOWN_KINDS: ShownKind[] = [
  ...SYMPTOM_KINDS.map((kind) => ({ of: 'symptom' as const, kind })),
  ...FINDING_KINDS.map((kind) => ({ of: 'finding' as const, kind })),
];

/** Gives nothing for a run that was not looked at for the kind. */
export function shows(
  { scan, symptoms }: Pick<RunRecord, 'scan' | 'symptoms'>,
  { of, kind }: ShownKind,
): boolean | undefined {
  return of === 'finding' ? showsFinding(scan, kind) : symptoms?.some((it) => it.kind === kind);
}

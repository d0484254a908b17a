// The two meanings of "imported". Both are stored under the key `imported`.
import type { ImportedPlan } from './plan-record.js';

/**
 * Whether another harness played this run, plan or compared side, so that it cannot be replayed.
 * A run that was imported from Runback's own log is not foreign, and is stored unmarked.
 */
export function isForeign<T extends { imported?: { from: string } | boolean }>(
  record: T,
): record is T & Required<Pick<T, 'imported'>> {
  const { imported } = record;
  return imported === true || (!!imported && imported.from !== 'runback');
}

/**
 * Whether `import` made this plan from its runs, whoever played them. Such a plan may repeat or
 * skip seeds and mix scenarios, and cannot be resumed.
 */
export function isImportedPlan<T extends object>(plan: T): plan is T & { imported: ImportedPlan } {
  return Boolean((plan as { imported?: ImportedPlan }).imported?.scenarios);
}

import type { RetriedCase, RetryCasesResult } from '../jobs/retry/retry-cases.js';
import { count } from '../views/format-value.js';
import { describeSymptom } from '../views/symptom-wording.js';
import { bold, type Commands, indent, lines, paintStatus, paragraphs } from './text.js';

const STATUSES = {
  fixed: { text: 'fixed', tone: 'good' },
  still_fails: { text: 'still fails', tone: 'bad' },
  unchecked: { text: 'unchecked', tone: 'warn' },
} as const;

export function formatCases(result: RetryCasesResult, command: Commands): string {
  const { total, fixed, stillFailing, unchecked, cases } = result;
  const failing = cases.find(({ status }) => status === 'still_fails');
  const rest = unchecked > 0 ? `, ${unchecked} could not be checked` : '';
  return paragraphs(
    bold(
      `${count(total, 'case')}: ${fixed} fixed, ${stillFailing - unchecked} still failing${rest}.`,
    ),
    lines(...cases.map(formatCase)),
    failing && `Look into one: ${command('analyze', failing.file)}`,
    unchecked > 0 && 'Delete a case that no longer fits the game, and explore again.',
  );
}

function formatCase({ file, status, reason, symptoms = [] }: RetriedCase): string {
  const details = lines(reason, ...symptoms.map(describeSymptom));
  return lines(`${paintStatus(STATUSES[status])}  ${file}`, indent(details));
}

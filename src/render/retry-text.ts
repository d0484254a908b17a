import type { RetryResult } from '../jobs/retry/retry.js';
import { count, shorten } from '../views/format-value.js';
import { formatKindRetry } from './retry-kind-text.js';
import { bold, type Commands, dim, lines, paintVerdict, paragraphs, table } from './text.js';

const SHOWN_RETRIES = 30;
const ENDED_BY_A_LIMIT = [
  'hung',
  'party_wiped',
  'no_progress',
  'paused_timeout',
  'stalled_timeout',
  'overall_timeout',
];

export function formatRetry(result: RetryResult, command: Commands): string {
  if (result.aim) return formatKindRetry(result, result.aim, command);
  if (result.total === 0) return `${result.id} has no failures to play again.`;
  const failing = result.runs.filter(({ verdict }) => verdict !== 'success');
  const shown = [...new Set([...failing, ...result.runs])].slice(0, SHOWN_RETRIES);
  const rows = shown.map(({ seed, before, verdict, reason, id }) => [
    seed,
    paintVerdict(before.verdict),
    paintVerdict(verdict),
    id,
    shorten(reason, 80),
  ]);
  const [first] = failing;
  return paragraphs(
    lines(
      bold(
        `Of ${count(result.total, 'run')} played again, ${result.fixed} succeeded and ${result.stillFailing} still failed.`,
      ),
      result.sameBuild && "Today's code is the same build that played them before.",
    ),
    lines(
      table(rows, ['seed', 'before', 'now', 'run', 'reason'], [0]),
      result.total > shown.length && dim(`and ${result.total - shown.length} more`),
    ),
    first && `See one: ${command('show', first.id)}`,
    failing.some(({ verdict }) => ENDED_BY_A_LIMIT.includes(verdict)) &&
      'A retry keeps the stored limits. To change one, add it as a word, such as overallTimeoutS=7200.',
    result.fixed > 0 &&
      dim('These seeds were picked for failing, so they say nothing about the overall rate.'),
  );
}

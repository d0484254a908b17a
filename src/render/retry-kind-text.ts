import type { KindCheck } from '../jobs/retry/is-gone.js';
import type { KindRetry, RetryResult } from '../jobs/retry/retry.js';
import { count } from '../views/format-value.js';
import { analyzeWords } from '../views/run-commands.js';
import { bold, type Commands, dim, lines, paintVerdict, paragraphs, red, table } from './text.js';

const SHOWN_RETRIES = 30;
const ORDER: KindCheck['status'][] = ['still_there', 'unchecked', 'gone'];

const WHY: Record<NonNullable<KindCheck['why']>, string> = {
  fault: 'the run met a fault',
  scan_failed: 'the scan stopped early',
  not_looked_for: 'the run is too short, or the game lacks what this kind needs',
  allowed: "the adapter's `allow` now quiets it",
  ended_sooner: 'the run ended before the tick at which it had shown',
};

function describeCheck({ status, tick, why }: Partial<KindCheck>): string {
  if (why) return `not checked: ${WHY[why]}`;
  return status === 'gone' ? 'gone' : red(`still there, at tick ${tick}`);
}

/** Lays out a retry with `--finding` or `--symptom`. */
export function formatKindRetry(result: RetryResult, aim: KindRetry, command: Commands): string {
  const { id, total, fixed, runs } = result;
  const { of, kind, stillThere, unchecked, leftOut, changed = {} } = aim;
  const notLookedAt =
    leftOut > 0 && `${count(leftOut, 'run')} of ${id} had not been looked at for it.`;
  if (total === 0) return lines(`${id} did not show ${kind}, so nothing was played.`, notLookedAt);
  const sorted = ORDER.flatMap((status) => runs.filter((run) => run.status === status));
  const rows = sorted
    .slice(0, SHOWN_RETRIES)
    .map((run) => [run.seed, paintVerdict(run.verdict), run.id, describeCheck(run)]);
  const first = sorted.find(({ status }) => status !== 'gone');
  const seeWords =
    first &&
    (of === 'finding' && first.tick !== undefined
      ? analyzeWords(first.id, first.tick, changed)
      : ['show', first.id]);
  const rest = unchecked > 0 ? `, and could not be checked in ${unchecked}` : '';
  return paragraphs(
    lines(
      bold(
        `Of ${count(total, 'run')} played again, ${kind} is gone from ${fixed}, is still there in ${stillThere}${rest}.`,
      ),
      result.sameBuild && "Today's code is the same build that played them before.",
      notLookedAt,
    ),
    lines(
      table(rows, ['seed', 'verdict', 'run', kind], [0]),
      total > rows.length && dim(`and ${total - rows.length} more: --json has them all`),
    ),
    seeWords && `See one: ${command(...seeWords)}`,
    fixed > 0 && dim('Other seeds may show it now. A new plan looks at those too.'),
  );
}

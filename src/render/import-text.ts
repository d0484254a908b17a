import type { ResultContext } from '../jobs/history/result-context.js';
import type { ImportResult } from '../jobs/import/import.js';
import { count, percent } from '../views/format-value.js';
import { viewOf } from '../views/view-of.js';
import { formatResult } from './result-text.js';
import { bold, type Commands, dim, lines, paragraphs, section, table } from './text.js';

const SHOWN_PLANS = 20;

export function formatImport(
  result: ImportResult,
  command: Commands,
  context: ResultContext,
): string {
  const { added, known, skipped, files, plans, joined } = result;
  const rows = plans
    .filter(({ id }) => !joined.some((it) => it.id === id))
    .slice(-SHOWN_PLANS)
    .map(({ id, state, scenario, total, successes, finished, rate }) => [
      id,
      scenario,
      `${successes}/${finished}`,
      rate === null ? '' : percent(rate),
      state === 'completed'
        ? ''
        : finished < total
          ? `incomplete, of ${total}`
          : 'may be incomplete',
    ]);
  const older = plans.length - joined.length - rows.length;
  const last = plans.at(-1);
  const before = plans.findLast((plan) => plan !== last && plan.scenario === last?.scenario);
  const steps = [['List the runs', command('history')]];
  if (last) steps.push(['See a plan', command('show', last.id)]);
  if (last?.finished && before?.finished) {
    steps.push(['Compare two', command('compare', '--plans', before.id, last.id)]);
  }
  return paragraphs(
    [
      bold(added > 0 ? `Imported ${count(added, 'run')}.` : 'Imported no new run.'),
      ...(known > 0 ? [`The store had ${known} already.`] : []),
      ...(skipped > 0 ? [`Skipped ${count(skipped, 'bad line')}.`] : []),
    ].join(' '),
    files.length > 1 &&
      table(
        files.map((it) => [it.file, it.added, it.known, it.skipped]),
        ['file', 'new', 'known', 'skipped'],
        [1, 2, 3],
      ),
    rows.length > 0 &&
      section(
        'Plans',
        lines(
          table(rows, ['id', 'scenario', 'succeeded', 'rate', ''], [2, 3]),
          older > 0 && dim(`and ${older} older ones`),
        ),
      ),
    ...joined.map((plan) => formatResult(viewOf(plan, context), command)),
    table(steps),
  );
}

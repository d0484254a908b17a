// A comparison says here what it judged by, what it claims of that, and whether play changed at all.
import type { ComparisonRecord } from '../formats/comparison-record.js';
import { isForeign } from '../formats/imported.js';
import { isNumeric, measureOf } from '../formats/measure.js';
import { leastPairs, unseenShare } from '../stats/rare-losses.js';
import { FIGURE, tableOf } from './cells.js';
import { count } from './format-value.js';
import { directionOf, figureName, formatOf, missingRule } from './measure-wording.js';
import type { Remark, Section } from './result-view.js';

/** This counts the pairs that the test had, or the runs of the smaller side. */
const sizeOf = ({ method, pairs, a, b }: ComparisonRecord) =>
  method === 'unpaired' ? Math.min(a.finished, b.finished) : pairs;

export function changedSentence({ changed, alike, pairs }: ComparisonRecord): string {
  if (changed === undefined || pairs === 0) return '';
  const seeds = count(pairs, 'seed');
  if (alike === pairs) return `${pairs > 1 ? 'All ' : ''}${seeds} played exactly alike.`;
  const unknown = pairs - changed - (alike ?? 0);
  if (unknown === 0) return `Play changed on ${changed} of ${seeds}.`;
  return `Play is known to have changed on ${changed} of ${seeds}. On ${unknown}, the records agree but lack the states on the way.`;
}

export function changedStep({ firstChanged, a, b }: ComparisonRecord): Remark[] {
  if (!firstChanged || isForeign(a) || isForeign(b)) return [];
  const words = ['diff', firstChanged.a.id, firstChanged.b.id];
  return [{ text: `See where play changed on seed ${firstChanged.seed}`, words }];
}

/** Says how far a verdict on a number reaches, or why there is none. */
export function claimSentence(comparison: ComparisonRecord): string {
  const {
    verdict,
    alpha,
    state,
    untestable,
    regressions,
    measured,
    difference,
    wins,
    losses,
    interval,
  } = comparison;
  const measure = measureOf(comparison);
  if (!isNumeric(measure) || state !== 'completed' || untestable || regressions?.length) return '';
  const [size, least] = [sizeOf(comparison), leastPairs(alpha)];
  const timed =
    measure.kind === 'tickMs'
      ? ' Times vary by process, so better or worse needs an interval beyond the margin.'
      : '';
  if (verdict !== 'inconclusive') {
    const rarity = Math.floor(1 / unseenShare(size, alpha));
    return `This is a claim about the mean. A gain or loss on fewer than 1 seed in ${rarity} may not have come up, and a large one could reverse it.${timed}`;
  }
  if (size < least) {
    const unit = comparison.method === 'unpaired' ? 'runs on each side' : 'pairs';
    return `A verdict on a number needs ${least} ${unit}, or a large loss on 1 seed in 20 could go unseen.`;
  }
  const isClear = interval && (interval[0] > 0 || interval[1] < 0);
  if (isClear && measured && measured.a.missing !== measured.b.missing)
    return `${measured.a.missing > measured.b.missing ? 'A' : 'B'} has more runs with no value, so its mean cannot speak for it.`;
  const gain = (difference ?? 0) * (measure.better === 'higher' ? 1 : -1);
  if (gain * (wins - losses) >= 0) return timed.trim();
  return gain < 0
    ? 'B is ahead on more seeds, and behind on average.'
    : 'B is behind on more seeds, and ahead on average.';
}

export function measureSection(comparison: ComparisonRecord): Section | undefined {
  const { measured, a, b } = comparison;
  if (!measured || a.finished === 0) return undefined;
  const measure = measureOf(comparison);
  const rows = [
    { name: 'A', ...measured.a, runs: a.finished },
    { name: 'B', ...measured.b, runs: b.finished },
  ];
  return {
    title: `The ${figureName(measure)}: ${directionOf(measure)}`,
    weight: 'main',
    note: rows.some(({ missing }) => missing > 0) ? missingRule(measure) : undefined,
    table: tableOf(rows, [
      ['Side', ({ name }) => name],
      [
        isNumeric(measure) ? 'Mean' : 'Share',
        ({ mean }) => (mean === null ? 'no value' : formatOf(measure)(mean)),
        FIGURE,
      ],
      [
        '',
        ({ missing, runs }) =>
          `of ${count(runs, 'run')}${missing > 0 ? `, ${missing} with no value` : ''}`,
      ],
    ]),
  };
}

// How often a comparison of a number gives each verdict, where the truth is known.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { REPO, scratch } from '../support/measure.js';

const TRIALS = 1000;
const METHODS = {
  sequential: { method: 'sequential', total: 500 },
  fixed: { method: 'paired', total: 100 },
  unpaired: { method: 'unpaired', total: 100 },
};

const percent = (share) => `${(100 * share).toFixed(1)}%`;

export default async function* verdicts(only) {
  const outfile = join(scratch(), 'mean-trials.mjs');
  const entryPoints = [join(REPO, 'test/support/mean-trials.js')];
  await build({ entryPoints, outfile, bundle: true, format: 'esm' });
  const { simulate, ...cases } = await import(pathToFileURL(outfile));
  const either = {
    goal: 'better or worse in 5% or less',
    met: (it) => it.better + it.worse <= 0.05,
  };
  const groups = [
    ['no change', cases.NO_CHANGE, either],
    ['equal means', cases.EQUAL_MEANS, either],
    [
      'a rare loss',
      cases.RARE_LOSS,
      { goal: 'better in 2.5% or less', met: (it) => it.better <= 0.025 },
    ],
    ['too rare a loss', cases.TOO_RARE, { goal: '' }],
    ['a gain', cases.GAINS, { goal: '' }],
  ];
  for (const name of only ? [only] : Object.keys(METHODS)) {
    for (const [truth, draws, { goal, met }] of groups) {
      for (const [shape, draw] of Object.entries(draws)) {
        const found = simulate(draw, { trials: TRIALS, ...METHODS[name] });
        yield {
          work: `${name}: ${shape}, ${Math.round(found.pairs)} pairs on average`,
          beside: truth,
          measured: ['better', 'worse', 'equivalent']
            .map((it) => `${it} ${percent(found[it])}`)
            .join(', '),
          goal,
          met: met?.(found),
        };
      }
    }
  }
}

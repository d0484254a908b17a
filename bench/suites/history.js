// `history:N` stores N runs in place of both sizes, as a trial. Its rows then meet no goal.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { startDeck } from '../support/deck.js';
import { inTurns, runback, scratch, timed } from '../support/measure.js';

import { WALK } from '../support/walk.js';

const SIZES = { few: 100, deck: 100_000, many: 1_000_000 };

const ms = (seconds) => `${Math.round(seconds * 1000)} ms`;
const figure = (number) => number.toLocaleString('en');

/** Plays a plan that brings a store up to `size` runs. The oldest plan stays the one that is asked about. */
async function grow(store, size) {
  const { dir = scratch(), stored = 0 } = store;
  writeFileSync(join(dir, 'runback.game.ts'), WALK);
  if (size === stored) return store;
  const plan = await runback(
    ['plan', 'start', `total=${size - stored}`, `seed=${stored + 1}`],
    dir,
  );
  assert.equal(plan.finished, size - stored);
  return { dir, stored: size, plan: store.plan ?? plan, latest: plan };
}

/** Each finds at least one run in a store of any size. */
const filtersOf = ({ plan }) => ({
  'the first page': {},
  'by scenario and verdict': { scenario: 'walk', verdict: 'lost' },
  'by plan and a rare verdict': { plan: plan.id, verdict: 'draw' },
  'by a rare reason': { reason: 'fell asleep' },
  'by milestone and verdict': { milestone: 'halfway', verdict: 'lost' },
  'by plan and metric': { plan: plan.id, metric: 'luck', min: 0.4, below: 0.6 },
});

async function* deckAnswers(store) {
  const { ask, stop } = await startDeck(store.dir);
  try {
    const planPage = async () => {
      const plan = await ask(`/show/${store.plan.id}`);
      const { luck } = await ask(`/histograms/${plan.id}`);
      assert.equal(
        luck.counts.reduce((sum, runs) => sum + runs),
        store.stored,
      );
    };
    const [first, ...filtered] = Object.entries(filtersOf(store)).map(([name, filters]) => [
      name,
      async () =>
        assert.ok(
          (await ask(`/history?${new URLSearchParams({ limit: 50, ...filters })}`)).runs.length > 0,
        ),
    ]);
    for (const [name, work] of [first, ['the page of a plan of them all', planPage], ...filtered]) {
      const cold = await timed(work);
      const [{ seconds }] = await inTurns(9, work);
      yield {
        work: `the Deck's History with ${figure(store.stored)} runs stored: ${name}`,
        beside: `its first answer, with any indexing: ${ms(cold.seconds)}`,
        measured: ms(seconds),
        goal: 'under 200 ms',
        met: seconds < 0.2 && store.stored >= SIZES.deck,
      };
    }
  } finally {
    stop();
  }
}

function commandsOf(store) {
  const pages = Object.entries(filtersOf(store)).map(([name, filters]) => [
    `history, ${name}`,
    [
      'history',
      ...Object.entries(filters).flatMap(([flag, value]) => [`--${flag}`, String(value)]),
    ],
  ]);
  return {
    ...Object.fromEntries(pages),
    'show of a run': ['show', store.plan.shortest[0].id],
    'show of a plan': ['show', store.latest.id],
    'show last': ['show', 'last'],
  };
}

async function* commandTimes(many, few) {
  for (const name of Object.keys(commandsOf(many))) {
    const works = [many, few].map((store) => async () => {
      const found = await runback(commandsOf(store)[name], store.dir);
      assert.ok(found.id ?? found.runs.length > 0);
    });
    const cold = await timed(works[0]);
    await works[1]();
    const [large, small] = await inTurns(7, ...works);
    const ratio = large.seconds / small.seconds;
    yield {
      work: `${name} with ${figure(many.stored)} runs stored: ${ms(large.seconds)} (first, with any indexing: ${ms(cold.seconds)})`,
      beside: `with ${few.stored}: ${ms(small.seconds)}`,
      measured: `${ratio.toFixed(2)} times`,
      goal: '2 or less',
      met: ratio <= 2 && many.stored >= SIZES.many,
    };
  }
}

export default async function* history(only) {
  const size = only === undefined ? undefined : Number(only);
  assert.ok(size === undefined || size >= SIZES.few, 'Give a number of runs, as in history:50000.');
  const store = await grow({}, size ?? SIZES.deck);
  yield* deckAnswers(store);
  yield* commandTimes(await grow(store, size ?? SIZES.many), await grow({}, SIZES.few));
}

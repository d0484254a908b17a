import { test } from 'vitest';
import { pinnedProject } from './support/pinned.js';
import { ferry } from './support/pinned-game.js';

/**
 * With no fingerprint, the clock would decide whether the doctor suggests one. Every seed starts
 * alike, so that a busy machine cannot leave the check for similar seeds undecided.
 */
const GAME = ferry()
  .replace('save: ', 'fingerprint: ({ at }) => at, save: ')
  .replace('() => [{ pull: random', '(_, tick) => [{ pull: tick < 3 ? 1 : random');

/** The doctor times the game, and the clock decides how many plays that takes. */
const UNTIMED = {
  text: (text) =>
    text
      .replace(/[\d,]+ plays and [\d,]+ ticks/, '<number> plays and <number> ticks')
      .replace(/takes \S+ ms, as long as \S+ ticks/, 'takes <number> ms, as long as <number> ticks')
      .replace(
        /takes \S+ ms of(.*) and \S+ ms(.*) save \S+/,
        'takes <number> ms of$1 and <number> ms$2 save <share>.',
      )
      .replace(/^ +No leak showed .*\n/m, ''),
  json: ({ isolation, checkpoint, coverage, ...rest }) => ({
    ...rest,
    isolation: isolation && Object.keys(isolation),
    checkpoint: { ...checkpoint, ms: typeof checkpoint.ms, ticks: typeof checkpoint.ticks },
    coverage: { ...coverage, plays: typeof coverage.plays, ticks: typeof coverage.ticks },
  }),
};

test('the doctor prints what is pinned', { timeout: 600_000 }, async () => {
  const { both, write, pin } = pinnedProject(GAME);
  await both('doctor lake seed=1 total=2', UNTIMED);
  await pin('doctor-sound');

  write(
    GAME.replace('load: (saved) => saved', 'load: (saved) => ({ ...saved, cargo: 2 })').replace(
      'metrics: ({ at, cargo }) => ({ at,',
      'metrics: (world, { cargo } = world) => ({ at: world.at++,',
    ),
  );
  await both('doctor lake seed=1 total=2', UNTIMED);
  await pin('doctor-faulty');
});

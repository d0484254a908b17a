// The ant game's own loop with a recorder, beside the same loop without one.
// `npm run bench -- recorder:2000` plays that many ticks.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { createRandom, createRecorder } from 'runback';
import { inTurns, REPO, scratch } from '../support/measure.js';

const SEED = 1;
const ROUNDS = 15;
const context = { tick: 0, emit() {} };

async function loadAnts() {
  const outfile = join(scratch(), 'ants.mjs');
  await build({
    entryPoints: [join(REPO, 'games/ants/runback.game.ts')],
    bundle: true,
    format: 'esm',
    outfile,
  });
  return (await import(pathToFileURL(outfile))).default;
}

/** Played beforehand, so that the bot's time does not pass for tick time. */
function botInputs(game, setup, ticks) {
  const world = game.create(setup);
  const bot = game.bot({ ...setup, random: createRandom(SEED, 'runback:bot').next });
  return Array.from({ length: ticks }, (_, tick) => {
    const inputs = bot(world, tick);
    game.tick(world, structuredClone(inputs), context);
    return inputs;
  });
}

function play(game, setup, script, recorder) {
  const world = game.create(setup);
  for (const inputs of script) {
    recorder?.record(world, inputs);
    game.tick(world, inputs, context);
  }
  return { world, recorder };
}

export default async function* suite(only) {
  const ticks = Number(only ?? 20_000);
  const game = await loadAnts();
  for (const workers of [16, 80]) {
    const setup = {
      scenario: 'meadow',
      seed: SEED,
      options: game.options.parse({ workers, ticks }),
    };
    const script = botInputs(game, setup, ticks);
    const [bare, recorded] = await inTurns(
      ROUNDS,
      () => play(game, setup, script),
      () => play(game, setup, script, createRecorder(game, setup)),
    );
    const { recorder, world } = recorded.result;
    const { inputLog, checkpoints } = JSON.parse(recorder.snapshot(world));
    const cost = recorded.seconds / bare.seconds - 1;
    yield {
      work: `recording ${ticks} ticks of ants, workers=${workers}: ${inputLog.length} inputs, ${checkpoints.length} checkpoints`,
      beside: `the same loop without it, ${(bare.seconds * 1000).toFixed(0)} ms`,
      measured: `${cost < 0 ? '' : '+'}${(cost * 100).toFixed(1)}%`,
      goal: 'under 5%',
      met: cost < 0.05 && checkpoints.length > 0,
    };
  }
}

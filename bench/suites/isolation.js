// What fresh modules cost: a plan of each game, beside one in which it declares `isolate: false`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GAMES } from '../support/games.js';
import { inTurns, REPO, runback, scratch, sizedTo } from '../support/measure.js';

const AIM_S = 10;
const GOALS = { ants: 1.1 };

export default async function* isolation(only) {
  for (const name of only ? [only] : Object.keys(GAMES)) {
    const dir = scratch();
    const [folder, ...words] = GAMES[name];
    const source = JSON.stringify(join(REPO, folder, 'runback.game.ts'));
    writeFileSync(
      join(dir, 'runback.game.ts'),
      `import game from ${source};\nexport default { ...game, isolate: false };`,
    );
    const planOf = (total, ...flags) =>
      runback(['plan', 'start', `total=${total}`, 'seed=1', ...words, ...flags], dir);
    const { trial, total } = await sizedTo(AIM_S, planOf);
    const work = `a plan of ${name} with fresh modules`;
    if (trial.isolate) {
      yield { work, beside: 'isolate: false', measured: 'it leaks, so it needs them', goal: '' };
      continue;
    }
    const [fresh, kept] = await inTurns(
      3,
      () => planOf(total, '--isolate'),
      () => planOf(total),
    );
    const ratio = fresh.seconds / kept.seconds;
    const goal = GOALS[name];
    yield {
      work: `${work}: ${total} runs in ${fresh.seconds.toFixed(1)} s`,
      beside: `isolate: false: ${kept.seconds.toFixed(1)} s`,
      measured: `${ratio.toFixed(2)} times as long`,
      goal: goal ? `${goal} or less` : '',
      met: goal && ratio <= goal,
    };
  }
}

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPO, runback, scratch } from './measure.js';

export const LONG_TICKS = 91_342;

/** Plays one game of ants that lasts this long, in a folder of its own. */
export async function playLongRun(ticks, hasLoad) {
  const dir = scratch();
  writeFileSync(
    join(dir, 'runback.game.ts'),
    `import ants from ${JSON.stringify(join(REPO, 'games/ants/runback.game.ts'))};
export default { ...ants, ${hasLoad ? '' : 'load: undefined'} };`,
  );
  // With no fighters, both queens live to the last tick.
  const words = ['seed=1', 'workers=90', `ticks=${ticks}`, 'fighters=0', 'rivalFighters=0'];
  const run = await runback(['start', ...words], dir);
  assert.equal(run.ticks, ticks, 'The game ended early.');
  return { dir, run };
}

// Projects round the games of test/fixtures/linked.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { project, REPO } from './project.js';

export const source = (path) => readFileSync(join(REPO, path), 'utf8');
export const fixture = (name) => source(`test/fixtures/linked/${name}`);

/** `command` is the text of a function's body, which sees `options`. */
export function linkedProject(command, files = {}) {
  return project({
    ...files,
    'mine.js': fixture('mine.js'),
    'runback.game.ts': `import { defineProgram } from 'runback';
import { described } from './mine.js';
export default defineProgram({ ...described, linked: true, command: ({ options }) => ${command} });`,
  });
}

/** Plays a plan, and gives what must not depend on the game's language, by seed. */
export async function playedRuns(p, words) {
  const { json: plan } = await p.json(`plan start seed=134217720 concurrent=1 ${words}`);
  expectNoError(plan);
  const runs = p.records().filter(({ planId }) => planId === plan.id);
  return runs.map(
    ({ seed, verdict, reason, ticks, stateHash, metrics, events, reportedHashes, symptoms }) => ({
      ...{ seed, verdict, reason, ticks },
      ...{ stateHash, metrics, events, reportedHashes, symptoms },
    }),
  );
}

function expectNoError({ error }) {
  if (error) throw new Error(JSON.stringify(error));
}

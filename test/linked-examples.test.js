import { join } from 'node:path';
import { expect } from 'vitest';
import { playedRuns, source } from './support/linked.js';
import { needs, needsLibrary } from './support/needs.js';
import { project, REPO } from './support/project.js';

/** An optimized build takes longer to make than these runs take to play. */
const env = { CXXFLAGS: '-Wall -Wextra -Werror' };

for (const [language, program] of [
  ['python', 'python3'],
  ['cpp', 'g++'],
]) {
  needs(program).test(`init --language ${language} writes a port of the starter`, async () => {
    const [plain, p] = [project(source('starter/runback.game.ts')), project()];
    expect((await p.run(`init --language ${language}`)).code).toBe(0);
    expect((await p.run(`init --language ${language} --game other.ts`)).stderr).toContain(
      'already exists',
    );
    if (language === 'cpp') await p.run('list', { env });
    expect(await playedRuns(p, 'total=6')).toEqual(await playedRuns(plain, 'total=6'));
  });
}

async function expectWinsAndLosses(p, words) {
  await p.run(`plan start total=8 seed=1 concurrent=1 ${words}`, { env });
  const runs = p.records();
  expect(new Set(runs.map(({ verdict }) => verdict))).toEqual(new Set(['success', 'lost']));
  const { id } = runs.find(({ verdict }) => verdict === 'lost');
  const { json } = await p.json(`replay ${id} ${words.replace(/^\S+/, '')}`, { env });
  expect(json).toMatchObject({ botRan: false, replay: { result: 'pass' } });
}

const FIND_GYMNASIUM = 'import importlib.util as u, sys; sys.exit(not u.find_spec("gymnasium"))';

needsLibrary('gymnasium', ['python3', '-c', FIND_GYMNASIUM]).test(
  'the Gymnasium example wins and loses, and replays with no policy',
  () => expectWinsAndLosses(project(), `slips=0.5 --game ${join(REPO, 'examples/gymnasium')}`),
);

needsLibrary(
  'Box2D',
  ['g++', '-E', '-x', 'c++', '-'],
  '#if !__has_include(<box2d/box2d.h>)\n#error\n#endif',
).test('the Box2D example wins and loses, and replays with no bot', () => {
  const names = ['Makefile', 'lander.cpp', 'runback.game.ts', 'runback.config.ts'];
  const paths = ['clients/runback.hpp', ...names.map((name) => `examples/box2d/${name}`)];
  const p = project(Object.fromEntries(paths.map((path) => [path, source(path)])));
  return expectWinsAndLosses(p, 'fuel=270 --game examples/box2d --results .runback');
});

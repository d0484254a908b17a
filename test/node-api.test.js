import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { game, project, REPO, USER_ENV } from './support/project.js';

/** Runs `body` in a user's own script, which must exit by itself and print only its result. */
async function script(p, body) {
  mkdirSync(p.path('node_modules'));
  symlinkSync(REPO, p.path('node_modules/runback'), 'junction');
  p.write({
    'script.mjs': `import * as runback from 'runback/node';
      console.log(JSON.stringify(await (async () => { ${body} })()));`,
  });
  const options = { cwd: p.dir, env: USER_ENV, timeout: 100_000 };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['script.mjs'], options);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

it("gives each command's JSON result", async () => {
  const p = project(
    game(
      `options: z.object({ level: z.int().default(1) }),
      menus: { gear: { option: 'level', title: 'Gear', choices: () => [{ value: 2, label: 'Iron' }] } },
      status: (w) => (w.count < 3 ? {} : { outcome: w.seed % 2 ? 'won' : 'lost' }),`,
      `import { z } from ${JSON.stringify(`${REPO}/node_modules/zod/index.js`)};`,
    ),
  );
  const got = await script(
    p,
    `const run = await runback.start({ seed: 2, options: { level: 7 } });
    const plan = await runback.planStart({ seed: 1, total: 4, concurrent: 1 });
    const retry = await runback.retry({ id: plan.id, concurrent: 1 });
    return { run, plan, retry,
      byCommand: {
        list: await runback.list(),
        'menu gear': await runback.menu({ name: 'gear' }),
        'history --verdict lost': await runback.history({ verdict: 'lost' }),
        'show last': await runback.show({ id: 'last' }),
        'replay last --current': await runback.replay({ id: 'last', current: true }),
        ['diff last ' + run.id]: await runback.diff({ a: 'last', b: run.id }),
        'clean --all --dry-run': await runback.clean({ all: true, dryRun: true }),
      } };`,
  );
  expect(got.run).toEqual(p.records()[0]);
  expect(got.run).toMatchObject({ verdict: 'lost', options: { level: 7 } });
  expect(got.plan).toEqual(p.plans().at(-1));
  expect(got.retry).toMatchObject({ total: 2, stillFailing: 2 });
  for (const [command, result] of Object.entries(got.byCommand)) {
    expect(result, command).toEqual((await p.json(command)).json);
  }
});

it('writes a starter game into `cwd`', async () => {
  const p = project({ 'new/README': '' });
  const { file } = await script(p, `return runback.init({ cwd: 'new' });`);
  expect(file).toBe(p.path('new/runback.game.ts'));
  expect(p.read('new/runback.game.ts')).toContain('defineGame');
});

it('rejects bad arguments with a RunbackError, and stops on a signal', async () => {
  const p = project(game());
  const { errors, stopped } = await script(
    p,
    `const calls = [
      () => runback.show({}),
      () => runback.history({ limit: true }),
      () => runback.history({ offset: -1 }),
      () => runback.clean({ olderThanDays: -1 }),
      () => runback.retry({ id: 'last', keep: 'al' }),
      () => runback.start({ game: 'missing.ts' }),
    ];
    const errors = [];
    for (const call of calls) {
      errors.push(await call().catch((e) => e instanceof runback.RunbackError && e.kind + ': ' + e.message));
    }
    const stopper = new AbortController();
    const stopped = await runback.planStart({
      total: 1e7, concurrent: 1, signal: stopper.signal, onProgress: () => stopper.abort() });
    return { errors, stopped };`,
  );
  expect(errors).toEqual(
    [
      /^usage: id is missing/,
      /^usage: limit/,
      /^usage: offset/,
      /^usage: olderThanDays/,
      /^usage: keep.*"all"/,
      /^file: .*missing\.ts/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(stopped).toMatchObject({ state: 'interrupted', finished: p.records().length });
});

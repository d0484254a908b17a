// Checks that the tests of builds, configs and words share.
import { expect } from 'vitest';
import { game } from './project.js';

/** An adapter whose record shows the value of `expression`, read inside a run. */
export const showing = (expression, prelude = '') =>
  game(
    `create: async () => ({ count: 0, shown: ${expression} }), diagnostics: (world) => world.shown,`,
    prelude,
  );

/** Plays one run, which must succeed, and gives its record. */
export async function played(folder, words = '', options = {}) {
  const { json, code, stderr } = await folder.json(`start seed=1 ${words}`, options);
  expect(code, `${stderr}${json.reason}`).toBe(0);
  return json;
}

/** Runs a command that must be refused with this exit code, these texts and no stack of ours. */
export async function expectRefused(folder, args, exit, ...texts) {
  const { code, stdout, stderr } = await folder.run(args);
  for (const text of texts) expect(stderr).toContain(text);
  expect(stderr).not.toMatch(/dist\/|node:internal|game\.js:\d|bug in Runback/);
  expect({ code, stdout }).toEqual({ code: exit, stdout: '' });
}

import { spawnSync } from 'node:child_process';
import { test } from 'vitest';
import { findProgram } from '../../src/runtimes/page/chromium.ts';

/**
 * For tests that run another program. Gives its `path`, from PATH or a variable such as
 * CHROMIUM_PATH, and a `test` that is skipped by name without it. Under CI=true it fails instead.
 */
export function needs(program, ...otherNames) {
  const { path, why } = findProgram(program, ...otherNames);
  return path ? { path, test } : missing(why);
}

/** As `needs`, for a library that this command finds. `input` is its standard input. */
export function needsLibrary(library, [program, ...args], input) {
  const isFound = spawnSync(program, args, { input }).status === 0;
  return isFound ? { test } : missing(`${library} is not installed for ${program}`);
}

function missing(why) {
  return {
    test: (name) =>
      test(name, ({ skip }) => {
        if (process.env.CI === 'true') throw new Error(`No test may be skipped in CI, and ${why}.`);
        // Some reporters hide the console and the notes of tests that did not fail.
        process.stderr.write(`Skipped "${name}": ${why}.\n`);
        skip(why);
      }),
  };
}

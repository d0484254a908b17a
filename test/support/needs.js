import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

/**
 * For tests that run another program. Gives its `path`, from PATH or a variable such as
 * CHROMIUM_PATH, and a `test` that is skipped by name without it. Under CI=true it fails instead.
 */
export function needs(program, ...otherNames) {
  const variable = `${program.toUpperCase().replaceAll('-', '_')}_PATH`;
  const { [variable]: chosen, PATH = '', CI } = process.env;
  const onPath = (name) => PATH.split(delimiter).map((folder) => join(folder, name));
  const path = (chosen ? [chosen] : [program, ...otherNames].flatMap(onPath)).find(existsSync);
  if (path) return { path, test };

  const why = chosen
    ? `${variable} names ${chosen}, which does not exist`
    : `${program} is not on PATH. Install it, or set ${variable}`;
  return {
    test: (name) =>
      test(name, ({ skip }) => {
        if (CI === 'true') throw new Error(`No test may be skipped in CI, and ${why}.`);
        // Some reporters hide the console and the notes of tests that did not fail.
        process.stderr.write(`Skipped "${name}": ${why}.\n`);
        skip(why);
      }),
  };
}

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import * as runback from 'runback';

const nodeRequire = createRequire(import.meta.url);
const require = (name) => (name === 'runback' ? runback : nodeRequire(name));

/** Compiles a build once. Each call of the result gives the game with fresh module state. */
export function gameLoader(script) {
  const evaluate = runInThisContext(readFileSync(script, 'utf8'));
  return async () => {
    const runtime = { require, locate: () => ({}), addPrivateReader() {} };
    await evaluate(require, runtime);
    return runtime.exports.default;
  };
}

import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { fileError, messageOf } from '../errors.js';
import { type Config, defineConfig } from '../game/config.js';
import type { Untyped } from '../game/contract.js';
import { limitsProblem } from '../game/limits.js';
import { didYouMean } from '../game/nearest.js';
import { motionProblem } from '../motion/settings.js';
import { compileScript, createBundleHost } from '../runtimes/node/bundle-script.js';
import { describeValue, isObject } from '../state/json.js';
import { bundleConfig } from './bundle/bundle.js';

// Each schema's message finishes the sentence "X must be ...".
const isText = (value: unknown) => typeof value === 'string' && value !== '';
const listOf = (fits: (item: Untyped) => boolean, expected: string) =>
  z.custom((value) => Array.isArray(value) && value.every(fits), expected);
const path = z.custom(isText, 'a path');
const ceiling = z.custom(
  (value) => Number.isInteger(value) && Number(value) >= 0,
  'a whole number, 0 (no ceiling) or more',
);
const table = z.custom(
  (value) => isObject(value) && Object.values(value).every((item) => typeof item === 'string'),
  'an object whose values are text',
);

function settings<T>(shape: Record<keyof T, z.ZodMiniType>) {
  const error: z.core.$ZodErrorMap = (issue) =>
    issue.code === 'unrecognized_keys'
      ? `is not a setting. ${didYouMean(String(issue.keys[0]), Object.keys(shape))}`
      : 'an object';
  return z.partial(z.strictObject(shape, { error }));
}

const CONFIG = settings<Config>({
  game: path,
  results: path,
  // The worker and the API check these two without zod, so their checks are shared below.
  limits: z.unknown(),
  motion: z.unknown(),
  maxConcurrent: ceiling,
  maxPlans: ceiling,
  maxTotal: ceiling,
  assets: listOf(isText, 'a list of text'),
  prepare: z.custom(
    (value) => isText(value) || (Array.isArray(value) && value.length > 0 && value.every(isText)),
    'a command, such as "make" or ["cargo", "build"]',
  ),
  bundle: settings<Required<Config>['bundle']>({
    define: table,
    loader: table,
    alias: table,
    external: listOf((name) => isText(name) && !/^[./]/.test(name), 'a list of package names'),
    keepLineEnds: z.boolean('true or false'),
    plugins: listOf(
      (it) => typeof it?.setup === 'function',
      'a list of esbuild plugins, each { name, setup }',
    ),
  }),
});

export async function readConfig(file: string): Promise<Config> {
  const { code } = await bundleConfig(file, dirname(file));
  const require = createRequire(file);
  const runtime = createBundleHost(dirname(file), (name) =>
    name === 'runback' ? { defineConfig } : require(name),
  );
  let config: unknown;
  try {
    config = await compileScript(code, file)(runtime);
  } catch (error) {
    throw fileError(`The config does not load (${file}): ${messageOf(error)}`);
  }
  const problem = isObject(config)
    ? (schemaProblem(config) ??
      limitsProblem(config.limits, 'limits') ??
      motionProblem(config.motion, 'motion'))
    : 'it has no settings. Write: export default defineConfig({ ... })';
  if (problem) throw fileError(`The config cannot be used (${file}): ${problem}`);
  return config as Config;
}

function schemaProblem(config: object): string | undefined {
  const issue = CONFIG.safeParse(config, { reportInput: true }).error?.issues[0];
  if (issue?.code === 'unrecognized_keys')
    return `${[...issue.path, issue.keys[0]].join('.')} ${issue.message}`;
  return (
    issue && `${issue.path.join('.')} must be ${issue.message}, not ${describeValue(issue.input)}.`
  );
}

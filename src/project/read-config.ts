import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileError, messageOf } from '../errors.js';
import { type Config, defineConfig } from '../game/config.js';
import { limitsProblem } from '../game/limits.js';
import { didYouMean } from '../game/nearest.js';
import { motionProblem } from '../motion/settings.js';
import { compileScript, createBundleHost } from '../runtimes/node/bundle-script.js';
import { describeValue, isObject } from '../state/json.js';
import { bundleConfig } from './bundle/bundle.js';

type Rule = [expected: string, fits: (value: unknown) => boolean];
const PATH: Rule = ['a path', (value) => typeof value === 'string' && value !== ''];
const CEILING: Rule = [
  'a whole number, 0 (no ceiling) or more',
  (value) => Number.isInteger(value) && (value as number) >= 0,
];
const LIST: Rule = ['a list of text', (value) => Array.isArray(value) && value.every(PATH[1])];
const TABLE: Rule = [
  'an object whose values are text',
  (value) => isObject(value) && Object.values(value).every((item) => typeof item === 'string'),
];

const CONFIG_RULES: Record<keyof Config, Rule> = {
  game: PATH,
  results: PATH,
  limits: ['an object', isObject],
  motion: ['an object', isObject],
  maxConcurrent: CEILING,
  maxPlans: CEILING,
  maxTotal: CEILING,
  assets: LIST,
  bundle: ['an object', isObject],
};

const BUNDLE_RULES: Record<keyof Required<Config>['bundle'], Rule> = {
  define: TABLE,
  loader: TABLE,
  alias: TABLE,
  external: [
    'a list of package names',
    (value) => LIST[1](value) && !(value as string[]).some((name) => /^[./]/.test(name)),
  ],
  plugins: [
    'a list of esbuild plugins, each { name, setup }',
    (value) => Array.isArray(value) && value.every((item) => typeof item?.setup === 'function'),
  ],
};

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
    ? (fieldsProblem(config, CONFIG_RULES, '') ??
      fieldsProblem(config.bundle ?? {}, BUNDLE_RULES, 'bundle.') ??
      limitsProblem(config.limits, 'limits') ??
      motionProblem(config.motion, 'motion'))
    : 'it has no settings. Write: export default defineConfig({ ... })';
  if (problem) throw fileError(`The config cannot be used (${file}): ${problem}`);
  return config as Config;
}

function fieldsProblem(object: object, rules: Record<string, Rule>, path: string) {
  for (const [key, value] of Object.entries(object)) {
    if (!Object.hasOwn(rules, key)) {
      return `${path}${key} is not a setting. ${didYouMean(key, Object.keys(rules))}`;
    }
    const [expected, fits] = rules[key] as Rule;
    if (value !== undefined && !fits(value)) {
      return `${path}${key} must be ${expected}, not ${describeValue(value)}.`;
    }
  }
  return undefined;
}

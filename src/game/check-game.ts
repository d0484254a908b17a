import { distance } from 'fastest-levenshtein';
import { fileError } from '../errors.js';
import { describeValue, isObject } from '../state/json.js';
import { type Game, scenariosOf } from './contract.js';
import { LIMIT_NAMES, limitsProblem } from './limits.js';
import { didYouMean, matchName } from './nearest.js';
import { optionFields } from './options.js';
import { isPageGame, NOT_FOR_PAGES, type PageGame } from './page-contract.js';
import { DESCRIBING_KEYS, isProgramGame, type ProgramGame } from './program-contract.js';
import { SYMPTOM_KINDS } from './symptom-kinds.js';
import { COUNT_WORDS } from './words.js';

const REQUIRED_HOOKS = {
  create: 'create({ scenario, seed, options }), which returns a new world',
  tick: 'tick(world, inputs), which moves the world on by one tick',
  status: 'status(world), which returns { outcome } once the run is over and {} until then',
  save: 'save(world), which returns the state as data',
};

type FieldRule = [expected: string, fits: (value: unknown) => boolean];
const HOOK: FieldRule = ['a function', (value) => typeof value === 'function'];
const TEXT: FieldRule = ['text', (value) => typeof value === 'string' && value !== ''];
const OBJECT: FieldRule = ['an object', isObject];
const BOOLEAN: FieldRule = ['true or false', (value) => typeof value === 'boolean'];
const POSITIVE: FieldRule = [
  'a number above 0',
  (value) => Number.isFinite(value) && Number(value) > 0,
];
const TEXTS: FieldRule = [
  'a list of text',
  (value) => Array.isArray(value) && value.every(TEXT[1]),
];

const GAME_RULES: Record<keyof Game, FieldRule> = {
  name: TEXT,
  ticksPerSecond: POSITIVE,
  scenarios: OBJECT,
  options: [
    'a zod 4 object (in a project that has zod 3, import it from "zod/v4")',
    (value) => optionFields(value) !== undefined,
  ],
  limits: OBJECT,
  isolate: BOOLEAN,
  endless: BOOLEAN,
  score: ['an object such as { metric: "gold", better: "higher" }', isObject],
  allow: TEXTS,
  refuse: HOOK,
  menus: OBJECT,
  create: HOOK,
  bot: HOOK,
  moves: HOOK,
  place: HOOK,
  tick: HOOK,
  status: HOOK,
  dispose: HOOK,
  save: HOOK,
  load: HOOK,
  fingerprint: HOOK,
  ignore: TEXTS,
  readSnapshot: HOOK,
  agents: HOOK,
  cellSize: POSITIVE,
  zones: HOOK,
  terrain: HOOK,
  metrics: HOOK,
  invariants: OBJECT,
  diagnostics: HOOK,
};

const isSize = (value: unknown) => Number.isInteger(value) && Number(value) > 0;

const PAGE_RULES: Record<Exclude<keyof PageGame, keyof Game | 'runtime'>, FieldRule> = {
  page: ['the path of an HTML file, such as "index.html"', TEXT[1]],
  ready: HOOK,
  viewport: [
    'whole pixels, such as { width: 800, height: 600 }',
    (value) => isObject(value) && isSize(value.width) && isSize(value.height),
  ],
  localCopies: [
    'an object of paths by URL, such as { "https://example.com/lib.js": "vendor/lib.js" }',
    (value) =>
      isObject(value) &&
      Object.entries(value).every(
        ([url, path]) => /^(https?:)?\/\/[^/]/.test(url) && TEXT[1](path),
      ),
  ],
};

const PROGRAM_RULES: Record<Exclude<keyof ProgramGame, keyof Game | 'runtime'>, FieldRule> = {
  command: ['a function such as ({ seed }) => ["./game", String(seed)]', HOOK[1]],
  read: HOOK,
  linked: BOOLEAN,
  logFile: TEXT,
  files: HOOK,
  env: HOOK,
  dropRoot: BOOLEAN,
};

const SCENARIO_RULES: Record<string, FieldRule> = {
  title: TEXT,
  aliases: TEXTS,
  defaults: OBJECT,
  limits: OBJECT,
  endless: BOOLEAN,
  info: OBJECT,
  milestones: TEXTS,
};

const RESERVED = [...COUNT_WORDS, ...LIMIT_NAMES, 'all', 'last', 'next', 'off'];

/** A game with `moves` has a bot, if only the built-in one. */
export function hooksOf(game: Game): (keyof Game)[] {
  return (Object.keys(GAME_RULES) as (keyof Game)[]).filter(
    (key) => (key === 'bot' ? (game.bot ?? game.moves) : game[key]) !== undefined,
  );
}

/** A page's or a program's adapter passes too, for its describing keys, although it has no `tick`. */
export function checkGame(value: unknown): Game {
  if (!isObject(value)) {
    throw fileError(
      `its default export is ${describeValue(value)}. Write: export default defineGame({ ... })`,
    );
  }
  // A file with no exports at all reads as CommonJS, whose default is an empty object.
  if (value.name === undefined && value.create === undefined && value.runtime === undefined) {
    throw fileError('it exports no game. Write: export default defineGame({ ... })');
  }
  const [ownRules, checkKeys] = isPageGame(value)
    ? [PAGE_RULES, checkPageKeys]
    : isProgramGame(value)
      ? [PROGRAM_RULES, checkProgramKeys]
      : [{}, checkRequiredHooks];
  checkFields(value, { ...ownRules, ...GAME_RULES }, '');
  need(value.name, TEXT, 'name');
  checkKeys(value);
  const game = value as unknown as Game;
  const options = Object.keys(optionFields(game.options) ?? {});
  checkLimits(game.limits, 'limits');
  game.allow?.forEach(checkAllowed);
  for (const name of options) checkName(name, 'option');
  checkScenarios(game, options);
  checkScore(game);
  for (const [name, check] of Object.entries(game.invariants ?? {})) {
    need(check, HOOK, `invariants.${name}`);
  }
  for (const [name, menu] of Object.entries(game.menus ?? {})) {
    need(menu, OBJECT, `menus.${name}`);
    need(menu.choices, HOOK, `menus.${name}.choices`);
    need(menu.title, TEXT, `menus.${name}.title`);
    checkOptionName(String(menu.option), options, `menus.${name}.option`);
  }
  return game;
}

function checkRequiredHooks(adapter: Record<string, unknown>): void {
  for (const [hook, shape] of Object.entries(REQUIRED_HOOKS)) {
    if (adapter[hook] === undefined) throw fileError(`it has no ${hook} hook. Add ${shape}.`);
  }
}

function checkPageKeys(adapter: Record<string, unknown>): void {
  need(adapter.page, PAGE_RULES.page, 'page');
  const key = NOT_FOR_PAGES.find((it) => adapter[it] !== undefined);
  if (key) {
    throw fileError(
      `definePage takes no ${key}, since a page runs its own loop and is loaded anew for each run. Remove it.`,
    );
  }
}

function checkProgramKeys(adapter: Record<string, unknown>): void {
  need(adapter.command, PROGRAM_RULES.command, 'command');
  if (adapter.linked && (adapter.read ?? adapter.logFile))
    throw fileError('a linked program answers for itself, so it takes no read or logFile.');
  const key = Object.keys(GAME_RULES).find(
    (it) => adapter[it] !== undefined && !DESCRIBING_KEYS.some((known) => known === it),
  );
  if (key) {
    throw fileError(
      `defineProgram takes no ${key}, since the game runs in a process of its own, and speaks for itself. Remove it.`,
    );
  }
}

function checkScore(game: Game): void {
  const { score, metrics } = game;
  if (!score) return;
  need(score.metric, TEXT, 'score.metric');
  need(
    score.better,
    ['"higher" or "lower"', (it) => it === 'higher' || it === 'lower'],
    'score.better',
  );
  if (!metrics && !isProgramGame(game)) {
    throw fileError(
      `its score is the metric "${score.metric}", and it has no metrics hook. Add metrics(world), which returns it.`,
    );
  }
}

function checkScenarios(game: Game, options: string[]): void {
  const scenarios = Object.entries(scenariosOf(game));
  if (scenarios.length === 0) throw fileError('scenarios is empty. Add one, or leave it out.');
  for (const [name, scenario] of scenarios) {
    const path = `scenarios.${name}`;
    need(scenario, OBJECT, path);
    checkFields({ ...scenario }, SCENARIO_RULES, `${path}.`);
    checkLimits(scenario.limits, `${path}.limits`);
    for (const word of [name, ...(scenario.aliases ?? [])]) checkName(word, 'scenario');
    for (const option of Object.keys(scenario.defaults ?? {})) {
      checkOptionName(option, options, `${path}.defaults`);
    }
  }
}

function checkFields(
  object: Record<string, unknown>,
  rules: Record<string, FieldRule>,
  path: string,
) {
  for (const [key, rule] of Object.entries(rules)) {
    if (object[key] !== undefined) need(object[key], rule, path + key);
  }
  // An adapter may carry helpers of its own, so only a near miss of an absent key is a mistake.
  const absent = Object.keys(rules).filter((key) => object[key] === undefined);
  for (const key of Object.keys(object)) {
    if (Object.hasOwn(rules, key)) continue;
    const meant = absent.find((known) => distance(key, known) <= (known.length > 6 ? 2 : 1));
    if (meant) throw fileError(`${path}${key} is not in the contract. Did you mean "${meant}"?`);
  }
}

function need(value: unknown, [expected, fits]: FieldRule, path: string): void {
  if (!fits(value)) throw fileError(`${path} must be ${expected}, not ${describeValue(value)}.`);
}

function checkLimits(limits: unknown, path: string): void {
  const problem = limitsProblem(limits, path);
  if (problem) throw fileError(problem);
}

function checkAllowed(line: string): void {
  const [kind = '', ...rest] = line.split(':');
  const pattern = rest.join(':');
  const refuse = (why: string) => fileError(`allow has ${JSON.stringify(line)}, ${why}`.trim());
  if (!SYMPTOM_KINDS.some((known) => known === kind)) {
    throw refuse(
      `which must begin with one of ${SYMPTOM_KINDS.join(', ')}, as "nan:units.*.target" does. ${didYouMean(kind, [...SYMPTOM_KINDS])}`,
    );
  }
  if (rest.length === 0) return;
  if (kind === 'frozen') throw refuse('but frozen takes no pattern. Write "frozen".');
  if (pattern === '' || pattern !== pattern.trimStart()) {
    const subject = kind === 'logged_error' ? 'message' : 'path';
    throw refuse(
      `which needs a ${subject} right after its colon. "${kind}" alone allows every one.`,
    );
  }
}

function checkOptionName(name: string, options: string[], path: string): void {
  if (options.includes(name)) return;
  const advice = didYouMean(name, options) || 'Declare it in `options`.';
  throw fileError(`${path} names "${name}", which is not an option. ${advice}`);
}

function checkName(name: string, what: string): void {
  if (matchName(name, RESERVED)) {
    throw fileError(`the ${what} "${name}" is named like a word of Runback's own. Rename it.`);
  }
  if (!/^[^-=,][^=,]*$/.test(name)) {
    throw fileError(`the ${what} "${name}" cannot be typed. Drop any "=", "," or leading "-".`);
  }
}

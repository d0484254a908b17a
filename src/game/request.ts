import { fileError, usageError } from '../errors.js';
import { describeValue } from '../state/json.js';
import {
  endlessScenariosOf,
  type Game,
  type Options,
  type Scenario,
  scenariosOf,
} from './contract.js';
import { LIMIT_NAMES, type Limits, limitsProblem, mergeLimits } from './limits.js';
import { didYouMean, matchName } from './nearest.js';
import {
  checkDefaults,
  isSwitch,
  optionFields,
  parseOptions,
  readOptionValue,
  type Schema,
} from './options.js';
import {
  COUNT_WORDS,
  type CountWord,
  cannotBe,
  checkCount,
  parseNumber,
  splitWords,
  type Word,
} from './words.js';

/** A request says what to play, as words of the command line, as fields, or as both. */
export interface Request {
  words?: string[];
  scenario?: string;
  /** A missing seed, or 0, rolls a fresh one. */
  seed?: number;
  total?: number;
  concurrent?: number;
  options?: Record<string, unknown>;
  limits?: Partial<Limits>;
}

export interface RequestContext {
  accepts: CountWord[];
  configLimits?: Partial<Limits>;
}

export interface Resolved extends Partial<Record<CountWord, number>> {
  scenario: string;
  options: Options;
  limits: Limits;
  milestones: string[];
}

interface RequestDraft {
  scenario?: string;
  counts: Partial<Record<CountWord, number>>;
  options: Record<string, unknown>;
  limits: Partial<Limits>;
  given: Set<string>;
}

export function resolveRequest(game: Game, request: Request, context: RequestContext): Resolved {
  const draft = draftFromFields(game, request, context);
  for (const word of splitWords(request.words ?? [])) addWord(game, draft, word, context);
  if (draft.counts.seed === 0) {
    draft.counts.seed = undefined;
    draft.given.delete('seed');
  }
  const scenario = draft.scenario ?? onlyScenario(game);
  const { defaults, limits, milestones = [] } = scenariosOf(game)[scenario] as Scenario<Options>;
  checkDefaults(game, scenario, defaults);
  const options = parseOptions(game, { ...defaults, ...draft.options });
  const refusal = game.refuse?.({ scenario, options, given: [...draft.given] });
  if (refusal && typeof refusal !== 'string') {
    throw fileError(
      `refuse() must return its reason as text, or nothing, not ${describeValue(refusal)}.`,
    );
  }
  if (refusal) throw gameRefusal(refusal, draft.given);
  const merged = mergeLimits(game.limits, limits, context.configLimits, draft.limits);
  // A request that takes no seed plays nothing.
  if (context.accepts.length > 0) needTimeLimit(endlessScenariosOf(game), scenario, merged);
  return { scenario, options, limits: merged, ...draft.counts, milestones };
}

/** A healthy run of an endless game with no time limit would never end. */
export function needTimeLimit(endless: string[], scenario: string, limits: Limits): void {
  if (limits.overallTimeoutS > 0 || !endless.includes(scenario)) return;
  const problem =
    'The game is endless, so a run succeeds by lasting until overallTimeoutS, and 0 switches that off.';
  throw usageError(
    `${problem} Give the game seconds to last, such as overallTimeoutS=600.`,
    'overallTimeoutS',
    `${problem} Give the game seconds to last.`,
  );
}

/** A form shows the game's reason at the first field that it names, and `party=` as `party`. */
function gameRefusal(reason: string, given: Set<string>) {
  const field = reason.match(/\w+/g)?.find((word) => given.has(word));
  return usageError(reason, field, reason.replace(/(?<=\w)=(?=[\s:,.]|$)/g, ''));
}

/** Reads stored options as today's game does: new ones get defaults, and dropped ones go. */
export function renewOptions(game: Game, scenario: string, stored: Options): Options {
  const { defaults } = scenariosOf(game)[needScenario(game, scenario)] as Scenario<Options>;
  const known = Object.entries(stored).filter(([name]) => Object.hasOwn(fieldsOf(game), name));
  return parseOptions(game, { ...defaults, ...Object.fromEntries(known) });
}

function fieldsOf(game: Game): Record<string, Schema> {
  return optionFields(game.options) ?? {};
}

function draftFromFields(game: Game, request: Request, context: RequestContext): RequestDraft {
  const draft: RequestDraft = {
    counts: {},
    options: {},
    limits: { ...request.limits },
    given: new Set(),
  };
  const problem = limitsProblem(request.limits, 'limits');
  if (problem) throw usageError(problem);
  for (const name of Object.keys(draft.limits)) give(draft, name);
  if (request.scenario !== undefined) draft.scenario = needScenario(game, request.scenario);
  for (const name of COUNT_WORDS) {
    const value = request[name];
    if (value !== undefined) addWord(game, draft, { name, value: String(value) }, context);
  }
  const known = Object.keys(fieldsOf(game));
  for (const [name, value] of Object.entries(request.options ?? {})) {
    if (!known.includes(name)) {
      const advice = didYouMean(name, known);
      throw usageError(`${game.name} has no option "${name}". ${advice}`.trim(), name);
    }
    give(draft, name);
    draft.options[name] = value;
  }
  return draft;
}

function give(draft: RequestDraft, name: string): void {
  if (draft.given.has(name)) throw usageError(`${name} is given twice. Keep one.`);
  draft.given.add(name);
}

function addWord(game: Game, draft: RequestDraft, word: Word, context: RequestContext): void {
  if (word.value === undefined) {
    addBareWord(game, draft, word.name, context);
    return;
  }
  const fields = fieldsOf(game);
  const others = [...Object.keys(fields), ...LIMIT_NAMES];
  const name = matchName(word.name, [...COUNT_WORDS, ...others]);
  if (name === undefined) {
    const advice =
      word.name.toLowerCase() === 'scenario'
        ? `Give the scenario's name alone: ${word.value}`
        : didYouMean(word.name, [...context.accepts, ...others]);
    throw usageError(
      `Unknown word "${word.name}=${word.value}". ${advice}`,
      word.name,
      `${game.name} has no option "${word.name}". Remove it.`,
    );
  }
  give(draft, name);
  if (Object.hasOwn(fields, name)) {
    draft.options[name] = readOptionValue(name, word.value, fields[name] as Schema);
  } else if (COUNT_WORDS.includes(name as CountWord)) {
    if (!context.accepts.includes(name as CountWord)) {
      const user = name === 'seed' ? 'start' : 'plan start';
      throw usageError(`${name}= has no use in this command. It belongs to \`runback ${user}\`.`);
    }
    draft.counts[name as CountWord] = checkCount(name as CountWord, word.value);
  } else draft.limits[name as keyof Limits] = readLimit(name, word.value);
}

export function readLimit(name: string, text: string): number {
  const value = parseNumber(text);
  if (value !== undefined && value >= 0) return value;
  throw usageError(
    `${name}=${text} is refused: a limit is a number, 0 (no limit) or more.`,
    name,
    `${cannotBe(name, text)} It takes a number, 0 (no limit) or more.`,
  );
}

function addBareWord(
  game: Game,
  draft: RequestDraft,
  typed: string,
  context: RequestContext,
): void {
  const fields = fieldsOf(game);
  const switches = Object.keys(fields).filter((name) => isSwitch(fields[name] as Schema));
  const scenario = findScenario(game, typed);
  const option = matchName(typed, switches);
  if (scenario !== undefined && draft.scenario === undefined) {
    draft.scenario = scenario;
  } else if (option !== undefined) {
    give(draft, option);
    draft.options[option] = true;
  } else if (scenario !== undefined) {
    throw usageError(`Two scenarios are given, ${draft.scenario} and ${scenario}. Keep one.`);
  } else {
    const valued = [...context.accepts, ...Object.keys(fields), ...LIMIT_NAMES];
    const name = matchName(typed, valued);
    if (name) throw usageError(`${name} needs a value: ${name}=VALUE, with no spaces.`);
    const open = draft.scenario === undefined;
    const candidates = [...(open ? scenarioWords(game) : []), ...switches];
    const advice = didYouMean(typed, candidates.length > 0 ? candidates : valued);
    throw usageError(
      `Unknown ${open ? 'scenario or ' : ''}word "${typed}". ${advice} \`runback list\` shows them.`,
      'scenario',
      `${game.name} has no scenario "${typed}". Choose another.`,
    );
  }
}

function scenarioWords(game: Game): string[] {
  const scenarios = scenariosOf(game);
  return [...Object.keys(scenarios), ...Object.values(scenarios).flatMap((s) => s.aliases ?? [])];
}

function findScenario(game: Game, typed: string): string | undefined {
  const scenarios = scenariosOf(game);
  const names = Object.keys(scenarios);
  const named = matchName(typed, names);
  if (named !== undefined) return named;
  const aliased = names.filter((name) => matchName(typed, scenarios[name]?.aliases ?? []));
  if (aliased.length > 1) {
    throw usageError(
      `"${typed}" stands for ${aliased.length} scenarios, which are run one at a time. ` +
        `Name one: ${aliased.join(', ')}.`,
    );
  }
  return aliased[0];
}

export function needScenario(game: Game, typed: string): string {
  const scenario = findScenario(game, typed);
  if (scenario !== undefined) return scenario;
  throw usageError(
    `${game.name} has no scenario "${typed}". ${didYouMean(typed, scenarioWords(game))}`,
  );
}

function onlyScenario(game: Game): string {
  const names = Object.keys(scenariosOf(game));
  if (names.length === 1) return names[0] as string;
  throw usageError(`${game.name} has ${names.length} scenarios. Name one: ${names.join(', ')}.`);
}

import { fileError, usageError } from '../errors.js';
import { copyJson, isObject, type Json, type JsonObject } from '../state/json.js';
import { type Game, type Options, scenariosOf } from './contract.js';
import { type Limits, mergeLimits } from './limits.js';
import { didYouMean, matchName } from './nearest.js';
import { checkDefaults, optionFields, type Schema } from './options.js';
import { needScenario, type Request, type Resolved, resolveRequest } from './request.js';

export interface Catalogue {
  game: string;
  /** A turn-based game has null. */
  ticksPerSecond: number | null;
  scenarios: ScenarioEntry[];
  options: Record<string, JsonObject>;
  menus: { name: string; option: string; title: string }[];
}

export interface ScenarioEntry {
  name: string;
  title: string | null;
  aliases: string[];
  info: Record<string, string | number>;
  /** The options have these values when no word sets them. */
  defaults: Options;
  limits: Limits;
  milestones: string[];
}

export interface MenuResult {
  menu: string;
  title: string;
  option: string;
  scenario: string;
  choices: { value: Json; label: string }[];
}

export async function describeGame(
  game: Game,
  only?: string,
  configLimits?: Partial<Limits>,
): Promise<Catalogue> {
  const fields = Object.entries(optionFields(game.options) ?? {});
  const menus = Object.entries(game.menus ?? {});
  const wanted = only === undefined ? undefined : needScenario(game, only);
  return {
    game: game.name,
    ticksPerSecond: game.ticksPerSecond ?? null,
    scenarios: Object.entries(scenariosOf(game))
      .filter(([name]) => wanted === undefined || name === wanted)
      .map(([name, scenario]) => ({
        name,
        title: scenario.title ?? null,
        aliases: scenario.aliases ?? [],
        info: scenario.info ?? {},
        defaults: defaultsOf(game, name),
        limits: mergeLimits(game.limits, scenario.limits, configLimits),
        milestones: scenario.milestones ?? [],
      })),
    options: await describeOptions(fields),
    menus: menus.map(([name, { option, title }]) => ({ name, option, title })),
  };
}

export function defaultsOf(game: Game, scenario: string): Options {
  const given: Partial<Options> = scenariosOf(game)[scenario]?.defaults ?? {};
  checkDefaults(game, scenario, given);
  return Object.fromEntries(
    Object.entries(optionFields(game.options) ?? {}).map(([name, field]) => {
      const parsed = field.safeParse(given[name]);
      return [name, parsed.success ? parsed.data : undefined];
    }),
  ) as Options;
}

/** Gives the options and limits that the scenario would not have with no word. */
export function changedSettings(
  game: Game,
  { scenario: typed, options, limits }: Pick<Resolved, 'scenario' | 'options' | 'limits'>,
  configLimits?: Partial<Limits>,
): Options {
  const scenario = needScenario(game, typed);
  const defaults: Options = {
    ...defaultsOf(game, scenario),
    ...mergeLimits(game.limits, scenariosOf(game)[scenario]?.limits, configLimits),
  };
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(defaults[name]);
  return Object.fromEntries(Object.entries({ ...options, ...limits }).filter(differs));
}

async function describeOptions(fields: [string, Schema][]): Promise<Catalogue['options']> {
  if (fields.length === 0) return {};
  const { toJSONSchema } = await import('zod');
  return Object.fromEntries(
    fields.map(([name, field]) => {
      const { $schema, ...schema } = toJSONSchema(field as never as import('zod').ZodType, {
        io: 'input',
        unrepresentable: 'any',
      });
      // Our copy of zod may not see descriptions that the game's copy registered.
      const { description } = field as { description?: string };
      return [name, copyJson({ description, ...schema }) as JsonObject];
    }),
  );
}

export function openMenu(game: Game, typed: string, request: Request): MenuResult {
  const names = Object.keys(game.menus ?? {});
  const name = matchName(typed, names);
  const menu = name === undefined ? undefined : game.menus?.[name];
  if (name === undefined || !menu) {
    const advice = didYouMean(typed, names) || 'It declares no `menus`.';
    throw usageError(`${game.name} has no menu "${typed}". ${advice}`);
  }
  const { scenario, options } = resolveRequest(game, request, { accepts: [] });
  const choices: unknown = copyJson(menu.choices({ scenario, options }));
  if (!Array.isArray(choices) || !choices.every(isChoice)) {
    throw fileError(`menus.${name}.choices() must return a list of { value, label }.`);
  }
  return { menu: name, title: menu.title, option: menu.option, scenario, choices };
}

function isChoice(choice: unknown): choice is MenuResult['choices'][number] {
  return isObject(choice) && 'value' in choice && typeof choice.label === 'string';
}

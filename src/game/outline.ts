import { type Game, type Options, scenariosOf } from './contract.js';
import { type Limits, mergeLimits } from './limits.js';
import { needScenario, renewOptions } from './request.js';

/** An outline says how this game would play a stored setup, and which optional hooks it has. */
export interface SetupOutline {
  scenario: string;
  scenarioCount: number;
  options: Options;
  limits: Limits;
  hooks: Record<'load' | 'agents' | 'terrain' | 'bot', boolean>;
  ignore: string[];
}

/** Whatever the setup leaves out takes the game's default. The default scenario is the first. */
export function outlineGame(
  game: Game,
  stored: { scenario?: string; options?: Options },
  configLimits: Partial<Limits>,
): SetupOutline {
  const scenarios = scenariosOf(game);
  const names = Object.keys(scenarios);
  const scenario = needScenario(game, stored.scenario ?? (names[0] as string));
  return {
    scenario,
    scenarioCount: names.length,
    options: renewOptions(game, scenario, stored.options ?? {}),
    limits: mergeLimits(game.limits, scenarios[scenario]?.limits, configLimits),
    hooks: {
      load: Boolean(game.load),
      agents: Boolean(game.agents),
      terrain: Boolean(game.terrain),
      bot: Boolean(game.bot),
    },
    ignore: game.ignore ?? [],
  };
}

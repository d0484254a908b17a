import { type Game, type Options, scenariosOf } from './contract.js';
import { type Limits, mergeLimits } from './limits.js';
import { needScenario, renewOptions } from './request.js';

/** How this game would play a stored setup. */
export interface SetupOutline {
  scenario: string;
  scenarioCount: number;
  options: Options;
  limits: Limits;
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
  };
}

// A town has 400 turns to build a wonder. It has no map, and most ways to spend are a waste.
import { createRandom } from 'runback';

const BUILDINGS = {
  camp: { gold: 15 },
  quarry: { gold: 30, wood: 20 },
  market: { wood: 30, stone: 15 },
  forge: { gold: 150, wood: 80, stone: 80 },
  library: { gold: 300, stone: 150, tools: 30 },
  wonder: { gold: 1500, wood: 600, stone: 600, tools: 150, lore: 60 },
};
const WASTES = { feast: 'gold', bonfire: 'wood', statue: 'stone' };

const costOf = (town, name) =>
  Object.entries(BUILDINGS[name]).map(([good, cost]) => [
    good,
    Math.ceil(cost * 1.3 ** town.built[name] * town.prices),
  ]);
const canBuild = (town, name) => costOf(town, name).every(([good, cost]) => town[good] >= cost);

export default {
  name: 'economy',
  limits: { overallTimeoutS: 400 },
  create: ({ seed }) => ({
    ...{ gold: 20, wood: 0, stone: 0, tools: 0, lore: 0, turn: 0 },
    prices: 0.9 + 0.2 * createRandom(seed).next(),
    built: { camp: 0, quarry: 0, market: 0, forge: 0, library: 0, wonder: 0 },
  }),
  moves: (town) => [
    ...Object.keys(BUILDINGS).filter((name) => canBuild(town, name)),
    ...Object.keys(WASTES),
  ],
  tick(town, [move]) {
    const { built } = town;
    if (move in WASTES) town[WASTES[move]] = Math.floor(town[WASTES[move]] / 2);
    else if (move && canBuild(town, move)) {
      for (const [good, cost] of costOf(town, move)) town[good] -= cost;
      built[move]++;
    }
    town.gold += 2 + 4 * built.market;
    town.wood += 2 * built.camp;
    town.stone += 2 * built.quarry;
    town.tools += built.forge;
    town.lore += built.library;
    town.turn++;
  },
  status: (town) => (town.built.wonder > 0 ? { outcome: 'won' } : {}),
  save: (town) => town,
  load: (town) => town,
};

// A replay never calls the bot, so the bot must not edit the world or draw from ROT.RNG.
import {
  type Command,
  distance,
  findPath,
  inSight,
  POTION_HP,
  type Point,
  type World,
} from './roguelike.js';

/** It knows the way to the stairs, fights what comes near, and fetches the potions it sees. */
export function createBot(): (world: World) => Command {
  let route: Point[] = [];
  let potion: Point | undefined;

  return (world) => {
    const { hero, level } = world;
    const toward = ({ x, y }: Point): Command => ({ type: 'step', dx: x - hero.x, dy: y - hero.y });

    if (hero.potions > 0 && hero.hp <= hero.maxHp - POTION_HP) return { type: 'drink' };

    const enemy = level.monsters.find((monster) => distance(monster, hero) === 1);
    if (enemy) return toward(enemy);

    // It keeps to one potion until it has it, or it would dither at the edge of its sight.
    if (!potion || !level.potions.includes(potion)) [potion] = inSight(world, level.potions);
    const goal = potion ?? level.stairs;
    if (distance(hero, goal) === 0) return { type: 'descend' };

    const end = route.at(-1);
    if (!end || distance(end, goal) > 0) route = findPath(level, hero, goal);
    return toward(route.shift() ?? hero);
  };
}

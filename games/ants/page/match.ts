// The game's own loop, recorded as any shipped game's would be.
import { createRandom, createRecorder } from 'runback';
import { colonyAi } from '../colony-ai.js';
import { status } from '../observe.js';
import game from '../runback.game.js';
import { createWorld } from '../sim/create.js';
import { advance } from '../sim/tick.js';
import type { Command } from '../sim/world.js';
import type { Setup } from './address.js';

export const [PLAYER, RIVAL] = [1, 2];

export type Match = ReturnType<typeof startMatch>;

export function startMatch({ seed, options }: Setup) {
  const world = createWorld(seed, options);
  const recorder = createRecorder(game, { seed, options });
  const temper = { fighters: options.rivalFighters, random: createRandom(seed, 'rival').next };
  const isOver = () => status(world).outcome !== undefined;
  world.commandQueue.push({ type: 'SetFighters', colony: PLAYER, percent: options.fighters });

  return {
    world,
    isOver,
    issue(command: Command) {
      if (!isOver()) world.commandQueue.push(command);
    },
    step() {
      if (isOver()) return;
      world.commandQueue.push(...colonyAi(world, RIVAL, temper));
      const commands = world.commandQueue.splice(0);
      recorder.record(world, commands);
      advance(world, commands, () => {});
    },
    snapshot: () => recorder.snapshot(world),
  };
}

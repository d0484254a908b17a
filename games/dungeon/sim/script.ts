// Doors, keys, levers and set-pieces: what happens once, and what follows from it.
import type { TriggerMark } from '../dungeons/format.js';
import { engage } from './aggro.js';
import { distance } from './arithmetic.js';
import type { Layout, Placed } from './layout.js';
import { isAlive, type Mob, packOf, type Scene, TANK, type World } from './world.js';

/** What a player's client sends on walking into a trigger's volume. Bots have no client. */
export interface AreaTrigger {
  type: 'areaTrigger';
  mark: string;
}

export function isOccupied(world: World, volume: Placed<TriggerMark>): boolean {
  for (const member of world.party) {
    if (distance(member, volume) <= volume.radius && isAlive(member)) return true;
  }
  return false;
}

/** As a server would, this believes a report only if someone really stands there. */
export function fireTrigger(scene: Scene, { mark }: AreaTrigger): void {
  const { world, layout } = scene;
  const trigger = layout.triggers.find((it) => it.mark === mark);
  if (!trigger || !isOccupied(world, trigger)) return;
  if (trigger.kind === 'teleport') world.lead.gaveUp = `the party left by ${trigger.name}`;
  else happen(scene, 'trigger', trigger.name);
}

export function happen(scene: Scene, how: 'trigger' | 'lever' | 'key' | 'kill', name: string) {
  const { world, layout, emit } = scene;
  if (world.happened.includes(name)) return;
  world.happened.push(name);
  if (how !== 'kill') emit(how, { name });
  for (const door of layout.barriers) {
    if (how !== 'key' && door.opensWith === name) clearBarrier(scene, door);
  }
  for (const pack of world.packs) {
    const mark = layout.marks[pack.mark] as Placed;
    if (!('hiddenUntil' in mark) || mark.hiddenUntil !== name) continue;
    pack.state = 'idle';
    // Mere mobs that step out of hiding are an ambush. A boss waits to be met.
    if (!pack.boss) engage(scene, pack, TANK);
  }
}

export function clearBarrier({ world, emit }: Scene, barrier: Layout['barriers'][number]): void {
  world.closed &= ~barrier.bit;
  emit(barrier.kind, { name: barrier.name });
}

export function isWarded({ world, layout }: Scene, mob: Mob): boolean {
  if (mob.kind !== 'boss') return false;
  const mark = layout.marks[packOf(world, mob).mark] as Placed;
  return mark.kind === 'boss' && !!mark.wardedUntil && !world.happened.includes(mark.wardedUntil);
}

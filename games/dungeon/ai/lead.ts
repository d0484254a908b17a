// The party's phases, from one fight to the next.
import { distance, type Point, seconds } from '../sim/arithmetic.js';
import { RUN, stepToward, WALK } from '../sim/movement.js';
import { isAlive, memberOf, type Phase, type Scene, TANK } from '../sim/world.js';
import { pullPack, sightPack } from './pull.js';
import { needsRest, raiseTheDead, rest } from './recover.js';
import { resetLadder, travel } from './travel.js';

/** The tank gathers packs, or draws them back, for no longer than this. */
const PULL_TICKS = seconds(9);

export function leadParty(scene: Scene): void {
  const { world } = scene;
  const phase = world.pull ? leadFight(scene) : leadOn(scene);
  const { lead } = world;
  if (phase === lead.phase) return;
  if (lead.phase === 'paused') scene.emit('resume', { reason: lead.paused });
  if (phase === 'paused') scene.emit('pause', { reason: lead.paused });
  else lead.paused = null;
  lead.phase = phase;
  lead.since = world.tick;
  resetLadder(world);
}

function leadOn(scene: Scene): Phase {
  const { world } = scene;
  const { lead, party } = world;
  if (!party.every(isAlive)) {
    raiseTheDead(scene);
    return 'recovering';
  }
  if (needsRest(world)) {
    rest(scene);
    return 'resting';
  }
  const tank = memberOf(world, TANK);
  const pack = world.tick >= tank.stepAt ? sightPack(scene) : undefined;
  if (pack) {
    pullPack(scene, pack);
    return pack.boss ? 'fighting boss' : 'pulling';
  }
  const blocked = travel(scene, WALK);
  lead.paused = blocked ?? lead.paused;
  gather(scene, tank, WALK, blocked ? 'paused' : 'following');
  return blocked ? 'paused' : 'moving';
}

/** A pull is drawn back along the trail, away from whatever else is ahead. */
function leadFight(scene: Scene): Phase {
  const { world } = scene;
  const { lead, pull, tactics } = world;
  const tank = memberOf(world, TANK);
  const elapsed = world.tick - lead.since;
  if (pull?.boss) return 'fighting boss';
  if (lead.phase !== 'pulling' || !pull || elapsed >= PULL_TICKS || !isAlive(tank)) {
    return 'fighting';
  }
  if (pull.packs < tactics.pullSize) {
    const pack = sightPack(scene);
    if (pack?.boss) return 'fighting';
    if (pack) pullPack(scene, pack);
    else travel(scene, RUN);
    gather(scene, tank, RUN, 'following');
    return 'pulling';
  }
  const camp = lead.trail[0] as Point;
  tank.task = 'pulling';
  stepToward(scene, tank, camp, RUN);
  gather(scene, camp, RUN, 'waiting');
  return distance(tank, camp) === 0 && elapsed >= seconds(4) ? 'fighting' : 'pulling';
}

/** The others close in on a place, in a loose file. */
function gather(scene: Scene, place: Point, pace: number, task: string): void {
  for (const member of scene.world.party) {
    if (member.id === TANK || !isAlive(member) || member.cast) continue;
    member.task = task;
    const gap = 1 + (member.id >> 1);
    if (scene.layout.grid.steps(member, place, scene.world.closed) > gap) {
      stepToward(scene, member, place, pace);
    }
  }
}

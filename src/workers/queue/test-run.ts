import { hash } from '../../state/hash.js';
import type { Player } from '../player.js';
import type { PlaySpec } from '../protocol.js';

/** Plays one seed on fresh modules. Two machines that give one hash play the build alike. */
export async function playTestRun(player: Player, spec: PlaySpec, seed: number): Promise<string> {
  const alone: PlaySpec = { ...spec, isolate: true, keep: 'none', fullLog: false, live: undefined };
  const { verdict, ticks, stateHash } = (await player.playOne(alone, { id: 'test', seed })).record;
  return hash([verdict, ticks, stateHash]);
}

import { Interrupted } from '../../errors.js';
import { hash } from '../../state/hash.js';
import type { Player } from '../player.js';
import type { PlaySpec } from '../protocol.js';

/** Plays one seed on fresh modules. Two machines that give one hash play the build alike. */
export async function playTestRun(player: Player, spec: PlaySpec, seed: number): Promise<string> {
  const alone: PlaySpec = { ...spec, isolate: true, keep: 'none', fullLog: false, live: undefined };
  const { record } = await player.playOne(alone, { id: 'test', seed });
  const { verdict, ticks, stateHash, fault } = record;
  if (verdict === 'aborted') throw new Interrupted();
  // The tick at which time or memory ran out differs even on one machine.
  const machineBound = verdict === 'hung' || fault?.kind === 'memory';
  return hash(machineBound ? [verdict] : [verdict, ticks, stateHash]);
}

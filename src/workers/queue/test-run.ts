import { Interrupted } from '../../errors.js';
import { hash } from '../../state/hash.js';
import type { Played, Player } from '../player.js';
import type { PlaySpec } from '../protocol.js';

/** Plays one seed on fresh modules. */
export async function playTestRun(player: Player, spec: PlaySpec, seed: number): Promise<Played> {
  const alone: PlaySpec = { ...spec, isolate: true, keep: 'none', fullLog: false, live: undefined };
  const played = await player.playOne(alone, { id: 'test', seed });
  if (played.record.verdict === 'aborted') throw new Interrupted();
  return played;
}

/** Two machines that give one hash play the build alike. */
export function testHashOf({ record }: Played): string {
  const { verdict, ticks, stateHash, fault } = record;
  // The tick at which time or memory ran out differs even on one machine.
  const machineBound = verdict === 'hung' || fault?.kind === 'memory';
  return hash(machineBound ? [verdict] : [verdict, ticks, stateHash]);
}

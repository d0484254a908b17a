import type { Json } from '../../state/json.js';
import type { Channel, Observer } from '../observer.js';

/** Sends inputs before they are played, since that call may end the process. Default: those of every tick. */
export function inputs(
  { atTick }: { atTick?: number },
  channel: Channel<{ tick: number; inputs: Json[] }>,
): Observer<undefined> {
  return {
    onInputs(tick, inputs) {
      if (tick === (atTick ?? tick)) channel.send({ tick, inputs });
    },
  };
}

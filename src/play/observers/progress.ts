import { Stride } from '../clock-stride.js';
import type { Channel, Observer } from '../observer.js';

const EVERY_MS = 100;

/** Sends the tick now and then. */
export function progress(_settings: true, channel: Channel<number>): Observer<undefined> {
  const stride = new Stride();
  return {
    onTick({ tick }) {
      channel.send(tick);
      return tick + stride.next(EVERY_MS);
    },
  };
}

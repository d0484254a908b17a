import type { EventLoop } from '../../play/time/game-clock.js';
import { watchNativeWork } from '../../play/time/native-work.js';

/** A page has no files, and every request of it is refused, so a game there has no peers. */
export function pageEventLoop(): EventLoop {
  const nativeWork = watchNativeWork();
  // A message comes at once, where a browser holds a chain of timeouts to 4 ms each.
  const { port1, port2 } = new MessageChannel();
  port1.start();
  const nextTurn = () =>
    new Promise((resolve) => {
      port1.addEventListener('message', resolve, { once: true });
      port2.postMessage(null);
    });
  return {
    async settle() {
      do {
        await Promise.allSettled(nativeWork);
        await nextTurn();
      } while (nativeWork.size > 0);
    },
  };
}

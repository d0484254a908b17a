import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import type { EventLoop } from '../../play/time/game-clock.js';
import { watchNativeWork } from '../../play/time/native-work.js';

/** Node's names for a file operation under way, and for a handle on something that runs apart. */
const FILE_REQUEST = /^(FSReq|CloseReq|FileHandleCloseReq)/;
const PEER = /^(ProcessWrap|TCP|UDP|GetAddrInfo|ConnectWrap)/;

export function nodeEventLoop(): EventLoop & { hasPeers(): boolean } {
  const nativeWork = watchNativeWork();
  // Node lists no resource for a thread.
  const threads = new Set<Worker>();
  process.on('worker', (thread) => threads.add(thread.once('exit', () => threads.delete(thread))));
  const has = (pattern: RegExp) =>
    process.getActiveResourcesInfo().some((name) => pattern.test(name));
  const hasPeers = () => threads.size > 0 || has(PEER);
  return {
    hasPeers,
    async settle() {
      do {
        if (nativeWork.size > 0) await Promise.allSettled(nativeWork);
        await nextTurn();
      } while (nativeWork.size > 0 || has(FILE_REQUEST));
    },
    waitForPeers: (ms, ended) =>
      hasPeers()
        ? sleep(Math.max(0, ms), undefined, { signal: ended() }).catch(() => {})
        : undefined,
  };
}

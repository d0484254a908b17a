import type { ExitKind } from './exit-codes.js';

export const DETACHED_ENV = 'RUNBACK_DETACHED';

export type DetachMessage =
  { note: string } | { ids: string[] } | { failure: ExitKind; message: string };

export const isDetached = process.env[DETACHED_ENV] === '1' && process.send !== undefined;
// A game may start a Runback of its own.
delete process.env[DETACHED_ENV];

/** Does nothing, except in a detached process that is not live yet. */
export function tellParent(message: DetachMessage): void {
  if (!isDetached || !process.connected) return;
  process.send?.(message, () => {
    if (!('note' in message) && process.connected) process.disconnect?.();
  });
}

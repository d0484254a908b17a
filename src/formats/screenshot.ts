import type { Ending, Fault } from './run-record.js';

/** A failed page's last frame is a JPEG in base64. Where none could be had, `missing` says why. */
export type Screenshot = { jpeg: string } | { missing: string };

/** `file` is the JPEG's path. With neither key, none was taken, or it has been removed. */
export interface StoredScreenshot {
  file?: string;
  missing?: string;
}

/** One picture can stand for the failures of a kind. */
export function failureKind({ verdict, reason, fault }: Ending): string {
  return `${verdict} ${fault?.site ?? (fault?.message ?? reason).replace(/\d+/g, 'N')}`;
}

/** A replay stops short of a call that hung or ended the process, since it would do so again. */
export function lastWholeTick(tick: number, fault: Fault | undefined): number | undefined {
  if (!fault) return tick;
  const { hook, kind } = fault;
  const comesAfterTick = hook === 'tick' || hook === 'bot';
  const last = comesAfterTick || kind === 'error' || kind === 'invariant' ? tick : tick - 1;
  return last >= 0 && hook !== 'create' ? last : undefined;
}

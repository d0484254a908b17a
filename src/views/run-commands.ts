// A result suggests these commands for one of its runs.

import type { MotionSettings } from '../game/config.js';
import { motionFlag } from '../motion/settings.js';

/** A hang or a lack of memory depends on the machine, so it cannot be shrunk. */
export function canShrink(verdict: string, fault?: { kind: string; hook: string }): boolean {
  if (fault && (fault.kind === 'memory' || ['bot', 'create'].includes(fault.hook))) return false;
  return verdict === 'crashed' || verdict === 'invariant_failed';
}

export const shrinkWords = (id: string) => ['shrink', id, '--out', 'shrunk.json'];

export const motionFlags = (changed: Partial<MotionSettings>) =>
  Object.entries(changed).flatMap(([name, value]) => [motionFlag(name), String(value)]);

export function analyzeWords(id: string, tick: number, changed: Partial<MotionSettings>): string[] {
  return ['analyze', id, '--tick', String(tick), ...motionFlags(changed)];
}

// The server and the pages share this file, so it imports no Node built-ins.
import type { LiveView } from '../jobs/live/follow-live.js';

const OF_ALL = ['pace', 'keep'] as const;
const OF_MANY_RUNS = ['sample', 'isolate', ...OF_ALL] as const;

/** The Deck offers only these flags, none of which names a file. */
export const KINDS = {
  run: { command: ['start'], flags: OF_ALL },
  plan: { command: ['plan', 'start'], flags: ['require', 'motion', ...OF_MANY_RUNS] },
  comparison: {
    command: ['compare'],
    flags: ['base', 'by', 'alpha', 'margin', 'fixed', 'motion', ...OF_MANY_RUNS],
  },
  sweep: { command: ['sweep'], flags: ['vary', 'by', 'motion', ...OF_MANY_RUNS] },
  exploration: { command: ['explore'], flags: ['budget', 'ticks', 'stop-at', 'sample'] },
} as const;

export type Kind = keyof typeof KINDS;

export type TextFlag =
  'pace' | 'keep' | 'sample' | 'base' | 'by' | 'alpha' | 'margin' | 'budget' | 'ticks' | 'stop-at';

export interface Flags
  extends Partial<Record<TextFlag, string>>,
    Partial<Record<'motion' | 'isolate' | 'fixed', boolean>>,
    Partial<Record<'vary' | 'require', string[]>> {}

/** A launch is a command as it would be typed, so the job reads both in the same way. */
export interface Launch {
  kind: Kind;
  words: string[];
  flags: Flags;
}

export interface Preset {
  /** Games may share a results folder. */
  game: string;
  name: string;
  launch: Launch;
}

export interface Launched {
  ids: string[];
  ended: boolean;
  warnings: string[];
  /** The error is set if the job failed after it went live. */
  error?: string;
}

export interface LiveEvent extends LiveView {
  launched: Launched[];
}

export function takesFlag(kind: Kind, name: string): boolean {
  return (KINDS[kind].flags as readonly string[]).includes(name);
}

export function wordsOf({ kind, words, flags }: Launch): string[] {
  const flagWords = Object.entries(flags).flatMap(([name, given]) =>
    [given || []].flat().flatMap((value) => (value === true ? `--${name}` : [`--${name}`, value])),
  );
  return [...KINDS[kind].command, ...words, ...flagWords];
}

import type { Warning } from '../errors.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverSettings } from '../workers/observers.js';

export interface LogOptions {
  /** Receives each run's whole log, between `TESTRUN START` and `TESTRUN END`. */
  onLog?(text: string): void;
}

export interface DebugOptions {
  /** Wait for a debugger before playing, with no hang watchdog. */
  inspect?: boolean;
  /** Also pause inside the call of `tick` that gets this tick. */
  breakAt?: number;
  /** Receives the address to attach to. */
  onDebugger?(url: string): void;
}

export function passLog({ onLog }: LogOptions, { record, log }: PlayedRun): void {
  const { id, scenario, seed, verdict, ticks } = record;
  onLog?.(
    `TESTRUN START ${id} ${scenario} seed=${seed}\n${log ?? ''}` +
      `TESTRUN END ${id} ${verdict} ticks=${ticks}\n`,
  );
}

/** Gives the observers that show one run to the user's log and debugger. */
export function userObservers({
  onLog,
  inspect,
  breakAt,
}: LogOptions & DebugOptions): ObserverSettings {
  return { log: onLog && true, debug: inspect || breakAt !== undefined ? { breakAt } : undefined };
}

export function warnIfNeverPaused(
  job: { warn(warning: Warning): void },
  { breakAt }: DebugOptions,
  { record }: PlayedRun,
): void {
  const calls = record.ticks + (record.fault?.hook === 'tick' ? 1 : 0);
  if (breakAt === undefined || breakAt < calls || record.verdict === 'aborted') return;
  job.warn({
    code: 'break_not_reached',
    message: `The run ended at tick ${record.ticks}, before --break-at ${breakAt}.`,
  });
}

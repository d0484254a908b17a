import type { Checkpoint } from '../../formats/recording.js';
import { mayHavePrivateFields } from '../../state/private-fields.js';
import type { ObservedRun, Observer } from '../observer.js';
import type { ReportedLog } from '../reported-hashes.js';

/** What a replay showed beyond its outcome, to be held against a record. */
export interface Verification {
  /** The state stopped matching the checkpoints after this tick, and no later than `failedTick`. */
  lastGoodTick: number | null;
  failedTick: number | null;
  /** It is missing if the replay had no world at its end. */
  end?: {
    outcome?: ReportedLog['outcome'];
    /** The last state's hash without private fields, as a build that could not read them gave it. */
    publicHash?: string;
  };
}

/** Checks a replay's state at each recorded checkpoint, and notes how it ends. */
export function verify({ checkpoints }: { checkpoints: Checkpoint[] }): Observer<Verification> {
  const found: Verification = { lastGoodTick: null, failedTick: null };
  let matched = 0;
  return {
    onTick(run) {
      const checkpoint = checkpoints[matched];
      if (checkpoint?.tick === run.tick) {
        if (!matches(run, checkpoint)) {
          found.failedTick = run.tick;
          return Infinity;
        }
        found.lastGoodTick = run.tick;
        matched++;
      }
      return checkpoints[matched]?.tick ?? Infinity;
    },
    onEnd(run) {
      found.end = { outcome: run.telemetry.reported.outcome };
      try {
        if (mayHavePrivateFields()) found.end.publicHash = run.hashState(true);
      } catch {
        // The run has met this fault of `save` already.
      }
    },
    result: () => found,
  };
}

/** A shipped game, and a build of schema 1, hashed the state without its private fields. */
function matches(run: ObservedRun, { hash }: Checkpoint): boolean {
  return (
    run.checkpointHash() === hash || (mayHavePrivateFields() && run.checkpointHash(true) === hash)
  );
}

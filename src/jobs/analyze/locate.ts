// An analysis verifies its replay, and then locates a divergence as closely as it can.
import type { Checkpoint } from '../../formats/recording.js';
import { between } from '../../play/divergence.js';
import type { LockstepOptions } from '../../replay/lockstep.js';
import type { Replay } from '../../replay/replay.js';
import { isStuck, type ReplayCheck } from '../../replay/verify.js';
import { keptBuild } from '../../schedule/find-build.js';
import type { Job } from '../../schedule/job.js';
import type { Difference } from '../../state/diff.js';
import type { PlayedRun } from '../../workers/batch-progress.js';

/** A file's `differences` are those at its tick. A run holds no state, so its are the first ones. */
export interface AnalyzeCheck extends ReplayCheck {
  /** These fields differed at `tick`, if the recorded build could be played beside today's. */
  first?: { differences: Difference[]; count: number };
}

const FIRST_PASS_CHECKPOINTS = 32;

/** A hash can cost a hundred ticks, so most checkpoints are checked only if the replay fails. */
export function firstPass(checkpoints: Checkpoint[] = []): Checkpoint[] {
  const stride = Math.ceil(checkpoints.length / FIRST_PASS_CHECKPOINTS);
  return checkpoints.filter((_, index) => (checkpoints.length - 1 - index) % stride === 0);
}

export async function verifyAndLocate(
  job: Job,
  replay: Replay,
  played: PlayedRun,
  options: LockstepOptions,
): Promise<AnalyzeCheck> {
  const check = verify(job, replay, played, options.allowNewFields);
  if (check.result === 'pass') return check;
  const canCompare =
    check.cause === 'code_changed' && ![replay.source.fault, played.record.fault].some(isStuck);
  const exact = canCompare && (await besideRecordedBuild(job, replay, check, options));
  // Checkpoints say nothing of new fields, or of what the game reported.
  const isPlaced = check.passedNewFields || check.kind === 'reported';
  return exact || (isPlaced ? check : narrow(replay, check));
}

function verify(job: Job, replay: Replay, played: PlayedRun, allowNewFields = false): ReplayCheck {
  const check = replay.verify(played, allowNewFields);
  const failedTick = played.observed.verify?.failedTick ?? null;
  if (check.result === 'pass' && failedTick !== null && !check.passedNewFields) {
    job.warn({
      code: 'checkpoint_differs',
      message: `The state matches at the end, but the hash at tick ${failedTick} does not. Either the two plays parted for a while, or \`ignore\` or \`fingerprint\` has changed.`,
    });
  }
  if (check.kind !== 'state') return check;
  // The JSON of an analysis has the same keys for a run's state as for a file's.
  const { kind, ...rest } = check;
  const publicHash = played.observed.verify?.end?.publicHash;
  const withoutPrivate =
    publicHash &&
    publicHash === replay.source.run?.stateHash &&
    publicHash !== played.record.stateHash;
  return {
    ...rest,
    ...(withoutPrivate && { withoutPrivate }),
    differenceCount: 0,
    onlyNewFields: false,
  };
}

/** Plays again, with the checkpoints that the first pass skipped. */
async function narrow(replay: Replay, check: AnalyzeCheck): Promise<AnalyzeCheck> {
  const before = check.tick as number;
  const checkpoints = replay.source.checkpoints?.filter(
    ({ tick }) => tick > (check.lastGoodTick ?? -1) && tick < before,
  );
  const atTick = checkpoints?.at(-1)?.tick;
  if (atTick === undefined) return check;
  const { observed } = await replay.with({ checkpoints }).play({ stop: { atTick } });
  const lastGoodTick = observed.verify?.lastGoodTick ?? check.lastGoodTick ?? null;
  return { ...check, ...between(lastGoodTick, observed.verify?.failedTick ?? before) };
}

/** Finds the exact tick, if the recorded build is in the store and still gives what was recorded. */
async function besideRecordedBuild(
  job: Job,
  replay: Replay,
  check: AnalyzeCheck,
  options: LockstepOptions,
): Promise<AnalyzeCheck | undefined> {
  const { origin, snapshot } = replay.source;
  const build = await keptBuild(job, `${origin?.build}`);
  if (!build) return undefined;
  const unchecked = replay.with({ checkpoints: [] });
  const own = unchecked.on(await job.startWorker(build), origin?.options);
  const { result, cause, timersNote } = verify(job, own, await own.play());
  if (result === 'fail') return narrow(replay, { ...check, cause, timersNote });

  const today = unchecked.on(await job.startWorker(replay.worker.build));
  const { divergence } = await own.firstDifference(today, options);
  if (!divergence) {
    // A run's hashes cannot look past new fields, and this comparison can.
    const passes = !snapshot && options.allowNewFields;
    return passes ? { result: 'pass', differences: [], passedNewFields: true } : undefined;
  }
  const { tick, kind, differences, differenceCount: count = 0 } = divergence;
  const lastGoodTick =
    kind === 'state' || kind === 'reported' ? (tick > 0 ? tick - 1 : null) : tick;
  return snapshot
    ? { ...check, kind, tick, lastGoodTick, exact: true, first: { differences, count } }
    : { ...check, ...divergence, lastGoodTick };
}

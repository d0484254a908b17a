// Judges a replay against what was recorded, and places a divergence as closely as it can.

import { Interrupted } from '../../errors.js';
import type { Checkpoint } from '../../formats/recording.js';
import { findReportedDivergence, sameHash } from '../../play/divergence.js';
import { sameFault } from '../../play/faults.js';
import { compareStates, type Ignored } from '../../replay/compare-states.js';
import { findFirstDifference } from '../../replay/lockstep.js';
import type { Subject } from '../../replay/open-replay.js';
import { explainFailure, playingOf, type ReplayCheck, toCheck } from '../../replay/replay-check.js';
import { observing } from '../../replay/replay-request.js';
import { keptBuild } from '../../schedule/find-build.js';
import type { Job } from '../../schedule/job.js';
import type { Difference } from '../../state/diff.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import { playSubject, specFromSeed } from './analyze-play.js';

/** `differences` are those at the snapshot's tick. A run has no state there, so it has its first. */
export interface AnalyzeCheck extends ReplayCheck {
  ignored?: Ignored[];
  /** Keys that only today's state has were looked past. */
  passedNewFields?: boolean;
  /** What differed at `tick`, where the recorded build could be played beside today's. */
  first?: { differences: Difference[]; count: number };
}

interface CheckOptions {
  allowNewFields?: boolean;
  onTick?(tick: number): void;
}

const FIRST_PASS_CHECKPOINTS = 32;

/** A hash can cost a hundred ticks. The rest are looked at only if the replay fails. */
export function firstPassCheckpoints({ checkpoints }: Subject): Checkpoint[] {
  const stride = Math.ceil(checkpoints.length / FIRST_PASS_CHECKPOINTS);
  return checkpoints.filter((_, index) => (checkpoints.length - 1 - index) % stride === 0);
}

export async function checkReplay(
  job: Job,
  subject: Subject,
  played: PlayedRun,
  options: CheckOptions,
): Promise<AnalyzeCheck> {
  const check = judge(job, subject, played, options);
  if (check.result === 'pass') return check;
  const beside = await besideRecordedBuild(job, subject, played, check, options);
  // Checkpoints say nothing of new fields, or of what the game reported.
  const isPlaced = check.passedNewFields || check.kind === 'reported';
  return beside ?? (isPlaced ? check : narrow(job, subject, check));
}

function judge(job: Job, subject: Subject, played: PlayedRun, options: CheckOptions): AnalyzeCheck {
  const { capture, recorded, run, outline } = subject;
  const { record, observed } = played;
  const { failedTick = null, lastGoodTick = null } = observed.verify ?? {};
  const states =
    capture && observed.capture !== undefined
      ? compareStates(capture, observed.capture, outline.ignore, options.allowNewFields)
      : undefined;
  const passedNewFields = Boolean(states?.newFields);
  const seen = {
    differences: [],
    ...(states && { ignored: states.ignored, passedNewFields }),
    ...((states?.withoutPrivate ||
      (run?.stateHash &&
        run.stateHash === observed.verify?.end?.publicHash &&
        run.stateHash !== record.stateHash)) && { withoutPrivate: true }),
  };
  const sameState = states
    ? states.count === 0
    : failedTick === null && sameHash(run?.stateHash, record, observed.verify);
  // Only in another build can `ignore` or `fingerprint` have changed a checkpoint's hash.
  const partedOnTheWay = failedTick !== null && recorded.build === record.build;
  if (sameState && !partedOnTheWay && sameFault(recorded.fault, record.fault)) {
    if (failedTick !== null && !passedNewFields) {
      job.warn({
        code: 'checkpoint_differs',
        message: `The state matches at the end, but the hash at tick ${failedTick} does not. Either the two plays parted for a while, or \`ignore\` or \`fingerprint\` has changed.`,
      });
    }
    const replayed = { ...observed, outcome: record, skipMetrics: true };
    const reported = run && findReportedDivergence(run, replayed);
    return reported ? toCheck(reported, run, played) : { result: 'pass', ...seen };
  }
  const lastTick = Math.min(record.ticks, subject.tick);
  // New fields change every hash, so the checkpoints then say nothing.
  const place = passedNewFields
    ? placed(null, lastTick)
    : placed(lastGoodTick, failedTick ?? lastTick);
  return {
    result: 'fail',
    ...seen,
    ...(states && sameState && !partedOnTheWay
      ? { ...placed(lastTick, lastTick), exact: true }
      : place),
    differences: states?.differences ?? [],
    differenceCount: states?.count ?? 0,
    onlyNewFields: states?.onlyNewFields ?? false,
    ...explainFailure(recorded, playingOf(played)),
  };
}

function placed(lastGoodTick: number | null, tick: number) {
  return { tick, lastGoodTick, exact: tick === (lastGoodTick ?? -1) + 1 };
}

/** Plays again, with the checkpoints that the first pass stepped over. */
async function narrow(job: Job, subject: Subject, check: AnalyzeCheck): Promise<AnalyzeCheck> {
  const before = check.tick as number;
  const between = subject.checkpoints.filter(
    ({ tick }) => tick > (check.lastGoodTick ?? -1) && tick < before,
  );
  const until = between.at(-1)?.tick;
  if (until === undefined) return check;
  const { observed } = await playSubject(job, subject, {
    ...specFromSeed(subject, between),
    stop: { atTick: until },
  });
  const lastGoodTick = observed.verify?.lastGoodTick ?? check.lastGoodTick ?? null;
  return { ...check, ...placed(lastGoodTick, observed.verify?.failedTick ?? before) };
}

/** The exact tick, if the recorded build is in the store and still gives what was recorded. */
async function besideRecordedBuild(
  job: Job,
  subject: Subject,
  today: PlayedRun,
  check: AnalyzeCheck,
  options: CheckOptions,
): Promise<AnalyzeCheck | undefined> {
  const { recorded, seed, worker, capture } = subject;
  const build = check.cause === 'code_changed' && (await keptBuild(job, `${recorded.build}`));
  // Meeting a hang again would cost its whole timeout, twice.
  const stuck = [recorded.fault, today.record.fault].some(
    (fault) => fault?.kind === 'hang' || fault?.kind === 'memory',
  );
  if (!build || stuck) return undefined;
  const spec = specFromSeed(subject);
  const own = { ...subject, worker: await job.startWorker(build) };
  const ownSpec = {
    ...spec,
    setup: { ...spec.setup, options: recorded.options ?? spec.setup.options },
  };
  const baseline = await playSubject(
    job,
    own,
    observing(ownSpec, { capture: capture && { atTick: subject.tick } }),
  );
  const ownCheck = judge(job, own, baseline, {});
  if (ownCheck.result === 'fail')
    return narrow(job, subject, {
      ...check,
      cause: ownCheck.cause,
      timersNote: ownCheck.timersNote,
    });

  const { difference } = await findFirstDifference(
    { worker: own.worker, spec: ownSpec, seed },
    { worker: await job.startWorker(worker.build), spec, seed },
    options,
  );
  if (job.signal.aborted) throw new Interrupted();
  if (!difference) {
    // A run's hashes cannot look past new fields, and this comparison can.
    const passes = !capture && options.allowNewFields;
    return passes ? { result: 'pass', differences: [], passedNewFields: true } : undefined;
  }
  const { tick, kind, differences, count, onlyNewFields } = difference;
  const lastGoodTick =
    kind === 'state' || kind === 'reported' ? (tick > 0 ? tick - 1 : null) : tick;
  const exactly = { ...check, kind, tick, lastGoodTick, exact: true };
  return capture
    ? { ...exactly, first: { differences, count } }
    : { ...exactly, differences, differenceCount: count, onlyNewFields };
}

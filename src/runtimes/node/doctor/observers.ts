// The doctor's instrument.

import type { ReportedHashes } from '../../../formats/run-record.js';
import { appendInputs } from '../../../play/input-log.js';
import { ABORTED } from '../../../play/judge.js';
import type { Observer as RunObserver } from '../../../play/observer.js';
import type { Run } from '../../../play/run.js';
import { realNow } from '../../../play/time/real-clock.js';
import { hashWord } from '../../../state/hash.js';
import type { Json } from '../../../state/json.js';
import { fieldsOf, isContainer, joinPath, walk } from '../../../state/walk.js';
import type { HookSession } from '../hook-session.js';
import { type Exam, type ExamNotes, emptyNotes } from './exam.js';
import { inspector, OBSERVE } from './inspect.js';
import { WorldComparison } from './world-comparison.js';

/** A play that has a time limit also stops once its log is this long, so that it fits in memory. */
const MOST_INPUTS = 500_000;
const MOST_VALUES = 2000;

/** A page has no process, and is never timed. */
const readUsage = globalThis.process?.cpuUsage;

export function examine(exam: Exam): RunObserver<ExamNotes> {
  const { hashEvery, observe = [], observeEvery = 1, keepStates } = exam;
  const { stopAt = Infinity, stopAfterMs = Infinity, stopEvery = 1 } = exam;
  const seen: ExamNotes = { ...emptyNotes(), sampledMetrics: exam.sampleMetrics };
  if (exam.timed) return timedPlay(stopAt, seen);
  let fittedMs = 0;
  const reload = exam.reload && reloader(exam, exam.reload, seen);
  let startMs: number | undefined;
  /** These are taken before the end, whose extra sample of the metrics a longer play lacks. */
  let sums: ReportedHashes | undefined;
  const inspect = exam.inspect && inspector(exam.inspect, seen, exam.inspectShare);
  const save = saver(exam, seen);
  const isKept = (tick: number) => keepStates && tick >= keepStates[0] && tick <= keepStates[1];
  const noteReported = ({ telemetry, tick }: Run) => {
    if (sums) seen.reported[tick] = { ...sums, now: hashWord(telemetry.reportedAt(tick).status) };
  };
  const isOverLimit = (sinceMs: number) =>
    realNow() - sinceMs > stopAfterMs || seen.log.ticks.length > MOST_INPUTS;
  return {
    result: () => seen,
    onStart() {
      fittedMs = realNow();
    },
    onInputs: exam.logInputs ? (tick, inputs) => appendInputs(seen.log, tick, inputs) : undefined,
    onTick(run) {
      const { tick } = run;
      const isHashed = hashEvery !== undefined && tick % hashEvery === 0;
      sums = run.telemetry.reported.hashes();
      if (isHashed || startMs === undefined) noteReported(run);
      if (startMs === undefined) {
        startMs = realNow();
        seen.setupMs = startMs - fittedMs;
      }
      inspect?.(run, tick >= stopAt);
      if (tick % observeEvery === 0) for (const hook of observe) OBSERVE[hook](run, observe);
      if (isHashed) seen.hashes[tick] = run.hashState();
      if (isKept(tick)) {
        seen.states[tick] = run.state();
        seen.reports[tick] = run.telemetry.reportedAt(tick);
      }
      save(run);
      reload?.(run);
      const mayStop = stopAfterMs < Infinity && tick % stopEvery === 0;
      if (tick >= stopAt || (mayStop && isOverLimit(startMs))) run.end(ABORTED);
      return tick + 1;
    },
    onEnd(run) {
      const last = run.telemetry.reportedAt(run.tick);
      noteReported(run);
      seen.lastMetrics = hashWord(last.metrics ?? {});
      if (isKept(run.tick)) seen.reports[run.tick] = last;
      if (exam.keepValues) seen.values = firstValues(run.state());
    },
  };
}

/** Watches next to nothing, so that the play costs what it does in a plan. */
function timedPlay(stopAt: number, seen: ExamNotes): RunObserver<ExamNotes> {
  return {
    result: () => seen,
    onTick(run) {
      if (run.tick >= stopAt) run.end(ABORTED);
      return stopAt;
    },
    onEnd() {
      const { user, system } = readUsage();
      seen.processorMs = (user + system) / 1000;
    },
  };
}

function reloader({ restore }: Exam, when: NonNullable<Exam['reload']>, seen: ExamNotes) {
  const { every, first, last } = when;
  async function reload(run: Run): Promise<void> {
    const session = run.session as HookSession;
    const original = session.world;
    seen.pendingTimers = session.clock.pending;
    await session.reload(run.capture());
    if (!restore) return;
    // Comparing two large worlds is slow, and is not the game hanging.
    run.beginOwnWork();
    const comparison = new WorldComparison(original, session.world);
    seen.lost = comparison.fields;
    session.world = comparison.restore(
      restore === 'all' ? seen.lost.map((it) => it.pattern) : restore,
    );
  }
  return (run: Run) =>
    run.tick >= first && run.tick <= last && (run.tick - first) % every === 0
      ? run.interrupt(() => reload(run))
      : undefined;
}

function saver({ saveAt = [], saveEvenly, hashEvery = 1 }: Exam, { saves }: ExamNotes) {
  let gap = hashEvery;
  return (run: Run): void => {
    const { tick } = run;
    if (saveEvenly && tick >= 2 * saveEvenly * gap) {
      gap *= 2;
      for (const at of Object.keys(saves).map(Number)) if (at % gap !== 0) delete saves[at];
    }
    if (saveEvenly ? tick % gap !== 0 : !saveAt.includes(tick)) return;
    saves[tick] = run.capture();
  };
}

/** The values nearest to the root come first. */
function firstValues(state: Json): Record<string, Json> {
  const values: [string, Json][] = [];
  for (const [object, path] of walk(state, undefined)) {
    for (const [key, value] of fieldsOf(object)) {
      if (values.length >= MOST_VALUES) return Object.fromEntries(values);
      if (!isContainer(value)) values.push([joinPath(path, key), value as Json]);
    }
  }
  return Object.fromEntries(values);
}

// Each of these observers collects one thing from a trial, and leaves the trial as it is.
import type { InputLog } from '../../../formats/recording.js';
import type { ReportedHashes } from '../../../formats/run-record.js';
import { ContractError } from '../../../play/hook-results.js';
import { appendInputs } from '../../../play/input-log.js';
import type { ObservedRun, Observer } from '../../../play/observer.js';
import type { Reported } from '../../../play/reported-hashes.js';
import { realNow } from '../../../play/time/real-clock.js';
import { hashWord } from '../../../state/hash.js';
import type { Json } from '../../../state/json.js';
import { fieldsOf, isContainer, joinPath, walk } from '../../../state/walk.js';

type ByTick<Value> = Record<number, Value>;

const MOST_VALUES = 2000;

/** A page has no process. The function is kept from before `intercept` wraps it. */
const cpuUsage = globalThis.process?.cpuUsage;

/** Makes an `onTick` that does this work at each multiple of `every`. */
export const everyTicks =
  (every: number, work: (run: ObservedRun) => void) => (run: ObservedRun) => {
    const past = run.tick % every;
    if (past === 0) work(run);
    return run.tick - past + every;
  };

/** Makes an observer whose result is read from the run at its end. */
function atEnd<Result>(read: (run: ObservedRun) => Result): Observer<Result | undefined> {
  let result: Result | undefined;
  return {
    onEnd(run) {
      result = read(run);
    },
    result: () => result,
  };
}

/** Gives the path of the value that broke the contract, which a record does not hold. */
export function faultPath(_settings: true): Observer<string | undefined> {
  const { onEnd, result: ended } = atEnd((run) => run);
  // The error is read last, since `diagnostics` is called after `onEnd`.
  const pathOf = (error: unknown) => (error instanceof ContractError ? error.path : undefined);
  return { onEnd, result: () => pathOf(ended?.()?.error) };
}

/** Gives the process's processor time so far. */
export const processorMs = (_settings: true) =>
  atEnd(() => {
    const { user, system } = cpuUsage();
    return (user + system) / 1000;
  });

/** Gives the values nearest to the root of the last state, by path. */
export const lastValues = (_settings: true) =>
  atEnd((run) => {
    const values: [string, Json][] = [];
    for (const [object, path] of walk(run.state(), undefined)) {
      for (const [key, value] of fieldsOf(object))
        if (!isContainer(value)) values.push([joinPath(path, key), value as Json]);
      if (values.length >= MOST_VALUES) break;
    }
    return Object.fromEntries(values.slice(0, MOST_VALUES));
  });

/** Gives the time spent in `create` or `load`. */
export function setupMs(_settings: true): Observer<number> {
  let [startMs, spentMs] = [0, 0];
  return {
    onStart() {
      startMs = realNow();
    },
    onTick() {
      spentMs = realNow() - startMs;
      return Infinity;
    },
    result: () => spentMs,
  };
}

/** Gives the inputs. A recording will not do: it calls `save` by the clock, and so at other ticks each time. */
export function inputLog(_settings: true): Observer<InputLog> {
  const log: InputLog = { ticks: [], inputs: [] };
  return { onInputs: (tick, inputs) => appendInputs(log, tick, inputs), result: () => log };
}

export function stateHashes(every: number): Observer<ByTick<string>> {
  const hashes: ByTick<string> = {};
  const onTick = everyTicks(every, (run) => {
    hashes[run.tick] = run.hashState();
  });
  return { onTick, result: () => hashes };
}

/** Hashes all that was reported up to the first tick, the last, and each multiple of `every`. */
export function reportHashes({ every }: { every?: number }) {
  const found = { byTick: {} as ByTick<ReportedHashes & { statusNow: number }>, lastMetrics: 0 };
  // The sums are taken on every tick, since the end adds a sample of the metrics that a longer trial lacks.
  let sums: ReportedHashes | undefined;
  const note = ({ telemetry, tick }: ObservedRun) => {
    const { status, metrics = {} } = telemetry.reportedAt(tick);
    if (sums) found.byTick[tick] = { ...sums, statusNow: hashWord(status) };
    return metrics;
  };
  return {
    onTick(run) {
      const isDue = !sums || (every && run.tick % every === 0);
      sums = run.telemetry.reported.hashes();
      if (isDue) note(run);
      return run.tick + 1;
    },
    onEnd(run) {
      found.lastMetrics = hashWord(note(run));
    },
    result: () => found,
  } satisfies Observer;
}

/** Keeps the state, less `ignore`, and what was reported, at each tick from `first` to `last`. */
export function states([first, last]: [first: number, last: number]) {
  const kept: ByTick<{ state: Json; reported: Reported }> = {};
  return {
    onTick(run) {
      const { tick, telemetry } = run;
      if (tick >= first && tick <= last)
        kept[tick] = { state: run.state(), reported: telemetry.reportedAt(tick) };
      return tick < last ? Math.max(first, tick + 1) : Infinity;
    },
    onEnd({ tick, telemetry }) {
      if (kept[tick]) kept[tick].reported = telemetry.reportedAt(tick);
    },
    result: () => kept,
  } satisfies Observer;
}

/** Keeps whole states for `load`: at these ticks, or `count` to twice as many, spread over multiples of `every`. */
export function saves(at: number[] | { count: number; every: number }): Observer<ByTick<Json>> {
  const kept: ByTick<Json> = {};
  let gap = Array.isArray(at) ? 1 : at.every;
  const onTick = everyTicks(gap, (run) => {
    const { tick } = run;
    if (!Array.isArray(at) && tick >= 2 * at.count * gap) {
      gap *= 2;
      for (const old of Object.keys(kept).map(Number)) if (old % gap !== 0) delete kept[old];
    }
    if (Array.isArray(at) ? at.includes(tick) : tick % gap === 0) kept[tick] = run.capture();
  });
  return { onTick, result: () => kept };
}

// Two replays are played side by side, each in its own process, to find where they first differ.
import type { RunRecord } from '../formats/run-record.js';
import { type Divergence, hasWholeReports } from '../play/divergence.js';
import { sameFault } from '../play/faults.js';
import type { TraceStep } from '../play/observers/trace.js';
import { comparable } from '../play/reported-hashes.js';
import { type Difference, diff, withoutOneSidedPrivate } from '../state/diff.js';
import type { Json } from '../state/json.js';
import type { PlayedRun } from '../workers/batch-progress.js';
import type { ObserverListeners } from '../workers/observers.js';
import type { PlayRequest } from '../workers/protocol.js';
import type { WorkerClient } from '../workers/worker-client.js';

interface Traceable {
  worker: WorkerClient;
  play(changes: Partial<PlayRequest>, listeners: ObserverListeners): Promise<PlayedRun>;
}

export interface LockstepOptions {
  allowNewFields?: boolean;
  /** Says whether a field differs at tick 0 only because it holds an option that differs. */
  holdsOption?(difference: Difference): boolean;
  onTick?(tick: number): void;
}

export interface LockstepResult {
  divergence?: Divergence;
  /** If `divergence` has only fields that hold options, this is the next one without those fields. */
  beyond?: Divergence;
  /** A side has a play here only if it was played to its end. */
  plays: (PlayedRun | undefined)[];
  /** Only one side's states had private fields, so they were left out. */
  withoutPrivate: boolean;
}

type ReplayStep =
  | (TraceStep & { text: string; played?: undefined })
  | { kind: 'end'; tick: number; played: PlayedRun };

export async function playInLockstep(
  a: Traceable,
  b: Traceable,
  { allowNewFields, holdsOption, onTick }: LockstepOptions = {},
): Promise<LockstepResult> {
  const traces = [new Trace(a), new Trace(b)] as const;
  let withoutPrivate = false;
  let inOptions: Divergence | undefined;

  const find = (kind: Divergence['kind'], tick: number, pair: [Json, Json] | undefined) => {
    if (!pair) return undefined;
    const { differences, count, onlyNewFields } = diff(...pair, allowNewFields);
    if (count === 0) return undefined;
    return { kind, tick, exact: true, differences, differenceCount: count, onlyNewFields };
  };
  const compare = (left: ReplayStep, right: ReplayStep): Divergence | undefined => {
    if (left.kind === 'end' || right.kind === 'end') return compareEndings(left, right);
    if (left.text === right.text) return undefined;
    const [ours, theirs] = [JSON.parse(left.text), JSON.parse(right.text)];
    if (left.kind === 'inputs')
      return find('inputs', left.tick, [{ inputs: ours }, { inputs: theirs }]);
    const buildsDiffer = a.worker.build.hash !== b.worker.build.hash;
    const trimmed = buildsDiffer ? withoutOneSidedPrivate(ours, theirs) : undefined;
    withoutPrivate ||= trimmed !== undefined;
    const found = find('state', left.tick, trimmed ?? [ours, theirs]);
    const isWhole = found?.tick === 0 && found.differenceCount === found.differences.length;
    if (isWhole && holdsOption && found.differences.every(holdsOption)) inOptions = found;
    return found && inOptions ? withoutPathsOf(inOptions, found) : found;
  };

  try {
    for (;;) {
      const [left, right] = [await traces[0].next(), await traces[1].next()];
      const found = compare(left, right) ?? find('reported', left.tick, reportsOf(left, right));
      if (found || left.kind === 'end') {
        const where = inOptions ? { divergence: inOptions, beyond: found } : { divergence: found };
        return { ...where, plays: [left.played, right.played], withoutPrivate };
      }
      if (left.kind === 'state') onTick?.(left.tick);
    }
  } finally {
    await Promise.all([a.worker.close(), b.worker.close()]);
  }
}

function withoutPathsOf(known: Divergence, found: Divergence): Divergence | undefined {
  const differences = found.differences.filter(
    ({ path }) => !known.differences.some((other) => other.path === path),
  );
  const count = (found.differenceCount ?? 0) - (found.differences.length - differences.length);
  return count > 0 ? { ...found, differences, differenceCount: count } : undefined;
}

function compareEndings(left: ReplayStep, right: ReplayStep): Divergence | undefined {
  if (left.played && right.played && sameFault(left.played.record.fault, right.played.record.fault))
    return undefined;
  const tick = Math.min(left.tick, right.tick);
  const noFields = { differences: [], differenceCount: 0, onlyNewFields: false };
  return { kind: 'ending', tick, exact: true, ...noFields };
}

/** Gives what the game reported at two steps, unless the two cannot differ. */
function reportsOf(left: ReplayStep, right: ReplayStep): [Json, Json] | undefined {
  if (left.kind === 'state' && right.kind === 'state' && left.reported !== right.reported)
    return comparable(JSON.parse(left.reported), JSON.parse(right.reported));
  const [ours, theirs] = [left.played?.record, right.played?.record];
  // The metrics are sampled once more after the last tick has been traced.
  const areWhole = ours && theirs && hasWholeReports(ours) && hasWholeReports(theirs);
  return areWhole ? [lastMetrics(ours), lastMetrics(theirs)] : undefined;
}

function lastMetrics({ metrics }: RunRecord): Json {
  return {
    metrics: Object.fromEntries(Object.entries(metrics).map(([name, { last }]) => [name, last])),
  };
}

/** A side's worker is held once this much of its trace is unread. */
const MAX_UNREAD_CHARS = 1 << 22;

/** A trace gives a replay's steps in order: state 0, inputs 0, state 1 and so on, then its end. */
class Trace {
  private readonly worker: WorkerClient;
  private steps: ReplayStep[] = [];
  private read = 0;
  private unreadChars = 0;
  private failure: { error: unknown } | undefined;
  private wake = () => {};

  constructor(replay: Traceable) {
    this.worker = replay.worker;
    let received = 0;
    const trace = (step: TraceStep, text: string) => {
      // A worker that died is replaced, and the new one starts from tick 0 again.
      if (2 * step.tick + (step.kind === 'inputs' ? 1 : 0) < received) return;
      received++;
      this.unreadChars += text.length + (step.kind === 'state' ? step.reported.length : 0) + 50;
      if (this.unreadChars > MAX_UNREAD_CHARS) this.worker.hold(true);
      this.steps.push({ ...step, text });
      this.wake();
    };
    void replay
      .play({ observers: { trace: true, capture: undefined } }, { trace })
      .then((played) => this.steps.push({ kind: 'end', tick: played.record.ticks, played }))
      .catch((error) => {
        this.failure = { error };
      })
      .then(() => this.wake());
  }

  async next(): Promise<ReplayStep> {
    while (this.read === this.steps.length) {
      if (this.failure) throw this.failure.error;
      this.steps = [];
      this.read = this.unreadChars = 0;
      this.worker.hold(false);
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.steps[this.read++] as ReplayStep;
  }
}

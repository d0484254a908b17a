import { Interrupted } from '../../errors.js';
import type { RunRecord } from '../../formats/run-record.js';
import { findFirstDifference, type Side, type TickDifference } from '../../replay/lockstep.js';
import { checkAgainstRecord, noteNode } from '../../replay/replay-check.js';
import { replayRequest } from '../../replay/replay-request.js';
import { needOwnBuild } from '../../schedule/find-build.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { type Difference, diff as diffValues } from '../../state/diff.js';
import { hash } from '../../state/hash.js';
import type { Json } from '../../state/json.js';
import { readResults } from '../../store/results.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import { ageKey, comparedAsNewer } from './newer-run.js';

export interface DiffOptions extends JobOptions {
  a: string;
  b: string;
  /** Look past object keys that only the newer run's state has. */
  allowNewFields?: boolean;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

type Brief = Pick<
  RunRecord,
  'id' | 'scenario' | 'seed' | 'options' | 'build' | 'verdict' | 'reason' | 'ticks'
>;

export interface DiffResult {
  same: boolean;
  /** What parts first. `ending`: the two agree until one of them ends. */
  kind?: TickDifference['kind'];
  tick?: number;
  /** `expected` is run `a`'s value, and `actual` is run `b`'s. */
  differences: Difference[];
  differenceCount: number;
  /** Where the runs first differ only in fields that hold their options: where they part next. */
  beyond?: Required<Pick<DiffResult, 'kind' | 'tick' | 'differences' | 'differenceCount'>>;
  onlyNewFields: boolean;
  allowNewFields: boolean;
  /** Only one run's state has `#private` fields, so they were not compared. */
  withoutPrivate?: boolean;
  /** Says so where the runs differ or did not replay, and one was recorded on another Node version. */
  nodeNote?: string;
  a: Brief;
  b: Brief;
}

/** The first input or field at which two runs part. Each is replayed on its own build. */
export function diff(options: DiffOptions): Promise<DiffResult> {
  return runJob(options, async (job) => {
    const [a, b, compared] = readResults(job.store, (results) => {
      const pair = [results.findRun(options.a), results.findRun(options.b)] as const;
      return [...pair, comparedAsNewer(results, pair)] as const;
    });
    // New fields are those of the newer code, whichever run was named first.
    const ageOf = async (run: RunRecord) => ageKey(run, await needOwnBuild(job, run));
    const swapped = compared ? compared === a : (await ageOf(a)) > (await ageOf(b));
    const [older, newer] = swapped ? [b, a] : [a, b];
    const ticks = Math.min(a.ticks, b.ticks);
    const sides = await Promise.all([sideOf(job, older), sideOf(job, newer)]);
    const valuesOf = ({ expected, actual }: Difference) => hash([expected ?? null, actual ?? null]);
    const changed = diffValues(older.options as Json, newer.options as Json).differences.map(
      valuesOf,
    );
    const { difference, beyond, plays, withoutPrivate } = await findFirstDifference(...sides, {
      allowNewFields: options.allowNewFields,
      holdsOption: (difference) => changed.includes(valuesOf(difference)),
      onTick: (tick) => options.onProgress?.({ tick, ticks }),
    });
    if (job.signal.aborted) throw new Interrupted();
    const faithful = [older, newer].map((run, index) => warnIfUnfaithful(job, run, plays[index]));
    if (
      (difference?.kind === 'state' || difference?.kind === 'reported') &&
      setupOf(a) === setupOf(b)
    ) {
      job.warn({
        code: 'nondeterministic',
        message: `One build, setup and list of inputs gave two ${difference.kind === 'state' ? 'states' : 'plays'}. See \`runback replay ${a.id}\`.`,
      });
    }
    const endsApart =
      a.verdict !== b.verdict || (faithful.includes(false) && essenceOf(a) !== essenceOf(b));
    const where = difference ?? (endsApart ? { kind: 'ending' as const, tick: ticks } : undefined);
    const nodeNote = [older, newer]
      .filter((_, index) => where || !faithful[index])
      .flatMap(({ id, node }) => Object.values(noteNode(node)).map((note) => `${id}: ${note}`))
      .join('\n');
    const inOrder = ({ differences }: TickDifference) =>
      swapped ? differences.map(swap) : differences;
    return {
      same: where === undefined,
      ...(where && { kind: where.kind, tick: where.tick }),
      differences: difference ? inOrder(difference) : [],
      differenceCount: difference?.count ?? 0,
      ...(beyond && {
        beyond: {
          kind: beyond.kind,
          tick: beyond.tick,
          differences: inOrder(beyond),
          differenceCount: beyond.count,
        },
      }),
      onlyNewFields: difference?.onlyNewFields ?? false,
      allowNewFields: options.allowNewFields ?? false,
      ...(withoutPrivate && { withoutPrivate }),
      ...(nodeNote && { nodeNote }),
      a: brief(a),
      b: brief(b),
    };
  });
}

async function sideOf(job: Job, run: RunRecord): Promise<Side> {
  const spec = replayRequest(run, job.store.readRecording(run));
  return { worker: await job.startWorker(await needOwnBuild(job, run)), spec, seed: run.seed };
}

function setupOf({ build, scenario, seed, options }: RunRecord): string {
  return hash([build, scenario, seed, options]);
}

/** What the two records are compared by, where a replay does not stand for one of them. */
function essenceOf({ stateHash, events, timeline, metrics, reportedHashes }: RunRecord): string {
  return hash(JSON.stringify([stateHash, events, timeline, metrics, reportedHashes]));
}

function warnIfUnfaithful(job: Job, run: RunRecord, replayed: PlayedRun | undefined): boolean {
  const check = replayed && checkAgainstRecord(run, replayed);
  if (check?.result !== 'fail') return true;
  const why = check.timersNote ?? `See \`runback replay ${run.id}\`.`;
  job.warn({
    code: check.timersNote ? 'timers_fired' : 'nondeterministic',
    message: `${run.id} did not replay as it was recorded. ${why}`,
  });
  return false;
}

const OPPOSITE = { added: 'missing', missing: 'added' } as const;

function swap({ path, expected, actual, kind }: Difference): Difference {
  return {
    path,
    ...(actual !== undefined && { expected: actual }),
    ...(expected !== undefined && { actual: expected }),
    kind: kind === 'added' || kind === 'missing' ? OPPOSITE[kind] : kind,
  };
}

function brief({ id, scenario, seed, options, build, verdict, reason, ticks }: RunRecord): Brief {
  return { id, scenario, seed, options, build, verdict, reason, ticks };
}

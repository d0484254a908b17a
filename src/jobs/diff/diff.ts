import type { RunRecord } from '../../formats/run-record.js';
import { type Divergence, gaveAlike } from '../../play/divergence.js';
import { openRun } from '../../replay/open.js';
import type { Replay } from '../../replay/replay.js';
import { noteNode } from '../../replay/verify.js';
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

type DiffedRun = Pick<
  RunRecord,
  'id' | 'scenario' | 'seed' | 'options' | 'build' | 'verdict' | 'reason' | 'ticks'
>;

export interface DiffResult {
  same: boolean;
  /** This differs first. `ending` means that the two agree until one of them ends. */
  kind?: Divergence['kind'];
  tick?: number;
  /** `expected` is run `a`'s value, and `actual` is run `b`'s. */
  differences: Difference[];
  differenceCount: number;
  /** If the runs first differ only in fields that hold their options, this is where they differ next. */
  beyond?: Required<Pick<DiffResult, 'kind' | 'tick' | 'differences' | 'differenceCount'>>;
  onlyNewFields: boolean;
  allowNewFields: boolean;
  /** Only one run's state has `#private` fields, so they were not compared. */
  withoutPrivate?: boolean;
  /** This is set if the runs differ or did not replay, and one was recorded on another Node version. */
  nodeNote?: string;
  /** A run is a one-way program's, so only reports were compared. */
  oneWay?: boolean;
  a: DiffedRun;
  b: DiffedRun;
}

/** Finds the first input or field at which two runs differ. Each is replayed on its own build. */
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
    const replays = await Promise.all([openRun(job, older), openRun(job, newer)]);
    const valuesOf = ({ expected, actual }: Difference) => hash([expected ?? null, actual ?? null]);
    const changed = diffValues(older.options as Json, newer.options as Json).differences.map(
      valuesOf,
    );
    const { divergence, beyond, plays, withoutPrivate } = await replays[0].firstDifference(
      replays[1],
      {
        allowNewFields: options.allowNewFields,
        holdsOption: (difference) => changed.includes(valuesOf(difference)),
        onTick: (tick) => options.onProgress?.({ tick, ticks }),
      },
    );
    const verified = replays.map((replay, index) => verifyOrWarn(job, replay, plays[index]));
    if (
      (divergence?.kind === 'state' || divergence?.kind === 'reported') &&
      setupOf(a) === setupOf(b)
    ) {
      job.warn({
        code: 'nondeterministic',
        message: `One build, setup and list of inputs gave two ${divergence.kind === 'state' ? 'states' : 'plays'}. See \`runback replay ${a.id}\`.`,
      });
    }
    const endsApart =
      a.verdict !== b.verdict || (verified.includes(false) && resultHashOf(a) !== resultHashOf(b));
    const gaveApart = !divergence && !options.allowNewFields && !gaveAlike(a, b);
    if (gaveApart) {
      job.warn({
        code: 'reports_differ',
        message: `The reports differ by tick ${ticks}, in agents or metrics that no \`save\` holds. Put them in it to find the tick and the field.`,
      });
    }
    const lastKind = endsApart ? 'ending' : gaveApart && 'reported';
    const where = divergence ?? (lastKind ? ({ kind: lastKind, tick: ticks } as const) : undefined);
    const nodeNote = [older, newer]
      .filter((_, index) => where || !verified[index])
      .flatMap(({ id, node }) => Object.values(noteNode(node)).map((note) => `${id}: ${note}`))
      .join('\n');
    const fieldsOf = ({ differences = [], differenceCount = 0 }: Partial<Divergence> = {}) => ({
      differences: swapped ? differences.map(swap) : differences,
      differenceCount,
    });
    return {
      same: where === undefined,
      ...(where && { kind: where.kind, tick: where.tick }),
      ...fieldsOf(divergence),
      ...(beyond && { beyond: { kind: beyond.kind, tick: beyond.tick, ...fieldsOf(beyond) } }),
      onlyNewFields: divergence?.onlyNewFields ?? false,
      allowNewFields: options.allowNewFields ?? false,
      ...(withoutPrivate && { withoutPrivate }),
      ...(nodeNote && { nodeNote }),
      ...((a.oneWay || b.oneWay) && { oneWay: true }),
      a: summarize(a),
      b: summarize(b),
    };
  });
}

function setupOf({ build, scenario, seed, options }: RunRecord): string {
  return hash([build, scenario, seed, options]);
}

/** Two records are compared by this hash if one of them did not replay. */
function resultHashOf({ stateHash, events, timeline, metrics, reportedHashes }: RunRecord): string {
  return hash(JSON.stringify([stateHash, events, timeline, metrics, reportedHashes]));
}

function verifyOrWarn(job: Job, replay: Replay, played: PlayedRun | undefined): boolean {
  const run = replay.source.run as RunRecord;
  const check = played && replay.verify(played);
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

function summarize({
  id,
  scenario,
  seed,
  options,
  build,
  verdict,
  reason,
  ticks,
}: RunRecord): DiffedRun {
  return { id, scenario, seed, options, build, verdict, reason, ticks };
}

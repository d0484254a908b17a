import { Interrupted } from '../errors.js';
import { type Job, type JobOptions, runJob } from '../plans/job.js';
import { needOwnBuild } from '../plans/stored-game.js';
import type { RunRecord } from '../play/record.js';
import { type Difference, diff as diffValues } from '../state/diff.js';
import { hash } from '../state/hash.js';
import type { Json } from '../state/json.js';
import { readResults } from '../store/results.js';
import { noteNode } from './node-note.js';
import { findParting, type Parting, type Side } from './parting.js';
import { replaySpec } from './replay-spec.js';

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
  kind?: Parting['kind'];
  tick?: number;
  /** `expected` is run `a`'s value, and `actual` is run `b`'s. */
  differences: Difference[];
  differenceCount: number;
  /** Where the runs first differ only in fields that hold their options: where they part next. */
  beyond?: Required<Pick<DiffResult, 'kind' | 'tick' | 'differences' | 'differenceCount'>>;
  onlyNewFields: boolean;
  allowNewFields: boolean;
  /** Says so where the runs differ or did not replay, and one was recorded on another Node version. */
  nodeNote?: string;
  a: Brief;
  b: Brief;
}

/** The first input or field at which two runs part. Each is replayed on its own build. */
export function diff(options: DiffOptions): Promise<DiffResult> {
  return runJob(options, async (job) => {
    const [a, b] = readResults(
      job.store,
      (results) => [results.findRun(options.a), results.findRun(options.b)] as const,
    );
    // New fields are those of the newer build, or else the newer run, whichever was named first.
    const madeAt = async (run: RunRecord) => (await needOwnBuild(job, run)).builtAt + run.startedAt;
    const swapped = (await madeAt(a)) > (await madeAt(b));
    const [older, newer] = swapped ? [b, a] : [a, b];
    const ticks = Math.min(a.ticks, b.ticks);
    const sides = await Promise.all([sideOf(job, older), sideOf(job, newer)]);
    const valuesOf = ({ expected, actual }: Difference) => hash([expected ?? null, actual ?? null]);
    const changed = diffValues(older.options as Json, newer.options as Json).differences.map(
      valuesOf,
    );
    const { parting, beyond, records } = await findParting(...sides, {
      allowNewFields: options.allowNewFields,
      holdsOption: (difference) => changed.includes(valuesOf(difference)),
      onTick: (tick) => options.onProgress?.({ tick, ticks }),
    });
    if (job.signal.aborted) throw new Interrupted();
    const faithful = [older, newer].map((run, index) => warnIfUnfaithful(job, run, records[index]));
    if (parting?.kind === 'state' && setupOf(a) === setupOf(b)) {
      job.warn({
        code: 'nondeterministic',
        message: `One build, setup and list of inputs gave two states. See \`runback replay ${a.id}\`.`,
      });
    }
    const endsApart =
      a.verdict !== b.verdict || (faithful.includes(false) && a.stateHash !== b.stateHash);
    const where = parting ?? (endsApart ? { kind: 'ending' as const, tick: ticks } : undefined);
    const nodeNote = [older, newer]
      .filter((_, index) => where || !faithful[index])
      .flatMap(({ id, node }) => Object.values(noteNode(node)).map((note) => `${id}: ${note}`))
      .join('\n');
    const inOrder = ({ differences }: Parting) => (swapped ? differences.map(swap) : differences);
    return {
      same: where === undefined,
      ...(where && { kind: where.kind, tick: where.tick }),
      differences: parting ? inOrder(parting) : [],
      differenceCount: parting?.count ?? 0,
      ...(beyond && {
        beyond: {
          kind: beyond.kind,
          tick: beyond.tick,
          differences: inOrder(beyond),
          differenceCount: beyond.count,
        },
      }),
      onlyNewFields: parting?.onlyNewFields ?? false,
      allowNewFields: options.allowNewFields ?? false,
      ...(nodeNote && { nodeNote }),
      a: brief(a),
      b: brief(b),
    };
  });
}

async function sideOf(job: Job, run: RunRecord): Promise<Side> {
  const spec = replaySpec(run, job.store.readRecording(run));
  return { player: await job.playerOn(await needOwnBuild(job, run)), spec, seed: run.seed };
}

function setupOf({ build, scenario, seed, options }: RunRecord): string {
  return hash([build, scenario, seed, options]);
}

function warnIfUnfaithful(job: Job, run: RunRecord, replayed: RunRecord | undefined): boolean {
  if (!replayed || run.stateHash === null || replayed.stateHash === run.stateHash) return true;
  job.warn({
    code: 'nondeterministic',
    message: `${run.id} did not replay as it was recorded. See \`runback replay ${run.id}\`.`,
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

import { usageError } from '../../errors.js';
import { groupBy } from '../../motion/agent-match.js';
import type { ChangeSettings } from '../../play/query/changes.js';
import type { MissingPath } from '../../play/query/values.js';
import { openTarget } from '../../replay/open.js';
import type { Replay } from '../../replay/replay.js';
import { isStuck, type ReplayCheck } from '../../replay/verify.js';
import { runJob } from '../../schedule/job.js';
import { compileIgnore, descend } from '../../state/ignore.js';
import { stepsOf } from '../../state/paths.js';
import type { ObserverSettings } from '../../workers/observers.js';
import type { QueryChange, QueryOptions, QueryResult } from './types.js';

type Answer = Partial<QueryResult>;

/** Asks a run or a snapshot what happened. Every play that the answer comes from is verified. */
export function query(options: QueryOptions): Promise<QueryResult> {
  return runJob(options, async (job) => {
    checkTogether(options);
    return new Query(await openTarget(job, options), options).answer();
  });
}

function checkTogether({ tick, from, to, paths = [] }: QueryOptions): void {
  if (tick !== undefined && (from ?? to) !== undefined)
    throw usageError('Give --tick for one tick, or --from and --to for a range, but not both.');
  if (from !== undefined && to !== undefined && from > to)
    throw usageError(`--from ${from} is after --to ${to}. Swap them.`);
  if (paths.includes(''))
    throw usageError('--path is empty. Leave it out to see the top of the state.');
}

class Query {
  private readonly options: QueryOptions;
  private readonly replay: Replay;
  private readonly target: string;
  private readonly tick: number;
  private check: ReplayCheck | undefined;
  private endedAt: number | undefined;
  private readonly omitted: QueryResult['omitted'] = {};

  constructor(whole: Replay, options: QueryOptions) {
    const { run, lastTick = 0, fault, checkpoints } = whole.source;
    this.options = options;
    this.target = run?.id ?? options.target;
    this.tick = options.tick ?? options.to ?? lastTick;
    for (const flag of ['tick', 'from', 'to'] as const) {
      if ((options[flag] ?? 0) <= lastTick) continue;
      throw usageError(
        `${this.target} has no tick ${options[flag]}. Give --${flag} a number from 0 to ${lastTick}.`,
      );
    }
    // A hang is slow to meet again, and a checkpoint before it vouches for the ticks asked about.
    const stop = checkpoints?.find(({ tick }) => tick >= this.tick && tick < lastTick)?.tick;
    const stopsEarly = run && isStuck(fault) && stop !== undefined;
    this.replay = stopsEarly ? whole.with({ lastTick: stop, fault: undefined }) : whole;
  }

  async answer(): Promise<QueryResult> {
    const { options, target, tick, omitted } = this;
    const { agent, paths = [], current } = options;
    const about = agent === undefined ? undefined : await this.aboutAgent(String(agent));
    const found = about && paths.length === 0 ? {} : await this.aboutPaths(paths);
    const replay = this.check as ReplayCheck;
    const verified = replay.result === 'pass';
    const { endedAt } = this;
    return { verified, tick, ...about, ...found, omitted, target, current, endedAt, replay };
  }

  private async aboutPaths(paths: string[]): Promise<Answer> {
    const { options, tick } = this;
    const isRange = (options.from ?? options.to) !== undefined;
    if (!isRange && !options.writes) {
      const { values } = await this.play({ values: { paths, tick } });
      this.refuseMissing(values?.missing, `at tick ${tick}`);
      this.omitted.values = values?.omitted;
      return { values: values?.values ?? {} };
    }
    // A path alone means the whole run, but the whole state is too much for more than one tick.
    const isOneTick = !isRange && (options.tick !== undefined || paths.length === 0);
    const from = isOneTick ? tick : (options.from ?? 0);
    const { invariant, broke = [] } = isOneTick && paths.length === 0 ? await this.findBreak() : {};
    const asked = [paths, broke, ['']].find(({ length }) => length > 0) as string[];
    return { from, invariant, changes: await this.changesOf({ paths: asked, from, to: tick }) };
  }

  private async aboutAgent(id: string): Promise<Answer> {
    const { game } = this.replay.worker;
    if (!game.hooks.includes('agents')) {
      throw usageError(
        `${game.name} has no agents hook, so --agent has none to follow. Add agents(world), or ask for a --path.`,
      );
    }
    const { from = 0, writes, paths = [] } = this.options;
    const follow = async (to: number) => (await this.play({ story: { id, from, to } })).story;
    let found = await follow(this.tick);
    const to = found?.story.at(-1)?.toTick;
    if (to === undefined && this.endedAt === undefined) {
      const near = found?.nearest === undefined ? '' : ` Did you mean "${found.nearest}"?`;
      throw usageError(`There is no agent "${id}" in ticks ${from} to ${this.tick}.${near}`);
    }
    if (to === undefined) return { from, story: [], agent: { id } };
    // An agent that has gone is shown as it last was.
    if (!found?.end) found = await follow(to);
    const { values, omitted, missing, ...end } = found?.end ?? {};
    this.omitted.story = found?.omitted;
    const own = writes && paths.length === 0 && found?.end?.paths;
    const changes = own
      ? await this.changesOf({ paths: own, from, to, lastOnly: true })
      : undefined;
    return { from, story: found?.story ?? [], agent: { id, ...end }, values, changes };
  }

  /** Finds the paths that were changed by the write that made an invariant false. */
  private async findBreak(): Promise<Pick<Answer, 'invariant'> & { broke?: string[] }> {
    const { fault } = this.replay.source;
    const { tick } = this;
    if (fault?.kind !== 'invariant' || fault.tick !== tick) return {};
    const writes = [{ tick, probes: [{ invariant: fault.message }] }];
    const played = tick > 0 ? await this.replay.play({ observers: { writes } }) : undefined;
    const broke = played?.observed.writes?.[0]?.[0]?.paths ?? [];
    return { invariant: { name: fault.message, isNarrowed: broke.length > 0 }, broke };
  }

  private async changesOf(settings: ChangeSettings): Promise<QueryChange[]> {
    const { from, to } = settings;
    const { changes: found } = await this.play({ changes: settings });
    this.refuseMissing(found?.missing, from === to ? `at tick ${to}` : `in ticks ${from} to ${to}`);
    this.omitted.changes = found?.omitted;
    const changes = found?.changes ?? [];
    return this.options.writes && changes.length > 0 ? this.withWrites(changes) : changes;
  }

  /** The traps have a play of their own, so they cannot touch the changes that were found. */
  private async withWrites(changes: QueryChange[]): Promise<QueryChange[]> {
    const groups = [...groupBy(changes, ({ tick }) => String(tick)).values()];
    const writes = groups.map((group) => ({
      tick: (group[0] as QueryChange).tick,
      probes: group.map(({ path }) => ({ path })),
    }));
    const { observed, check } = await this.playAndVerify({ writes });
    const isDisturbed = this.check?.result === 'pass' && check.result !== 'pass';
    return groups.flatMap((group, at) =>
      group.map((change, index): QueryChange => {
        const write = isDisturbed ? undefined : observed.writes?.[at]?.[index];
        return { ...change, ...(write ?? { untraced: 'disturbed' }) };
      }),
    );
  }

  private async play(observers: ObserverSettings) {
    const { observed, check, ticks } = await this.playAndVerify(observers);
    if (this.check?.result !== 'fail') this.check = check;
    if (ticks < this.tick) this.endedAt = ticks;
    return observed;
  }

  private async playAndVerify(observers: ObserverSettings) {
    const { replay, options } = this;
    const { onProgress } = options;
    const ticks = replay.source.lastTick ?? 0;
    const played = await replay.play(
      { observers: { ...observers, progress: onProgress && true } },
      { progress: (tick) => onProgress?.({ tick, ticks }) },
    );
    const check = replay.verify(played, options.allowNewFields);
    return { observed: played.observed, check, ticks: played.record.ticks };
  }

  private refuseMissing([missing]: MissingPath[] = [], when: string): void {
    if (!missing) return;
    const { path, nearest } = missing;
    let ignore = compileIgnore(this.replay.worker.game.ignore);
    for (const step of stepsOf(path)) if (!ignore?.whole) ignore = descend(ignore, step);
    if (ignore?.whole)
      throw usageError(`"${path}" is in the adapter's \`ignore\`, so no replay can vouch for it.`);
    const state =
      this.check?.result === 'pass' ? 'The state' : 'The replay diverged, and its state';
    const next = nearest ? `Did you mean "${nearest}"?` : 'Leave --path out to see its top.';
    throw usageError(`${state} has no "${path}" ${when}. ${next}`);
  }
}

// These jobs see and stop what any process is playing into this results folder.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Interrupted, usageError } from '../../errors.js';
import type { Live, LivePlan, LiveRun } from '../../formats/live-record.js';
import { didYouMean, matchName } from '../../game/nearest.js';
import { unalias } from '../../schedule/catalogue-file.js';
import { type Job, type JobOptions, runReadingJob } from '../../schedule/job.js';
import type { LiveEntry } from '../../store/live-files.js';

export function status(options: JobOptions = {}): Promise<Live> {
  return runReadingJob(options, async ({ store }) =>
    // A process that was killed left `live.json` saying that it is live.
    existsSync(store.buildsDir) ? store.live.publish() : store.live.summarize(),
  );
}

export interface PlanStatus {
  /** The live plans come first, and then those whose process died in the last hour. */
  plans: LivePlan[];
}

export async function planStatus(options: JobOptions = {}): Promise<PlanStatus> {
  const { plans, interrupted } = await status(options);
  return { plans: [...plans, ...interrupted.plans] };
}

export interface StopOptions extends JobOptions {
  /** It takes an id, the start of one, `last`, a scenario or `all`. Default: the only one that is live. */
  target?: string;
}

export interface StopResult {
  plans: LivePlan[];
  runs: LiveRun[];
  /** These ids were asked to stop, and had not when the wait was over. */
  pending: string[];
}

/** Ends runs as `aborted`. A run's plan goes on, except under `all`. A plan's id stops that plan. */
export function stop({ target, ...options }: StopOptions = {}): Promise<StopResult> {
  return runReadingJob(options, (job) => {
    const { alive } = job.store.live.entries();
    if (target?.toLowerCase() === 'all') return stopCommands(job, alive);
    const runs = alive.flatMap((entry) => entry.runs);
    const owning = (id: string) => alive.filter(({ ids }) => ids.includes(id));
    const plans = alive.flatMap((entry) => entry.plans);
    // An exploration has no live runs, so it is chosen as a run is.
    const isSearch = ({ kind }: LivePlan) => kind === 'exploration';
    const others = plans.filter((it) => !isSearch(it));
    const chosen = choose(job, target, [...runs, ...plans.filter(isSearch)], others, 'run');
    const plan = chosen.find((it) => 'kind' in it);
    return plan ? stopCommands(job, owning(plan.id)) : stopRuns(job, alive, chosen as LiveRun[]);
  });
}

/** Stops a plan, comparison or sweep with its runs, and whatever else its command had yet to play. */
export function planStop({ target, ...options }: StopOptions = {}): Promise<StopResult> {
  return runReadingJob(options, (job) => {
    const planning = job.store.live.entries().alive.filter(({ ids }) => ids.length > 0);
    if (target?.toLowerCase() === 'all') return stopCommands(job, planning);
    // A sweep and its cell are one command, so with no target they are one choice.
    const plans = planning.flatMap((entry) =>
      target === undefined ? entry.plans.slice(0, 1) : entry.plans,
    );
    const ids = choose(job, target, plans, [], 'plan').map(({ id }) => id);
    const owners = planning.filter((entry) => entry.ids.some((id) => ids.includes(id)));
    return stopCommands(job, owners);
  });
}

/** A scenario's name wins over an id. `also` can be chosen by id only. */
function choose<T extends LiveRun | LivePlan, U extends LivePlan>(
  { store }: Job,
  typed: string | undefined,
  live: T[],
  also: U[],
  what: string,
): (T | U)[] {
  const target = typed && unalias(store.dir, typed);
  const list = (items: (T | U)[]) =>
    items
      .map((it) => `\n  ${it.id}  ${it.scenario}${'seed' in it ? ` seed=${it.seed}` : ''}`)
      .join('');
  if (target === undefined) {
    if (live.length <= 1) return live;
    throw usageError(
      `${live.length} ${what}s are live. Name one by its id, or a scenario, or all:${list(live)}`,
    );
  }
  const scenarios = live.map((it) => it.scenario);
  const scenario = matchName(target, scenarios);
  if (scenario !== undefined) return live.filter((it) => it.scenario === scenario);
  const prefix = target.trim().toLowerCase();
  if (prefix === 'last')
    return live.toSorted((a, b) => (a.startedAt < b.startedAt ? 1 : -1)).slice(0, 1);
  const found = [...live, ...also].filter(({ id }) => prefix !== '' && id.startsWith(prefix));
  if (found.length === 1) return found;
  if (found.length > 1)
    throw usageError(`"${target}" starts more than one id. Type more of it:${list(found)}`);
  const names = [...live, ...also].flatMap((it) => [it.id, it.scenario]);
  const advice = didYouMean(target, names);
  throw usageError(
    `No live ${what} is "${target}". It may have ended. ${advice || '`runback history` lists those.'}`,
  );
}

function stopCommands(job: Job, entries: LiveEntry[]): Promise<StopResult> {
  for (const entry of entries) job.store.live.askToStop(entry, 'all');
  const names = entries.map(({ name }) => name);
  const asked = {
    plans: entries.flatMap(({ plans }) => plans),
    runs: entries.flatMap(({ runs }) => runs),
  };
  return waitForStop(job, asked, (alive) =>
    alive
      .filter(({ name }) => names.includes(name))
      .flatMap(({ name, ids, runs }) => ids[0] ?? runs[0]?.id ?? name),
  );
}

function stopRuns(job: Job, entries: LiveEntry[], runs: LiveRun[]): Promise<StopResult> {
  const ids = runs.map(({ id }) => id);
  const among = ({ runs: own }: LiveEntry) =>
    own.map(({ id }) => id).filter((id) => ids.includes(id));
  for (const entry of entries) for (const id of among(entry)) job.store.live.askToStop(entry, id);
  return waitForStop(job, { plans: [], runs }, (alive) => alive.flatMap(among));
}

const WAIT_MS = 10_000;

/** Returns once the records and summaries are written, so that `show` has them. */
async function waitForStop(
  job: Job,
  asked: Omit<StopResult, 'pending'>,
  stillLive: (alive: LiveEntry[]) => string[],
): Promise<StopResult> {
  const deadline = performance.now() + WAIT_MS;
  for (;;) {
    const pending = stillLive(job.store.live.entries().alive);
    if (pending.length === 0 || performance.now() > deadline) return { ...asked, pending };
    if (job.signal.aborted) throw new Interrupted();
    await sleep(25);
  }
}

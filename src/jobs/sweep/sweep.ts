import { RunbackError, usageError } from '../../errors.js';
import type { PlanRecord } from '../../formats/plan-record.js';
import type { SweepRecord } from '../../formats/sweep-record.js';
import type { Options } from '../../game/contract.js';
import { LIMIT_NAMES, type Limits } from '../../game/limits.js';
import type { Request } from '../../game/request.js';
import { chooseSeeds, type SampleOptions } from '../../game/sample.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import { LIKELY_WORKERS } from '../../schedule/job-workers.js';
import type { LiveOptions } from '../../schedule/live-registration.js';
import type { LogOptions } from '../../schedule/log-and-debug.js';
import { checkTotal } from '../../schedule/total-and-concurrency.js';
import { hash } from '../../state/hash.js';
import type { Json } from '../../state/json.js';
import { newSweepId } from '../../store/ids.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { chooseScan, type MotionOptions } from '../plan/choose-scan.js';
import {
  askedOf,
  draftPlan,
  type PlanSettings,
  type ResolvedPlan,
  resolvePlan,
} from '../plan/draft-plan.js';
import { splitScenarios } from '../scenarios.js';
import { requestOf } from '../start.js';
import { chooseMeasure, type MeasureOptions, measurableBy } from '../summary/choose-measure.js';
import { cellOf } from './cell.js';
import { playSweep, type SweepListeners } from './play-sweep.js';
import { type Axis, type Choice, parseVary, resolveAxes, type Vary } from './vary.js';

export interface SweepOptions
  extends JobOptions,
    Request,
    SampleOptions,
    SweepListeners,
    MeasureOptions,
    MotionOptions,
    LiveOptions,
    LogOptions,
    Pick<PlanSettings, 'keep' | 'isolate'> {
  /** It takes `['level=18..24:2', 'ilvl=@gear']`, or `{ level: [18, 20] }`. */
  vary: Vary;
}

/** Plays a plan for each combination of values, all on the same seeds. */
export async function sweep(options: SweepOptions): Promise<SweepRecord> {
  const typed = parseVary(options.vary);
  return runJob(options, async (job) => {
    if (!job.queue) job.workers.startSpares(LIKELY_WORKERS);
    const worker = await job.startCurrentWorker();
    const request = requestOf(options);
    if (await splitScenarios(worker, request)) {
      throw usageError('A sweep plays one scenario. Name one.');
    }
    const axes = await resolveAxes(worker, typed, request);
    const requests = await resolveCells(job, worker, axes, request);
    const { total, seed } = requests[0] as ResolvedPlan;
    checkTotal(job, total * requests.length, `A sweep of ${requests.length} cells`);
    const { keep, isolate, sample, by, onStart, onProgress } = options;
    const trials = [...new Set([requests[0], requests.at(-1)] as ResolvedPlan[])].map((setup) => ({
      worker,
      setup,
    }));
    const measure = await chooseMeasure(by, measurableBy(trials));
    const scan = chooseScan(job, worker, options.motion || measure.kind === 'finding');
    const sweepId = newSweepId();
    const settings = {
      keep,
      isolate,
      ...chooseSeeds({ seed, sample }, total),
      scan,
      measure: measure.kind === 'rate' ? undefined : measure,
      sweepId,
    };
    const plans = requests.map((cell) => draftPlan(job, worker, cell, settings));
    const asked = { ...plans[0]?.asked, ...askedOf(request), by };
    const draft = {
      ...draftSweep(sweepId, axes, plans),
      asked,
      keep,
      by: measure.name,
      measure,
      scan,
    };
    for (const [at, { values }] of draft.cells.entries()) {
      const { origin } = plans[at] as PlanRecord;
      if (origin) origin.cell = { sweep: sweepId, values };
    }
    return playSweep(job, worker, draft, plans, { onStart, onProgress });
  });
}

const isLimit = (name: string): name is keyof Limits => (LIMIT_NAMES as string[]).includes(name);

/** The last axis varies fastest. */
function combinations<T>(axes: Axis<T>[]): [name: string, item: T][][] {
  return axes.reduce<[string, T][][]>(
    (cells, { name, items }) =>
      cells.flatMap((cell) => items.map((item): [string, T][] => [...cell, [name, item]])),
    [[]],
  );
}

async function resolveCells(job: Job, worker: WorkerClient, axes: Axis[], request: Request) {
  const resolved: ResolvedPlan[] = [];
  const spell = ([name, choice]: [string, Choice]) =>
    `${name}=${'text' in choice ? choice.text : JSON.stringify(choice.value)}`;
  const refusalOf = (asked: Request) =>
    resolvePlan(job, worker, asked).then(
      () => undefined,
      (error: Error) => error.message,
    );
  for (const cell of combinations(axes)) {
    const words = [...(request.words ?? [])];
    const options = { ...request.options };
    for (const [name, choice] of cell) {
      if ('value' in choice && !isLimit(name)) options[name] = choice.value;
      else words.push(spell([name, choice]));
    }
    try {
      resolved.push(await resolvePlan(job, worker, { ...request, words, options }));
    } catch (error) {
      // A mistake in the other words is no one cell's.
      if (!(error instanceof RunbackError) || error.message === (await refusalOf(request)))
        throw error;
      throw error.prefixed(`The cell ${cell.map(spell).join(' ')} cannot be played. `);
    }
  }
  return resolved;
}

function draftSweep(id: string, axes: Axis[], plans: PlanRecord[]): SweepRecord {
  let stride = plans.length;
  const read = axes.map(({ name, items }): Axis<Json> => {
    stride /= items.length;
    // The values are as the game read them: `on` is true, and `RARE` is "rare".
    const values = items.map((_, index) => {
      const { limits, options } = plans[index * stride] as PlanRecord;
      return (isLimit(name) ? limits[name] : (options[name] ?? null)) as Json;
    });
    const hashes = values.map((value) => hash(value));
    const twice = hashes.findIndex((it, index) => hashes.indexOf(it) < index);
    if (twice < 0) return { name, items: values };
    const problem = `${name} has ${JSON.stringify(values[twice])} twice. Keep one.`;
    throw usageError(`--vary ${problem}`, name, problem);
  });
  const [first] = plans as [PlanRecord];
  const { schema, state, game, build, node, scenario, seed, sample, total, concurrent } = first;
  const fixed = (values: Options = {}) =>
    Object.fromEntries(
      Object.entries(values).filter(([option]) => !axes.some(({ name }) => name === option)),
    );
  return {
    ...{ schema, id, state, game, build, node, scenario, seed, total, concurrent },
    ...(sample !== undefined && { sample }),
    options: fixed(first.options),
    origin: { changed: fixed(first.origin?.changed) },
    vary: read.map(({ name, items }) => ({ option: name, values: items })),
    cells: combinations(read).map((cell, index) =>
      cellOf(Object.fromEntries(cell), plans[index] as PlanRecord),
    ),
    warnings: [],
    pid: first.pid,
    startedAt: first.startedAt,
    durationMs: 0,
  };
}

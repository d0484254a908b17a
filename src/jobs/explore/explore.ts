import type { Warning } from '../../errors.js';
import { type ExplorationRecord, spentOf } from '../../formats/exploration-record.js';
import type { Candidate, SearchProgress, SearchTotals } from '../../formats/search.js';
import { seedOrder } from '../../game/sample.js';
import { type Job, runJob } from '../../schedule/job.js';
import type { PlanProgress } from '../../schedule/live-registration.js';
import { searchGame } from '../../schedule/search/search-game.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { storeFirstLines } from '../store-first-lines.js';
import { makeCaseFolder } from './cases.js';
import { playForRecord } from './confirm.js';
import { draftExploration, type ExploreOptions } from './draft-exploration.js';
import { Finds } from './finds.js';
import { zoneMaps } from './zone-maps.js';

/** Progress is stored ever more rarely, so a day's search adds about fifty lines. */
const STORE_PROGRESS = { firstMs: 2000, factor: 1.25 };

/** Searches a game for faults, symptoms and a win. A stopped search gives what it has found. */
export function explore(options: ExploreOptions = {}): Promise<ExplorationRecord> {
  const warnings: Warning[] = [];
  const onWarning = (warning: Warning) => {
    warnings.push(warning);
    options.onWarning?.(warning);
  };
  return runJob({ ...options, onWarning }, async (job) => {
    const worker = await job.startCurrentWorker();
    const record = { ...(await draftExploration(job, worker, options)), warnings };
    const cases = options.out === undefined ? undefined : { out: options.out, cwd: options.cwd };
    if (cases) makeCaseFolder(cases);
    await storeFirstLines(job, 'explorations', [record]);
    options.onStart?.(structuredClone(record));

    const startMs = performance.now();
    let storeAtMs = STORE_PROGRESS.firstMs;
    const report = (mustStore: boolean) => {
      record.durationMs = Math.round(performance.now() - startMs);
      if (mustStore || record.durationMs >= storeAtMs) {
        job.store.append('explorations', record);
        storeAtMs = Math.max(storeAtMs, record.durationMs * STORE_PROGRESS.factor);
      }
      if (record.state === 'running') options.onProgress?.(structuredClone(record));
    };
    const finds = new Finds(job, record, worker, { cases, onChange: () => report(true) });
    const hide = job.registration.show('exploration', record, () => liveProgress(record));
    let state: ExplorationRecord['state'] = 'interrupted';
    try {
      const totals = await search(job, worker, record, finds, () => report(false));
      await followFurthest(worker, record, finds, totals);
      if (!job.signal.aborted) state = 'completed';
    } finally {
      record.state = state;
      report(true);
      hide();
    }
    return record;
  });
}

async function search(
  job: Job,
  worker: WorkerClient,
  record: ExplorationRecord,
  finds: Finds,
  onProgress: () => void,
): Promise<SearchTotals> {
  const { scenario, options, limits, budget, concurrent, stopAt } = record;
  const stop = new AbortController();
  const isFound = () => (stopAt === 'win' ? record.won !== null : record.faults.length > 0);
  const onFound = async (candidate: Candidate) => {
    // To last until an endless game's time limit is no win.
    if (candidate.kind === 'win' && candidate.ending.lasted) return;
    // `settled` throws the error, once the search has stopped.
    const taken = finds.add(candidate).catch(() => stop.abort());
    if (candidate.kind !== stopAt) return;
    await taken;
    if (isFound()) stop.abort();
  };
  const { seedAt } = seedOrder(record);
  const searching = searchGame(job, {
    worker,
    setup: { scenario, options, limits },
    seeds: Array.from({ length: record.total }, (_, position) => seedAt(position)),
    concurrent,
    budgetMs: budget.seconds === null ? undefined : budget.seconds * 1000,
    ticks: budget.ticks ?? undefined,
    signal: stop.signal,
    onFound,
    onProgress(progress) {
      noteProgress(record, progress);
      onProgress();
    },
  });
  const totals = await searching.finally(() => finds.settled());
  noteProgress(record, totals);
  record.endedBy = stopAt && stop.signal.aborted ? stopAt : totals.endedBy;
  return totals;
}

function noteProgress(record: ExplorationRecord, progress: SearchProgress): void {
  const { ticks, states, lastNewAt, stillFinding, seeds, returns, loadDisagreed } = progress;
  Object.assign(record, { ticks, states, lastNewAt, stillFinding, seeds, returns, loadDisagreed });
  if (!progress.furthest) return;
  const { log, botTicks, ...furthest } = progress.furthest;
  record.furthest = furthest;
}

/** Stores the way to the furthest point as a run, and maps the zones of its seed. */
async function followFurthest(
  { game }: WorkerClient,
  record: ExplorationRecord,
  finds: Finds,
  { furthest, reached }: SearchTotals,
): Promise<void> {
  if (!furthest || !record.furthest) return;
  if (!record.won) {
    const replay = await finds.replayOf(furthest);
    const played = await playForRecord(record.id, replay);
    if (played.record.fault) await finds.takeFaultOf(played, replay);
    else {
      finds.store(played);
      record.furthest.run = played.record.id;
    }
  }
  if (!game.hooks.includes('agents') || !game.hooks.includes('terrain')) return;
  const replay = await finds.replayOf(furthest);
  const { observed } = await replay.play({ observers: { terrains: true } });
  record.maps = zoneMaps(furthest.seed, observed.terrains ?? [], reached);
}

function liveProgress(record: ExplorationRecord): PlanProgress {
  const { done, total, unit } = spentOf(record);
  const { states, furthest, scoreMetric, faults } = record;
  return {
    ...{ finished: done, total, successes: 0, rate: null, interval: null, faults: faults.length },
    explored: { unit, states, furthest, scoreMetric },
  };
}

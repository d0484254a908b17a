// Confirms, shrinks and stores a search's candidates one at a time, while the search goes on.

import { RunbackError } from '../../errors.js';
import { describeBlocked } from '../../formats/blocked-requests.js';
import type { ExplorationRecord, FoundRun, Unconfirmed } from '../../formats/exploration-record.js';
import { describeUnheld, isUnheld, nameUse } from '../../formats/real-time.js';
import type { Fault } from '../../formats/run-record.js';
import type { Candidate, Route } from '../../formats/search.js';
import { allowPatternOf, type Symptom } from '../../formats/symptom.js';
import { Replay } from '../../replay/replay.js';
import type { Job } from '../../schedule/job.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import { callsTo } from '../shrink/reproduce.js';
import { shrinkReplay } from '../shrink/shrink-replay.js';
import { type CaseFolder, writeCase } from './cases.js';
import { faultOf, type Goal, goalOf, isSameCause, playForRecord, symptomLike } from './confirm.js';
import { ShrinkAllowance } from './shrink-allowance.js';

export class Finds {
  private readonly job: Job;
  private readonly record: ExplorationRecord;
  private readonly source: WorkerClient;
  private readonly cases: CaseFolder | undefined;
  private readonly onChange: () => void;
  private readonly allowance: ShrinkAllowance;
  private readonly confirmed = new Set<string>();
  private readonly unconfirmed = new Map<string, Unconfirmed>();
  private worker: Promise<WorkerClient> | undefined;
  private queue: Promise<void> = Promise.resolve();

  /** What is found goes into `record`. `source` has the build. */
  constructor(
    job: Job,
    record: ExplorationRecord,
    source: WorkerClient,
    { cases, onChange }: { cases?: CaseFolder; onChange(): void },
  ) {
    this.job = job;
    this.record = record;
    this.source = source;
    this.cases = cases;
    this.onChange = onChange;
    this.allowance = new ShrinkAllowance(record.budget, source.game, job.signal);
  }

  /** Resolves once this candidate and all before it are dealt with. */
  add(candidate: Candidate): Promise<void> {
    this.queue = this.queue.then(() => this.take(candidate));
    return this.queue;
  }

  settled(): Promise<void> {
    return this.queue;
  }

  /** The replay's worker outlives Ctrl-C, so that what was found by then is kept. */
  async replayOf({ seed, log, ticks }: Route): Promise<Replay> {
    const { scenario, options, limits } = this.record;
    this.worker ??= this.job.startWorker(this.source.build, new AbortController().signal);
    const setup = { scenario, seed, options, limits };
    return new Replay(await this.worker, { setup, log, lastTick: ticks });
  }

  private async take(candidate: Candidate): Promise<void> {
    const { cause } = candidate;
    if (this.confirmed.has(cause)) return;
    const goal = goalOf(candidate);
    const whole = await this.replayOf({ ...candidate, ticks: goal.calls });
    const first = await playForRecord(this.record.id, whole, goal.request(whole));
    const isShown = goal.isShown(first);
    if (isShown) {
      this.confirmed.add(cause);
      this.unconfirmed.delete(cause);
      await this.keep(candidate, goal, whole, first);
    } else if (!this.unconfirmed.has(cause)) this.unconfirmed.set(cause, unconfirmedOf(candidate));
    this.record.unconfirmed = [...this.unconfirmed.values()];
    this.onChange();
    if (!isShown) await this.takeFaultOf(first, whole);
  }

  /** A replay that was meant to show something else may meet a fault, and that one is real. */
  async takeFaultOf(played: PlayedRun, replay: Replay): Promise<void> {
    const fault = faultOf(played);
    if (!fault || this.has(fault)) return;
    const { verdict, reason, seed, ticks } = played.record;
    const route = { seed, ticks, log: replay.source.log as Route['log'], botTicks: 0 };
    const candidate: Candidate = {
      ...route,
      kind: 'fault',
      cause: reason,
      ending: { verdict, reason, fault },
    };
    const goal = goalOf(candidate);
    await this.keep(candidate, goal, replay.with({ lastTick: goal.calls }), played);
    this.onChange();
  }

  /** Stores a run, and warns once of what its page could not reach or hold still. */
  store(played: PlayedRun): void {
    const { blockedRequests, realTimeUses = [] } = played.record;
    const unheld = realTimeUses.filter(isUnheld).map(nameUse);
    this.job.store.appendRuns(this.record.id, [played]);
    const isNew = (code: string) => !this.record.warnings.some((it) => it.code === code);
    if (blockedRequests && isNew('no_network'))
      this.job.warn({ code: 'no_network', message: describeBlocked(blockedRequests) });
    if (unheld.length > 0 && isNew('real_time'))
      this.job.warn({ code: 'real_time', message: describeUnheld(unheld) });
  }

  private has(fault: Fault): boolean {
    return this.record.faults.some((known) => isSameCause(known, fault));
  }

  private async keep(candidate: Candidate, goal: Goal, whole: Replay, first: PlayedRun) {
    const { record } = this;
    if (candidate.kind === 'fault' && this.has(first.record.fault as Fault)) return;
    const { replay, played, shrunk } = await this.shrink(goal, whole, first);
    const { id: run, seed, ticks, verdict, fault } = played.record;
    // The bot meets its own fault again by itself, as in any run of its own.
    const isBots = fault?.hook === 'bot' && candidate.botTicks >= ticks;
    this.store(isBots ? { ...played, recordingText: undefined } : played);
    const inputs = replay.source.log?.inputs.length ?? 0;
    const found: FoundRun = {
      seed,
      run,
      ticks: fault && candidate.kind === 'fault' ? callsTo(fault) : ticks,
      inputs,
      shrunk,
    };
    if (candidate.kind === 'symptom') {
      const symptom = symptomLike(candidate.symptom, played.record) as Symptom;
      record.symptoms.push({ ...symptom, ...found });
    } else if (!fault) record.won = found;
    else {
      const entry = { verdict, ...fault, ...found, file: null as string | null };
      record.faults.push(entry);
      entry.file = await this.writeCase(replay.with({ lastTick: fault.tick, fault }), fault, run);
    }
  }

  private async shrink(goal: Goal, whole: Replay, first: PlayedRun) {
    const asFound = { replay: whole, played: first, shrunk: 'not' as const };
    const mayGoOn = this.allowance.begin();
    if (!goal.aim || !mayGoOn(0)) return asFound;
    const { smallest: replay, finished } = await shrinkReplay(whole, goal.aim, {
      calls: goal.calls,
      wholeMs: first.record.durationMs,
      onTry: ({ length }) => mayGoOn(length),
    });
    const played = await playForRecord(this.record.id, replay, goal.request(replay));
    const shrunk = finished ? ('minimal' as const) : ('partly' as const);
    return goal.isShown(played) ? { replay, played, shrunk } : asFound;
  }

  /** The fault is stored as a run already, so a case that cannot be written ends nothing. */
  private async writeCase(replay: Replay, fault: Fault, run: string): Promise<string | null> {
    if (!this.cases) return null;
    try {
      return await writeCase(this.cases, replay, fault);
    } catch (error) {
      if (!(error instanceof RunbackError)) throw error;
      this.job.warn({ code: 'no_case', message: `${run} has no case. ${error.message}` });
      return null;
    }
  }
}

function unconfirmedOf(candidate: Candidate): Unconfirmed {
  const { kind, seed, ticks } = candidate;
  const [message, site = null] =
    kind === 'symptom'
      ? [allowPatternOf(candidate.symptom), candidate.symptom.site]
      : [candidate.ending.reason.split('\n')[0] || 'won', candidate.ending.fault?.site];
  const hook = kind === 'symptom' ? undefined : candidate.ending.fault?.hook;
  return { kind, message, site, hook, seed, ticks };
}

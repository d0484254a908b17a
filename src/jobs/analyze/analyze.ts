import { frameMsOf } from '../../formats/cost.js';
import type { RunRecord } from '../../formats/run-record.js';
import { invalidSnapshot } from '../../formats/snapshot.js';
import type { MotionSettings } from '../../game/config.js';
import { sortFindings } from '../../motion/finding.js';
import { mergeMotion } from '../../motion/settings.js';
import { windowTicks } from '../../play/detect.js';
import type { MappedFindings } from '../../play/observers/findings.js';
import { isOneWay } from '../../play/session.js';
import { openTarget } from '../../replay/open.js';
import { Replay } from '../../replay/replay.js';
import { symptomsOf } from '../../replay/symptoms.js';
import { type Job, runJob } from '../../schedule/job.js';
import { confirm, timingRequest } from '../../schedule/slow-ticks.js';
import type { Json } from '../../state/json.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { ObserverSettings } from '../../workers/observers.js';
import { checkFit, checkOptions } from './check-options.js';
import { firstPass, verifyAndLocate } from './locate.js';
import { playOn } from './play-on.js';
import type { AnalyzeFinding, AnalyzeOptions, AnalyzeResult } from './types.js';

/** Checks that a snapshot or a run still replays, and finds the agents that are stuck in it. */
export function analyze(options: AnalyzeOptions): Promise<AnalyzeResult> {
  return runJob(options, async (job) => {
    checkOptions(options);
    const replay = await openTarget(job, options);
    checkFit(replay, options);
    return new Analysis(job, replay, options).run();
  });
}

class Analysis {
  private readonly job: Job;
  private readonly replay: Replay;
  private readonly options: AnalyzeOptions;
  private readonly settings: MotionSettings;
  private readonly windowTicks: number;
  private readonly result: AnalyzeResult;

  constructor(job: Job, replay: Replay, options: AnalyzeOptions) {
    const { worker, source } = replay;
    const { setup, log, lastTick = 0, fault, run, origin: { file, build, node } = {} } = source;
    const has = (hook: keyof AnalyzeResult['hooks']) => worker.game.hooks.includes(hook);
    this.job = job;
    this.replay = replay.with({ skipMetrics: true, checkpoints: log ? source.checkpoints : [] });
    this.options = options;
    this.settings = mergeMotion(job.project.config.motion, options.motion);
    this.windowTicks = windowTicks(this.settings, worker.game.ticksPerSecond);
    this.result = {
      replay: { result: 'skipped', differences: [] },
      findings: [],
      mode: options.ahead ? 'ahead' : options.replay === false ? 'capture' : 'replay',
      ...(run ? { run: run.id } : { file }),
      game: worker.game.name,
      ticksPerSecond: worker.game.ticksPerSecond,
      hooks: { load: has('load'), agents: has('agents'), terrain: has('terrain'), bot: has('bot') },
      ...(isOneWay(worker.game) && { oneWay: true }),
      build: worker.build.hash,
      scenario: setup.scenario,
      seed: setup.seed,
      options: setup.options,
      tick: options.tick ?? lastTick,
      inputs: log?.ticks.length ?? null,
      liveAgents: null,
      stateFrom: null,
      recorded: { tick: lastTick, build, node, fault },
      ending: run && { verdict: run.verdict, reason: run.reason },
      ...(run?.symptoms && !options.current && { symptoms: run.symptoms, symptomsFrom: 'record' }),
      problems: [],
    };
  }

  async run(): Promise<AnalyzeResult> {
    const { result } = this;
    const isEnd = result.tick === result.recorded.tick;
    const state = isEnd ? this.replay.source.snapshot?.state : undefined;
    const loaded = state !== undefined && result.hooks.load && (await this.inspectSnapshot(state));
    if (result.mode === 'capture') {
      if (loaded) this.noteFault(loaded.record);
      return result;
    }
    this.options.onCapture?.({ ...result, problems: [...result.problems] });
    if (result.mode === 'replay') await this.replayFromSeed();
    else await this.playAhead(state ?? (await this.reachState(isEnd)));
    await this.watchForSymptoms();
    await this.confirmSlowTick();
    return result;
  }

  private async watchForSymptoms(): Promise<void> {
    const { result } = this;
    // A fault that ends the process would take its whole time again.
    const isFatal = ['hang', 'memory', 'exit'].includes(result.fault?.kind ?? '');
    if (result.symptoms || result.mode !== 'replay' || isFatal) return;
    result.symptoms = await symptomsOf(this.replay);
    result.symptomsFrom = 'replay';
  }

  /** A plan leaves a slow stretch unconfirmed where playing it again would take too long. */
  private async confirmSlowTick(): Promise<void> {
    const { replay, result } = this;
    const stretch = replay.source.run?.cost?.unconfirmed;
    if (!stretch || result.replay.result !== 'pass') return;
    const plain = replay.with({ checkpoints: undefined });
    const slowTick = await confirm(
      [stretch],
      async (within) => (await plain.play(timingRequest(within))).observed.cost?.suspects,
      frameMsOf(result.ticksPerSecond) ?? Infinity,
    );
    result.slowTick = slowTick ?? null;
  }

  private async inspectSnapshot(state: Json): Promise<PlayedRun> {
    const { tick } = this.result;
    const played = await this.play(this.fromState(state, tick), { tick, standing: true });
    const { fault } = played.record;
    if (fault?.hook === 'load') {
      const problem = fault.message.replaceAll(/\s*\n\s*/g, ' ');
      throw invalidSnapshot(`load() rejects its state: ${problem}`);
    }
    this.gather(played, 'capture', true);
    return played;
  }

  private async replayFromSeed(): Promise<void> {
    const { job, replay, result } = this;
    const { tick } = result;
    const motionFrom = Math.max(0, tick - this.windowTicks + 1);
    const sparse = replay.with({ checkpoints: firstPass(replay.source.checkpoints) });
    const standing = result.stateFrom === null;
    const played = await this.play(sparse, { tick, motionFrom, checkReadOnly: true, standing });
    const check = await verifyAndLocate(job, replay, played, {
      allowNewFields: this.options.allowNewFields,
      onTick: (at) => this.options.onProgress?.({ tick: at, ticks: result.recorded.tick }),
    });
    result.replay = check;
    this.noteFault(played.record);
    this.gather(played, 'replay', check.result === 'pass' || (check.lastGoodTick ?? -1) >= tick);
    this.noteWindow(played, motionFrom);
    const isShort = result.window?.full === false && tick === result.recorded.tick;
    if (!isShort || !replay.source.snapshot || result.fault || check.result !== 'pass') return;
    const later = await playOn(replay, this.settings, result.findings);
    if (!later) return;
    result.playedOn = later.window;
    this.addFindings(later, 'ahead', true);
  }

  /** Replays to the state from which to play ahead. There is none if the replay diverges. */
  private async reachState(isEnd: boolean): Promise<Json | undefined> {
    const { job, result } = this;
    const { tick } = result;
    const { source } = this.replay;
    const checkpoints = firstPass(source.checkpoints).filter((point) => point.tick <= tick);
    const { fault, run } = isEnd ? source : {};
    const part = this.replay.with({ lastTick: tick, fault, run, snapshot: undefined });
    const played = await this.play(
      part.with({ checkpoints }),
      { tick, standing: true },
      { capture: { atTick: tick } },
    );
    const check = await verifyAndLocate(job, part, played, this.options);
    const state = check.result === 'pass' ? played.observed.capture : undefined;
    this.gather(played, 'replay', check.result === 'pass');
    if (state === undefined) {
      result.replay = check;
      this.noteFault(played.record);
    }
    return state;
  }

  private async playAhead(state: Json | undefined): Promise<void> {
    if (state === undefined) return;
    const { bot = false } = this.options;
    const { tick } = this.result;
    const until = tick + this.windowTicks;
    const findings = { tick: until, motionFrom: tick + 1, standing: false };
    const played = await this.play(this.fromState(state, until, bot), findings);
    this.noteFault(played.record);
    this.gather(played, 'ahead', true);
    this.noteWindow(played, tick + 1, { bot });
  }

  private fromState(state: Json, lastTick: number, bot = false): Replay {
    const { worker, source } = this.replay;
    const from = { tick: this.result.tick, state };
    const log = bot ? undefined : { ticks: [], inputs: [] };
    return new Replay(worker, { setup: source.setup, from, log, lastTick, skipMetrics: true });
  }

  /** If looking for findings makes a hook fail, this plays again without looking, and says why. */
  private async play(
    replay: Replay,
    wanted: Omit<NonNullable<ObserverSettings['findings']>, 'settings'>,
    more?: ObserverSettings,
  ): Promise<PlayedRun> {
    const { onProgress } = this.options;
    const from = replay.source.from?.tick ?? 0;
    let ticks = (replay.source.lastTick ?? 0) - from;
    const observers = { ...more, progress: (onProgress && ticks > 0) || undefined };
    const progress = (reached: number) => {
      ticks = Math.max(ticks, reached - from);
      onProgress?.({ tick: reached - from, ticks });
    };
    const findings = { settings: this.settings, ...wanted };
    const played = await replay.play({ observers: { ...observers, findings } }, { progress });
    const { fault, reason } = played.record;
    if (fault?.hook !== 'agents' && fault?.hook !== 'terrain') return played;
    const again = await replay.play({ observers }, { progress });
    again.observed.findings = { problem: `${fault.hook}() failed: ${reason}` };
    return again;
  }

  private noteFault({ fault, reason }: RunRecord): void {
    if (fault) Object.assign(this.result, { fault, reason });
  }

  private noteWindow({ observed: { findings } }: PlayedRun, from: number, more = {}): void {
    if (!findings?.motion) return;
    const to = findings.tick as number;
    this.result.window = { from, to, full: to - from + 1 >= this.windowTicks, ...more };
  }

  private gather(
    { observed }: PlayedRun,
    source: AnalyzeFinding['source'],
    trusted: boolean,
  ): void {
    const { result } = this;
    const { standing, motion, liveAgents = null, problem } = observed.findings ?? {};
    if (observed.findings?.hasNoAgents) result.hooks.agents = false;
    // The first failure of a hook says all that its later ones would.
    if (problem && result.problems.length === 0) result.problems.push(problem);
    if (source !== 'ahead') {
      result.liveAgents ??= liveAgents;
      if (standing) result.stateFrom = source;
    }
    if (standing) this.addFindings(standing, source, trusted);
    if (motion) this.addFindings(motion, source, trusted);
  }

  private addFindings(
    { findings, map }: MappedFindings,
    source: AnalyzeFinding['source'],
    trusted: boolean,
  ): void {
    const { result } = this;
    const added = findings.map((finding) => ({ ...finding, source, trusted }));
    result.findings = sortFindings([...result.findings, ...added]);
    if (added.length > 0 && result.findings[0] === added[0]) result.map = map;
  }
}

import { usageError } from '../../errors.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import type { MotionSettings } from '../../game/config.js';
import type { Options } from '../../game/contract.js';
import type { SetupOutline } from '../../game/outline.js';
import { type Finding, sortFindings } from '../../motion/finding.js';
import { mergeMotion, motionProblem } from '../../motion/settings.js';
import { type MapExcerpt, windowTicks } from '../../play/detect.js';
import type { MappedFindings } from '../../play/observers/findings.js';
import { openSubject, type Subject } from '../../replay/open-replay.js';
import { invalidSnapshot } from '../../replay/read-snapshot.js';
import { observing } from '../../replay/replay-request.js';
import { type Job, type JobOptions, runJob } from '../../schedule/job.js';
import type { Json } from '../../state/json.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { ObserverSettings } from '../../workers/observers.js';
import type { PlayRequest } from '../../workers/protocol.js';
import { type AnalyzeCheck, checkReplay, firstPassCheckpoints } from './analyze-check.js';
import { playSubject, specFromSeed, specFromState } from './analyze-play.js';

export interface AnalyzeOptions extends JobOptions {
  /** A snapshot's path, or a run's id. */
  target: string;
  /** Which of the two `target` is. Default: a file, if it looks like a path or one has its name. */
  as?: 'run' | 'file';
  /** Look at the window that ends here, in place of the last. */
  tick?: number;
  /** False: look only at the captured state. */
  replay?: boolean;
  /** Play one window on from the captured state, in place of the replay. */
  ahead?: boolean;
  /** With `ahead`: the bot gives inputs. */
  bot?: boolean;
  /** Replay a run on today's code. A file always is. */
  current?: boolean;
  allowNewFields?: boolean;
  motion?: Partial<MotionSettings>;
  /** Receives all that is known before the replay, or the play ahead, starts. */
  onCapture?(soFar: AnalyzeResult): void;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export interface AnalyzeFinding extends Finding {
  source: 'capture' | 'replay' | 'ahead';
  /** False where it comes from a replay that had diverged. */
  trusted: boolean;
}

export interface AnalyzeResult {
  replay: AnalyzeCheck;
  /** The fault that was met, and its reason with the stack. */
  fault?: Fault;
  reason?: string;
  findings: AnalyzeFinding[];
  /** The tiles round the first finding. */
  map?: MapExcerpt;
  mode: 'replay' | 'ahead' | 'capture';
  file?: string;
  run?: string;
  game: string;
  ticksPerSecond: number | null;
  hooks: SetupOutline['hooks'];
  /** The build that was played. */
  build: string;
  scenario: string;
  seed: number;
  options: Options;
  /** The tick that was looked at. */
  tick: number;
  /** Null where there is no log, and the bot played the setup again. */
  inputs: number | null;
  liveAgents: number | null;
  /** Where `blocked` and `cluster` were looked for, if anywhere. */
  stateFrom: 'capture' | 'replay' | null;
  /** The ticks whose motion was watched. */
  window?: { from: number; to: number; full: boolean; bot?: boolean };
  recorded: { tick: number; build?: string; node?: string; fault?: Fault };
  /** How a stored run ended. */
  ending?: Subject['ending'];
  /** How `agents` or `terrain` failed. */
  problems: string[];
}

/** Checks that a snapshot or a run still replays, and finds the agents that are stuck in it. */
export function analyze(options: AnalyzeOptions): Promise<AnalyzeResult> {
  return runJob(options, async (job) => {
    checkOptions(options);
    const subject = await openSubject(job, options);
    checkFit(subject, options);
    return new Analysis(job, subject, options).run();
  });
}

function checkOptions({ ahead, replay, bot, motion }: AnalyzeOptions): void {
  if (ahead && replay === false)
    throw usageError('--ahead plays on from the capture, and --no-replay plays nothing. Keep one.');
  if (bot && !ahead) throw usageError('--bot has a use only with --ahead. A replay reads the log.');
  const problem = motionProblem(motion, 'motion');
  if (problem) throw usageError(problem);
}

function checkFit({ origin, outline, worker, tick: end }: Subject, options: AnalyzeOptions): void {
  const { ahead, bot, replay, tick = end } = options;
  const { name } = worker.game;
  if (tick > end) throw usageError(`--tick ${tick} is past the end, which is at tick ${end}.`);
  if (ahead && !outline.hooks.load) {
    throw usageError(
      `--ahead needs a load hook, and ${name} has none. Add load(saved), or leave --ahead out to replay from the seed.`,
    );
  }
  if (bot && !outline.hooks.bot) throw usageError(`--bot needs a bot hook, and ${name} has none.`);
  if (replay !== false) return;
  if ('run' in origin) {
    throw usageError(
      `A run holds no state, so only a replay reaches one. Leave --no-replay out, or write a file: \`runback snapshot ${origin.run} --out FILE\`.`,
    );
  }
  if (tick !== end)
    throw usageError(
      `The file holds the state at tick ${end}. Only a replay reaches tick ${tick}.`,
    );
}

class Analysis {
  private readonly job: Job;
  private readonly subject: Subject;
  private readonly options: AnalyzeOptions;
  private readonly settings: MotionSettings;
  private readonly windowTicks: number;
  private readonly result: AnalyzeResult;

  constructor(job: Job, subject: Subject, options: AnalyzeOptions) {
    const { origin, worker, outline, seed, log, recorded } = subject;
    const { build, node, fault } = recorded;
    this.job = job;
    this.subject = subject;
    this.options = options;
    this.settings = mergeMotion(job.project.config.motion, options.motion);
    this.windowTicks = windowTicks(this.settings, worker.game.ticksPerSecond);
    this.result = {
      replay: { result: 'skipped', differences: [] },
      findings: [],
      mode: options.ahead ? 'ahead' : options.replay === false ? 'capture' : 'replay',
      ...origin,
      game: worker.game.name,
      ticksPerSecond: worker.game.ticksPerSecond,
      hooks: outline.hooks,
      build: worker.build.hash,
      scenario: outline.scenario,
      seed,
      options: outline.options,
      tick: options.tick ?? subject.tick,
      inputs: log?.ticks.length ?? null,
      liveAgents: null,
      stateFrom: null,
      recorded: { tick: subject.tick, build, node, fault },
      ending: subject.ending,
      problems: [],
    };
  }

  async run(): Promise<AnalyzeResult> {
    const { subject, result } = this;
    const state = result.tick === subject.tick ? subject.capture?.state : undefined;
    const loaded = state !== undefined && result.hooks.load && (await this.surveyCapture(state));
    if (result.mode === 'capture') {
      if (loaded) this.noteFault(loaded.record);
      return result;
    }
    this.options.onCapture?.({ ...result, problems: [...result.problems] });
    if (result.mode === 'replay') await this.replay();
    else await this.ahead(state ?? (await this.reachState()));
    return result;
  }

  private async surveyCapture(state: Json): Promise<PlayedRun> {
    const { tick } = this.result;
    const played = await this.play(specFromState(this.subject, { tick, state }, tick), {
      findings: { settings: this.settings, tick, standing: true },
    });
    const { fault } = played.record;
    if (fault?.hook === 'load') {
      const problem = fault.message.replaceAll(/\s*\n\s*/g, ' ');
      throw invalidSnapshot(`load() rejects its state: ${problem}`);
    }
    this.gather(played, 'capture', true);
    return played;
  }

  private async replay(): Promise<void> {
    const { job, subject, result, settings } = this;
    const { tick } = result;
    const motionFrom = Math.max(0, tick - this.windowTicks + 1);
    const played = await this.play(specFromSeed(subject, firstPassCheckpoints(subject)), {
      capture: subject.capture && { atTick: subject.tick },
      findings: {
        settings,
        tick,
        motionFrom,
        checkReadOnly: true,
        standing: result.stateFrom === null,
      },
    });
    const check = await checkReplay(job, subject, played, {
      allowNewFields: this.options.allowNewFields,
      onTick: (at) => this.options.onProgress?.({ tick: at, ticks: subject.tick }),
    });
    result.replay = check;
    this.noteFault(played.record);
    this.gather(played, 'replay', check.result === 'pass' || (check.lastGoodTick ?? -1) >= tick);
    this.noteWindow(played, motionFrom);
  }

  /** For `ahead`, where nothing was captured at the tick. None if the replay goes astray. */
  private async reachState(): Promise<Json | undefined> {
    const { job, subject, result, settings } = this;
    const { tick } = result;
    const isEnd = tick === subject.tick;
    const checkpoints = firstPassCheckpoints(subject).filter((point) => point.tick <= tick);
    const recorded = { ...subject.recorded, fault: isEnd ? subject.recorded.fault : undefined };
    const run = isEnd ? subject.run : undefined;
    const part = { ...subject, tick, recorded, run, capture: undefined };
    const played = await this.play(specFromSeed(part, checkpoints), {
      capture: { atTick: tick },
      findings: { settings, tick, standing: true },
    });
    const check = await checkReplay(job, part, played, this.options);
    const state = check.result === 'pass' ? played.observed.capture : undefined;
    this.gather(played, 'replay', check.result === 'pass');
    if (state === undefined) {
      result.replay = check;
      this.noteFault(played.record);
    }
    return state;
  }

  private async ahead(state: Json | undefined): Promise<void> {
    if (state === undefined) return;
    const { bot = false } = this.options;
    const { tick } = this.result;
    const until = tick + this.windowTicks;
    const request = specFromState(this.subject, { tick, state }, until);
    const played = await this.play(bot ? { ...request, inputs: undefined } : request, {
      findings: { settings: this.settings, tick: until, motionFrom: tick + 1, standing: false },
    });
    this.noteFault(played.record);
    this.gather(played, 'ahead', true);
    this.noteWindow(played, tick + 1, { bot });
  }

  private play(spec: PlayRequest, observers: ObserverSettings): Promise<PlayedRun> {
    const { onProgress } = this.options;
    const from = spec.from?.tick ?? 0;
    let ticks = (spec.stop?.atTick ?? this.subject.tick) - from;
    const progress = onProgress && ticks > 0 ? true : undefined;
    return playSubject(this.job, this.subject, observing(spec, { ...observers, progress }), {
      progress(reached) {
        ticks = Math.max(ticks, reached - from);
        onProgress?.({ tick: reached - from, ticks });
      },
    });
  }

  private noteFault({ fault, reason }: RunRecord): void {
    if (fault) Object.assign(this.result, { fault, reason });
  }

  private noteWindow({ observed: { findings: survey } }: PlayedRun, from: number, more = {}): void {
    if (!survey?.motion) return;
    const to = survey.tick as number;
    this.result.window = { from, to, full: to - from + 1 >= this.windowTicks, ...more };
  }

  private gather(
    { observed }: PlayedRun,
    source: AnalyzeFinding['source'],
    trusted: boolean,
  ): void {
    const { result } = this;
    const { standing, motion, liveAgents = null, problem } = observed.findings ?? {};
    // The first failure of a hook says all that its later ones would.
    if (problem && result.problems.length === 0) result.problems.push(problem);
    if (source !== 'ahead') {
      result.liveAgents ??= liveAgents;
      if (standing) result.stateFrom = source;
    }
    const add = ({ findings, map }: MappedFindings) => {
      const added = findings.map((finding) => ({ ...finding, source, trusted }));
      result.findings = sortFindings([...result.findings, ...added]);
      if (added.length > 0 && result.findings[0] === added[0]) result.map = map;
    };
    if (standing) add(standing);
    if (motion) add(motion);
  }
}

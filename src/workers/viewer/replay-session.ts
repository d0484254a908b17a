// A session holds one run open for a viewer, and seeks to its ticks as quickly as is safe.
import { fileError, permanentFileError, usageError } from '../../errors.js';
import type { InputLog } from '../../formats/recording.js';
import type { GameEvent, Outcome } from '../../formats/run-record.js';
import { BoundedList } from '../../play/bounded-list.js';
import { HOOK } from '../../play/call-state.js';
import { findDivergence, findDivergenceSoFar } from '../../play/divergence.js';
import { describeWithStack } from '../../play/faults.js';
import { drawZones, type Frame, readFrame, toTrail } from '../../play/frames.js';
import { appendInputs } from '../../play/input-log.js';
import type { Channel, Observer } from '../../play/observer.js';
import { type Verification, verify } from '../../play/observers/verify.js';
import { realNow } from '../../play/time/real-clock.js';
import type { Runtime } from '../../runtimes/runtime.js';
import { cloneJson, type Json } from '../../state/json.js';
import type { GameLog } from '../child/game-log.js';
import type { SharedLimits } from '../child/shared-limits.js';
import { Cursor, type Visitor } from './cursor.js';
import { fillingReporter } from './filling-reporter.js';
import { FrameRecorder } from './frame-recorder.js';
import { type Keyframe, Keyframes } from './keyframes.js';
import { OverviewSampler } from './overview.js';
import {
  describeViewerFault,
  type FillingReport,
  type FrameChunk,
  type FrameRequest,
  type Overview,
  type ReplayedFrames,
  type ViewerDivergence,
  type ViewRequest,
} from './protocol.js';

type FailedCall = Pick<Overview, 'inputs' | 'events' | 'log'>;

/** A reply lists this many of the latest events. */
const RECENT_EVENTS = 200;

/** Keyframes, a frame cache and an overview may hold this much, which is not the game's memory. */
const VIEWER_BYTES = 512 * 2 ** 20;

export class ReplaySession {
  divergence: ViewerDivergence | null = null;
  private readonly runtime: Runtime;
  private readonly gameLog: GameLog;
  private readonly request: ViewRequest;
  private readonly limits: SharedLimits;
  private keyframes = new Keyframes();
  private cursor: Cursor | undefined;
  /** The cursor has a verifier only if it began at the seed. */
  private verifier: Observer<Verification> | undefined;
  /** These are the latest events before the cursor's tick, wherever the cursor began. */
  private events = new BoundedList<GameEvent>(0, RECENT_EVENTS);
  /** The last state is kept, since a failed run is opened at its end. */
  private lastState: Json | undefined;
  private pictureTick: number | undefined;
  private problem: string | undefined;
  private failedCall: FailedCall | undefined;

  constructor(runtime: Runtime, gameLog: GameLog, limits: SharedLimits, request: ViewRequest) {
    this.limits = limits;
    limits.addOwnBytes(VIEWER_BYTES);
    this.runtime = runtime;
    this.gameLog = gameLog;
    this.request = { ...request };
  }

  /** Plays from end to end, and makes later seeks quick with a frame cache or with keyframes. */
  async overview(
    cacheFrames: boolean,
    channel: Channel<FillingReport>,
  ): Promise<Overview & { frameCache: FrameChunk[] }> {
    const { request } = this;
    this.failedCall ??= await this.readFailedCall();
    const sampler = new OverviewSampler(request.lastTick);
    const log: InputLog = { ticks: [], inputs: [] };
    const collector: Observer = {
      onEvent: (event) => sampler.addEvent(event),
      onInputs(tick, inputs) {
        if (!request.log) appendInputs(log, tick, inputs);
        for (const input of inputs) sampler.inputs.push({ tick, input: cloneJson(input) });
      },
    };
    const cursor = await this.restart(undefined, [collector]);
    const report = fillingReporter(channel, sampler);
    let recorder = cacheFrames ? new FrameRecorder(request.lastTick) : undefined;
    const keyframes = cacheFrames ? undefined : new Keyframes();
    this.gameLog.onLine = (line) => sampler.log.push(line);
    await cursor.advance(0, (run) => {
      const next = this.guarded(() => sampler.sample(run)) ?? run.tick + 100;
      if (!this.guarded(() => recorder?.take(run))) recorder = undefined;
      this.guarded(() => keyframes?.takeIfDue(run, this.events));
      if (run.tick === request.lastTick) this.lastState = this.guarded(() => run.state());
      else report(run.tick, recorder);
      return recorder ? run.tick + 1 : Math.min(next, keyframes?.nextTick ?? Infinity);
    });
    this.gameLog.onLine = undefined;
    this.verify(cursor);
    for (const input of this.failedCall.inputs) sampler.inputs.push(input);
    for (const event of this.failedCall.events) sampler.addEvent(event);
    for (const line of this.failedCall.log) sampler.log.push(line);
    const { ticks, stateHash, timeline } = cursor.outcome as Outcome;
    request.log ??= log;
    request.lastTick = ticks;
    keyframes?.end(ticks, stateHash);
    this.keyframes = keyframes ?? this.keyframes;
    const frameCache = recorder?.writer.flush() ?? [];
    return {
      ticks,
      stateHash,
      timeline,
      ...sampler.summarize(),
      problem: this.problem,
      frameCache,
    };
  }

  async frames(request: FrameRequest): Promise<ReplayedFrames> {
    const { from, count, stride = 1, trail, withState } = request;
    const frames: Frame[] = [];
    const terrains: ReplayedFrames['terrains'] = {};
    let terrain: Frame['terrain'] = {};
    let terrainDueMs = 0;
    let state: Json | undefined;
    const cursor = await this.seek(from, (run) => {
      const frame = this.guarded(() => readFrame(run)) ?? {
        tick: run.tick,
        state: null,
        progress: null,
        agents: [],
      };
      const isLast = frames.length + 1 >= count || run.tick === this.request.lastTick;
      if (trail && !isLast) {
        frames.push(toTrail(frame));
        return run.tick + stride;
      }
      const startMs = realNow();
      const rough = !isLast && startMs < terrainDueMs;
      if (!rough) {
        terrain = this.guarded(() => drawZones(run, frame.agents, terrains)) ?? {};
        // Terrain is not drawn again for as long as this took, so it gets half the time at most.
        terrainDueMs = realNow() + (realNow() - startMs);
      }
      frames.push({ ...frame, terrain, ...(rough && { rough }) });
      if (isLast && withState) state = this.guarded(() => run.state());
      return isLast ? undefined : run.tick + stride;
    });
    const { verdict, reason, fault } = cursor.outcome ?? {};
    const { problem } = this;
    const ending = verdict && reason !== undefined ? { verdict, reason, fault } : undefined;
    const loadIsWrong = this.keyframes.distrusted;
    return { frames, terrains, events: this.events.toArray(), state, ending, problem, loadIsWrong };
  }

  async stateAt(tick: number): Promise<Json> {
    if (this.lastState !== undefined && tick === this.request.lastTick) return this.lastState;
    let state: Json | undefined;
    const { run, outcome } = await this.seek(tick, (reached) => {
      if (reached.tick === tick) state = this.guarded(() => reached.state());
      return undefined;
    });
    if (state !== undefined) return state;
    if (run.tick < tick && !outcome?.fault)
      throw usageError(`There is no tick ${tick}: the run ends at tick ${run.tick}.`);
    const why = outcome?.fault ? describeViewerFault(outcome) : this.problem;
    throw permanentFileError(`There is no state at tick ${tick}. ${why}`);
  }

  async pictureAt(tick: number): Promise<string> {
    let jpeg: string | undefined;
    this.pictureTick = tick;
    this.cursor?.run.session.pictures?.prepare(tick);
    const { outcome } = await this.seek(tick, (run) => {
      if (run.tick === tick) jpeg = run.session.pictures?.take();
      return undefined;
    });
    if (jpeg) return jpeg;
    const why = outcome?.fault ? describeViewerFault(outcome) : 'Chromium gave none.';
    throw fileError(`There is no picture of tick ${tick}. ${why}`);
  }

  async close(): Promise<void> {
    await this.cursor?.close();
  }

  /** A replay stops short of the call that failed, so what went in and came out is read apart. */
  private async readFailedCall(): Promise<FailedCall> {
    const { fault, log, run, lastTick = Infinity } = this.request;
    const isInCall = ({ tick }: { tick: number }) =>
      fault !== undefined && tick >= lastTick && tick <= fault.tick;
    // A record and its input log hold it all. Without both, only an error is safe to meet again.
    if ((run && log) || fault?.hook !== 'tick' || fault.kind !== 'error') {
      const inputs = log?.inputs.flatMap((input, index) => {
        const tick = log.ticks[index] as number;
        return isInCall({ tick }) ? [{ tick, input }] : [];
      });
      return { inputs: inputs ?? [], events: run?.events.filter(isInCall) ?? [], log: [] };
    }
    const call: FailedCall = { inputs: [], events: [], log: [] };
    const collector: Observer = {
      onEvent: (event) => isInCall(event) && call.events.push(event),
      onInputs(tick, inputs) {
        if (isInCall({ tick }))
          call.inputs = inputs.map((input) => ({ tick, input: cloneJson(input) }));
      },
    };
    const cursor = await this.restart(undefined, [collector], lastTick + 1);
    await cursor.advance(lastTick, () => {
      this.gameLog.onLine = (line) => isInCall(line) && call.log.push(line);
      return Infinity;
    });
    this.gameLog.onLine = undefined;
    return call;
  }

  private async seek(tick: number, visitor: Visitor): Promise<Cursor> {
    this.limits.set(this.request.setup.limits);
    let { cursor } = this;
    const at = cursor && !cursor.outcome && cursor.run.tick <= tick ? cursor.run.tick : -1;
    const keyframe = this.keyframes.before(tick);
    const loadable = keyframe && keyframe.tick > at && (await this.canLoad(keyframe));
    // Checking a keyframe takes the cursor away.
    if (loadable || at < 0 || !cursor || cursor !== this.cursor)
      cursor = await this.restart(loadable ? keyframe : undefined);
    await cursor.advance(tick, visitor);
    this.verify(cursor);
    return cursor;
  }

  /** Checks a play from the seed against what was recorded, as far as the play has come. */
  private verify({ run, outcome }: Cursor): void {
    const verify = this.verifier?.result?.();
    if (!verify || this.divergence) return;
    const { run: record, lastTick = 0 } = this.request;
    const { tick, telemetry } = run;
    // A viewer stops short of most faults, so it reaches the recorded end only without one.
    const isAtEnd = outcome && record && (record.fault?.kind ?? 'invariant') === 'invariant';
    const endedEarly = outcome && tick < lastTick;
    const found = isAtEnd
      ? findDivergence(this.request, { outcome, verify, skipMetrics: true })
      : findDivergenceSoFar(record, { tick, observed: telemetry.summarize(), verify, endedEarly });
    if (found) this.divergence = { ...found, timersFired: this.runtime.timersFired };
  }

  /** `load` is often wrong, so a keyframe is used only once it has been seen to lead to the next. */
  private async canLoad(keyframe: Keyframe): Promise<boolean> {
    if (keyframe.loads !== undefined) return keyframe.loads;
    const { leadsTo } = keyframe;
    const cursor = await this.restart(keyframe);
    keyframe.loads = false;
    await cursor.advance(leadsTo.tick, (run) => {
      keyframe.loads = run.tick === leadsTo.tick && run.hashState() === leadsTo.hash;
      return undefined;
    });
    if (!keyframe.loads) this.keyframes.distrust();
    return keyframe.loads;
  }

  private async restart(
    keyframe: Keyframe | undefined,
    observers: Observer[] = [],
    lastTick = this.request.lastTick,
  ): Promise<Cursor> {
    const { runtime } = this;
    const { setup, log, checkpoints } = this.request;
    this.limits.set(setup.limits);
    await this.close();
    // The worlds of earlier plays may not have been collected yet.
    this.limits.setBaseline();
    if (!keyframe && !runtime.fresh) {
      this.limits.set(this.limits.forModules);
      await runtime.refresh();
      runtime.calls.enter(HOOK.idle, 0);
      this.limits.set(setup.limits);
    } else if (!runtime.fresh) runtime.dropTimers();
    this.verifier = checkpoints && !keyframe ? verify({ checkpoints }) : undefined;
    const runRequest = {
      setup,
      inputs: log,
      stop: lastTick === undefined ? undefined : { atTick: lastTick },
      from: keyframe && { tick: keyframe.tick, state: JSON.parse(keyframe.text) },
    };
    this.events = new BoundedList(0, RECENT_EVENTS);
    for (const event of keyframe?.events ?? []) this.events.push(event);
    const events: Observer = { onEvent: (event) => this.events.push(event) };
    const all = [this.verifier ?? {}, events, ...observers];
    const session = runtime.openSession();
    if (this.pictureTick !== undefined) session.pictures?.prepare(this.pictureTick);
    this.cursor = new Cursor(session, runRequest, setup.seed, all);
    return this.cursor;
  }

  /** A hook that only a viewer calls must not end the run by failing. */
  private guarded<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problem ??= describeWithStack(this.runtime, error);
      return undefined;
    }
  }
}

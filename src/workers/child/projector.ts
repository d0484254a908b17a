// Holds one run open for a viewer, and finds any of its ticks as quickly as it safely can.
import { realNow } from '../../play/ambient.js';
import { BoundedList } from '../../play/bounded-list.js';
import { drawTerrain, readFrame, readZones } from '../../play/frames.js';
import type { GameEvent } from '../../play/record.js';
import type { InputLog } from '../../play/recording.js';
import type { Run, RunSpec } from '../../play/run.js';
import { decode } from '../../state/encode.js';
import { hash } from '../../state/hash.js';
import type { Json } from '../../state/json.js';
import type { FilmSpec, Overview, Reel, ReelRequest } from '../film.js';
import { Cursor, type Visitor } from './cursor.js';
import type { GameLog } from './game-log.js';
import { type Keyframe, Keyframes } from './keyframes.js';
import { Overviewer } from './overviewer.js';
import type { Realm } from './realm.js';

/** Terrain is read again for a frame once the frames since have taken this many times as long. */
const TERRAIN_PATIENCE = 1;

export class Projector {
  private readonly realm: Realm;
  private readonly gameLog: GameLog;
  private readonly spec: FilmSpec;
  private readonly keyframes = new Keyframes();
  private cursor: Cursor | undefined;
  private events = new BoundedList<GameEvent>(0, 200);
  private problem: string | undefined;

  constructor(realm: Realm, gameLog: GameLog, spec: FilmSpec) {
    this.realm = realm;
    this.gameLog = gameLog;
    this.spec = { ...spec };
  }

  /** Plays from end to end once, which also makes later seeks quick. */
  async overview(onTick: (tick: number) => void): Promise<Overview> {
    const { realm, spec, keyframes } = this;
    const overviewer = new Overviewer(spec.lastTick);
    const log: InputLog = { ticks: [], inputs: [] };
    this.events = new BoundedList(2500, 2500);
    const cursor = await this.restart(undefined, { record: log });
    this.gameLog.onLine = (line) => overviewer.log.push(line);
    await cursor.advance(0, (run) => {
      const next = this.guarded(() => overviewer.sample(run)) ?? run.tick + 100;
      if (realm.game.load) keyframes.takeIfDue(run);
      if (overviewer.isNews()) onTick(run.tick);
      return Math.min(next, realm.game.load ? keyframes.nextTick : Infinity);
    });
    this.gameLog.onLine = undefined;
    const { ticks, stateHash } = cursor.outcome as NonNullable<Cursor['outcome']>;
    spec.log ??= log;
    spec.lastTick = ticks;
    keyframes.end(ticks, stateHash);
    const { events, problem } = this;
    return { ticks, stateHash, ...overviewer.summarize(events), ...(problem && { problem }) };
  }

  async reel({ from, count, stride = 1 }: ReelRequest): Promise<Reel> {
    const reel: Reel = { frames: [], terrains: {}, events: [] };
    let terrain: Record<string, string> = {};
    let terrainDueMs = 0;
    const cursor = await this.seek(from, (run) => {
      const frame = this.guarded(() => readFrame(run)) ?? {
        tick: run.tick,
        state: null,
        progress: null,
        agents: [],
      };
      const startMs = realNow();
      if (startMs >= terrainDueMs) {
        terrain = this.guarded(() => drawZones(run, readZones(run, frame.agents), reel)) ?? {};
        terrainDueMs = realNow() + (realNow() - startMs) * TERRAIN_PATIENCE;
      }
      return reel.frames.push({ ...frame, terrain }) < count ? run.tick + stride : undefined;
    });
    const { verdict, reason, fault } = cursor.outcome ?? {};
    const { problem } = this;
    const ending = verdict && reason !== undefined ? { verdict, reason, fault } : undefined;
    return { ...reel, events: this.events.toArray(), ending, problem };
  }

  /** The state, less `ignore`. */
  async stateAt(tick: number): Promise<Json> {
    let state: Json = null;
    await this.seek(tick, (run) => {
      state = this.guarded(() => run.state()) ?? null;
      return undefined;
    });
    return state;
  }

  async close(): Promise<void> {
    await this.cursor?.close();
  }

  private async seek(tick: number, visitor: Visitor): Promise<Cursor> {
    let { cursor } = this;
    const at = cursor && !cursor.outcome && cursor.run.tick <= tick ? cursor.run.tick : -1;
    const keyframe = this.keyframes.before(tick);
    const loadable = keyframe && keyframe.tick > at && (await this.agrees(keyframe));
    // Checking a keyframe takes the cursor away.
    if (loadable || at < 0 || !cursor || cursor !== this.cursor)
      cursor = await this.restart(loadable ? keyframe : undefined);
    this.events = new BoundedList(0, 200);
    await cursor.advance(tick, visitor);
    return cursor;
  }

  /** `load` is often wrong, so a keyframe is used only once it has been seen to lead to the next. */
  private async agrees(keyframe: Keyframe): Promise<boolean> {
    if (keyframe.agrees !== undefined) return keyframe.agrees;
    const { leadsTo } = keyframe;
    const cursor = await this.restart(keyframe);
    keyframe.agrees = false;
    await cursor.advance(leadsTo.tick, (run) => {
      keyframe.agrees = run.tick === leadsTo.tick && hash(run.state()) === leadsTo.hash;
      return undefined;
    });
    if (!keyframe.agrees) this.keyframes.distrust();
    return keyframe.agrees;
  }

  private async restart(
    keyframe: Keyframe | undefined,
    extra: Partial<RunSpec> = {},
  ): Promise<Cursor> {
    const { realm } = this;
    const { setup, limits, log, lastTick } = this.spec;
    await this.close();
    if (!keyframe && !realm.fresh) await realm.refresh();
    this.cursor = new Cursor(realm, {
      setup,
      limits,
      replay: log,
      until: lastTick,
      from: keyframe && { tick: keyframe.tick, state: decode(JSON.parse(keyframe.text)) },
      onEvent: (event) => this.events.push(event),
      ...extra,
    });
    return this.cursor;
  }

  /** A hook that only a viewer calls must not end the run by failing. */
  private guarded<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.problem ??= this.realm.describe(error);
      return undefined;
    }
  }
}

function drawZones(run: Run, zones: string[], { terrains }: Reel): Record<string, string> {
  return Object.fromEntries(
    zones.flatMap((zone) => {
      const drawn = drawTerrain(run, zone);
      if (drawn) terrains[drawn.key] = drawn.image;
      return drawn ? [[zone, drawn.key]] : [];
    }),
  );
}

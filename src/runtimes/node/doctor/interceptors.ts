// Watches, for one play, the calls whose answers Runback or the engine decides, and nudges one kind.
import nodeCrypto from 'node:crypto';
import os from 'node:os';
import { createRandom } from '../../../game/random.js';
import { HOOK } from '../../../play/call-state.js';
import { walk } from '../../../state/walk.js';
import type { LoadedGame } from '../loaded-game.js';
import type { Nudge, SpySettings } from './exam.js';
import { type CallSite, MATH_CALLS, type Nudgeable, type Spied } from './exam.js';
import { spyOnLocale, spyOnTimeZone } from './locale-interceptors.js';
import { Patches } from './patches.js';
import { type Comparator, isExact, mergeSort, moveLastBit, otherClock } from './perturbations.js';

type Sighting = Pick<CallSite, 'call' | 'tick'> & { error: Error };

/** For each function: this many stacks from the start, and as many again in the last tick. */
const MAX_STACKS = 200;

/** What Runback cannot make virtual. */
const UNSEEDED: [prefix: string, owner: object, names: string[]][] = [
  ['crypto', crypto, ['randomUUID', 'getRandomValues']],
  [
    'crypto',
    nodeCrypto,
    ['randomUUID', 'randomBytes', 'randomInt', 'randomFill', 'randomFillSync'],
  ],
  ['process.hrtime', process.hrtime, ['bigint']],
  ['process', process, ['hrtime', 'uptime', 'cpuUsage', 'memoryUsage', 'resourceUsage']],
  ['os', os, ['uptime', 'freemem', 'loadavg']],
];

export class Spies {
  private readonly loaded: LoadedGame;
  private readonly nudge: Nudge | undefined;
  private readonly stopAt: number | undefined;
  private readonly seed: number;
  private spareModules = false;
  private counts: Spied['counts'] = {};
  private readonly unseeded: Sighting[] = [];
  private readonly webAssembly: Sighting[] = [];
  /** Each has the first call that wrote to it. */
  private readonly weakCollections = new Map<WeakSet<object>, Sighting>();
  private firstNudged: Sighting | undefined;
  private readonly patches = new Patches();

  constructor(loaded: LoadedGame, { nudge, stopAt }: SpySettings, seed: number) {
    this.stopAt = stopAt;
    this.loaded = loaded;
    this.nudge = nudge;
    this.seed = seed;
  }

  /** Evaluates the game's modules with the spies in place, since they may keep copies of functions. */
  async load(): Promise<void> {
    try {
      await this.loaded.refresh(this.install);
    } catch (error) {
      this.remove();
      if (!this.firstNudged || this.spareModules) throw error;
      // A module that tests its engine refused the nudge. The run itself can still be tried.
      [this.spareModules, this.firstNudged, this.counts] = [true, undefined, {}];
      await this.load();
    }
  }

  private readonly install = (): void => {
    this.spyOnAmbient();
    spyOnLocale(this.patches, () => this.count('locale'));
    spyOnTimeZone(this.patches, () => this.count('time zone'));
    for (const name of MATH_CALLS) this.spyOnMath(name);
    for (const owner of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
      for (const name of ['sort', 'toSorted']) this.spyOnSort(owner, name);
    }
    for (const name of ['instantiate', 'instantiateStreaming', 'Instance'])
      this.noteSites(Reflect.get(globalThis, 'WebAssembly'), name, 'WebAssembly', this.webAssembly);
    this.spyOnWeak(WeakMap.prototype, 'set', 'WeakMap');
    this.spyOnWeak(WeakSet.prototype, 'add', 'WeakSet');
    for (const [prefix, owner, names] of UNSEEDED) {
      for (const name of names) this.noteSites(owner, name, `${prefix}.${name}`, this.unseeded);
    }
  };

  /** Puts everything back, and says what was seen. `world` is the play's last. */
  remove(world?: unknown): Spied {
    this.patches.undo();
    // Reading a large source map is slow, and is not the game hanging.
    this.loaded.calls.enter(HOOK.idle, 0);
    return {
      counts: this.counts,
      unseeded: this.toSites(this.unseeded),
      unseen: this.toSites([...this.webAssembly, ...this.weakWritesTo(world)]),
      firstNudged: this.firstNudged && this.toSites([this.firstNudged])[0],
    };
  }

  private spyOnAmbient(): void {
    const other = createRandom(this.seed, 'runback:nudge');
    this.patches.wrap(Math, 'random', (real) => {
      // Both streams move on every call, so a call's answer does not depend on where nudging began.
      const [usual, another] = [real() as number, other.next()];
      const way = this.count('Math.random');
      if (way === undefined) return usual;
      // Half a turn flips every fair coin, which another stream may fail to do.
      return way === 0 ? another : (usual + 0.5) % 1;
    });
    const { globals } = this.loaded;
    globals.perturbClock = (ms) => {
      const way = this.count('clock');
      return way === undefined ? ms : otherClock(ms, this.counts.clock as number, way);
    };
    this.patches.onUndo(() => {
      globals.perturbClock = undefined;
    });
  }

  private spyOnMath(call: (typeof MATH_CALLS)[number]): void {
    const name = call.slice('Math.'.length);
    this.patches.wrap(Math, name, (real, _self, args) => {
      const result = real(...args) as number;
      const way = isExact(name, args, result) ? undefined : this.count(call);
      return way === undefined ? result : moveLastBit(result, way === 0 ? 1 : -1);
    });
  }

  private spyOnSort(owner: object, name: string): void {
    this.patches.wrap(owner, name, (real, self, args) => {
      const [compare] = args;
      if (typeof compare !== 'function' || this.count('sort') === undefined)
        return real.apply(self, args);
      // The engine still makes the copy, if any, and moves holes and `undefined` to the end.
      const list = real.call(self, () => 0) as unknown[];
      const items = Array.from(list).filter((item) => item !== undefined);
      return Object.assign(list, mergeSort(items, compare as Comparator));
    });
  }

  private spyOnWeak(owner: object, name: string, call: string): void {
    const { weakCollections: seen } = this;
    this.patches.wrap(owner, name, (real, self, args) => {
      const collection = self as WeakSet<object>;
      if (!seen.has(collection) && seen.size < MAX_STACKS) seen.set(collection, this.sight(call));
      return real.apply(self, args);
    });
  }

  /** A collection that lies in the world is left out, since it is named by its path. */
  private weakWritesTo(world: unknown): Sighting[] {
    if (this.weakCollections.size === 0) return [];
    const objects = Array.from(walk(world, undefined), ([object]) => object);
    return [...this.weakCollections]
      .filter(([weak]) => !objects.includes(weak) && objects.some((object) => weak.has(object)))
      .map(([, sighting]) => sighting);
  }

  /** Counts a call, and says which way to nudge it, if any. */
  private count(call: Nudgeable): number | undefined {
    if (this.loaded.calls.hookIndex === HOOK.idle) return undefined;
    const index = this.counts[call] ?? 0;
    this.counts[call] = index + 1;
    const { nudge } = this;
    if (!nudge?.calls.includes(call) || index < nudge.from) return undefined;
    if (this.spareModules && this.loaded.calls.hookIndex === HOOK.module) return undefined;
    this.firstNudged ??= this.sight(call);
    return nudge.way;
  }

  private noteSites(owner: object, name: string, call: string, sightings: Sighting[]): void {
    const { calls } = this.loaded;
    const lastTick = (this.stopAt ?? Infinity) - 1;
    const left = { early: MAX_STACKS, late: MAX_STACKS };
    this.patches.wrap(owner, name, (real, self, args) => {
      const part = calls.tick < lastTick ? 'early' : 'late';
      if (!this.nudge && left[part]-- > 0) sightings.push(this.sight(call));
      return real.apply(self, args);
    });
  }

  private sight(call: string): Sighting {
    return { call, tick: this.loaded.calls.tick, error: new Error() };
  }

  /** The first call from each place. One with no frame in the build is not the game's. */
  private toSites(sightings: Sighting[]): CallSite[] {
    const sites = new Map<string, CallSite>();
    for (const { error, ...sighting } of sightings) {
      const frames = this.loaded.explain(error).frames.map(({ site }) => site);
      const [inner] = frames;
      const site = frames.find((frame) => !frame.startsWith('node_modules/')) ?? inner;
      if (!site || sites.has(site)) continue;
      sites.set(site, { ...sighting, site, ...(inner !== site && { librarySite: inner }) });
    }
    return [...sites.values()];
  }
}

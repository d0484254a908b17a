// Counts, for one trial, the calls whose answers Runback or the engine decides, and perturbs some.
import nodeCrypto from 'node:crypto';
import os from 'node:os';
import { createRandom } from '../../../game/random.js';
import { HOOK } from '../../../play/call-state.js';
import { walk } from '../../../state/walk.js';
import type { LoadedGame } from '../loaded-game.js';
import { interceptLocale, interceptTimeZone } from './locale-interceptors.js';
import { Patches } from './patches.js';
import {
  type Comparator,
  isExact,
  MATH_CALLS,
  mergeSort,
  moveLastBit,
  otherClock,
  type PerturbableCall,
  type Perturbation,
} from './perturbations.js';

export interface InterceptSettings {
  perturbation?: Perturbation;
  /** Calls in the last tick before this one get their stacks too. */
  stopAt?: number;
}

export interface CallSite {
  call: string;
  /** The first call from this site was at this tick. */
  tick: number;
  /** The site is in the user's source, if the stack reaches that. */
  site: string;
  librarySite?: string;
}

export interface InterceptedCalls {
  counts: Partial<Record<PerturbableCall, number>>;
  firstPerturbed?: CallSite;
  unseeded: CallSite[];
  /** These start WebAssembly, or keep data about the world in a WeakMap or WeakSet. */
  unseen: CallSite[];
}

type CapturedCall = Pick<CallSite, 'call' | 'tick'> & { error: Error };

/** Each function gets this many stacks from the start, and as many again in the last tick. */
const MAX_STACKS = 200;

/** Runback cannot make these virtual. */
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

export function createInterceptors(loaded: LoadedGame, settings: InterceptSettings, seed: number) {
  const { perturbation, stopAt = Infinity } = settings;
  const patches = new Patches();
  const unseeded: CapturedCall[] = [];
  const webAssembly: CapturedCall[] = [];
  /** Each collection maps to the first call that wrote to it. */
  const weakCollections = new Map<WeakSet<object>, CapturedCall>();
  let counts: InterceptedCalls['counts'] = {};
  let firstPerturbed: CapturedCall | undefined;
  let exemptModules = false;
  return { load, remove };

  /** Evaluates the game's modules with the interceptors in place, since they may keep copies of functions. */
  async function load(): Promise<void> {
    try {
      await loaded.refresh(install);
    } catch (error) {
      remove();
      if (!firstPerturbed || exemptModules) throw error;
      // A module that tests its engine refused the perturbation. The run itself can still be tried.
      [exemptModules, firstPerturbed, counts] = [true, undefined, {}];
      await load();
    }
  }

  function install(): void {
    interceptRandomAndClock();
    interceptLocale(patches, () => count('locale'));
    interceptTimeZone(patches, () => count('time zone'));
    for (const name of MATH_CALLS) interceptMath(name);
    for (const owner of [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)]) {
      for (const name of ['sort', 'toSorted']) interceptSort(owner, name);
    }
    for (const name of ['instantiate', 'instantiateStreaming', 'Instance'])
      noteSites(Reflect.get(globalThis, 'WebAssembly'), name, 'WebAssembly', webAssembly);
    interceptWeak(WeakMap.prototype, 'set', 'WeakMap');
    interceptWeak(WeakSet.prototype, 'add', 'WeakSet');
    for (const [prefix, owner, names] of UNSEEDED) {
      for (const name of names) noteSites(owner, name, `${prefix}.${name}`, unseeded);
    }
  }

  /** Puts everything back, and says what was seen. `world` is the trial's last. */
  function remove(world?: unknown): InterceptedCalls {
    patches.undo();
    // Reading a large source map is slow, and is not the game hanging.
    loaded.calls.enter(HOOK.idle, 0);
    return {
      counts,
      unseeded: toSites(unseeded),
      unseen: toSites([...webAssembly, ...weakWritesTo(world)]),
      firstPerturbed: firstPerturbed && toSites([firstPerturbed])[0],
    };
  }

  function interceptRandomAndClock(): void {
    const other = createRandom(seed, 'runback:nudge');
    patches.wrap(Math, 'random', (real) => {
      // Both streams move on every call, so a call's answer does not depend on where perturbing began.
      const [usual, another] = [real() as number, other.next()];
      const variant = count('Math.random');
      if (variant === undefined) return usual;
      // Half a turn flips every fair coin, which another stream may fail to do.
      return variant === 0 ? another : (usual + 0.5) % 1;
    });
    const { globals } = loaded;
    globals.perturbClock = (ms) => {
      const variant = count('clock');
      return variant === undefined ? ms : otherClock(ms, counts.clock as number, variant);
    };
    patches.onUndo(() => {
      globals.perturbClock = undefined;
    });
  }

  function interceptMath(call: PerturbableCall): void {
    const name = call.slice('Math.'.length);
    patches.wrap(Math, name, (real, _self, args) => {
      const result = real(...args) as number;
      const variant = isExact(name, args, result) ? undefined : count(call);
      return variant === undefined ? result : moveLastBit(result, variant === 0 ? 1 : -1);
    });
  }

  function interceptSort(owner: object, name: string): void {
    patches.wrap(owner, name, (real, self, args) => {
      const [compare] = args;
      if (typeof compare !== 'function' || count('sort') === undefined)
        return real.apply(self, args);
      // The engine still makes the copy, if any, and moves holes and `undefined` to the end.
      const list = real.call(self, () => 0) as unknown[];
      const items = Array.from(list).filter((item) => item !== undefined);
      return Object.assign(list, mergeSort(items, compare as Comparator));
    });
  }

  function interceptWeak(owner: object, name: string, call: string): void {
    patches.wrap(owner, name, (real, self, args) => {
      const collection = self as WeakSet<object>;
      if (!weakCollections.has(collection) && weakCollections.size < MAX_STACKS)
        weakCollections.set(collection, captureCall(call));
      return real.apply(self, args);
    });
  }

  /** A collection that lies in the world is left out, since it is named by its path. */
  function weakWritesTo(world: unknown): CapturedCall[] {
    if (weakCollections.size === 0) return [];
    const objects = Array.from(walk(world, undefined), ([object]) => object);
    return [...weakCollections]
      .filter(([weak]) => !objects.includes(weak) && objects.some((object) => weak.has(object)))
      .map(([, captured]) => captured);
  }

  /** Counts a call, and says which variant perturbs it, if any. */
  function count(call: PerturbableCall): number | undefined {
    if (loaded.calls.hookIndex === HOOK.idle) return undefined;
    const index = counts[call] ?? 0;
    counts[call] = index + 1;

    if (!perturbation?.calls.includes(call) || index < perturbation.from) return undefined;
    if (exemptModules && loaded.calls.hookIndex === HOOK.module) return undefined;
    firstPerturbed ??= captureCall(call);
    return perturbation.variant;
  }

  function noteSites(owner: object, name: string, call: string, calls: CapturedCall[]): void {
    const left = { early: MAX_STACKS, late: MAX_STACKS };
    patches.wrap(owner, name, (real, self, args) => {
      const part = loaded.calls.tick < stopAt - 1 ? 'early' : 'late';
      if (!perturbation && left[part]-- > 0) calls.push(captureCall(call));
      return real.apply(self, args);
    });
  }

  function captureCall(call: string): CapturedCall {
    return { call, tick: loaded.calls.tick, error: new Error() };
  }

  /** Gives the first call from each site. A call with no frame in the build is not the game's. */
  function toSites(calls: CapturedCall[]): CallSite[] {
    const sites = new Map<string, CallSite>();
    for (const { error, ...captured } of calls) {
      const frames = loaded.explain(error).frames.map(({ site }) => site);
      const [inner] = frames;
      const site = frames.find((frame) => !frame.startsWith('node_modules/')) ?? inner;
      if (!site || sites.has(site)) continue;
      sites.set(site, { ...captured, site, ...(inner !== site && { librarySite: inner }) });
    }
    return [...sites.values()];
  }
}

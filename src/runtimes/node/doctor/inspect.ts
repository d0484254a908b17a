import type { ObservedRun, Observer } from '../../../play/observer.js';
import { realNow } from '../../../play/time/real-clock.js';
import { compileIgnore } from '../../../state/ignore.js';
import { describeValue } from '../../../state/json.js';
import { valuesAt } from '../../../state/walk.js';
import type { HookSession } from '../hook-session.js';
import { findJsonLosses, findUnseen, type OddValues } from './odd-values.js';
import { callEach, type ReadHook } from './read-hooks.js';

interface InspectSettings {
  hooks: ReadHook[];
  /** Inspection may take this share of the trial's time. */
  share?: number;
  /** This tick is inspected whatever that costs. */
  lastTick?: number;
}

export interface Inspection {
  /** Each entry has the time of all `hooks`, of a save with its hash, and of a checkpoint. */
  costs: { hooksMs: number; hashMs: number; checkpointMs: number }[];
  /** The largest encoded `save` had this size. */
  bytes: number;
  /** These paths in `ignore` matched nothing. */
  unmatched?: string[];
  /** This is the first of the agents' bars that was no number from 0 to 1. */
  oddBar?: { name: string; value: string };
  unseen: OddValues;
  jsonLosses: OddValues;
  changed: { state: boolean; fingerprint: boolean };
}

/** Inspection may take this long, and then its share of the trial's time. */
const FREE_MS = 20;
const MOST_COSTS = 200;

function timed<T>(work: () => T): [result: T, ms: number] {
  const start = realNow();
  return [work(), realNow() - start];
}

/** Calls `save` and the read hooks as often as is cheap, checks their results, and times them. */
export function inspect(settings: InspectSettings): Observer<Inspection> {
  const { hooks, share = 0.5, lastTick = Infinity } = settings;
  const changed = { state: false, fingerprint: false };
  const seen: Inspection = { costs: [], bytes: 0, unseen: {}, jsonLosses: {}, changed };
  const startMs = realNow();
  const fingerprinted = hooks.includes('fingerprint');
  let spentMs = 0;
  let first: { state: string; fingerprint: string } | undefined;

  function inspectTick(run: ObservedRun): void {
    const [state, hashMs] = timed(() => run.hashState());
    const [fingerprint, checkpointMs] = fingerprinted
      ? timed(() => run.checkpointHash())
      : [state, hashMs];
    const [, hooksMs] = timed(() => callEach(run, hooks));
    if (seen.costs.length < MOST_COSTS) seen.costs.push({ hooksMs, hashMs, checkpointMs });
    if (hooks.includes('agents')) seen.oddBar ??= findOddBar(run);

    first ??= { state, fingerprint };
    changed.state ||= state !== first.state;
    changed.fingerprint ||= fingerprint !== first.fingerprint;
    const text = JSON.stringify(run.capture());
    seen.bytes = Math.max(seen.bytes, Buffer.byteLength(text));
    const saved = run.read.state('save');
    // Searching a large world is slow, and is not the game hanging.
    run.beginOwnWork();
    findUnseen((run.session as HookSession).world, saved, seen.unseen);
    findJsonLosses(saved, compileIgnore(run.game.ignore), seen.jsonLosses);
    seen.unmatched ??= run.game.ignore;
    if (seen.unmatched.length === 0) return;
    const states = [saved, fingerprinted && run.read.state('fingerprint')];
    seen.unmatched = seen.unmatched.filter(
      (path) => !states.some((it) => valuesAt(it, path).length > 0),
    );
  }

  return {
    onTick(run) {
      if (run.tick >= lastTick || spentMs < FREE_MS + (realNow() - startMs) * share)
        spentMs += timed(() => inspectTick(run))[1];
      return run.tick + 1;
    },
    result: () => seen,
  };
}

function findOddBar(run: ObservedRun): Inspection['oddBar'] {
  const odd = run.read
    .agents()
    .flatMap(({ bars = {} }) => Object.entries(bars))
    .find(([, share]) => !(typeof share === 'number' && share >= 0 && share <= 1));
  return odd && { name: odd[0], value: describeValue(odd[1]) };
}

// Calls the hooks that only look, holds their results to the contract, and times them.
import { zoneOf } from '../../../motion/sighting.js';
import type { Run } from '../../../play/run.js';
import { TelemetryLog } from '../../../play/telemetry.js';
import { realNow } from '../../../play/time/real-clock.js';
import { compileIgnore } from '../../../state/ignore.js';
import { describeValue } from '../../../state/json.js';
import { fieldsOf } from '../../../state/walk.js';
import type { HookSession } from '../hook-session.js';
import type { ExamNotes, Inspection, Observer } from './exam.js';
import { findJsonLosses, findUnseen } from './odd-values.js';

/** Of a map's width, and of its height, this many tiles are read. */
const TILES_PER_SIDE = 16;

/** From the first to the last, where a mistake by one shows. */
function spread(size: number): number[] {
  const length = Math.min(size, TILES_PER_SIDE);
  return Array.from({ length }, (_, at) => Math.round((at * (size - 1)) / (length - 1 || 1)));
}

/** `others` are the hooks in use beside this one: any other may be known to fail. */
export const OBSERVE: Record<Observer, (run: Run, others: Observer[]) => unknown> = {
  fingerprint: (run) => run.checkpointHash(),
  agents: (run) => run.read.agents(),
  zones: (run) => run.read.zones(),
  metrics(run) {
    new TelemetryLog().noteMetrics(run.read.metrics(), run.tick);
  },
  terrain(run, others) {
    const zones = new Set([
      ...(others.includes('zones') ? run.read.zones() : []),
      ...(others.includes('agents') ? run.read.agents().map(zoneOf) : []),
    ]);
    if (zones.size === 0 && !run.has('zones') && !run.has('agents')) zones.add('main');
    for (const zone of zones) {
      const terrain = run.read.terrain(zone);
      if (!terrain) continue;
      for (const y of spread(terrain.height))
        for (const x of spread(terrain.width)) terrain.tileAt(x, y);
    }
  },
};

/** Inspection may take this long, and then its share of the play's time. */
const FREE_MS = 20;
const MOST_COSTS = 200;

function timed<T>(work: () => T): [result: T, ms: number] {
  const start = realNow();
  return [work(), realNow() - start];
}

export function inspector(hooks: Observer[], notes: ExamNotes, share = 0.5) {
  const changed = { state: false, fingerprint: false };
  const seen: Inspection = {
    costs: [],
    bytes: 0,
    unmatched: [],
    unseen: {},
    jsonLosses: {},
    changed,
  };
  const startMs = realNow();
  const fingerprinted = hooks.includes('fingerprint');
  let spentMs = 0;
  let first: { state: string; fingerprint: string } | undefined;
  notes.inspection = seen;

  function inspect(run: Run): void {
    const [state, hashMs] = timed(() => run.hashState());
    const [fingerprint, checkpoint] = fingerprinted
      ? timed(() => run.checkpointHash())
      : [state, hashMs];
    const [, observe] = timed(() => {
      for (const hook of hooks) OBSERVE[hook](run, hooks);
    });
    if (seen.costs.length < MOST_COSTS) seen.costs.push({ observe, hash: hashMs, checkpoint });
    if (hooks.includes('agents')) seen.oddBar ??= findOddBar(run);
    if (!first) seen.unmatched = run.game.ignore;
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
    if (seen.unmatched.length === 0) return;
    const states = [saved, fingerprinted && run.read.state('fingerprint')];
    seen.unmatched = seen.unmatched.filter(
      (path) => !states.some((it) => has(it, path.split('.'))),
    );
  }

  return (run: Run, isLast: boolean): void => {
    if (isLast || spentMs < FREE_MS + (realNow() - startMs) * share)
      spentMs += timed(() => inspect(run))[1];
  };
}

function findOddBar(run: Run): Inspection['oddBar'] {
  const odd = run.read
    .agents()
    .flatMap(({ bars = {} }) => Object.entries(bars))
    .find(([, share]) => !(typeof share === 'number' && share >= 0 && share <= 1));
  return odd && { name: odd[0], value: describeValue(odd[1]) };
}

function has(value: unknown, [head, ...rest]: string[]): boolean {
  if (head === undefined) return true;
  if (typeof value !== 'object' || value === null) return false;
  if ('toJSON' in value && typeof value.toJSON === 'function')
    return has(value.toJSON(), [head, ...rest]);
  const entries = [...fieldsOf(value), ...Object.entries(value)];
  return entries.some(([key, item]) => (head === '*' || head === key) && has(item, rest));
}

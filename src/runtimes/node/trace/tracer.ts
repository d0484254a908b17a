// The tracer logs one tick's writes, and then takes them back by halves until `save` shows which one
// made a value. So it need not know how `save` copies, renames or computes. It also runs in a page.
import { PathReader } from '../../../play/query/read-paths.js';
import type { Probe, TraceAnswer, TracedWrite, TraceRequest } from '../../../play/query/trace.js';
import type { FaultSource, GameInfo, WorldReader } from '../../../play/session.js';
import { diff } from '../../../state/diff.js';
import { compileIgnore, type Ignore } from '../../../state/ignore.js';
import type { Json } from '../../../state/json.js';
import { select, stepsOf } from '../../../state/paths.js';
import { isContainer } from '../../../state/walk.js';
import { Traps } from './traps.js';

/** `save` may throw halfway through a tick, and this many points nearby are then tried. */
const MAX_TRIES = 16;
const ABSENT = '';

interface Traceable {
  readonly game: GameInfo;
  readonly read: WorldReader;
  readonly world: unknown;
  readonly faults: FaultSource;
}

export class Tracer {
  private readonly session: Traceable;
  private readonly ignore: Ignore | undefined;
  private probes: Probe[] = [];
  private before: string[] = [];
  private traps = new Traps();
  /** The world stands as it did after this many of the tick's writes. */
  private applied = 0;

  constructor(session: Traceable) {
    this.session = session;
    this.ignore = compileIgnore(session.game.ignore);
  }

  answer(request: TraceRequest): TraceAnswer {
    if ('collect' in request) return this.collect();
    this.arm(request.arm);
    return { writes: [], work: 0 };
  }

  private arm(probes: Probe[]): void {
    const { world, read, faults } = this.session;
    this.probes = probes;
    this.before = this.readProbes(probes);
    const traps = new Traps(() => ['save', 'fingerprint'].includes(faults.calls.hook));
    // What `save` returns may hold objects that the world does not lead to.
    const roots = [world, read.state('save')];
    const holders = new Set<unknown>();
    const gainKeys = new Set<object>();
    for (const [index, probe] of probes.entries()) {
      const steps = 'path' in probe ? stepsOf(probe.path) : [];
      for (const root of roots) {
        const parent = select(root, steps.slice(0, -1).join('.'))[0]?.value;
        holders.add(parent);
        if (this.before[index] === ABSENT && isContainer(parent)) gainKeys.add(parent);
      }
    }
    // A world that is too large to cover still has the likeliest objects trapped.
    traps.cover([...holders, ...roots]);
    for (const holder of holders)
      if (ArrayBuffer.isView(holder)) traps.coverTypedArray(holder as Int8Array);
    for (const object of gainKeys) traps.coverNewKeys(object);
    this.traps = traps;
  }

  private collect(): TraceAnswer {
    const { traps, probes, before } = this;
    const total = traps.writes.length;
    traps.remove();
    this.applied = total;
    const untraced = traps.isPartial ? 'too_large' : 'unreachable';
    const writes = probes.map((): TracedWrite => ({ untraced }));
    const after = this.readProbes(probes);
    // A new object was made by the write that put it there, whatever was then done to it.
    const isMade = (index: number, value: string | undefined) =>
      before[index] === ABSENT && /^[[{](?!"\$number)/.test(after[index] as string)
        ? value !== ABSENT
        : value === after[index];

    const narrow = (low: number, high: number, open: number[]): void => {
      if (open.length === 0) return;
      if (high === low + 1) {
        for (const index of open) writes[index] = this.describe(low, probes[index] as Probe);
        return;
      }
      const asked = open.map((index) => probes[index] as Probe);
      const middle = (low + high) >> 1;
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        const at = middle + (tries % 2 === 0 ? tries / 2 : -(tries + 1) / 2);
        const seen = at > low && at < high && this.after(at, () => this.readProbes(asked));
        if (!seen) continue;
        const made = new Set(open.filter((index, place) => isMade(index, seen[place])));
        narrow(low, at, [...made]);
        narrow(
          at,
          high,
          open.filter((index) => !made.has(index)),
        );
        return;
      }
    };

    // Unless taking all writes back gives the old value, one that no trap saw had a part in it.
    const undone = this.after(0, () => this.readProbes(probes));
    const explained = [...probes.keys()].filter(
      (index) => undone?.[index] === before[index] && before[index] !== after[index],
    );
    narrow(0, total, explained);
    this.moveTo(total);
    this.traps = new Traps();
    return { writes, work: traps.count + total };
  }

  private describe(index: number, probe: Probe): TracedWrite {
    const stack = this.traps.writes[index]?.error.stack ?? '';
    if ('path' in probe) return { stack };
    const [old, now] = [index, index + 1].map((at) =>
      this.after(at, () => this.reader().valuesAt('')[0]?.[1]),
    );
    if (old === undefined || now === undefined) return { stack };
    return { stack, paths: diff(old, now as Json).differences.map(({ path }) => path) };
  }

  /** Reads the world as it was after some of the writes. It gives nothing if a hook throws there. */
  private after<T>(writes: number, read: () => T): T | undefined {
    this.moveTo(writes);
    try {
      return read();
    } catch {
      return undefined;
    }
  }

  private moveTo(count: number): void {
    const { writes } = this.traps;
    while (this.applied > count) writes[--this.applied]?.swap();
    while (this.applied < count) writes[this.applied++]?.swap();
  }

  private reader(): PathReader {
    return new PathReader(this.session.read, this.ignore);
  }

  private readProbes(probes: Probe[]): string[] {
    const reader = this.reader();
    return probes.map((probe) =>
      'path' in probe
        ? (JSON.stringify(reader.valuesAt(probe.path)[0]?.[1]) ?? ABSENT)
        : String(this.session.read.brokenInvariant() === probe.invariant),
    );
  }
}

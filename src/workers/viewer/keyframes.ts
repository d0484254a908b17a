// Keyframes are saved states along a run, from which a viewer reaches any tick quickly.
import type { GameEvent } from '../../formats/run-record.js';
import type { BoundedList } from '../../play/bounded-list.js';
import { Stride } from '../../play/clock-stride.js';
import type { ObservedRun } from '../../play/observer.js';

export interface Keyframe {
  tick: number;
  /** The text is the JSON of the encoded state. */
  text: string;
  /** A play from here never meets these, the latest events before it. */
  events: GameEvent[];
  /** A play from here must reach this state. */
  leadsTo: { tick: number; hash: string | null };
  /** This is set once a play from here has been checked against `leadsTo`. */
  loads?: boolean;
}

/** Keyframes lie this much play apart, and further if they are costly. A first seek plays the gap twice. */
const GAP = { leastMs: 12, mostMs: 60, timesCost: 2 };
const MAX_CHARS = 1 << 28;

export class Keyframes {
  /** The next keyframe is wanted no sooner than this. */
  nextTick = 0;
  distrusted = false;
  private list: Keyframe[] = [];
  private gapMs = GAP.leastMs;
  private thinned = 1;
  private chars = 0;
  private readonly stride = new Stride();
  /** This counts the time spent playing since the last keyframe. */
  private playedMs = 0;

  takeIfDue(run: ObservedRun, events: BoundedList<GameEvent>): void {
    const { tick } = run;
    if (tick < this.nextTick) return;
    const { elapsedMs } = this.stride;
    this.playedMs += elapsedMs;
    const due = this.playedMs >= this.gapMs;
    this.nextTick = tick + this.stride.next(this.gapMs - (due ? 0 : this.playedMs), elapsedMs);
    if (!due) return;
    this.end(tick, run.hashState());
    const text = JSON.stringify(run.capture());
    this.list.push({ tick, text, events: events.toArray(), leadsTo: { tick, hash: null } });
    this.chars += text.length;
    if (this.chars > MAX_CHARS) this.thin();
    const costMs = this.stride.elapsedMs;
    this.gapMs = this.thinned * Math.min(GAP.mostMs, Math.max(GAP.leastMs, GAP.timesCost * costMs));
    this.playedMs = 0;
    this.stride.begin();
  }

  /** Says where the last keyframe leads. */
  end(tick: number, stateHash: string | null): void {
    const last = this.list.at(-1);
    if (last) last.leadsTo = { tick, hash: stateHash };
  }

  before(tick: number): Keyframe | undefined {
    return this.list.findLast(
      (keyframe) => keyframe.tick <= tick && keyframe.leadsTo.hash !== null,
    );
  }

  distrust(): void {
    this.list = [];
    this.distrusted = true;
  }

  private thin(): void {
    const { list } = this;
    this.list = list.flatMap((keyframe, index) =>
      index % 2 === 0 ? { ...keyframe, leadsTo: (list[index + 1] ?? keyframe).leadsTo } : [],
    );
    this.chars = this.list.reduce((sum, { text }) => sum + text.length, 0);
    this.thinned *= 2;
  }
}

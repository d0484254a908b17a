// Saved states along a run, from which a viewer can reach any tick in a moment.

import type { ObservedRun } from '../../play/observer.js';
import { Stride } from '../../play/stride.js';

export interface Keyframe {
  tick: number;
  /** The encoded state, as JSON. */
  text: string;
  /** What playing on from it must come to. */
  leadsTo: { tick: number; hash: string | null };
  agrees?: boolean;
}

/** Of playing, between two keyframes: more where they are dear. A first seek plays a stretch twice. */
const APART = { leastMs: 12, mostMs: 60, timesCost: 2 };
const MAX_CHARS = 1 << 28;

export class Keyframes {
  /** The next is wanted no sooner than this. */
  nextTick = 0;
  distrusted = false;
  private list: Keyframe[] = [];
  private apartMs = APART.leastMs;
  private thinned = 1;
  private chars = 0;
  private readonly stride = new Stride();
  /** The time spent playing since the last keyframe. */
  private playedMs = 0;

  takeIfDue(run: ObservedRun): void {
    const { tick } = run;
    if (tick < this.nextTick) return;
    const { elapsedMs } = this.stride;
    this.playedMs += elapsedMs;
    const due = this.playedMs >= this.apartMs;
    this.nextTick = tick + this.stride.next(this.apartMs - (due ? 0 : this.playedMs), elapsedMs);
    if (!due) return;
    this.end(tick, run.hashState());
    const text = JSON.stringify(run.capture());
    this.list.push({ tick, text, leadsTo: { tick, hash: null } });
    this.chars += text.length;
    if (this.chars > MAX_CHARS) this.thin();
    const costMs = this.stride.elapsedMs;
    this.apartMs =
      this.thinned * Math.min(APART.mostMs, Math.max(APART.leastMs, APART.timesCost * costMs));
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

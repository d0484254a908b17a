// Finds the collections that only grow all through a long run.
import type { Symptom } from '../../formats/symptom.js';
import { isAllowed } from './allow.js';
import { type Place, pathsOf } from './state-walk.js';

export const LONG_RUN_TICKS = 1000;
const MIN_GAIN = 50;
/** Sizes are taken each time that the run has become this much longer. */
const SAMPLE_RATIO = 1.1;
/** A collection must have grown between the samples at these shares of the run. */
const SHARES = [0.25, 0.5, 0.75, 0.9, 1];
/** It has levelled off if its last rate is under this share of its mean rate. */
const LEVEL_SHARE = 0.5;
/** A pause in which this many items were due is no chance. */
const DUE_ITEMS = 10;
const MAX_TRACKS = 5000;
const MAX_ALIKE = 200;
const MAX_SYMPTOMS = 5;

interface Track {
  place: Place;
  /** There is a size for each sample, and 0 where the collection was small or absent. */
  sizes: number[];
  shrank: boolean;
}

export class Growth {
  private readonly ticks: number[] = [];
  private readonly tracks = new Map<string, Track>();
  private readonly trackCounts = new Map<string, number>();

  isDue(tick: number): boolean {
    return tick >= (this.ticks.at(-1) ?? 0) * SAMPLE_RATIO;
  }

  /** Says whether a last sample at this tick could show growth, even that which speeds up. */
  mayShowBy(tick: number): boolean {
    const reach = (tick / (this.ticks.at(-1) ?? tick)) ** 2;
    return [...this.tracks.values()].some(
      ({ sizes, shrank }) => !shrank && ((sizes.at(-1) ?? 0) - (sizes[0] ?? 0)) * reach >= MIN_GAIN,
    );
  }

  /** Begins a sample, which `note` fills. */
  begin(tick: number): void {
    if (this.ticks.at(-1) === tick) return;
    for (const [path, { sizes, place }] of this.tracks) {
      if (sizes.length === this.ticks.length) continue;
      this.tracks.delete(path);
      this.trackCounts.set(place.pattern, (this.trackCounts.get(place.pattern) ?? 1) - 1);
    }
    this.ticks.push(tick);
  }

  note(path: string, size: number, placeOf: () => Place): void {
    const at = this.ticks.length - 1;
    let track = this.tracks.get(path);
    if (!track) {
      const place = placeOf();
      // The rows of one large grid must leave room for other collections.
      const alike = this.trackCounts.get(place.pattern) ?? 0;
      if (alike >= MAX_ALIKE || this.tracks.size >= MAX_TRACKS) return;
      this.trackCounts.set(place.pattern, alike + 1);
      track = { place, sizes: new Array(at).fill(0), shrank: false };
      this.tracks.set(path, track);
    }
    track.shrank ||= size < (track.sizes[at - 1] ?? 0);
    track.sizes[at] = size;
  }

  symptoms(allow: readonly string[]): Symptom[] {
    const found = new Map<string, Symptom>();
    for (const track of this.tracks.values()) {
      const { place } = track;
      const sizes = this.steadyGrowthOf(track);
      if (!sizes || found.has(place.pattern) || isAllowed(allow, 'growth', place.path)) continue;
      const tick = sizes[0]?.tick ?? 0;
      found.set(place.pattern, { kind: 'growth', tick, ...pathsOf(place), sizes });
    }
    return [...found.values()].slice(0, MAX_SYMPTOMS);
  }

  private steadyGrowthOf({ sizes, shrank }: Track): Symptom['sizes'] {
    const { ticks } = this;
    if (shrank || sizes.length < ticks.length) return undefined;
    const sampleAt = (at: number) => ({ tick: ticks[at] as number, size: sizes[at] as number });
    const [first, before, last] = [0, ticks.length - 2, ticks.length - 1].map(sampleAt);
    if (!first || !before || !last || last.size - first.size < MIN_GAIN) return undefined;
    const marks = SHARES.map((share) => ticks.findLastIndex((tick) => tick <= share * last.tick));
    const samples = [...new Set(marks)].filter((at) => at >= 0).map(sampleAt);
    const rises = samples.every(({ size }, at) => size > (samples[at - 1]?.size ?? -1));
    const late = samples.at(-2);
    if (!rises || !late || samples.length < 3) return undefined;
    const rate = (last.size - first.size) / (last.tick - first.tick);
    const slowed = last.size - late.size < LEVEL_SHARE * rate * (last.tick - late.tick);
    const stopped = last.size === before.size && rate * (last.tick - before.tick) >= DUE_ITEMS;
    if (slowed || stopped) return undefined;
    const start = sampleAt(sizes.findIndex((size) => size > 0));
    return [start, ...samples.filter(({ tick }) => tick > start.tick)];
  }
}

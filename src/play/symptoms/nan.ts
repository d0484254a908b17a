// Keeps the NaNs that looks have found, and narrows each down to its first tick.
import type { Symptom } from '../../formats/symptom.js';
import { isObject } from '../../state/json.js';
import type { ObservedRun, PlayAgain } from '../observer.js';
import { lookAtState, NanPlaces } from './look.js';
import { affordableLooks, lookAgainAt, spread } from './play-again.js';
import { type Place, pathsOf } from './state-walk.js';

const MAX_SYMPTOMS = 5;
const MAX_SIGHTINGS = 32;
/** Each play narrows a stretch at least sevenfold. */
const MAX_PLAYS = 10;

/** A NaN appeared after the tick `after`, and by `tick`. */
interface Sighting {
  place: Place;
  after: number;
  tick: number;
  /** A further play did not show it. */
  isLost?: boolean;
}

export class NanSightings {
  private readonly byPattern = new Map<string, Sighting>();
  /** A metric's NaN counts only after this tick, since a ratio is 0/0 until its first event. */
  private readonly metricsAfter = new Map<string, number>();

  /** Notes what a look at `tick` found. The look before it was at `after`. */
  add(found: NanPlaces, after: number, tick: number): void {
    for (const place of found.byPattern.values()) {
      if (!this.byPattern.has(place.pattern) && this.byPattern.size < MAX_SIGHTINGS)
        this.byPattern.set(place.pattern, { place, after, tick });
    }
  }

  addMetrics({ telemetry, game }: ObservedRun): void {
    for (const [name, { after, tick }] of telemetry.nanMetrics ?? []) {
      const found = new NanPlaces(game.allow);
      found.addMetric(name);
      this.add(found, after, tick);
      this.metricsAfter.set(name, after);
    }
  }

  /** `cost` is that of one look, in values. */
  async locate(playAgain: PlayAgain, cost: number): Promise<void> {
    for (let plays = 0; plays < MAX_PLAYS; plays++) {
      const open = this.earliest().filter(({ after, tick, isLost }) => tick > after + 1 && !isLost);
      if (open.length === 0) return;
      const looks = affordableLooks(cost);
      const last = Math.max(...open.map(({ tick }) => tick));
      // Where every tick is affordable, an earlier NaN that came and went is found too.
      const stretches = last < looks ? [{ after: 0, tick: last }] : open;
      const ticks = stretches.flatMap(({ after, tick }) => spread(Math.max(0, after), tick, looks));
      const seen = new NanSightings();
      let previous = -1;
      await lookAgainAt(playAgain, ticks, (run) => {
        const found = new NanPlaces(run.game.allow);
        cost = Math.max(cost, lookAtState(run, found));
        this.lookAtHooks(run, found);
        seen.add(found, previous, run.tick);
        previous = run.tick;
      });
      this.merge(seen, open);
    }
  }

  symptoms(): Symptom[] {
    return this.earliest().map(({ place, after, tick }) => ({
      kind: 'nan',
      tick,
      ...pathsOf(place),
      ...(tick > after + 1 && { approximate: true }),
    }));
  }

  /** Calls only the hooks in which the run showed a NaN. */
  private lookAtHooks(run: ObservedRun, found: NanPlaces): void {
    if ([...this.byPattern.keys()].some((pattern) => pattern.startsWith('agents.*.')))
      found.addAgents(run);
    const metrics = this.metricsAfter.size > 0 && run.read.metrics();
    if (!isObject(metrics)) return;
    for (const [name, after] of this.metricsAfter)
      if (run.tick > after && Number.isNaN(metrics[name])) found.addMetric(name);
  }

  private merge(seen: NanSightings, open: Sighting[]): void {
    // A game that does not repeat keeps what its first play showed.
    for (const old of open)
      old.isLost = (seen.byPattern.get(old.place.pattern)?.tick ?? Infinity) > old.tick;
    if (open.every(({ isLost }) => isLost)) return;
    for (const [pattern, sighting] of seen.byPattern) {
      const old = this.byPattern.get(pattern);
      if (old && old.tick < sighting.tick) continue;
      if (old && old.after < sighting.tick) sighting.after = Math.max(sighting.after, old.after);
      this.byPattern.set(pattern, sighting);
    }
  }

  /** One NaN spreads, and the first places that it reached are nearest to its cause. */
  private earliest(): Sighting[] {
    const isDerived = ({ place }: Sighting) => Number(/^(metrics|agents)\./.test(place.path));
    return [...this.byPattern.values()]
      .sort((a, b) => a.tick - b.tick || isDerived(a) - isDerived(b))
      .slice(0, MAX_SYMPTOMS);
  }
}

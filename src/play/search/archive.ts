// The states of one seed that showed something new, and the choice of the next to play on from.
import type { Random } from '../../game/random.js';
import { combine } from './fields.js';
import type { Reading } from './reading.js';
import { type Branch, comparePoints, compareStandings, gainOf, type Point } from './routes.js';
import { StateIndex } from './state-index.js';

/** An archive may hold this much. Inputs are measured in characters of JSON. */
const MAX = { entries: 100_000, inputChars: 16_000_000 };
const MAX_LEADERS = 64;
/** Plays start from the leaders this often, while those lead to anything. */
const LEADER_SHARE = { least: 0.05, most: 0.5 };
const RECENT_SHARE = 0.3;
const STEP_BACK_SHARE = 0.25;
/** At this risk, a state is passed over for the one before it half of the time. */
const EVEN_RISK = 1;
/** A choice weighs this many indexes at most. */
const MAX_WEIGHED = 24;
const LEAST_PAYOFF = 0.03;
const CROWD_WEIGHT = 0.05;
const NOISY_SHARE = 0.1;
const PAYOFF_RATE = 0.1;
/** A route to a known value is worth new tries if it takes less than this share of the ticks. */
const MUCH_SHORTER = 0.95;
/** A state that has led nowhere after this many visits may be doomed, and gives way to others at times. */
const STALE = { visits: 16, share: 0.05 };

/**
 * Each field is indexed alone and within each context, and a position also by regions. Contexts and
 * whole states have an index each.
 */
const CONTEXTS = -1;
const CELLS = -2;
const keyOfIndex = (kind: number, way: number) => 3 * kind + way;

const hasGained = (point: Point, old: Point) =>
  gainOf(point) > gainOf(old) || point.milestones.length > old.milestones.length;

export class Archive {
  /** Each of these was the best state when it was found. The last is the best now. */
  readonly leaders: Point[] = [];
  /** What the latest `offer` made of its state. */
  verdict = { isKept: false, isNew: false, isPromising: false };
  private readonly random: Random;
  private readonly byKey = new Map<number, StateIndex>();
  private readonly indexes: StateIndex[] = [];
  private readonly leading = { payoff: 0.5 };
  private source: { payoff: number } | undefined;
  private play = 0;
  private found = 0;
  private entries = 0;
  private inputChars = 0;
  private readonly charsOf = new WeakMap<Branch, number>();

  constructor(random: Random) {
    this.random = random;
  }

  get best(): Point | undefined {
    return this.leaders.at(-1);
  }

  /** Keeps the state under each value for which it is the first, or the best. */
  offer(point: Point, { changed, context, cell }: Reading): Archive['verdict'] {
    this.verdict = { isKept: false, isNew: false, isPromising: false };
    for (const field of changed) {
      const { partner, kind } = field;
      const hash = field.hash + (partner && !partner.clock ? partner.hash : 0);
      const id = Math.min(kind.id, partner?.kind.id ?? Infinity);
      this.file(keyOfIndex(id, 0), hash, point, true, kind.isCrowd);
      if (kind.isSlow || kind.isCrowd) continue;
      this.file(keyOfIndex(id, 1), combine(context, hash), point, false);
      if (!partner) continue;
      const region = field.regionHash() + (partner.clock ? 0 : partner.regionHash());
      this.file(keyOfIndex(id, 2), combine(context, region), point, false);
    }
    this.file(CONTEXTS, context, point, false);
    this.file(CELLS, cell, point, true);
    const { best, leaders, verdict } = this;
    const lead = best ? comparePoints(point, best) : 1;
    if (lead > 0 || (lead === 0 && point.tick < MUCH_SHORTER * (best as Point).tick)) {
      if (leaders.push(point) > MAX_LEADERS) leaders.shift();
      verdict.isKept = true;
      verdict.isPromising = true;
      this.found += 0.5;
    }
    return verdict;
  }

  /** Chooses where the next play starts. The archive must not be empty. */
  choose(): Point {
    const { random, leaders } = this;
    const share = Math.max(LEADER_SHARE.least, LEADER_SHARE.most * this.leading.payoff);
    let point: Point;
    if (random.next() < share) {
      this.source = this.leading;
      point = leaders.at(-Math.floor((leaders.length + 1) ** (random.next() ** 2))) as Point;
    } else {
      const index = this.chooseIndex();
      // An obstacle that takes many tries lies just past the last things found.
      const entry = random.next() < RECENT_SHARE ? index.recent(random.next()) : index.first();
      this.source = index;
      entry.visits++;
      point = entry.point;
    }
    // The way past a pit begins before the fall.
    while (point.before && random.next() * (point.risk + EVEN_RISK) > EVEN_RISK)
      point = point.before;
    if (random.next() >= STEP_BACK_SHARE) return point;
    for (let steps = 2 ** random.int(0, 5); steps > 0; steps--) point = point.before ?? point;
    return point;
  }

  /** Ends a play, and credits what it found to where it started. */
  endPlay(kept: Branch | undefined): void {
    const { source } = this;
    if (source) source.payoff += PAYOFF_RATE * (Math.min(1, this.found) - source.payoff);
    this.source = undefined;
    this.found = 0;
    this.play++;
    if (kept) this.inputChars += this.measure(kept);
    if (this.entries > MAX.entries || this.inputChars > 2 * MAX.inputChars) this.prune();
  }

  /** Gives the states that a new process should start from: the best, and the least tried of some indexes. */
  highlights(count: number): Point[] {
    const indexes = this.indexes.toSorted((a, b) => b.payoff - a.payoff);
    const points = [this.best ?? [], indexes.slice(0, count).map((it) => it.first().point)];
    return [...new Set(points.flat())].slice(0, count);
  }

  private file(
    indexKey: number,
    hash: number,
    point: Point,
    byStanding: boolean,
    isOfCrowd = false,
  ): void {
    const { verdict } = this;
    const index = this.byKey.get(indexKey) ?? this.addIndex(indexKey, byStanding);
    index.offers++;
    index.isOfCrowd = isOfCrowd;
    // The engine keeps an integer of 30 bits with no allocation.
    const key = hash & 0x3fffffff;
    const entry = index.entries.get(key);
    if (!entry) {
      index.add(key, point, this.play);
      this.entries++;
      verdict.isKept = true;
      verdict.isNew = true;
      // Where most whole states are new, they differ in noise.
      if (isOfCrowd || (indexKey === CELLS && index.entries.size > NOISY_SHARE * index.offers))
        return;
      const worth = index.entries.size ** -0.5;
      if (byStanding || indexKey === CONTEXTS) this.found += worth;
      else this.found += worth / 2;
      verdict.isPromising = true;
      return;
    }
    if (entry.metIn !== this.play) entry.visits++;
    entry.metIn = this.play;
    const old = entry.point;
    const lead = byStanding ? comparePoints(point, old) : compareStandings(point, old);
    let { visits } = entry;
    if (lead > 0 && byStanding) visits = hasGained(point, old) ? 0 : visits >> 1;
    else if (lead >= 0 && point.tick < old.tick) {
      if (point.tick < MUCH_SHORTER * old.tick) visits >>= 1;
    } else if (lead < 0 || !this.givesWay(visits, old, point)) return;
    index.renew(entry, point, visits);
    verdict.isKept = true;
  }

  private givesWay(visits: number, old: Point, point: Point): boolean {
    const isAsSoon = MUCH_SHORTER * point.tick <= old.tick;
    return visits >= STALE.visits && isAsSoon && this.random.next() < STALE.share;
  }

  private addIndex(key: number, byStanding: boolean): StateIndex {
    const index = new StateIndex(byStanding ? 0 : 1);
    this.byKey.set(key, index);
    this.indexes.push(index);
    return index;
  }

  /** An index gets time for what it has led to, and while its states are little tried. */
  private chooseIndex(): StateIndex {
    const { indexes, random } = this;
    let chosen = indexes[0] as StateIndex;
    let total = 0;
    for (let at = 0; at < Math.min(indexes.length, MAX_WEIGHED); at++) {
      const index = (
        indexes.length > MAX_WEIGHED ? random.pick(indexes) : indexes[at]
      ) as StateIndex;
      const { visits, point } = index.first();
      const weight =
        ((index.isOfCrowd ? CROWD_WEIGHT : 1) * (LEAST_PAYOFF + index.payoff)) /
        Math.sqrt(1 + visits + point.risk);
      total += weight;
      if (random.next() * total < weight) chosen = index;
    }
    return chosen;
  }

  /** Halves the largest indexes until both the entries and the inputs that lead to them fit. */
  private prune(): void {
    const sizeOf = (index: StateIndex) => index.entries.size;
    for (;;) {
      this.entries = this.indexes.reduce((sum, index) => sum + sizeOf(index), 0);
      this.inputChars = this.heldChars();
      const largest = Math.max(...this.indexes.map(sizeOf));
      const fits = this.entries <= 0.75 * MAX.entries && this.inputChars <= MAX.inputChars;
      if (fits || largest <= 1) return;
      for (const index of this.indexes) if (2 * sizeOf(index) > largest) index.halve();
    }
  }

  /** Also cuts each link to a state that no entry holds, since such chains would grow without end. */
  private heldChars(): number {
    const points = new Set(this.leaders);
    for (const { entries } of this.indexes)
      for (const { point } of entries.values()) points.add(point);
    const branches = new Set<Branch>();
    let chars = 0;
    for (const point of points) {
      while (point.before && !points.has(point.before)) point.before = point.before.before;
      for (let it: Branch | undefined = point.branch; it && !branches.has(it); it = it.parent) {
        branches.add(it);
        chars += this.charsOf.get(it) ?? 0;
      }
    }
    return chars;
  }

  /** The last input stands for all, and a branch itself takes as much as a few of them. */
  private measure(branch: Branch): number {
    const { inputs } = branch.log;
    const chars =
      64 +
      4 * branch.looks.ticks.length +
      inputs.length * (8 + JSON.stringify(inputs.at(-1) ?? 0).length);
    this.charsOf.set(branch, chars);
    return chars;
  }
}

// What one play of a search looks at: new states, NaNs, and the tiles of agents.
import type { GameEvent } from '../../formats/run-record.js';
import { isObject } from '../../state/json.js';
import type { ObservedRun } from '../observer.js';
import { lookAtState, NanPlaces } from '../symptoms/look.js';
import { pathsOf } from '../symptoms/state-walk.js';
import { type Sighting, sightingOfSymptom } from './findings.js';
import type { Gains } from './kind.js';
import type { LookMode } from './reading.js';
import type { Branch, Point, Standing } from './routes.js';
import type { SeedState } from './seed-state.js';

/** Each tick pays for a walk over this many values, so a large state is looked at more seldom. */
const VALUES_PER_TICK = 300;
const VALUES_PER_AGENT = 4;
/** A state counts as visited this often, divided by the looks until the end that followed it. */
const RISK = 32;
const MAX_MILESTONES = 1000;

export const gapFor = (cost: number): number => Math.max(1, Math.ceil(cost / VALUES_PER_TICK));

export interface LookListener {
  onNewState(): void;
  onStanding(point: Point, state: string | undefined): void;
}

export class Lookout {
  readonly sightings: Sighting[] = [];
  /** This hashes the state at the last look. */
  cell = 0;
  hasMoved = false;
  /** The last state that the archive kept, and the tick of the last that promised more. */
  lastKept: Point;
  promisingAt: number;
  private readonly state: SeedState;
  private readonly branch: Branch;
  private readonly listener: LookListener;
  private milestones: string[];
  private readonly due = { look: 0, full: 0, nans: 0, agents: 0 };
  private lookedAt = -1;
  /** A NaN spreads, so only a route's first is near its cause. */
  private isSpoiled = false;

  constructor(state: SeedState, start: Point, branch: Branch, listener: LookListener) {
    this.state = state;
    this.branch = branch;
    this.listener = listener;
    this.lastKept = start;
    this.promisingAt = start.tick;
    this.milestones = start.milestones;
  }

  onEvent({ type, data }: GameEvent): void {
    if (type !== 'milestone') return;
    const { name } = data as { name: string };
    if (!this.milestones.includes(name) && this.milestones.length < MAX_MILESTONES)
      this.milestones = [...this.milestones, name];
  }

  /** Makes the looks that are due, and gives the tick of the next. The last tick of a play has all. */
  look(run: ObservedRun, isIdle: boolean, isLast: boolean): number {
    const { due, state } = this;
    const { tick } = run;
    const readCost = run.session.readCost ?? 0;
    if (tick >= due.look || isLast) {
      const played = isIdle ? 'idle' : 'play';
      const opening = state.reader.looks === 0 ? 'first' : 'return';
      // A game in another process sends its whole state for any look.
      const isFull = tick >= due.full || isLast || readCost > 0 || state.reader.hasPlace;
      this.lookAtFields(run, this.lookedAt < 0 ? opening : played, isFull);
      if (isFull) due.full = tick + gapFor(state.stateValues);
      this.lookedAt = tick;
      due.look = tick + gapFor(state.lookCost + readCost);
    }
    // A place does not show the state's NaNs.
    if (!state.reader.hasPlace) due.nans = Infinity;
    else if (tick >= due.nans || isLast) {
      state.stateValues = this.lookForNans(run);
      due.nans = tick + gapFor(state.stateValues + readCost);
    }
    if (!run.has('agents')) due.agents = Infinity;
    else if (tick >= due.agents || isLast)
      due.agents = tick + gapFor(VALUES_PER_AGENT * state.tiles.look(run) + readCost);
    return Math.min(due.look, due.nans, due.agents);
  }

  /** A state that ends the game is not played on from, but may be the furthest. */
  noteEnd(run: ObservedRun): void {
    if (run.has('agents')) this.state.tiles.look(run);
    if (run.endsWithNaN) this.lookForNans(run);
    this.listener.onStanding(this.pointAt(run, this.lastKept.gains), run.status.state);
  }

  /** The states just before a game's end are likely past saving, so others are tried first. */
  markRisk(endTick: number): void {
    const gap = gapFor(this.state.lookCost);
    for (let point: Point | undefined = this.lastKept; point; point = point.before) {
      point.risk += RISK / (1 + (endTick - point.tick) / gap);
      if (point.branch !== this.branch) return;
    }
  }

  private lookAtFields(run: ObservedRun, mode: LookMode, isFull: boolean): void {
    const { state } = this;
    const reading = state.reader.read(run, mode, isFull);
    const { hasPlace } = state.reader;
    // A world that has just been made has new collections, whether or not `save` copies them.
    if (mode !== 'return')
      state.lookCost = reading.cost - (run.session.readCost ? 0 : reading.sparedCost);
    if (isFull && !hasPlace) state.stateValues = reading.cost;
    if (reading.hasNan && !hasPlace && !this.isSpoiled) this.lookForNans(run);
    this.hasMoved ||= mode === 'play' && reading.cell !== this.cell;
    this.cell = reading.cell;
    this.branch.looks.ticks.push(run.tick);
    this.branch.looks.cells.push(reading.cell);
    if (mode === 'return') return;
    const point = this.pointAt(run, state.reader.gainsOf(reading));
    const { isKept, isNew, isPromising } = state.archive.offer(point, reading);
    if (isPromising) this.promisingAt = Math.max(this.promisingAt, run.tick);
    if (isNew) this.listener.onNewState();
    if (!isKept) return;
    this.lastKept = point;
    this.listener.onStanding(point, run.status.state);
  }

  private pointAt(run: ObservedRun, gains: Gains): Point {
    const { branch, milestones, lastKept: before } = this;
    const progress = run.status.progress ?? null;
    return {
      branch,
      tick: run.tick,
      gains,
      risk: 0,
      timeLeft: Math.max(1e-6, 1 - run.tick / run.deadline),
      before,
      milestones,
      progress,
      merit: meritOf(run),
    };
  }

  /** Gives the look's cost. */
  private lookForNans(run: ObservedRun): number {
    const { firstNans } = this.state;
    const { tick } = run;
    const nans = new NanPlaces(run.game.allow);
    const cost = lookAtState(run, nans);
    const places = [...nans.byPattern.values()].filter(({ pattern }) => !firstNans.has(pattern));
    if (tick === 0) for (const { pattern } of places) firstNans.add(pattern);
    // A NaN at the start of a play was reported by the play that led there.
    if (!this.isSpoiled && (tick === 0 || tick > this.branch.fromTick)) {
      for (const place of places.slice(0, 1))
        this.sightings.push(sightingOfSymptom({ kind: 'nan', tick, ...pathsOf(place) }, tick));
    }
    this.isSpoiled ||= tick > 0 && places.length > 0;
    return cost;
  }
}

function meritOf({ game: { score }, read }: ObservedRun): Standing['merit'] {
  const metrics = score && read.metrics();
  const value =
    score && isObject(metrics) ? Number(metrics[score.metric] ?? Number.NaN) : Number.NaN;
  if (!Number.isFinite(value)) return null;
  return score?.better === 'lower' ? -value : value;
}

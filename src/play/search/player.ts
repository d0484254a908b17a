// Plays a search's episodes on a runtime, and keeps the account of what they met.
import type { Ending } from '../../formats/run-record.js';
import type { Route } from '../../formats/search.js';
import type { Random } from '../../game/random.js';
import { hashWord } from '../../state/hash.js';
import { cloneJson, type Json } from '../../state/json.js';
import { errorEnding, SessionStopped } from '../faults.js';
import type { ObservedRun, Observer } from '../observer.js';
import { Run } from '../run.js';
import type { GameInfo, GameSession, SavedState } from '../session.js';
import { type LoggedError, LoggedErrors } from '../symptoms/logged-errors.js';
import { Episode, type EpisodeHost, type EpisodePlan } from './episode.js';
import { combine } from './fields.js';
import {
  CauseFilter,
  candidateOf,
  emptyReport,
  type Sighting,
  sightingOfEnding,
  sightingOfSymptom,
} from './findings.js';
import { SeenInputs } from './movers.js';
import type { FatalMove, SearchMessage, SearchReport, SearchStart } from './protocol.js';
import { type Branch, comparePoints, gainOf, type Point, SaveBudget } from './routes.js';
import type { SeedState } from './seed-state.js';

/** A move that was given this often before it ended a process is harmless in most states. */
const HARMLESS_USES = 8;
const USE_SLOTS = 4096;

/** What a search needs of its worker. */
export interface SearchHost {
  readonly game: GameInfo;
  readonly gameLog: { onError: ((logged: LoggedError) => void) | undefined; isMuted: boolean };
  readonly isStopped: boolean;
  /** A world that is made from the seed needs modules that no play has used. */
  openSession(fromSeed: boolean): Promise<GameSession>;
  /** Lets what a session left under way come to its end. */
  settle(tick: number, hadFault: boolean): Promise<void>;
  send(message: SearchMessage): void;
  /** Is called on every tick, so that the worker can report during a long play. */
  onTick(): void;
}

export class Player implements EpisodeHost {
  /** The ticks of this process, and the most that it may play. */
  ticks = 0;
  mostTicks = Infinity;
  announces = false;
  savesStates: boolean;
  report = emptyReport();
  readonly saves = new SaveBudget();
  /** The play under way, or the last. */
  episode: Episode | undefined;
  private readonly host: SearchHost;
  private readonly start: SearchStart;
  private readonly random: Random;
  private readonly filter = new CauseFilter();
  private readonly seenInputs: SeenInputs;
  private readonly uses = new Uint32Array(USE_SLOTS);
  private readonly fatalInputs: Set<number>;
  private standIns: Json[] | undefined;
  private errors: LoggedErrors | undefined;
  private furthest: { point: Point; seed: number; state?: string; foundAt?: number } | undefined;

  constructor(host: SearchHost, start: SearchStart, random: Random) {
    this.host = host;
    this.start = start;
    this.random = random;
    this.seenInputs = new SeenInputs(random);
    this.savesStates = host.game.hooks.includes('load') && !start.distrustsLoad;
    const everywhere = start.fatalMoves.filter(({ isLocal }) => !isLocal);
    this.fatalInputs = new Set(everywhere.map(({ input }) => hashWord(input)));
  }

  get ticksLeft(): number {
    return this.mostTicks - this.ticks;
  }

  /** Plays a plan. What it met is in its lookout's sightings, and has not been reported yet. */
  async play(state: SeedState, plan: EpisodePlan, observers: Observer[] = []): Promise<Episode> {
    const { host } = this;
    const { start, save } = plan;
    const session = await host.openSession(save === undefined);
    const episode = new Episode(state, plan, this);
    const request = { setup: this.start.setup, from: save };
    const run = new Run(session, request, state.seed, [episode, ...observers], episode);
    episode.run = run;
    this.episode = episode;
    this.standIns = this.errors = undefined;
    host.gameLog.onError = (logged) => {
      // The play that first led this way has reported its errors.
      if (session.tick < start.tick) return;
      this.errors ??= new LoggedErrors(session.faults, host.game.allow);
      this.errors.add(logged);
    };
    if (this.announces) host.send({ route: start.branch.routeTo(state.seed, save?.tick ?? 0) });
    await run.play();
    // The game is not over, so what `dispose` makes of it is no ordinary run's fault.
    if (session.isOpen) await session.close().catch(() => {});
    await host.settle(run.tick, run.ending?.fault !== undefined);
    for (const symptom of (this.errors as LoggedErrors | undefined)?.symptoms() ?? []) {
      const ticks = Math.min(symptom.tick + 1, episode.calledUntil);
      episode.lookout.sightings.push(sightingOfSymptom(symptom, ticks));
    }
    this.sightEnding(episode, run.ending);
    return episode;
  }

  hasWanted({ lookout }: Episode): boolean {
    return lookout.sightings.some((sighting) => this.filter.wants(sighting));
  }

  reportSightings({ lookout, branch, state }: Episode): void {
    const { causes, candidates } = this.report;
    for (const sighting of lookout.sightings.splice(0)) {
      const { cause, ticks } = sighting;
      if (this.filter.pass(sighting))
        candidates.push(candidateOf(sighting, branch.routeTo(state.seed, ticks)));
      if (this.filter.has(cause)) causes[cause] = (causes[cause] ?? 0) + 1;
    }
  }

  /** Reports the play under way with an ending that takes the process with it. */
  reportFatal(ending: Ending): void {
    const { episode } = this;
    if (!episode || !ending.fault) return;
    this.sightEnding(episode, ending);
    this.reportSightings(episode);
    this.report.loadDisagreed ||= ending.fault.hook === 'load';
    const route = episode.branch.routeTo(episode.state.seed, episode.calledUntil);
    const isHarmless = (input: Json) => (this.uses[slotOf(input)] as number) > HARMLESS_USES;
    this.report.fatalMove = fatalMoveOf(route, isHarmless);
  }

  takeReport(): SearchReport {
    const { report, furthest } = this;
    this.report = emptyReport();
    if (furthest?.foundAt === undefined) return report;
    const { point, seed, state = null, foundAt } = furthest;
    const { milestones, progress, merit } = point;
    const gain = gainOf(point);
    const score = merit !== null && this.host.game.score?.better === 'lower' ? -merit : merit;
    const route = point.branch.routeTo(seed, point.tick);
    furthest.foundAt = undefined;
    return {
      ...report,
      furthest: { ...route, milestones, progress, merit, gain, score, state, foundAt },
    };
  }

  /** Says whether the route to the furthest state goes through the last ticks of this branch. */
  furthestOn(branch: Branch): number {
    return this.furthest?.point.branch === branch ? this.furthest.point.tick : 0;
  }

  /** A state that was reached by a wrong `load` may not exist. */
  forgetFurthest(): void {
    this.furthest = undefined;
  }

  movesAt(episode: Episode, run: ObservedRun): Json[] {
    const { fatalTurns } = episode.state;
    const moves = this.offeredMoves(episode, run);
    if (fatalTurns.size === 0 && this.fatalInputs.size === 0) return moves;
    return moves.filter((move) => {
      const word = hashWord(move);
      return !this.fatalInputs.has(word) && !fatalTurns.has(combine(episode.lookout.cell, word));
    });
  }

  onInputs(episode: Episode, tick: number, inputs: Json[]): void {
    this.countTick();
    if (this.announces) this.host.send({ tick, inputs });
    if (tick < episode.branch.fromTick) return;
    const teaches = episode.isBotsTurn(tick) && !this.host.game.hooks.includes('moves');
    for (const input of inputs) {
      const slot = slotOf(input);
      this.uses[slot] = (this.uses[slot] as number) + 1;
      if (teaches) this.seenInputs.add(cloneJson(input));
    }
  }

  countTick(): void {
    this.ticks++;
    this.report.ticks++;
    this.host.onTick();
  }

  onSave(branch: Branch, save: SavedState): void {
    this.saves.add(branch, save, this.episode?.state.stateValues ?? 0);
  }

  wantsHash(episode: Episode): boolean {
    return (
      episode.plan.save !== undefined && (this.errors !== undefined || this.hasWanted(episode))
    );
  }

  onNewState(): void {
    const { report } = this;
    const { state } = this.episode as Episode;
    report.states++;
    report.lastNewAt = report.ticks;
    state.lastNewAt = state.ticks;
  }

  onStanding(point: Point, state: string | undefined): void {
    const best = this.furthest?.point;
    if (best && comparePoints(point, best) <= 0) return;
    const { seed } = (this.episode as Episode).state;
    this.furthest = { point, seed, state, foundAt: this.report.ticks };
  }

  private offeredMoves(episode: Episode, run: ObservedRun): Json[] {
    if (!run.has('moves')) {
      this.standIns ??= this.seenInputs.sample();
      return this.standIns;
    }
    try {
      return run.read.moves(this.random);
    } catch (error) {
      if (error instanceof SessionStopped || !run.session.isOpen) throw error;
      // The game can go on with no move.
      const ending = errorEnding(run.session.faults, error, { hook: 'bot', tick: run.tick });
      const { sightings } = episode.lookout;
      if (!sightings.some(({ kind }) => kind === 'fault'))
        sightings.push(sightingOfEnding(ending, run.tick) as Sighting);
      return [];
    }
  }

  private sightEnding(episode: Episode, ending: Ending | undefined): void {
    const hook = ending?.fault?.hook;
    // A bot that takes over midway may be owed a history, and an ordinary run never loads.
    const isBotsExcuse =
      hook === 'bot' && episode.isBotsTurn(episode.run.tick) && !episode.isBotsOwn;
    const sighting = sightingOfEnding(ending, episode.calledUntil);
    if (sighting && !isBotsExcuse && hook !== 'load') episode.lookout.sightings.push(sighting);
  }
}

const slotOf = (input: Json) => hashWord(input) & (USE_SLOTS - 1);

/** Blames a route's last input for the end of its process, and leads up to that input. */
export function fatalMoveOf(
  route: Route,
  isHarmless: (input: Json) => boolean,
): FatalMove | undefined {
  const [ticks, input] = [route.log.ticks.at(-1), route.log.inputs.at(-1)];
  if (ticks === undefined || input === undefined) return undefined;
  return { route: { ...route, ticks }, input, isLocal: isHarmless(input) };
}

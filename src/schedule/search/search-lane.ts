// One worker's part of a search. It keeps what a new process needs when the game has ended the last.
import type { Ending } from '../../formats/run-record.js';
import type { Candidate, Route } from '../../formats/search.js';
import { appendInputs } from '../../play/input-log.js';
import { candidateOf, emptyReport, sightingOfEnding } from '../../play/search/findings.js';
import { fatalMoveOf } from '../../play/search/player.js';
import type { FatalMove, SearchMessage, SearchReport } from '../../play/search/protocol.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';
import type { SearchTally } from './search-tally.js';

/** A round lasts this share of the lane's ticks so far, within these bounds. */
const ROUND = { share: 0.25, least: 2000, most: 100_000 };
const MAX_FATAL_MOVES = 32;
/** A seed is given up after this many processes in a row have ended with no input to blame. */
const MAX_BLAMELESS_DEATHS = 2;
/** After a death that left no word, ticks are announced for this many times the life of that process. */
const ANNOUNCED = { lives: 4, leastTicks: 50_000 };
/** Following another worker's route may take this share of a lane's ticks. */
const SHARED_ROUTE_SHARE = 0.1;

export interface LaneSettings {
  index: number;
  setup: PlayRequest['setup'];
  seeds: number[];
  mostTicks: number;
  tally: SearchTally;
  onReport(): void;
  onUnplacedDeath(message: string): void;
}

export class SearchLane {
  private readonly worker: WorkerClient;
  private readonly settings: LaneSettings;
  private ticks = 0;
  private memory: NonNullable<SearchReport['memory']>;
  private readonly fatalMoves: FatalMove[] = [];
  private processes = 0;
  /** The lane had played this many ticks when its process began. Between processes there is none. */
  private startedAt: number | undefined;
  private announceUntil = 0;
  private announced: Route | undefined;
  private blamelessDeaths = 0;
  private shared = { atTicks: 0, foundAt: -1 };
  private candidates: Candidate[] = [];
  private last: SearchReport | undefined;

  constructor(worker: WorkerClient, settings: LaneSettings) {
    this.worker = worker;
    this.settings = settings;
    this.memory = { routes: [], seeds: settings.seeds };
  }

  get isExhausted(): boolean {
    return this.memory.seeds.length === 0;
  }

  get isOver(): boolean {
    return this.isExhausted || this.worker.stopped || this.ticks >= this.settings.mostTicks;
  }

  /** Gives the candidates that the round has found. */
  async playRound(): Promise<Candidate[]> {
    const { setup, mostTicks, index, tally } = this.settings;
    const { ticks, memory, fatalMoves } = this;
    const isNew = this.startedAt === undefined;
    const startedAt = this.startedAt ?? ticks;
    const start = {
      ...{ setup, seeds: memory.seeds, fatalMoves, ticksBefore: ticks },
      ...{ label: `${index} ${this.processes}`, distrustsLoad: tally.loadDisagreed },
    };
    this.startedAt = startedAt;
    this.announced = this.last = undefined;
    const round = {
      start: isNew ? start : undefined,
      ticks: Math.min(Math.max(ROUND.least, Math.floor(ROUND.share * ticks)), ROUND.most),
      mostTicks: mostTicks === Infinity ? null : mostTicks - ticks,
      routes: isNew ? memory.routes : this.sharedRoutes(),
      announces: ticks < this.announceUntil,
    };
    const death = await this.worker.search(round, setup.limits, this.hear);
    if (death && !this.worker.stopped) this.noteDeath(death, this.ticks - startedAt);
    return this.candidates.splice(0);
  }

  private readonly hear = (message: SearchMessage): void => {
    if ('report' in message) this.add(message.report);
    else if ('route' in message) this.announced = message.route;
    else if (this.announced) {
      appendInputs(this.announced.log, message.tick, message.inputs);
      this.announced.ticks = message.tick + 1;
    }
  };

  private add(report: SearchReport): void {
    const { tally, onReport } = this.settings;
    const before = tally.furthest;
    this.ticks += report.ticks;
    this.memory = report.memory ?? this.memory;
    this.last = report;
    this.candidates.push(...tally.add(report));
    // The lane has no need to follow its own route.
    if (tally.furthest !== before) this.shared.foundAt = tally.furthest?.foundAt ?? -1;
    onReport();
  }

  /** Workers on one seed go on from the furthest state that any of them has reached. */
  private sharedRoutes(): Route[] {
    const { furthest } = this.settings.tally;
    const { atTicks, foundAt } = this.shared;
    if (!furthest || furthest.foundAt === foundAt || furthest.seed !== this.memory.seeds[0])
      return [];
    if (furthest.ticks > SHARED_ROUTE_SHARE * (this.ticks - atTicks)) return [];
    this.shared = { atTicks: this.ticks, foundAt: furthest.foundAt };
    return [furthest];
  }

  private noteDeath(endingAt: (tick: number) => Ending, lifeTicks: number): void {
    const { announced, fatalMoves } = this;
    const hadLastWord = this.last?.memory !== undefined;
    this.startedAt = undefined;
    this.processes++;
    if (!hadLastWord && announced) this.addPlacedDeath(announced, endingAt);
    else if (!hadLastWord) {
      this.announceUntil = this.ticks + Math.max(ANNOUNCED.leastTicks, ANNOUNCED.lives * lifeTicks);
      this.settings.onUnplacedDeath(endingAt(0).fault?.message ?? '');
    }
    const fatalMove = this.last?.fatalMove;
    if (fatalMove && fatalMoves.push(fatalMove) > MAX_FATAL_MOVES) fatalMoves.shift();
    const isBlameless = !fatalMove && lifeTicks < ROUND.least && (hadLastWord || announced);
    this.blamelessDeaths = isBlameless ? this.blamelessDeaths + 1 : 0;
    if (this.blamelessDeaths < MAX_BLAMELESS_DEATHS) return;
    this.memory = { routes: [], seeds: this.memory.seeds.slice(1) };
    this.blamelessDeaths = 0;
  }

  private addPlacedDeath(route: Route, endingAt: (tick: number) => Ending): void {
    const sighting = sightingOfEnding(endingAt(Math.max(0, route.ticks - 1)), route.ticks);
    if (!sighting) return;
    const isHarmless = (input: unknown) =>
      route.log.inputs.filter((it) => JSON.stringify(it) === JSON.stringify(input)).length > 1;
    this.add({
      ...emptyReport(),
      // The process took the count of its last ticks with it, and the route's are the least of them.
      ticks: Math.min(route.ticks, this.settings.mostTicks - this.ticks),
      causes: { [sighting.cause]: 1 },
      candidates: [candidateOf(sighting, route)],
      fatalMove: fatalMoveOf(route, isHarmless),
    });
  }
}

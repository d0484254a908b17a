// One worker's search. No clock bears on any of its choices, so the same rounds give the same reports.
import type { Route } from '../../formats/search.js';
import { createRandom, type Random } from '../../game/random.js';
import { hashWord } from '../../state/hash.js';
import type { Episode, EpisodePlan } from './episode.js';
import { combine } from './fields.js';
import { watchLongRun } from './long-run.js';
import { Planner } from './plans.js';
import { Player, type SearchHost } from './player.js';
import type { SearchReport, SearchRound, SearchStart } from './protocol.js';
import { SeedRota } from './seed-rota.js';
import { SeedState } from './seed-state.js';

/** `load` is used once it has agreed this often, and checking it then takes this share of the ticks. */
const LOAD_CHECKS = { first: 3, share: 0.03 };
/** A long run comes whenever the search has doubled, and lasts this share of it. */
const LONG_RUNS = { firstAt: 16_000, share: 1 / 12 };
/** A state is stuck if this many ticks of moves change nothing. */
const STUCK_TICKS = 64;
const MAX_EMPTY_PLAYS = 20;
const REMEMBERED_ROUTES = 6;
const MAX_WAITING_ROUTES = 32;

export class Search {
  readonly player: Player;
  private readonly host: SearchHost;
  private readonly start: SearchStart;
  private readonly random: Random;
  private readonly planner: Planner;
  private readonly rota: SeedRota;
  private agreements = 0;
  private checkTicks = 0;
  private longRunAt: number;

  constructor(host: SearchHost, start: SearchStart) {
    this.host = host;
    this.start = start;
    this.random = createRandom(start.seeds[0] ?? 0, `runback:search ${start.label}`);
    this.player = new Player(host, start, this.random);
    this.planner = new Planner(host.game, this.random);
    this.longRunAt = Math.max(LONG_RUNS.firstAt, 2 * start.ticksBefore);
    this.rota = new SeedRota(start.seeds, start.ticksBefore, (seed) => {
      this.player.report.seeds.push(seed);
      return new SeedState(seed, host.game, this.random);
    });
  }

  async playRound({ ticks, mostTicks, routes, announces }: SearchRound): Promise<SearchReport> {
    const { player, rota } = this;
    const endTicks = player.ticks + ticks;
    player.mostTicks = player.ticks + (mostTicks ?? Infinity);
    player.announces = announces;
    for (const route of routes) {
      const waiting = rota.stateOf(route.seed)?.waitingRoutes;
      if (waiting && waiting.length < MAX_WAITING_ROUTES) waiting.push(route);
    }
    while (player.ticks < endTicks && this.mayPlay && player.report.candidates.length === 0) {
      const state = rota.next();
      if (!state) break;
      const before = player.ticks;
      await this.playSeed(state);
      state.plays++;
      state.emptyPlays = player.ticks > before ? 0 : state.emptyPlays + 1;
      player.report.reached.push(...state.tiles.take(state.seed));
      rota.charge(state, player.ticks - before);
      const isLost = state.plays > 0 && !state.archive.best;
      if (this.mayPlay && (isLost || state.emptyPlays >= MAX_EMPTY_PLAYS)) rota.drop(state);
    }
    return this.finalReport();
  }

  /** Gives the report that ends a round, or the process. */
  finalReport(): SearchReport {
    const { home, seeds } = this.rota;
    const routes = home ? this.routesOf(home) : [];
    return { ...this.player.takeReport(), memory: { routes, seeds } };
  }

  private get mayPlay(): boolean {
    return this.player.ticksLeft > 0 && !this.host.isStopped;
  }

  private routesOf({ seed, archive, waitingRoutes }: SeedState): Route[] {
    const own = archive.highlights(REMEMBERED_ROUTES).filter(({ tick }) => tick > 0);
    const routes = own.map(({ branch, tick }) => branch.routeTo(seed, tick));
    return [...waitingRoutes, ...routes].slice(0, REMEMBERED_ROUTES);
  }

  private async playSeed(state: SeedState): Promise<void> {
    const { planner, player } = this;
    const opening = planner.opening(state);
    if (opening && !this.isKnownToKill(state, opening)) {
      this.conclude(await player.play(state, opening));
      return;
    }
    if (state.plays === 2) await this.learnFatalMoves(state);
    const route = state.plays > 2 ? state.waitingRoutes.shift() : undefined;
    const searched = this.start.ticksBefore + player.ticks;
    if (route) this.conclude(await player.play(state, planner.following(state, route)));
    else if (searched >= this.longRunAt && state.archive.best) {
      // A stuck game shows as frozen only once its time has run out.
      const ticks = Math.floor(searched * (state.stuck ? 1 / 2 : LONG_RUNS.share));
      const plan = planner.longRun(state, state.stuck ?? state.archive.best, ticks);
      state.stuck = undefined;
      this.longRunAt = 2 * searched;
      this.conclude(await watchLongRun(this.host, player, state, plan, this.start.setup));
    } else if (state.archive.best) await this.playOnwards(state);
  }

  /** A bot that led to a process's end would do so again. */
  private isKnownToKill({ seed }: SeedState, { botAfter }: EpisodePlan): boolean {
    const fatal = this.start.fatalMoves.filter(({ route }) => route.seed === seed);
    return botAfter === 0 && fatal.some(({ route }) => route.botTicks >= route.ticks);
  }

  private async learnFatalMoves(state: SeedState): Promise<void> {
    for (const { route, input } of this.start.fatalMoves) {
      if (route.seed !== state.seed || !this.mayPlay) continue;
      const episode = await this.player.play(state, this.planner.following(state, route));
      state.fatalTurns.add(combine(episode.lookout.cell, hashWord(input)));
      this.conclude(episode);
    }
  }

  private async playOnwards(state: SeedState): Promise<void> {
    const { player } = this;
    const target = state.archive.choose();
    const shortcut = this.planner.shortcut(state, target);
    const start = shortcut?.start ?? target;
    const isTrusted = player.savesStates && this.agreements >= LOAD_CHECKS.first;
    const save = isTrusted ? start.branch.saveBefore(start.tick) : undefined;
    const isCheckDue = this.checkTicks + start.tick < LOAD_CHECKS.share * player.ticks;
    const wantsHash = save ? isCheckDue : player.savesStates && !isTrusted;
    if (save) player.saves.touch(save);
    if (start.tick > 0) player.report.returns[save ? 'load' : 'replay']++;
    const episode = await player.play(state, {
      ...this.planner.onwards(state, start, save, shortcut),
      wantsHash,
    });
    const isSound =
      episode.run.ending?.fault?.hook !== 'load' &&
      (!(wantsHash || (save && player.hasWanted(episode))) || (await this.checkLoad(episode)));
    // What a play from the seed met stands, whatever `load` does.
    if (isSound || !save) this.conclude(episode);
    if (!isSound) this.distrustLoad();
    else if (!episode.lookout.hasMoved && episode.calledUntil - start.tick >= STUCK_TICKS)
      state.stuck = start;
  }

  /** Plays an episode's route in the other way, by replay or by `load`, and says whether the two agree. */
  private async checkLoad(episode: Episode): Promise<boolean> {
    const { player } = this;
    const { state, branch, plan, calledUntil } = episode;
    const save = plan.save ? undefined : branch.saveBefore(plan.start.tick);
    const ticks = calledUntil - (save?.tick ?? 0);
    // A fault between ticks, such as the bot's, is not met by a log.
    const hook = episode.run.ending?.fault?.hook;
    if (!(save ?? plan.save) || ticks === 0 || ticks > player.ticksLeft || hook === 'bot')
      return true;
    const start = { ...plan.start, branch, tick: calledUntil };
    const again = await player.play(state, {
      ...{ start, save, purpose: 'blind', wantsHash: true },
      ...{ patience: 0, mostTicks: 0 },
    });
    this.checkTicks += ticks;
    this.agreements++;
    return this.host.isStopped || again.signature === episode.signature;
  }

  /** States that were reached by `load` may not exist, so each seed starts anew from its best routes. */
  private distrustLoad(): void {
    const { player, rota } = this;
    const hasLoaded = this.agreements >= LOAD_CHECKS.first;
    player.savesStates = false;
    player.report.loadDisagreed = true;
    if (!hasLoaded) return;
    player.forgetFurthest();
    rota.renew((old, fresh) => fresh.waitingRoutes.push(...this.routesOf(old)));
  }

  private conclude(episode: Episode): void {
    const { branch, lookout, state } = episode;
    const { lastKept } = lookout;
    const isKept = lastKept.branch === branch;
    this.player.reportSightings(episode);
    branch.trim(Math.max(isKept ? lastKept.tick : 0, this.player.furthestOn(branch)));
    state.archive.endPlay(isKept ? branch : undefined);
  }
}

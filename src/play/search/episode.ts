// One play of a search: it goes back to a state, and then plays on while that shows anything new.
import type { InputLog } from '../../formats/recording.js';
import type { GameEvent } from '../../formats/run-record.js';
import type { Async } from '../../game/contract.js';
import { cloneJson, type Json } from '../../state/json.js';
import { appendInputs } from '../input-log.js';
import { type InputSource, inputSourceOf } from '../input-source.js';
import { ABORTED } from '../judge.js';
import type { ObservedRun, Observer } from '../observer.js';
import type { Run } from '../run.js';
import type { GameSession, InputPlan, SavedState } from '../session.js';
import { gapFor, type LookListener, Lookout } from './lookout.js';
import type { Mover } from './movers.js';
import { Branch, type Point } from './routes.js';
import type { SeedState } from './seed-state.js';

/** On the way back, states are saved this many looks apart, and the target if it is this far from the last. */
const SAVE_GAP = { onTheWay: 256, atTarget: 4 };

/** With no move to choose, a page is looked at this many ticks apart at least. */
const PAGE_GAP = 30;

export interface EpisodePlan {
  /** The play's own ticks begin here. It gets here from `save`, or else from the seed. */
  start: Point;
  save?: SavedState;
  /** The play follows these inputs, and nothing else, as far as `mostTicks` or the game's end. */
  script?: InputLog;
  mover?: Mover;
  taste?: number;
  /** The play's patience counts from here, if not from its start. */
  patientFrom?: number;
  /** The bot takes over after this many of the play's own ticks. */
  botAfter?: number;
  /** The play ends after this many ticks with nothing new, and at the latest after `mostTicks`. */
  patience: number;
  mostTicks: number;
  /** An `idle` play shows which fields are clocks, and a `blind` one looks at nothing. */
  purpose?: 'idle' | 'blind';
  /** The hash of the last state is wanted, for a check of `load`. */
  wantsHash?: boolean;
  /** The run is ended, and not only paused, so that its observers sum it up. */
  endsRun?: boolean;
}

export interface EpisodeHost extends LookListener {
  /** The play must end after this many more ticks. */
  readonly ticksLeft: number;
  readonly savesStates: boolean;
  movesAt(episode: Episode, run: ObservedRun): Json[];
  onInputs(episode: Episode, tick: number, inputs: Json[]): void;
  onSave(branch: Branch, save: SavedState): void;
  wantsHash(episode: Episode): boolean;
}

export class Episode implements Observer, InputSource {
  readonly plan: EpisodePlan;
  readonly state: SeedState;
  readonly branch: Branch;
  readonly lookout: Lookout;
  run!: Run;
  /** `tick` has been called for each tick before this one. */
  calledUntil: number;
  hash: string | null = null;
  private readonly host: EpisodeHost;
  private readonly logged: InputSource;
  private readonly loggedUntil: number;
  private readonly botFrom: number;
  private readonly lastTick: number;
  private savedAt: number;
  private lookAt = 0;
  private chooseAt = 0;
  private chosen = { tick: -1, inputs: [] as Json[] };

  constructor(state: SeedState, plan: EpisodePlan, host: EpisodeHost) {
    const { start, save, script, botAfter = Infinity, mostTicks } = plan;
    const firstTick = save?.tick ?? 0;
    this.plan = plan;
    this.state = state;
    this.host = host;
    this.branch = new Branch(start);
    this.lookout = new Lookout(state, start, this.branch, host);
    this.lookout.promisingAt = plan.patientFrom ?? start.tick;
    this.branch.taste = plan.taste ?? this.branch.taste;
    this.calledUntil = this.savedAt = firstTick;
    this.logged = inputSourceOf(script ?? start.branch.logBetween(firstTick, start.tick));
    this.loggedUntil = script ? Infinity : start.tick;
    this.botFrom = start.tick + botAfter;
    this.lastTick = Math.min(start.tick + mostTicks, firstTick + host.ticksLeft);
  }

  /** The bot has played this route from its seed, as it would in an ordinary run. */
  get isBotsOwn(): boolean {
    return this.botFrom === 0;
  }

  isBotsTurn(tick: number): boolean {
    return tick >= this.botFrom;
  }

  next(session: GameSession): Async<Json[]> {
    const { tick } = session;
    if (tick < this.loggedUntil) return this.logged.next(session);
    if (tick >= this.botFrom) return session.askBot();
    return tick === this.chosen.tick ? this.chosen.inputs.map(cloneJson) : [];
  }

  ahead(fromTick: number, untilTick: number): InputPlan {
    if (fromTick < this.loggedUntil) return this.logged.ahead(fromTick, untilTick);
    const inputs = fromTick === this.chosen.tick ? this.chosen.inputs : [];
    const log = { ticks: inputs.map(() => fromTick), inputs };
    return fromTick >= this.botFrom ? { log, botFrom: fromTick } : { log };
  }

  onInputs(tick: number, inputs: Json[]): void {
    const { branch } = this;
    this.calledUntil = tick + 1;
    if (tick >= branch.fromTick) appendInputs(branch.log, tick, inputs);
    if (this.isBotsOwn) branch.botTicks = tick + 1;
    this.host.onInputs(this, tick, inputs);
  }

  onEvent(event: GameEvent): void {
    if (event.tick >= this.branch.fromTick) this.lookout.onEvent(event);
  }

  onTick(run: ObservedRun): number {
    const { plan, lookout } = this;
    const { tick } = run;
    if (run.ending) return Infinity;
    const saveAt = tick <= plan.start.tick ? this.saveIfDue(run) : Infinity;
    if (tick < plan.start.tick)
      return tick >= this.lastTick
        ? this.stop(run)
        : Math.min(saveAt, plan.start.tick, this.lastTick);
    const endTick = () => Math.min(this.lastTick, lookout.promisingAt + plan.patience);
    // Each order to a page is a round trip, so it is looked at where a move is chosen anyway.
    const isPage = run.game.runtime === 'page';
    if (plan.purpose === 'blind') this.lookAt = Infinity;
    else if (tick >= this.lookAt || tick >= endTick())
      this.lookAt = lookout.look(run, plan.purpose === 'idle', tick >= endTick());
    if (tick >= endTick()) return this.stop(run);
    if (!plan.mover || tick >= this.botFrom)
      return Math.min(Math.max(this.lookAt, isPage ? tick + PAGE_GAP : 0), endTick());
    if (tick >= this.chooseAt) {
      const moves = () => this.host.movesAt(this, run);
      const [inputs, ticks] = plan.mover({ tick, moves, cell: lookout.cell });
      this.chosen = { tick, inputs };
      this.chooseAt = tick + ticks;
    }
    return Math.min(isPage ? Infinity : this.lookAt, this.chooseAt, this.botFrom, endTick());
  }

  onEnd(run: ObservedRun): void {
    this.hash = run.stateHash;
    const isOwn = run.tick >= this.plan.start.tick && this.plan.purpose !== 'blind';
    if (isOwn) this.lookout.markRisk(run.tick);
    if (isOwn && !run.ending?.fault) this.lookout.noteEnd(run);
  }

  /** Two plays of one route must agree in this. */
  get signature(): string {
    return `${this.calledUntil} ${this.run.ending?.verdict} ${this.hash}`;
  }

  private stop(run: ObservedRun): number {
    if (this.plan.wantsHash || this.host.wantsHash(this)) this.hash = run.hashState();
    if (this.plan.endsRun) run.end(ABORTED);
    else run.pause();
    return Infinity;
  }

  /** Gives the tick of the next save on the way. */
  private saveIfDue(run: ObservedRun): number {
    const { start, purpose } = this.plan;
    const { tick } = run;
    if (!this.host.savesStates || purpose === 'blind') return Infinity;
    const gap = gapFor(this.state.stateValues + (run.session.readCost ?? 0));
    if (
      tick - this.savedAt >=
      gap * (tick === start.tick ? SAVE_GAP.atTarget : SAVE_GAP.onTheWay)
    ) {
      const save = { tick, state: run.capture(), judge: this.run.judge.save() };
      this.host.onSave(start.branch.ownerOf(tick), save);
      this.savedAt = tick;
    }
    return this.savedAt + gap * SAVE_GAP.onTheWay;
  }
}

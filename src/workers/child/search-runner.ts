// Gives a search the worker's runtime, and sends its reports to the parent.
import type { Ending } from '../../formats/run-record.js';
import type { Limits } from '../../game/limits.js';
import { HOOK } from '../../play/call-state.js';
import type { SearchHost } from '../../play/search/player.js';
import type { SearchMessage, SearchRound, SearchStart } from '../../play/search/protocol.js';
import { Search } from '../../play/search/search.js';
import type { GameInfo, GameSession } from '../../play/session.js';
import { realNow } from '../../play/time/real-clock.js';
import type { Runtime } from '../../runtimes/runtime.js';
import { channelOf } from './channel.js';
import type { GameLog } from './game-log.js';
import type { SharedLimits } from './shared-limits.js';

const REPORT_MS = 250;
const TICKS_PER_CLOCK_READ = 64;
/** The archives and saved states take up to about this much, which is not the game's. */
const OWN_BYTES = 400 * 2 ** 20;

export class SearchRunner implements SearchHost {
  readonly game: GameInfo;
  readonly gameLog: GameLog;
  readonly send: (message: SearchMessage) => void = channelOf('search').send;
  private readonly runtime: Runtime;
  private readonly limits: SharedLimits;
  private readonly runLimits: Limits;
  private readonly search: Search;
  private modulesAreSpoiled = false;
  private reportedAtMs = realNow();

  constructor(runtime: Runtime, gameLog: GameLog, limits: SharedLimits, start: SearchStart) {
    this.game = runtime.info;
    this.gameLog = gameLog;
    this.runtime = runtime;
    this.limits = limits;
    this.runLimits = start.setup.limits;
    this.search = new Search(this, start);
    limits.addOwnBytes(OWN_BYTES);
  }

  get isStopped(): boolean {
    return this.runtime.calls.allStopped;
  }

  async play(round: SearchRound): Promise<void> {
    this.send({ report: await this.search.playRound(round) });
  }

  /** Reports all that is known, with this ending of the play under way. The process must end next. */
  reportFatal(ending: Ending): void {
    this.search.player.reportFatal(ending);
    this.send({ report: this.search.finalReport() });
  }

  async openSession(fromSeed: boolean): Promise<GameSession> {
    const { runtime, limits } = this;
    const needsFresh = this.modulesAreSpoiled || (fromSeed && this.game.isolate);
    if (needsFresh && !runtime.fresh) {
      limits.set(limits.forModules);
      await runtime.refresh();
    } else runtime.reuse();
    this.modulesAreSpoiled = false;
    runtime.calls.enter(HOOK.idle, 0);
    limits.set(this.runLimits);
    return runtime.openSession();
  }

  async settle(tick: number, hadFault: boolean): Promise<void> {
    const { runtime } = this;
    // A promise that the play rejected and left must surface now, and not in the next play.
    runtime.calls.enter(HOOK.background, tick);
    await runtime.settle();
    runtime.dropTimers();
    runtime.calls.enter(HOOK.idle, 0);
    this.modulesAreSpoiled ||= hadFault;
  }

  /** The clock decides only when counts are sent, and never what is played. */
  onTick(): void {
    const { player } = this.search;
    if (player.ticks % TICKS_PER_CLOCK_READ !== 0 || realNow() - this.reportedAtMs < REPORT_MS)
      return;
    // A candidate ends its round, and the parent must hear of it there.
    if (player.report.candidates.length > 0) return;
    this.send({ report: player.takeReport() });
    this.reportedAtMs = realNow();
  }
}

// Adds up the reports of a search's workers.
import type { Candidate, SearchProgress, SearchTotals } from '../../formats/search.js';
import { CauseFilter } from '../../play/search/findings.js';
import type { SearchReport } from '../../play/search/protocol.js';
import { TileLog } from '../../play/search/reached.js';
import { compareStandings } from '../../play/search/routes.js';

/** The tiles of the first seed and of the furthest state's are kept, and those of this many recent ones. */
const MAPPED_SEEDS = 8;
const RECENT_SHARE = 0.2;

export class SearchTally {
  ticks = 0;
  loadDisagreed = false;
  furthest: SearchReport['furthest'];
  private states = 0;
  private lastNewAt = 0;
  private readonly seeds = new Set<number>();
  private readonly returns = { load: 0, replay: 0 };
  private readonly causes: Record<string, number> = {};
  private readonly filter = new CauseFilter();
  private readonly tiles = new Map<number, TileLog>();

  /** Gives the candidates that are worth passing on. */
  add(report: SearchReport): Candidate[] {
    const { furthest, lastNewAt, loadDisagreed } = report;
    // A state that was reached by a wrong `load` may not exist.
    if (loadDisagreed && this.returns.load + report.returns.load > 0 && furthest)
      this.furthest = undefined;
    if (furthest && this.isFurther(furthest))
      this.furthest = { ...furthest, foundAt: this.ticks + furthest.foundAt };
    if (lastNewAt !== null) this.lastNewAt = this.ticks + lastNewAt;
    this.ticks += report.ticks;
    this.states += report.states;
    this.returns.load += report.returns.load;
    this.returns.replay += report.returns.replay;
    this.loadDisagreed ||= loadDisagreed;
    for (const seed of report.seeds) this.seeds.add(seed);
    for (const { seed, zone, tiles } of report.reached) {
      const log = this.tilesOf(seed);
      for (const [x, y] of tiles) log.add(zone, x, y);
    }
    const wanted = report.candidates.filter((candidate) => this.filter.pass(candidate));
    for (const [cause, count] of Object.entries(report.causes))
      if (this.filter.has(cause)) this.causes[cause] = (this.causes[cause] ?? 0) + count;
    return wanted;
  }

  progress(): SearchProgress {
    const { ticks, states, lastNewAt, loadDisagreed } = this;
    const withoutMerit = ({ merit, gain, ...rest }: NonNullable<SearchReport['furthest']>) => rest;
    return {
      ...{ ticks, states, lastNewAt, loadDisagreed },
      stillFinding: states > 0 && ticks - lastNewAt <= RECENT_SHARE * ticks,
      furthest: this.furthest ? withoutMerit(this.furthest) : null,
      seeds: [...this.seeds],
      returns: { ...this.returns },
      causes: { ...this.causes },
    };
  }

  totals(endedBy: SearchTotals['endedBy']): SearchTotals {
    const reached = [...this.tiles].flatMap(([seed, log]) => log.take(seed));
    return { ...this.progress(), endedBy, reached };
  }

  private isFurther(other: NonNullable<SearchReport['furthest']>): boolean {
    const { furthest } = this;
    return !furthest || (compareStandings(other, furthest) || other.gain - furthest.gain) > 0;
  }

  private tilesOf(seed: number): TileLog {
    const { tiles } = this;
    const log = tiles.get(seed) ?? new TileLog();
    if (!tiles.has(seed) && tiles.size >= MAPPED_SEEDS + 2) {
      const spare = [...tiles.keys()].find((it, at) => at > 0 && it !== this.furthest?.seed);
      tiles.delete(spare as number);
    }
    tiles.set(seed, log);
    return log;
  }
}

// Decides whether the imported runs are all that their plan was to play.

import { isForeign } from '../../formats/imported.js';
import type { AskedRuns, PlanRecord } from '../../formats/plan-record.js';
import type { RunRecord } from '../../formats/run-record.js';
import { seedTest } from '../../game/sample.js';

/** Hints are what is known of a plan apart from its runs. */
export interface PlanHints {
  asked?: AskedRuns;
  badLines: number;
}

export class Completeness {
  /** A resume may have raised the total, so the highest that a record gives stands. */
  asked: AskedRuns | undefined;
  private readonly badLines: number;
  private readonly seeds = new Set<number>();
  private readonly finished = new Set<number>();
  private runs = 0;
  private aborted = 0;
  private foreign = false;
  private lowest = Infinity;
  private highest = 0;

  constructor({ asked, badLines }: PlanHints) {
    this.asked = asked;
    this.badLines = badLines;
  }

  add(run: RunRecord): void {
    const { seed, verdict, plan } = run;
    this.runs++;
    this.foreign ||= isForeign(run);
    if (plan) {
      const total = Math.max(plan.total, this.asked?.total ?? 0);
      this.asked = { seed: plan.seed, sample: plan.sample, total };
    }
    if (verdict === 'aborted') this.aborted++;
    else this.finished.add(seed);
    if (seed === 0) return;
    this.seeds.add(seed);
    this.lowest = Math.min(this.lowest, seed);
    this.highest = Math.max(this.highest, seed);
  }

  measure(): Pick<PlanRecord, 'state' | 'seed' | 'sample' | 'total'> {
    const { seed = this.seeds.size > 0 ? this.lowest : 0, sample } = this.asked ?? {};
    const { whole, total } = this.foreign ? this.ofForeign() : this.ofOurs(seed);
    const state = whole ? 'completed' : 'interrupted';
    return { state, seed, ...(sample !== undefined && { sample }), total };
  }

  /** A resumed plan has two records of a seed that was aborted, so seeds are counted. */
  private ofOurs(seed: number) {
    if (!this.asked) return { whole: false, total: Math.max(this.span(), this.seeds.size) };
    const { total } = this.asked;
    const isAsked = seedTest({ ...this.asked, seed });
    return { whole: [...this.finished].filter(isAsked).length === total, total };
  }

  /** With no summary, only a sign of a loss counts against a plan, since its log has no total. */
  private ofForeign() {
    const { asked, runs } = this;
    if (asked) {
      return { whole: !asked.stopped && runs >= asked.total, total: Math.max(asked.total, runs) };
    }
    // Rolled seeds lie far apart, and seeds in a row lack one only where its run is missing.
    const inRow = this.span() <= 2 * this.seeds.size;
    const missing = Math.max(this.badLines, inRow ? this.span() - this.seeds.size : 0);
    return { whole: missing + this.aborted === 0, total: runs + missing };
  }

  private span(): number {
    return Math.max(0, this.highest - this.lowest + 1);
  }
}

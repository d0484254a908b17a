import { isNumeric, type Measure, type ScoreSummary } from '../../formats/measure.js';
import type { RunRecord } from '../../formats/run-record.js';
import { ExactSum } from '../../stats/exact-sum.js';
import { meanInterval } from '../../stats/means.js';
import { wilson } from '../../stats/wilson.js';
import { couldShow, measureValue } from './measure-value.js';

/** Sums up one measure over runs. The sums are exact, so the order of the runs never shows. */
export class ScoreTally {
  private readonly measure: Measure;
  private readonly sum = new ExactSum();
  private readonly squares = new ExactSum();
  private runs = 0;
  private missing = 0;
  /** Some run has a value, and could have shown a finding. */
  private told = false;
  private min = Infinity;
  private max = -Infinity;

  constructor(measure: Measure) {
    this.measure = measure;
  }

  add(run: RunRecord): void {
    const value = measureValue(run, this.measure);
    this.runs++;
    if (value === undefined) {
      this.missing++;
      return;
    }
    this.told ||= couldShow(run, this.measure);
    this.sum.add(value);
    this.squares.addProduct(value, value);
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
  }

  summarize(): ScoreSummary {
    const { measure, runs, missing, min, max } = this;
    const none = {
      measure,
      runs,
      missing,
      mean: null,
      interval: null,
      sd: null,
      min: null,
      max: null,
    };
    if (!this.told) return { ...none, missing: runs };
    const worst = worstOf({ measure, min, max });
    const sum = new ExactSum().addMultiple(this.sum, 1).addProduct(missing, worst);
    const mean = sum.value / runs;
    // Σ(x − mean)² is Σx² − 2·mean·Σx + runs·mean², whose terms cancel unless each is exact.
    const squares = new ExactSum()
      .addMultiple(this.squares, 1)
      .addMultiple(new ExactSum().addProduct(worst, worst), missing)
      .addMultiple(sum, -2 * mean)
      .addMultiple(new ExactSum().addProduct(mean, mean), runs);
    const figures = { ...none, min, max, ...spreadOf(mean, squares.value, runs) };
    return isNumeric(measure) ? figures : { ...figures, interval: wilson(sum.value, runs) };
  }
}

function worstOf({ measure, min, max }: { measure: Measure; min: number; max: number }): number {
  const [lowest, highest] = isNumeric(measure) ? [min, max] : [0, 1];
  return measure.better === 'higher' ? lowest : highest;
}

function spreadOf(mean: number, squares: number, runs: number) {
  const sd = Math.sqrt(squares / (runs - 1));
  if (runs < 2 || !Number.isFinite(sd)) return { mean, sd: null, interval: null };
  return { mean, sd, interval: meanInterval(mean, sd, runs) };
}

type Valued = ScoreSummary & Record<'mean' | 'min' | 'max', number>;

const hasValues = (score: ScoreSummary | undefined): score is Valued =>
  score !== undefined && score.mean !== null;

/**
 * Counts a run with no value as the worst value of all these plans. By its own plan's worst, a plan
 * whose bad runs all crash would come out best.
 */
export function withSharedWorst(scores: (ScoreSummary | undefined)[]) {
  const valued = scores.filter(hasValues);
  const min = Math.min(...valued.map((it) => it.min));
  const max = Math.max(...valued.map((it) => it.max));
  return scores.map((score) => {
    if (!hasValues(score) || score.missing === 0) return score;
    const { measure, runs, missing, mean, sd, interval } = score;
    const [before, after] = [worstOf(score), worstOf({ measure, min, max })];
    if (before === after) return score;
    const shift = (missing * (after - before)) / runs;
    const added = missing * ((after - mean) ** 2 - (before - mean) ** 2) - runs * shift ** 2;
    const spread = spreadOf(mean + shift, (sd ?? Number.NaN) ** 2 * (runs - 1) + added, runs);
    return { ...score, ...spread, interval: interval && spread.interval };
  });
}

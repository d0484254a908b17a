import type { ComparisonRecord, Evidence, Flip } from '../../formats/comparison-record.js';
import { isNumeric, type Measure, signOf } from '../../formats/measure.js';
import type { RunRecord } from '../../formats/run-record.js';
import type { Thresholds } from '../../stats/pairs.js';
import type { Interval } from '../../stats/wilson.js';
import { couldShow, measureValue } from '../summary/measure-value.js';
import { NumberTest, type PairTest, type Value, YesNoTest } from './pair-tests.js';

const MAX_FLIPS = 500;

export type TestSettings = Thresholds & Pick<ComparisonRecord, 'method' | 'measure'>;
type Tested = Pick<
  Evidence,
  'verdict' | 'difference' | 'interval' | 'p' | 'morePairs' | 'measured'
>;

/** Reads the measure from each run for its test, and gives the result in the measure's own terms. */
export class MeasureTally {
  readonly test: PairTest;
  readonly flips = { fixed: [] as Flip[], broke: [] as Flip[] };
  private readonly measure: Measure;
  private readonly method: TestSettings['method'];
  private readonly sign: number;
  private readonly sides = [0, 1].map(() => ({ runs: 0, missing: 0, telling: 0 })) as [
    SideCount,
    SideCount,
  ];

  constructor(measure: Measure, settings: TestSettings) {
    const { method, alpha, margin } = settings;
    this.measure = measure;
    this.method = method;
    this.sign = signOf(measure);
    // Each side plays in processes of its own, whose luck is in all its times alike.
    this.test = isNumeric(measure)
      ? new NumberTest(method, { alpha, margin }, measure.kind === 'tickMs')
      : new YesNoTest(method, { alpha, margin }, this.sign > 0 ? 1 : 0);
  }

  /** A side has had runs, and none of them told anything of the measure. */
  get lacksValues(): boolean {
    return this.sides.some(({ runs, telling }) => runs > 0 && telling === 0);
  }

  addPair(a: RunRecord, b: RunRecord): void {
    const [ofA, ofB] = [this.read(0, a), this.read(1, b)];
    const outcome = this.test.addPair(ofA, ofB);
    const flips = this.flips[outcome === 'wins' ? 'fixed' : 'broke'];
    if (outcome === 'ties' || flips.length >= MAX_FLIPS) return;
    const brief = ({ id, verdict }: RunRecord, value: Value) => ({
      ...{ id, verdict },
      ...(this.measure.kind !== 'rate' && { value: value === undefined ? null : this.turn(value) }),
    });
    flips.push({ seed: a.seed, a: brief(a, ofA), b: brief(b, ofB) });
  }

  addUnpaired(side: 0 | 1, run: RunRecord): void {
    this.test.addUnpaired(side, this.read(side, run));
  }

  /** Gives the interval of B minus A that holds at every look. */
  interval(): Interval | null {
    return this.turnInterval(this.test.interval());
  }

  summarize(complete: boolean): Tested {
    const { sides, measure } = this;
    if (this.method === 'identical')
      return { verdict: 'equivalent', difference: 0, interval: [0, 0], morePairs: null };
    const measured = (means: (number | null)[], tolerance?: number) => {
      const [a, b] = ([0, 1] as const).map((at) => ({
        mean: means[at] ?? null,
        missing: sides[at].missing,
      }));
      return measure.kind === 'rate' ? undefined : ({ a, b, tolerance } as Evidence['measured']);
    };
    if (sides.some(({ telling }) => telling === 0)) {
      const interval: Interval | null = isNumeric(measure) ? null : [-1, 1];
      return {
        verdict: 'inconclusive',
        difference: null,
        interval,
        morePairs: null,
        measured: measured([]),
      };
    }
    const { decision, means, difference, interval, p, morePairs, tolerance } =
      this.test.result(complete);
    return {
      verdict: decision ?? 'inconclusive',
      difference: this.turn(difference),
      interval: this.turnInterval(interval),
      p,
      morePairs,
      measured: measured(means.map(this.turn), tolerance),
    };
  }

  private read(side: 0 | 1, run: RunRecord): Value {
    const { measure } = this;
    const count = this.sides[side];
    const value = measureValue(run, measure);
    count.runs++;
    if (value === undefined) count.missing++;
    else if (couldShow(run, measure)) count.telling++;
    return value === undefined ? undefined : this.turn(value);
  }

  /** Turns a value between the measure's terms and the test's, in which higher is better. */
  private readonly turn = (value: number) => this.sign * value || 0;

  private turnInterval(interval: Interval | null): Interval | null {
    return interval && (interval.map(this.turn).sort((x, y) => x - y) as Interval);
  }
}

interface SideCount {
  runs: number;
  missing: number;
  /** These runs have a value, and could have shown a finding. */
  telling: number;
}

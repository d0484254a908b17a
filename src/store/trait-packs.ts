// A pack lists runs that share a trait, since a row for each run's every trait is slow to insert.
import type { RunRecord } from '../formats/run-record.js';
import { type Phrase, phrasesOf, traitsOf } from './traits.js';

/** A search for a narrow range of a metric reads about this many runs of each lot. */
const RUNS_PER_PACK = 512;

/** The runs are in the order of their values. Both lists are doubles, in base 64. */
export interface Pack {
  low: number;
  high: number;
  starts: string;
  /** There is no list where `low` is every run's value. */
  numbers: string | null;
}

/** A lot is the runs of a block that share these, which are stored once for it. */
export type LotKey = [plan: string | null, scenario: string, verdict: string];

export interface PackedTraits {
  lots: { key: LotKey; packs: (Pack & { name: string })[] }[];
  phrases: Map<string, Phrase>;
}

interface Holders {
  starts: number[];
  values: number[];
}

interface Lot {
  key: LotKey;
  traits: Map<string, Holders>;
}

export class TraitPacker {
  private readonly lots = new Map<string, Lot>();
  /** A run most often belongs with the last one of its verdict. */
  private readonly latest = new Map<string, Lot>();
  private readonly phrases = new Map<string, Phrase>();

  /** `start` is where the run's line begins. */
  add(run: RunRecord, start: number): void {
    for (const [name, phrase] of phrasesOf(run, this.phrases)) this.phrases.set(name, phrase);
    const lot = this.lotOf(run);
    traitsOf(run).forEach((value, name) => {
      let holders = lot.traits.get(name);
      if (!holders) {
        holders = { starts: [], values: [] };
        lot.traits.set(name, holders);
      }
      holders.starts.push(start);
      // Adding 0 turns -0 into 0.
      holders.values.push(value + 0);
    });
  }

  finish(): PackedTraits {
    const lots = Array.from(this.lots.values(), ({ key, traits }) => ({
      key,
      packs: [...traits].flatMap(([name, it]) => toPacks(it).map((pack) => ({ name, ...pack }))),
    }));
    return { lots, phrases: this.phrases };
  }

  private lotOf({ planId = null, scenario, verdict }: RunRecord): Lot {
    const latest = this.latest.get(verdict);
    if (latest?.key[0] === planId && latest.key[1] === scenario) return latest;
    const key: LotKey = [planId, scenario, verdict];
    const text = JSON.stringify(key);
    const lot = this.lots.get(text) ?? { key, traits: new Map() };
    this.lots.set(text, lot);
    this.latest.set(verdict, lot);
    return lot;
  }
}

function toPacks({ starts, values }: Holders): Pack[] {
  const valueAt = (index: number) => values[index] as number;
  const order = starts.map((_, index) => index).sort((a, b) => valueAt(a) - valueAt(b));
  const packs: Pack[] = [];
  for (let at = 0; at < order.length; at += RUNS_PER_PACK) {
    const part = order.slice(at, at + RUNS_PER_PACK);
    const numbers = part.map(valueAt);
    const [low, high] = [numbers[0], numbers.at(-1)] as [number, number];
    const packed = encode(part.map((index) => starts[index] as number));
    packs.push({ low, high, starts: packed, numbers: low === high ? null : encode(numbers) });
  }
  return packs;
}

const encode = (list: number[]) => Buffer.from(new Float64Array(list).buffer).toString('base64');
const decode = (text: string) =>
  new Float64Array(new Uint8Array(Buffer.from(text, 'base64')).buffer);

export function unpackRuns({ low, starts, numbers }: Pack) {
  const list = decode(starts);
  return { starts: list, values: numbers === null ? list.map(() => low) : decode(numbers) };
}

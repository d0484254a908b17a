// A digest is all that the index keeps of the lines that start in one block of a log.
import { badKey } from '../formats/check-record.js';
import type { RunRecord } from '../formats/run-record.js';
import { isObject, tryParseJson } from '../state/json.js';
import { BLOCK_BYTES, blockOf } from './blocks.js';
import { type FileLine, isGrowing, readLines, toText } from './files.js';
import { refuseNewer } from './schema-version.js';
import type { SqlValue } from './sqlite.js';
import type { Table } from './tables.js';
import { type PackedTraits, TraitPacker } from './trait-packs.js';

export const COLUMNS = 10;

export interface Digest {
  /** These offsets lie around the whole lines that were read. */
  from: number;
  end: number;
  lines: number;
  /** The file ends in this block. */
  isLast: boolean;
  /** The rows' values follow each other, `COLUMNS` to a row. */
  values: SqlValue[];
  /** Lines are counted from `from`, starting at 1. */
  skipped: [line: number, problem: string][];
  traits: PackedTraits | undefined;
}

export function readDigest(table: Table, file: string, from: number): Digest {
  const found = { from, end: from, lines: 0, isLast: true };
  const values: SqlValue[] = [];
  const skipped: Digest['skipped'] = [];
  const blockEnd = (blockOf(from) + 1) * BLOCK_BYTES;
  let packer = table === 'runs' ? new TraitPacker() : undefined;
  for (const line of readLines(file, from)) {
    const text = toText(line.bytes).trim();
    const entry = toEntry(table, text, line, file);
    if (typeof entry !== 'string') {
      addRow(values, table, entry, line);
      try {
        packer?.add(entry as unknown as RunRecord, line.start);
      } catch {
        // An edited run whose traits cannot be read must stop only a search that needs them.
        packer = undefined;
      }
    } else if (text !== '' && (line.terminated || !isGrowing(file, line.end)))
      skipped.push([found.lines + 1, entry]);
    // An unfinished line may still be growing, so it is read again next time.
    if (!line.terminated) break;
    found.end = line.end;
    found.lines++;
    if (line.end >= blockEnd) {
      found.isLast = false;
      break;
    }
  }
  return { ...found, values, skipped, traits: packer?.finish() };
}

/** Returns an entry, or what is wrong with the line. */
function toEntry(table: Table, text: string, line: FileLine, file: string) {
  const entry = tryParseJson(text);
  if (entry === undefined) return line.terminated ? 'is torn or is not JSON' : 'is torn';
  if (!isObject(entry) || typeof entry.schema !== 'number') return 'is not a record';
  refuseNewer(file, entry.schema);
  const bad = badKey(table, entry);
  return bad ? `has no valid "${bad}"` : entry;
}

function addRow(values: unknown[], table: Table, entry: Record<string, unknown>, line: FileLine) {
  const { id, scenario, build = null, seed, startedAt } = entry;
  const verdict = table === 'runs' ? entry.verdict : entry.state;
  const whole = table === 'plans' ? entry.sweepId : entry.planId;
  const plan = typeof whole === 'string' ? whole : null;
  const at = Date.parse(startedAt as string) || 0;
  values.push(line.start, line.end, id, plan, scenario, verdict, build, seed, startedAt, at);
}

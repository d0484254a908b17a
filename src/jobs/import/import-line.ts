// Tells what one line of an imported file is, and checks Runback's own.

import { badKey } from '../../formats/check-record.js';
import { type RunRecord, SCHEMA, VERDICTS } from '../../formats/run-record.js';
import { isObject, type Json, tryParseJson } from '../../state/json.js';
import { fitsItsShard } from '../plan/shard.js';
import { fromDungeonClear } from './import-dungeon-clear.js';

const MAX_DEPTH = 200;
/** An id is printable, and is never taken for a flag or for `last` when it is typed. */
const ID = /^(?!last$)[^\p{C}\s-](?:\P{C}{0,118}[^\p{C}\s])?$/iu;

export interface ImportedLine {
  run: RunRecord;
  /** A line of Runback's is stored as it came. */
  text?: string;
}

export interface BadLine {
  problem: string;
  /** The advice is for a file that has only such lines. */
  advice?: string;
}

export function readLine(text: string): ImportedLine | BadLine {
  if (/^\[\s*(\{|$)/.test(text)) {
    return {
      problem: 'begins a JSON array',
      advice: "Import takes one record a line, which `jq -c '.[]'` makes of an array.",
    };
  }
  const entry = tryParseJson(text);
  if (entry === undefined) {
    if (!/\}\r+\{/.test(text)) return { problem: 'is torn or is not JSON' };
    return {
      problem: 'holds records that end in CR alone',
      advice: 'Save the file with LF or CRLF line ends.',
    };
  }
  if (!isObject(entry)) return { problem: 'is not a record' };
  if (isDeeper(entry, MAX_DEPTH)) return { problem: `is nested more than ${MAX_DEPTH} deep` };
  const read = readRecord(entry as Record<string, Json>, text);
  if ('problem' in read) return read;
  const { id, planId } = read.run;
  if (ID.test(id) && ID.test(planId ?? id)) return read;
  return {
    problem: `has a ${ID.test(id) ? 'plan' : 'run'} id that cannot be typed (it takes up to 120 printable characters, no leading dash, and not "last")`,
  };
}

function readRecord(entry: Record<string, Json>, text: string): ImportedLine | BadLine {
  const has = (...keys: string[]) => keys.some((key) => Object.hasOwn(entry, key));
  if (!has('runId') && has('requested', 'runIds', 'bossFunnel')) {
    return {
      problem: "is a plan's summary, not a run",
      advice: 'Import the dc_testruns.jsonl beside it: plans are made from their runs.',
    };
  }
  if (has('runId') || (has('dungeon') && has('result'))) {
    const run = fromDungeonClear(entry);
    return typeof run === 'string' ? { problem: run } : { run };
  }
  if (typeof entry.schema !== 'number' || !has('id')) return { problem: 'is not a run' };
  if (entry.schema > SCHEMA) {
    return {
      problem: `has schema ${entry.schema}, and this Runback reads up to ${SCHEMA}`,
      advice: 'Upgrade Runback.',
    };
  }
  if (has('state') && has('total')) {
    return {
      problem: 'is the summary of a plan, comparison or sweep, not a run',
      advice: 'Import the runs.jsonl beside it: plans are made from their runs.',
    };
  }
  const run = entry as unknown as RunRecord;
  const bad = badKey('runs', entry) ?? uncountableKey(run);
  if (bad) return { problem: `has no valid "${bad}"` };
  if (fitsItsShard(run)) return { run, text };
  return {
    problem: 'has a "shard" that does not fit its seed, setup and plan id',
    advice: "Import a shard's runs.jsonl as it was written.",
  };
}

/** Checks the values that a plan's summary adds up, beyond a stored line's shape. */
function uncountableKey(run: RunRecord): string | undefined {
  const fits = {
    verdict: VERDICTS.includes(run.verdict),
    seed: Number.isSafeInteger(run.seed) && run.seed >= 0,
    ticks: Number.isSafeInteger(run.ticks) && run.ticks >= 0,
    durationMs: Number.isFinite(run.durationMs),
    startedAt: !Number.isNaN(Date.parse(run.startedAt)),
    metrics: Object.values(run.metrics).every(({ last }) => last === null || Number.isFinite(last)),
    milestones: run.milestones.every(
      ({ name, tick }) => typeof name === 'string' && Number.isFinite(tick),
    ),
  };
  return Object.entries(fits).find(([, fit]) => !fit)?.[0];
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeper(item, depth - 1));
}

// Keeps this Runback from reading, or adding to, what a newer one wrote.
import { existsSync, statSync } from 'node:fs';
import { fileError } from '../errors.js';
import { SCHEMA } from '../formats/run-record.js';
import { readRange, toText } from './files.js';

/** This is far longer than a usual record. The rest of a file is checked when it is indexed. */
const END_BYTES = 1 << 18;

export function refuseNewer(file: string, schema: number): void {
  if (schema <= SCHEMA) return;
  throw fileError(
    `${file} holds schema ${schema}, and this Runback reads up to ${SCHEMA}. Upgrade Runback, or use another folder with --results DIR.`,
  );
}

/** A writer checks only a file's ends, to save time. Every line starts with its schema. */
export function refuseNewerEnds(file: string): void {
  const stats = existsSync(file) ? statSync(file) : undefined;
  if (!stats?.isFile()) return;
  for (const start of new Set([0, Math.max(0, stats.size - END_BYTES)])) {
    const text = toText(readRange(file, start, Math.min(stats.size, start + END_BYTES)));
    const lines = start === 0 ? `\n${text}` : text;
    for (const [, schema] of lines.matchAll(/\n\{\s*"schema"\s*:\s*(\d+)/g))
      refuseNewer(file, Number(schema));
  }
}

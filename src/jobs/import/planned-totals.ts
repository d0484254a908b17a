// Reads what a plan was asked to play from the summaries that lie beside an imported log.
import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { AskedRuns } from '../../formats/plan-record.js';
import { tryParseJson } from '../../state/json.js';
import { toText } from '../../store/files.js';
import { readUserLines } from '../../store/user-text.js';

const MAX_LINE_BYTES = 16 * 2 ** 20;
const count = z.int().min(0);

const SUMMARIES: Record<string, z.ZodType<[id: string, asked: AskedRuns]>> = {
  'plans.jsonl': z
    .object({ id: z.string(), seed: count, total: count, imported: z.never().optional() })
    .transform(({ id, seed, total }) => [id, { seed, total }]),
  'dc_testplans.jsonl': z
    .object({
      planId: z.string(),
      result: z.string(),
      requested: z.object({ total: count.optional() }).optional(),
      runs: z.object({ launched: count.optional() }).optional(),
    })
    .transform(({ planId, result, requested, runs }) => [
      planId,
      { total: requested?.total || (runs?.launched ?? 0), stopped: result !== 'completed' },
    ]),
};

/** Yields in line order, so that a plan's last summary wins in a Map. */
export function* askedBeside(log: string): Generator<[id: string, asked: AskedRuns]> {
  for (const [name, summary] of Object.entries(SUMMARIES)) {
    const file = join(dirname(log), name);
    try {
      if (!statSync(file).isFile()) continue;
      for (const { bytes } of readUserLines(file, MAX_LINE_BYTES)) {
        const { data } = summary.safeParse(tryParseJson(toText(bytes)));
        if (data) yield data;
      }
    } catch {
      // A missing or unreadable file leaves the total unknown, which the plan then says.
    }
  }
}

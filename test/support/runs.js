// Shared by the tests of runs and plans.
import { expect, vi } from 'vitest';

/** A plan's or a project's records by seed, less ids and wall-clock times. */
export function comparable(records) {
  return records
    .map(({ id, planId, plan, origin, startedAt, durationMs, cost, ...rest }) => rest)
    .sort((a, b) => a.seed - b.seed);
}

/** Plays a plan from seed 1, and adds its `records` by seed to the command's result. */
export async function playPlan(folder, words) {
  const result = await folder.json(`plan start seed=1 ${words}`);
  expect(result.json.error).toBeUndefined();
  const records = folder.records().filter(({ planId }) => planId === result.json.id);
  return { ...result, records: records.sort((a, b) => a.seed - b.seed) };
}

export async function expectReplays(folder, { id }) {
  const { json, code } = await folder.json(`replay ${id}`);
  expect([json.replay, code]).toEqual([{ result: 'pass', differences: [] }, 0]);
}

/** The 1-based line of `source` that holds `text`. */
export function lineOf(source, text) {
  return source.split('\n').findIndex((line) => line.includes(text)) + 1;
}

/** Waits until `check` stops throwing. The timeout bounds a stuck test. */
export function eventually(check) {
  return vi.waitFor(check, { timeout: 30_000, interval: 20 });
}

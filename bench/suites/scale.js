import assert from 'node:assert/strict';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, runback, scratch, timed } from '../support/measure.js';
import { peakMemory } from '../support/peak-memory.js';
import { WALK } from '../support/walk.js';

async function countLines(file) {
  let lines = 0;
  for await (const chunk of createReadStream(file))
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
  return lines;
}

async function play(parent, total) {
  const dir = mkdtempSync(join(parent, 'plan-'));
  writeFileSync(join(dir, 'runback.game.ts'), WALK);
  let plan;
  const peakMb = await peakMemory(async () => {
    plan = await timed(() =>
      runback(['plan', 'start', `total=${total}`, 'seed=1', '--keep', 'all'], dir),
    );
  }, 250);
  for (const file of ['runs.jsonl', `recordings/${plan.result.id}.jsonl`])
    assert.equal(await countLines(join(dir, '.runback', file)), total);
  rmSync(dir, { recursive: true });
  return { seconds: plan.seconds, peakMb };
}

export default async function* scale() {
  const dir = scratch();
  const small = [await play(dir, 100_000)];
  const large = await play(dir, 1_000_000);
  small.push(await play(dir, 100_000), await play(dir, 100_000));
  const [seconds, peakMb] = ['seconds', 'peakMb'].map((key) => median(small.map((it) => it[key])));
  yield {
    work: `100,000 runs of a 20-tick game with zod options, on fresh modules, all recorded: ${seconds.toFixed(1)} s`,
    beside: '',
    measured: `${Math.round(100_000 / seconds)} runs a second`,
    goal: '5,000 or more',
    met: seconds <= 20,
  };
  const [time, memory] = [large.seconds / seconds, large.peakMb / peakMb];
  yield {
    work: `1,000,000 such runs: ${large.seconds.toFixed(1)} s, ${Math.round(large.peakMb)} MB`,
    beside: `100,000: ${seconds.toFixed(1)} s, ${Math.round(peakMb)} MB`,
    measured: `${time.toFixed(1)} times the time, ${memory.toFixed(2)} times the peak memory`,
    goal: 'at most 11, and 1.5',
    met: time <= 11 && memory <= 1.5,
  };
}

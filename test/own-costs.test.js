// The machine's load and Runback's own work never count against a game's limits.
import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { expect, onTestFinished, test } from 'vitest';
import { played } from './support/expect.js';
import { game, project } from './support/project.js';
import { expectReplays } from './support/runs.js';

const lasting = (ticks) =>
  `limits: { overallTimeoutS: 0 }, status: ({ count }) => (count >= ${ticks} ? { outcome: 'won' } : {}),`;

test('a call that waits for a busy processor is not hung', async () => {
  const folder = project(
    game(
      `tick(world) {
         if (world.count++ > 0) return;
         setPriority(19);
         const usedMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
         const [start, startMs] = [process.hrtime.bigint(), usedMs()];
         while (process.hrtime.bigint() - start < 1_500_000_000n && usedMs() - startMs < 250);
       },`,
      `import { setPriority } from 'node:os';`,
    ),
  );
  const busy = Array.from({ length: availableParallelism() }, () =>
    spawn(process.execPath, ['-e', 'for (const end = Date.now() + 30_000; Date.now() < end; );']),
  );
  onTestFinished(() => {
    for (const child of busy) child.kill('SIGKILL');
  });
  expect((await played(folder, 'hangTimeoutS=0.6')).verdict).toBe('success');
});

test('a long input log is not held against memoryMb, in play or in replay', async () => {
  const folder = project(
    game(`${lasting(6000)}
      bot: () => (_world, tick) => Array.from({ length: 20 }, (_, unit) => ({ unit, tick, say: 'é'.repeat(350) })),
      tick(world, inputs) { world.count += inputs.length / 20; },`),
  );
  await expectReplays(folder, await played(folder, 'memoryMb=80'));
});

test('cleared timers cost no memory', async () => {
  const folder = project(
    game(`${lasting(3000)}
      tick(world) {
        world.count++;
        for (let index = 0; index < 400; index++) clearTimeout(setTimeout(() => {}, 1e8));
      },`),
  );
  expect((await played(folder, 'memoryMb=100')).ticks).toBe(3000);
});

test('encoding a large state counts against neither limit, but a getter that never returns is hung', async () => {
  const large = `save: () => Array(1500).fill(Array(1500).fill({ x: 1 })),`;
  const words = 'memoryMb=60 hangTimeoutS=0.3 --keep none';
  expect((await played(project(game(large)), words)).verdict).toBe('success');

  const stuck = project(game('save: () => ({ get x() { for (;;); } }),'));
  const { json } = await stuck.json('start seed=1 hangTimeoutS=0.1');
  expect(json).toMatchObject({ verdict: 'hung', fault: { hook: 'save' } });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CostTally } from '../src/jobs/summary/cost-tally.ts';
import { TickTimer } from '../src/play/tick-timer.ts';
import { WorkClock } from '../src/play/time/work-clock.ts';
import { confirm, SlowTicks } from '../src/schedule/slow-ticks.ts';
import { costAlarms } from '../src/views/cost-sections.ts';
import { game, project } from './support/project.js';

const QUICK_MS = 0.0001;
const none = () => 0;

/** Plays a run on a fake clock. Each function gives a tick's time: the game's, the bot's, and that lost to others. */
function play({ ticks = 20_000, tick: own, bot = none, lost = none }, settings = {}) {
  const use = { processorMs: 0, preemptions: 0 };
  let [nowMs, reads] = [0, 0];
  const work = (ms) => {
    nowMs += ms;
    use.processorMs += ms;
  };
  const now = () => {
    reads++;
    return nowMs;
  };
  const timer = new TickTimer(new WorkClock(() => ({ ...use }), now), settings, 0);
  timer.resume();
  for (let tick = 0; tick < ticks; tick++) {
    work(bot(tick));
    const timed = tick >= timer.dueTick;
    if (timed) timer.begin(tick);
    work(own(tick));
    nowMs += lost(tick);
    if (lost(tick) > 0) use.preemptions++;
    if (timed) timer.end(tick);
  }
  timer.pause(ticks);
  return { ...timer.result(), reads };
}

const spike = (at, ms) => (tick) => (tick === at ? ms : QUICK_MS);
const again = (run) => async (within) => play(run, { within }).suspects;

test('one slow tick among quick ones is found exactly, with few readings of the clock', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 19_999 }), async (at) => {
    const run = { tick: spike(at, 50) };
    const slowest = await confirm(play(run).suspects, again(run), 40);
    expect(slowest).toEqual({ tick: at, ms: expect.closeTo(50) });
  });
  await fc.assert(property, { seed: 1, numRuns: 20, examples: [[1], [19_999]] });
  const { reads, cost, suspects } = play({ tick: () => QUICK_MS });
  expect([cost.usualMs, suspects]).toEqual([QUICK_MS, undefined]);
  expect(reads).toBeLessThan(150);
});

test('a pause that does not repeat, a slow bot and a busy machine name no tick', async () => {
  const quick = { tick: () => QUICK_MS };
  const paused = play({ tick: spike(7000, 90) });
  expect(await confirm(paused.suspects, again(quick), 40)).toBeUndefined();
  const slowBot = { ...quick, bot: spike(7000, 90) };
  expect(await confirm(play(slowBot).suspects, again(slowBot), 40)).toBeUndefined();
  expect(play({ ...quick, bot: () => 5, ticks: 200 }).cost.tickMs).toBe(QUICK_MS);
  const busy = play({ tick: () => 2, lost: (tick) => (tick > 1 ? 60 : 0), ticks: 200 });
  expect([busy.cost.usualMs, busy.suspects[0].ms]).toEqual([2, 2]);
});

test('cost climbs only if it rises all through a run', () => {
  const climbs = (tick) => play({ tick, ticks: 2000 }).cost.climbs;
  expect(climbs((tick) => tick / 1e4)).toBe(true);
  expect(climbs((tick) => (tick % 10 ? QUICK_MS : tick / 100))).toBe(true);
  expect(climbs((tick) => Math.min(tick, 600) / 1e4)).toBeUndefined();
  expect(climbs((tick) => (tick > 1500 ? 1 : 0.1))).toBeUndefined();
  expect(climbs((tick) => tick / 1e7)).toBeUndefined();
  expect(play({ tick: spike(5, 20), ticks: 2001 }, { everyTick: true }).cost).toMatchObject({
    tickMs: expect.closeTo(0.0101, 4),
    usualMs: QUICK_MS,
  });
});

test('second plays keep to their budget, and what it leaves out is not named', async () => {
  const spend = async (runs, durationMs, ms, repeats) => {
    let nowMs = 0;
    const played = Array.from({ length: runs }, () => ({
      record: { durationMs, ticks: 100, ticksPerSecond: 25 },
      observed: { cost: { suspects: [{ from: 99, to: 99, ms }] } },
    }));
    const found = await new SlowTicks(() => nowMs).check(played, () => async (within) => {
      nowMs += durationMs;
      return repeats ? within : [];
    });
    return [nowMs, [...found.values()]];
  };
  expect(await spend(10_000, 1, 0.8, false)).toEqual([70, []]);
  expect(await spend(50, 100, 90, true)).toEqual([200, [{ slowest: { tick: 99, ms: 90 } }]]);
  const unconfirmed = { from: 99, to: 99, ms: 90 };
  expect(await spend(1, 60_000, 90, true)).toEqual([0, [{ unconfirmed }]]);

  const tally = new CostTally();
  tally.add({ id: 'r', seed: 1, ticksPerSecond: 25, cost: { usualMs: 1, unconfirmed } });
  expect(costAlarms(tally.summarize().cost)).toEqual([]);
});

test('a comparison names the slow tick of the side that has one, and not its warm-up or bot', async () => {
  const folder = project(
    game(
      `ticksPerSecond: 25,
  options: z.object({ fixed: z.boolean().default(false) }),
  create: ({ seed, options }) => ({ seed, ...options }),
  tick: ({ seed, fixed }, _, { tick }) => {
    if (tick === 30 && !fixed && seed === 2) burn(80);
    if (tick === 5 && !process.warm) burn(100);
    if (tick === 5) process.warm = true;
  },
  status: ({ seed }, tick) => (tick < 50 ? {} : { outcome: seed % 2 ? 'won' : 'lost' }),
  bot: ({ seed }) => (_, tick) => (seed === 1 && tick === 20 && burn(60), []),`,
      `import { z } from 'zod';
const burn = (ms) => {
  const used = () => process.cpuUsage().user + process.cpuUsage().system;
  for (const start = used(); used() - start < 1000 * ms; );
};`,
    ),
  );
  const { stdout } = await folder.run('compare base.fixed=true seed=1 total=3 concurrent=2');
  expect(stdout).toMatch(/^B: Tick 30 of seed 2 takes [\d.]+ ms, longer than a frame of 40 ms\.$/m);
  expect(stdout).not.toMatch(/^A: Tick/m);
  const { a, b } = (await folder.json('show last')).json;
  expect([a.cost.runs, b.cost.slowest]).toEqual([
    3,
    expect.objectContaining({ seed: 2, tick: 30 }),
  ]);
  expect((await folder.run(`show ${b.cost.slowest.run}`)).stdout).toMatch(
    /slowest tick .* at tick 30/,
  );

  // `analyze` plays a stretch again that a plan had no time for.
  const unconfirmed = { from: 25, to: 35, ms: 500 };
  const lines = folder
    .records()
    .map((run) => `${JSON.stringify({ ...run, cost: { ...run.cost, unconfirmed } })}\n`);
  folder.write({ '.runback/runs.jsonl': lines.join('') });
  expect((await folder.json(`analyze ${b.cost.slowest.run}`)).json.slowTick.tick).toBe(30);
});

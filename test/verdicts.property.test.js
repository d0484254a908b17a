import fc from 'fast-check';
import { expect, test } from 'vitest';
import { playInProcess, sessionOf } from './support/run-in-process.js';
import { check } from './support/seeded.js';

const LENGTH = 60;
const rarely = (value, odds) =>
  fc.oneof({ weight: odds, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });

/** A status that holds for a stretch of ticks. */
const stretch = fc.record({
  ticks: fc.integer({ min: 1, max: 12 }),
  broken: rarely(fc.constant(true), 30),
  status: fc.record({
    outcome: rarely(fc.constantFrom('won', 'lost', 'draw', 'disabled'), 6),
    wiped: rarely(fc.constant(true), 1),
    paused: rarely(fc.constantFrom('door', 'gate'), 1),
    stalled: rarely(fc.constantFrom('wall', 'pit'), 1),
    progress: rarely(fc.integer({ min: -2, max: 5 }), 1),
  }),
});

const halfSeconds = fc.integer({ min: 0, max: 16 }).map((halves) => halves / 2);
const limits = fc.record({
  wipeGraceS: halfSeconds,
  pauseGraceS: halfSeconds,
  stallGraceS: halfSeconds,
  noProgressS: halfSeconds.map((seconds) => seconds * 2),
  overallTimeoutS: halfSeconds.map((seconds) => seconds * 3),
});

/** The table of verdicts read literally, by looking back over the whole script at every tick. */
function expectedEnding(script, limit, ticksPerSecond) {
  for (let tick = 0; ; tick++) {
    const past = script.slice(0, tick + 1).map(({ status }) => status);
    const { outcome } = past[tick];
    const expired = (since, seconds) =>
      seconds > 0 && since !== undefined && tick >= since + Math.ceil(seconds * ticksPerSecond);
    const heldSince = (name) =>
      past[tick][name] ? past.findLastIndex((status) => !status[name]) + 1 : undefined;
    const highest = Math.max(...past.map(({ progress }) => progress ?? -Infinity));
    const highAt =
      highest === -Infinity ? undefined : past.findIndex(({ progress }) => progress === highest);
    const [verdict] =
      [
        ['invariant_failed', script[tick].broken],
        ['success', outcome === 'won'],
        ['lost', outcome === 'lost'],
        ['draw', outcome === 'draw'],
        ['party_wiped', expired(heldSince('wiped'), limit.wipeGraceS)],
        ['paused_timeout', expired(heldSince('paused'), limit.pauseGraceS)],
        ['stalled_timeout', expired(heldSince('stalled'), limit.stallGraceS)],
        ['no_progress', expired(highAt, limit.noProgressS)],
        ['overall_timeout', expired(0, limit.overallTimeoutS)],
        ['disabled', outcome === 'disabled'],
      ].find(([, matches]) => matches) ?? [];
    if (verdict) return { verdict, ticks: tick };
  }
}

/** Has a session report as few ticks as a runtime in another process would. */
function skipping(session) {
  const advance = session.advance.bind(session);
  const now = () => JSON.stringify([session.read.status(), session.read.brokenInvariant()]);
  session.advance = (listener) => {
    let reported = now();
    const onTick = () => {
      if (now() === reported && session.tick < listener.untilTick()) return true;
      reported = now();
      return listener.onTick();
    };
    return advance({ ...listener, onTick });
  };
  return session;
}

test('any script of statuses ends at the first row of the table that matches, at its exact tick', async () => {
  const seen = new Set();
  await check(
    fc.asyncProperty(
      fc.array(stretch, { minLength: 1, maxLength: 12 }),
      limits,
      fc.constantFrom(undefined, 0.5, 1, 3),
      async (stretches, limit, ticksPerSecond) => {
        const script = stretches.flatMap((part) => Array(part.ticks).fill(part)).slice(0, LENGTH);
        script.push({ status: { outcome: 'draw' } });
        const game = {
          ticksPerSecond,
          create: () => ({ at: 0 }),
          tick: (world) => world.at++,
          status: (world) => script[world.at].status,
          save: (world) => world,
          invariants: { whole: (world) => !script[world.at].broken },
        };
        const { verdict, ticks } = await playInProcess(game, { limits: limit });
        expect({ verdict, ticks }).toEqual(expectedEnding(script, limit, ticksPerSecond ?? 1));
        const session = skipping(sessionOf(game));
        expect(await playInProcess(game, { limits: limit, session })).toMatchObject({
          verdict,
          ticks,
        });
        seen.add(verdict);
      },
    ),
    2000,
  );
  expect(seen.size).toBe(10);
});

test('a limit that floating point would round past still ends on its tick', async () => {
  const game = {
    ticksPerSecond: 50,
    create: () => ({}),
    tick() {},
    status: () => ({}),
    save: () => 0,
  };
  expect((await playInProcess(game, { limits: { overallTimeoutS: 1.1 } })).ticks).toBe(55);
});

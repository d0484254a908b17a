import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CallState } from '../src/play/call-state.ts';
import { appendInputs } from '../src/play/input-log.ts';
import { OrderServer } from '../src/runtimes/remote/order-server.ts';
import { RemoteSession } from '../src/runtimes/remote/remote-session.ts';
import { playInProcess, sessionOf } from './support/run-in-process.js';
import { check } from './support/seeded.js';

const rarely = (value, odds) =>
  fc.oneof({ weight: odds, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });
const FAILING = ['create', 'bot', 'tick', 'emit', 'status', 'invariants', 'metrics', 'save'];

const stretch = fc.record({
  ticks: fc.integer({ min: 1, max: 12 }),
  broken: rarely(fc.constant(true), 30),
  fails: rarely(fc.constantFrom(...FAILING), 8),
  status: fc.record({
    outcome: rarely(fc.constantFrom('won', 'lost', 'draw', 'disabled'), 8),
    state: rarely(fc.constantFrom('walking', 'resting'), 1),
    wiped: rarely(fc.constant(true), 2),
    paused: rarely(fc.constantFrom('door', 'gate'), 2),
    stalled: rarely(fc.constantFrom('wall', 'pit'), 2),
    progress: rarely(fc.integer({ min: -2, max: 5 }), 1),
  }),
});

const seconds = fc.integer({ min: 0, max: 6 });
const request = fc.record({
  limits: fc.record({
    wipeGraceS: seconds,
    pauseGraceS: seconds,
    stallGraceS: seconds,
    noProgressS: seconds,
    overallTimeoutS: seconds.map((it) => it * 4),
  }),
  inputs: fc.option(
    fc.array(fc.nat(40), { maxLength: 30 }).map((given) => {
      const ticks = given.toSorted((a, b) => a - b);
      return { ticks, inputs: ticks.map((_, add) => ({ add })) };
    }),
    { nil: undefined, freq: 2 },
  ),
  botFrom: rarely(fc.nat(20), 1),
  stop: rarely(fc.record({ atTick: fc.nat(40) }), 4),
});

function gameOf(script) {
  const at = (hook, { tick }) => {
    const part = script[tick] ?? { status: { outcome: 'draw' } };
    if (part.fails === hook) throw new RangeError(`${hook} failed`);
    return part;
  };
  return {
    ticksPerSecond: 4,
    create: () => at('create', { tick: 0 }) && { tick: 0, sum: 0, seen: new Set([Number.NaN]) },
    bot:
      ({ random }) =>
      (world) =>
        at('bot', world) && random() < 0.5 ? [{ add: random.int(1, 9) }] : [],
    tick(world, inputs, { emit }) {
      for (const input of inputs) {
        world.sum += input.add;
        emit('added', { add: input.add++ });
      }
      if (at('tick', world).fails === 'emit') emit('milestone');
      world.tick++;
    },
    status: (world) => at('status', world).status,
    invariants: { whole: (world) => !at('invariants', world).broken },
    metrics: (world) => at('metrics', world) && { sum: world.sum, share: 1 / world.sum },
    save: (world) => at('save', world) && world,
    diagnostics: ({ sum }) => ({ $number: sum }),
    agents: (world) => [{ id: 1, x: world.sum, y: 0 }],
    terrain: () => ({ width: 3, height: 2, origin: [-1, 4], tileAt: (x, y) => `${x} ${y}` }),
  };
}

/** Every order and answer crosses as text, as it does between processes. */
function remoteSessionOf(game, orders = []) {
  const local = sessionOf(game);
  const server = new OrderServer(local);
  const cross = (value) => JSON.parse(JSON.stringify(value));
  const exchange = (order) => {
    orders.push(order);
    return order.order === 'read'
      ? cross(server.read(cross(order)))
      : server.serve(cross(order)).then(cross);
  };
  return new RemoteSession(local.game, { ...local.faults, calls: new CallState(), exchange });
}

async function played(game, given, session) {
  const log = { ticks: [], inputs: [] };
  const looks = [];
  const observer = {
    onInputs: (tick, inputs) => appendInputs(log, tick, inputs),
    onTick(run) {
      const { tileAt } = run.read.terrain('main');
      looks.push([run.tick, run.hashState(), run.read.agents(), tileAt(1, 5), tileAt(2, 5)]);
      return run.tick + 17;
    },
  };
  const outcome = await playInProcess(game, { ...given, session, observers: [observer] });
  return { outcome, log, looks };
}

test('a game that plays elsewhere gives the record and the inputs that it gives here', async () => {
  const [verdicts, hooks] = [new Set(), new Set()];
  await check(
    fc.asyncProperty(fc.array(stretch, { maxLength: 10 }), request, async (stretches, given) => {
      const game = gameOf(stretches.flatMap((part) => Array(part.ticks).fill(part)));
      const local = await played(game, given, sessionOf(game));
      expect(await played(game, given, remoteSessionOf(game))).toEqual(local);
      verdicts.add(local.outcome.verdict);
      if (local.outcome.fault) hooks.add(local.outcome.fault.hook);
    }),
    800,
  );
  // Only a runtime can tell a hang.
  expect(verdicts.size).toBe(13);
  expect(hooks.size).toBe(7);
});

test('progress that keeps changing does not cost an order for each tick', async () => {
  const game = {
    create: () => ({ tick: 0 }),
    tick: (world) => world.tick++,
    status: ({ tick }) => ({ progress: tick }),
    save: (world) => world,
  };
  const orders = [];
  const { ticks } = await playInProcess(game, { session: remoteSessionOf(game, orders) });
  expect(ticks).toBe(3600);
  expect(orders.length).toBeLessThan(200);
});

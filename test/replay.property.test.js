import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRandom, createRecorder } from '../src/index.ts';
import { appendInputs } from '../src/play/input-log.ts';
import { hash } from '../src/state/hash.ts';
import { playInProcess } from './support/run-in-process.js';
import { check } from './support/seeded.js';

const seed = fc.integer({ min: 1, max: 2 ** 32 - 1 });
const input = fc.record({
  push: fc.integer({ min: -9, max: 9 }),
  tag: fc.jsonValue({ maxDepth: 2 }),
});
const script = fc.array(fc.array(input, { maxLength: 3 }), { minLength: 1, maxLength: 30 });

/** Its `tick` changes the inputs that it is handed, and its bot changes those that it gave before. */
function carelessGame(moves) {
  return {
    name: 'careless',
    create: ({ seed }) => ({ random: createRandom(seed, 'world'), total: 0, seen: [] }),
    bot({ random }) {
      let given = [];
      return async (_world, tick) => {
        for (const old of given) old.push = 1000;
        given = moves[tick].map((move) => ({ ...move, luck: random() }));
        return given;
      };
    },
    tick(world, inputs) {
      for (const move of inputs) {
        world.total = world.total * 3 + move.push + world.random.int(0, 5);
        world.seen.push(move);
        move.push++;
      }
      inputs.length = 0;
    },
    status: (_world, tick) => (tick === moves.length ? { outcome: 'lost' } : {}),
    save: (world) => world,
  };
}

async function record(game, seed) {
  const log = { ticks: [], inputs: [] };
  const played = await playInProcess(game, {
    seed,
    observers: [{ onInputs: (tick, inputs) => appendInputs(log, tick, inputs) }],
  });
  return { played, log: JSON.parse(JSON.stringify(log)) };
}

test('a stored log replays to the same state without the bot, any number of times', () =>
  check(
    fc.asyncProperty(seed, script, async (seed, moves) => {
      const { played, log } = await record(carelessGame(moves), seed);
      const botless = { ...carelessGame(moves), bot: () => expect.unreachable() };
      expect(played.verdict).toBe('lost');
      for (let round = 0; round < 2; round++) {
        const replayed = await playInProcess(botless, {
          seed,
          inputs: log,
          stop: { atTick: played.ticks },
        });
        expect(replayed).toMatchObject({
          ticks: played.ticks,
          stateHash: played.stateHash,
          fault: undefined,
        });
      }
    }),
  ));

test('a log with one input changed replays to another state', () =>
  check(
    fc.asyncProperty(seed, script, fc.nat(), async (seed, moves, pick) => {
      fc.pre(moves.flat().length > 0);
      const { played, log } = await record(carelessGame(moves), seed);
      log.inputs[pick % log.inputs.length].push++;
      const replayed = await playInProcess(carelessGame(moves), {
        seed,
        inputs: log,
        stop: { atTick: played.ticks },
      });
      expect(replayed.stateHash).not.toBe(played.stateHash);
    }),
  ));

test("a recorder's snapshot replays to its state and to each of its checkpoints", () =>
  check(
    fc.asyncProperty(seed, script, async (seed, moves) => {
      const game = carelessGame(moves);
      const world = game.create({ seed });
      const recorder = createRecorder(game, { seed });
      for (const inputs of JSON.parse(JSON.stringify(moves))) {
        recorder.record(world, inputs);
        game.tick(world, inputs);
      }
      const file = JSON.parse(recorder.snapshot(world));
      const replay = {
        ticks: file.inputLog.map((entry) => entry.issuedAtTick),
        inputs: file.inputLog.map((entry) => entry.input),
      };
      expect(file).toMatchObject({ schema: 2, seed, tick: moves.length, scenario: 'default' });
      expect(file.checkpoints.length).toBeGreaterThan(0);
      for (const expected of [
        ...file.checkpoints,
        { tick: file.tick, hash: hash(file.snapshot) },
      ]) {
        const replayed = await playInProcess(game, {
          seed,
          inputs: replay,
          stop: { atTick: expected.tick },
        });
        expect(replayed.stateHash).toBe(expected.hash);
      }
    }),
    100,
  ));

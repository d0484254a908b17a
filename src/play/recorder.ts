import type { InputLog } from '../formats/recording.js';
import { type Game, type Options, scenariosOf } from '../game/contract.js';
import { compileIgnore } from '../state/ignore.js';
import { describeValue } from '../state/json.js';
import { assembleSnapshot } from './assemble-snapshot.js';
import { CheckpointBudget, CheckpointList } from './checkpoints.js';
import { ContractError, copyInputs, copyResult, encodeWhole, hashResult } from './hook-results.js';
import { realNow } from './time/real-clock.js';

export interface Recorder<W, I> {
  /** Call this before every tick, with that tick's inputs, even if there are none. */
  record(world: W, inputs: I[]): void;
  /** The text of a snapshot file. Call it between ticks. */
  snapshot(world: W): string;
}

/**
 * One tick in this many is timed, so that reading the clock stays cheap beside a short tick. It is a prime,
 * so that it does not keep landing on a game's own periodic work.
 */
const TIMED_EVERY = 31;

/** Records a shipped game's own loop, from the world that `create` made for `setup`. */
export function createRecorder<W, I, O>(
  game: Game<W, I, O>,
  setup: { seed: number; scenario?: string; options?: Partial<O> },
): Recorder<W, I> {
  if (!Number.isInteger(setup.seed)) {
    throw new ContractError(
      `createRecorder() got the seed ${describeValue(setup.seed)}, but a snapshot needs an integer`,
    );
  }
  const adapter = game as Game;
  const scenario = setup.scenario ?? (Object.keys(scenariosOf(adapter))[0] as string);
  const options = copyResult(setup.options ?? {}, 'createRecorder() got', 'options') as Options;
  const ignore = compileIgnore(game.ignore);
  const hook = adapter.fingerprint ? 'fingerprint' : 'save';
  const log: InputLog = { ticks: [], inputs: [] };
  const checkpoints = new CheckpointList(Math.ceil(game.ticksPerSecond ?? 1));
  const budget = new CheckpointBudget();
  let tick = 0;
  let timedFrom: number | undefined;

  // A tick's time ends at the next tick or when the frame yields: idle time must not count.
  const stopTiming = () => {
    if (timedFrom !== undefined) budget.earn((realNow() - timedFrom) * TIMED_EVERY);
    timedFrom = undefined;
  };

  const takeCheckpoint = (world: W) => {
    try {
      checkpoints.add({ tick, hash: hashResult(hook, adapter[hook]?.(world), ignore) });
    } catch {
      // A player's game must not end over a hash. A `save` that stays broken fails in `snapshot`.
      checkpoints.nextTick = Infinity;
    }
  };

  const logInputs = (inputs: I[]) => {
    for (const input of copyInputs(inputs, 'record() got')) {
      log.ticks.push(tick);
      log.inputs.push(input);
    }
  };

  return {
    record(world, inputs) {
      stopTiming();
      if (inputs?.length !== 0) logInputs(inputs);
      if (tick >= checkpoints.nextTick && budget.waitMs <= 0)
        budget.spend(() => takeCheckpoint(world));
      if (tick++ % TIMED_EVERY === 0) {
        queueMicrotask(stopTiming);
        timedFrom = realNow();
      }
    },
    snapshot(world) {
      const at = {
        tick,
        log,
        checkpoints: checkpoints.items,
        state: encodeWhole(game.save(world), ignore),
      };
      return JSON.stringify(
        assembleSnapshot(game.name, { seed: setup.seed, scenario, options }, at),
      );
    },
  };
}

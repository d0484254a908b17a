// Makes a game of a page: `create` waits until it is ready, and `tick` gives it inputs and one frame.
import type { Game, Setup } from '../../../game/contract.js';
import type { PageGame, PageInput } from '../../../game/page-contract.js';
import { describeError } from '../../../play/faults.js';
import { ContractError, copyInputs } from '../../../play/hook-results.js';
import { asGame } from '../page-defaults.js';
import { checkInput } from './check-input.js';
import type { PageContext } from './context.js';
import { standingResets, startMoves, usualMoves, visibleState } from './default-hooks.js';
import type { Drawing } from './drawing.js';
import { createPageBot } from './page-bot.js';
import type { Step } from './page-loop.js';
import { Player } from './player.js';

const READY_WITHIN_S = 60;
/** A page is idle once this many frames in a row have begun no load. */
const IDLE_FRAMES = 2;
/** A page that never stops loading is played all the same after this long. */
const IDLE_WITHIN_S = 5;

export interface PageState {
  drawing: Drawing;
  drawFrom: number | null;
  /** This is the reason, once the page has tried to leave. */
  left?: string;
}

export function gameOfPage(adapter: PageGame, context: PageContext, state: PageState): Game {
  const {
    loop,
    frames,
    globals: { clock },
  } = context;
  const player = new Player();
  let resets = new Set<Element>();
  const game = asGame(adapter, {
    async create(setup: Setup) {
      await waitUntilReady(adapter, context, state);
      if (!adapter.moves) resets = standingResets();
      const world = adapter.create ? adapter.create(setup) : window;
      if (!(world instanceof Promise)) return world;
      await world;
      await loop.rest();
      return world;
    },
    tick(_world, inputs, { tick }) {
      state.drawing.isOn = tick >= (state.drawFrom ?? Infinity);
      const releases: Step[] = [];
      for (const input of inputs) {
        const { press, release } = player.stepsOf(checkInput(input));
        clock.add({ callback: press, delayMs: 0, repeats: false, immediate: true });
        if (release) releases.push(() => void release());
      }
      frames.schedule(releases);
    },
    save: () => visibleState(state.drawing),
    moves: (_world, random) => usualMoves(random, resets),
    bot: ({ random }) => {
      const movesOf = (world: unknown) =>
        copyInputs(game.moves?.(world, random), 'moves() returned') as PageInput[];
      return createPageBot(movesOf, adapter.moves ? undefined : () => startMoves(random), random);
    },
  });
  return {
    ...game,
    status(world, tick) {
      const status = game.status(world, tick);
      return state.left && !status?.outcome
        ? { ...status, outcome: 'disabled', reason: state.left }
        : status;
    },
  };
}

async function waitUntilReady(
  { ready, ticksPerSecond }: PageGame,
  { loop, frames }: PageContext,
  state: PageState,
): Promise<void> {
  let [idleFrames, lastProblem] = [0, ''];
  const holds = () => {
    try {
      return ready?.();
    } catch (error) {
      // It may read what the page has not made yet.
      lastProblem = ` It last threw ${describeError(error)}.`;
      return false;
    }
  };
  for (let frame = 1; frame <= READY_WITHIN_S * ticksPerSecond; frame++) {
    const { begun } = loop;
    await new Promise((resolve, reject) =>
      frames.schedule([() => loop.rest().then(resolve, reject)]),
    );
    loop.onProgress();
    idleFrames = loop.begun === begun ? idleFrames + 1 : 0;
    if (state.left)
      throw new ContractError(
        `${state.left}, before it was ready. Name the page that has the game`,
      );
    if (ready ? holds() : idleFrames >= IDLE_FRAMES || frame >= IDLE_WITHIN_S * ticksPerSecond)
      return;
  }
  throw new ContractError(
    `the page never became ready: ready() was still false after ${READY_WITHIN_S} game seconds.${lastProblem} ` +
      'It must hold with no input, so leave a start screen to the bot.',
  );
}

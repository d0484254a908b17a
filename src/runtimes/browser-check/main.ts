// Plays a Node game's build in Chromium, on the same tick loop and virtual time as in a worker.

import { checkGame } from '../../game/check-game.js';
import { CallState, HOOK } from '../../play/call-state.js';
import { describeError, faultEnding } from '../../play/faults.js';
import { createObservers } from '../../play/observer.js';
import { Run } from '../../play/run.js';
import { outcomeOfLoss } from '../../play/telemetry.js';
import { realNow } from '../../play/time/real-clock.js';
import { VirtualGlobals } from '../../play/time/virtual-globals.js';
import { type Evaluate, evaluatorOf } from '../node/bundle-host.js';
import { DOCTOR_OBSERVERS } from '../node/doctor/observers.js';
import type { HookHost } from '../node/hook-session.js';
import { HookSession } from '../node/hook-session.js';
import { createBundleHost } from '../page/bundle-host.js';
import { pageEventLoop } from './event-loop.js';
import { HEARTBEAT, type PageAnswer, type PageGlobals, type PageRequest } from './protocol.js';

const HEARTBEAT_MS = 50;

const page = globalThis as unknown as PageGlobals;
const calls = new CallState();
const globals = new VirtualGlobals(calls, pageEventLoop());
const { clock } = globals;
const host: HookHost = {
  calls,
  clock,
  setSeed: (seed) => globals.setSeed(seed),
  explain: () => ({ frames: [] }),
  relativize: (message) => message,
};
const missing = new Set<string>();
let ourGlobals: Set<string | symbol>;
let evaluate: Evaluate;

let heartbeatAtMs = 0;
calls.onEnter = () => {
  const now = realNow();
  if (now - heartbeatAtMs < HEARTBEAT_MS) return;
  heartbeatAtMs = now;
  page[HEARTBEAT]('');
};

// Nobody reads the game's log here, and each line would be sent to the driver.
for (const method of Object.keys(console)) Object.assign(console, { [method]() {} });

async function freshGame() {
  for (const key of Reflect.ownKeys(globalThis)) {
    if (!ourGlobals.has(key)) Reflect.deleteProperty(globalThis, key);
  }
  globals.install();
  globals.setSeed(0);
  clock.begin(0, 1);
  calls.enter(HOOK.module, 0);
  return checkGame(await clock.wait(evaluate(createBundleHost((name) => missing.add(name)))));
}

async function play({ request, seed }: PageRequest): Promise<Omit<PageAnswer, 'missing'>> {
  // None of these observers sends messages.
  const noChannel = () => ({ send() {}, queue() {} });
  const { observers, results } = createObservers(
    DOCTOR_OBSERVERS,
    request.observers ?? {},
    noChannel,
    {},
  );
  const run = new Run(new HookSession(await freshGame(), host), request, seed, observers);
  await run.play();
  return { outcome: run.outcome(), observed: results() };
}

page.__runbackPage = {
  load(script) {
    ourGlobals = new Set(Reflect.ownKeys(globalThis));
    evaluate = (runtime) => {
      // biome-ignore lint/security/noGlobalEval: a build is a script whose value is the game.
      evaluate = evaluatorOf(globalThis.eval(script));
      return evaluate(runtime);
    };
  },
  async play(request) {
    missing.clear();
    const played = await play(JSON.parse(request)).catch((error) => ({
      outcome: outcomeOfLoss(
        faultEnding('error', describeError(error), { hook: 'module', tick: 0 }),
      ),
    }));
    clock.reset();
    return JSON.stringify({ ...played, missing: [...missing] } satisfies PageAnswer);
  },
  currentCall: () => ({ hook: calls.hook, tick: calls.tick }),
};

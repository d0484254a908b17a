// A thread beside the game's, which keeps running when the game does not yield.
import { spawn } from 'node:child_process';
import { existsSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import { CallState } from '../../play/call-state.js';
import type { LiveUpdate } from '../../play/observers/live.js';
import { readLines } from '../../read-lines.js';
import { CHROMIUM_FOLDER } from '../../runtimes/page/page-link.js';
import { killProgramIn } from '../../runtimes/program/process-tree.js';
import { killWorker } from '../process-group.js';
import type { Alarm, Emergency, Order } from '../supervision.js';
import { ALARM_FD, ANSWER_FD, ORDER_FD } from '../supervision.js';
import { EMERGENCY_HANDLER, SharedLimits } from './shared-limits.js';
import { StuckTime } from './stuck-time.js';

const POLL_MS = 50;
/** How long a stopped run may stay inside one call. */
const STOP_GRACE_MS = 300;
const HANDLER_WAIT_MS = 1000;
/** Encoding is Runback's work, but it calls the game's getters and `toJSON`, which may never return. */
const ENCODING_ALLOWANCE = 30;

const calls = new CallState(workerData.calls);
const limits = new SharedLimits(workerData.limits);
const killSelf = () => killWorker(process.pid);

/** The parent removes the scratch folder, unless it is gone itself. */
function endWithoutParent(): void {
  const { scratch } = workerData;
  try {
    killProgramIn(scratch);
    // Chromium writes there until it dies with this process, so a process that outlives both removes it.
    if (existsSync(join(scratch, CHROMIUM_FOLDER))) {
      const remove = 'fs.rmSync(process.argv[1], { recursive: true, force: true, maxRetries: 5 })';
      const script = `setTimeout(() => ${remove}, 200)`;
      const options = { detached: true, stdio: 'ignore', cwd: dirname(scratch) } as const;
      spawn(process.execPath, ['-e', script, scratch], { ...options, windowsHide: true });
    } else rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  } finally {
    killSelf();
  }
}

const orders = new Socket({ fd: ORDER_FD })
  .on('error', endWithoutParent)
  .on('close', endWithoutParent);
readLines(orders, (line) => {
  const order: Order = JSON.parse(line);
  if ('agents' in order) calls.agentsWanted = order.agents;
  else if (order.stop === 'all') calls.stopAll();
  else calls.stopRun(order.stop);
});

/** The inspector interrupts the game's thread where it stands, and runs the handler on its stack. */
async function interruptGame(emergency: Emergency): Promise<void> {
  const { callCount, hook, tick, runNumber } = calls;
  const { Session } = await import('node:inspector/promises');
  const session = new Session();
  session.connectToMainThread();
  const expression = `globalThis[Symbol.for("${EMERGENCY_HANDLER}")]("${emergency}", ${callCount})`;
  await Promise.race([session.post('Runtime.evaluate', { expression }), sleep(HANDLER_WAIT_MS)]);
  session.disconnect();
  if (calls.callCount !== callCount) return;
  // Native code does not let the inspector in.
  writeSync(ALARM_FD, JSON.stringify({ emergency, hook, tick, runNumber } satisfies Alarm));
  killSelf();
}

let lastCall = -1;
let stuck = new StuckTime();
let lastRss = process.memoryUsage.rss();
let wasOwnWork = false;
let reportedCall = -1;
for (;;) {
  const before = performance.now();
  await sleep(POLL_MS);
  const { callCount, hook, isEncoding } = calls;
  // The time is capped, so that a suspended process or a sleeping machine is not taken for a hang.
  const elapsedMs = Math.min(performance.now() - before, 10 * POLL_MS);
  if (callCount === lastCall && hook !== 'idle') stuck.add(elapsedMs);
  else stuck = new StuckTime();
  lastCall = callCount;
  const rss = process.memoryUsage.rss();
  const isOwnWork = hook === 'idle' || isEncoding;
  if (isOwnWork || wasOwnWork || rss < lastRss) limits.addOwnGrowth(rss - lastRss);
  [lastRss, wasOwnWork] = [rss, isOwnWork];
  if (hook === 'idle') continue;
  if (stuck.wallMs >= STOP_GRACE_MS && reportedCall !== callCount) {
    // A stuck run cannot say which one it is, and someone may want to stop it.
    reportedCall = callCount;
    const update: LiveUpdate = { runNumber: calls.runNumber, tick: calls.tick };
    writeSync(ANSWER_FD, `message\tlive\t${JSON.stringify(update)}\t\n`);
  }
  const hangMs = limits.hangTimeoutS * 1000 * (isEncoding ? ENCODING_ALLOWANCE : 1);
  if (limits.isOverMemory()) await interruptGame('memory');
  else if (hangMs > 0 && stuck.countedMs >= hangMs) await interruptGame('hang');
  else if (calls.stopRequested && stuck.wallMs >= STOP_GRACE_MS) await interruptGame('stop');
}

// Linux only: it reads the processor time of the caller and of Redis from /proc.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../test/support/free-port.js';
import {
  atLeast,
  env,
  inTurns,
  LONG_ROUNDS,
  QUICK,
  REPO,
  runback,
  scratch,
  sizedTo,
} from '../support/measure.js';

const BIN = join(REPO, 'bin/runback.js');
const AIM_S = 15;
/** Linux counts processor time in hundredths of a second. */
const MS_PER_JIFFY = 10;

function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_JIFFY;
}

async function started(child, stream, words) {
  let text = '';
  while (!text.includes(words)) text += await once(child[stream], 'data');
  child[stream].resume();
  return child;
}

/** Between two moments in mid-plan, so that starting up is left out. */
async function costs(dir, url, words, redis, cores) {
  const { pid } = await runback([...words, 'total=1000000', '--queue', url, '--detach'], dir);
  const read = () => ({ ms: performance.now(), caller: cpuMs(pid), redis: cpuMs(redis.pid) });
  await sleep(3000);
  const before = read();
  await sleep(10_000);
  const after = read();
  await runback(['plan', 'stop'], dir);
  const coreMs = (after.ms - before.ms) * cores;
  return ['caller', 'redis'].map((name) => (after[name] - before[name]) / coreMs);
}

export default async function* queue() {
  const dir = scratch();
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const redis = spawn('redis-server', ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '']);
  await started(redis, 'stdout', 'Ready to accept');
  const worker = spawn(process.execPath, [BIN, 'worker', '--queue', url], { cwd: dir, env });
  try {
    await started(worker, 'stderr', 'serves');
    const words = ['plan', 'start', 'crypt', 'seed=1', '--game', 'dungeon'];
    const planOf = (total, ...flags) => runback([...words, `total=${total}`, ...flags], dir);
    const { total } = await sizedTo(AIM_S, planOf);
    const [queued, local] = await inTurns(
      LONG_ROUNDS,
      () => planOf(total, '--queue', url),
      () => planOf(total),
    );
    assert.deepEqual(queued.result.verdicts, local.result.verdicts);
    const ratio = local.seconds / queued.seconds;
    yield {
      work: `a dungeon plan through the queue: ${total} runs in ${queued.seconds.toFixed(1)} s`,
      beside: `the local pool: ${local.seconds.toFixed(1)} s`,
      measured: `${ratio.toFixed(2)} of its speed`,
      ...atLeast(0.85, ratio, queued.seconds),
    };
    if (QUICK) return;
    const shares = await costs(dir, url, words, redis, queued.result.concurrent);
    const [caller, server] = shares.map((share) => (share * 250).toFixed(1));
    yield {
      work: 'cores that one dungeon plan can keep busy',
      beside: `250 ms of play, a batch, costs the caller ${caller} ms and Redis ${server} ms`,
      measured: `about ${Math.floor(1 / Math.max(...shares))}, as an estimate`,
      goal: 'none',
    };
  } finally {
    worker.kill();
    await once(worker, 'close');
    redis.kill();
  }
}

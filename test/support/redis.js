// A real Redis on a loopback port, and workers that serve it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { freePort } from './free-port.js';
import { needs } from './needs.js';
import { project } from './project.js';
import { eventually } from './runs.js';

const { path, test } = needs('redis-server', 'valkey-server');

export { test as redisTest };

/** It keeps nothing on disk, so a restart loses all. `flags` gives more of its own, from the port. */
export async function startRedis(flags = () => []) {
  const port = await freePort();
  const { dir } = project();
  let child;
  const start = async () => {
    const usual = ['--port', `${port}`, '--bind', '127.0.0.1', '--save', '', '--dir', dir];
    child = spawn(path, [...usual, ...flags(port)]);
    let log = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      log += text;
    });
    await eventually(() => expect(log).toMatch(/Ready to accept connections/i));
  };
  const kill = () => child.kill('SIGKILL') && once(child, 'close');
  onTestFinished(() => void child.kill('SIGKILL'));
  await start();
  return { port, url: `redis://127.0.0.1:${port}`, start, kill };
}

/** In an empty folder, with no game. */
export async function startWorker(url, name, env = {}) {
  const folder = project();
  const worker = folder.launch(['worker', 'concurrent=1', '--queue', url, '--name', name], {
    env: { TMPDIR: folder.dir, WORKER: name, ...env },
  });
  await eventually(() => expect(worker.output.stderr).toContain(`Worker ${name} serves`));
  return worker;
}

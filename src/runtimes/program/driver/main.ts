// The thread that runs a worker's program, so that the worker's own thread can wait for a line.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../errors.js';
import { CELL, type DriverData, type DriverEvent, type DriverRequest } from '../program-link.js';
import { Child } from './child.js';
import { RunFolder } from './run-folder.js';

const { build, scratch, port, cells } = workerData as DriverData;
const folder = new RunFolder(build, scratch);
let child: Child | undefined;

function post(event: DriverEvent): void {
  port.postMessage(event);
  Atomics.add(cells, CELL.posted, 1);
  Atomics.notify(cells, CELL.posted);
}

port.on('message', async (request: DriverRequest) => {
  if ('write' in request) return child?.write(request.write);
  if ('quit' in request) return child?.quit();
  if ('end' in request) {
    await child?.end();
    return post({ ended: true });
  }
  child = new Child(request.start, folder, cells, post);
  await child.start().catch((error: NodeJS.ErrnoException) => {
    const code = (error.syscall ?? '').startsWith('spawn') ? error.code : undefined;
    const exists = existsSync(resolve(folder.cwd, error.path ?? ''));
    post({ failed: messageOf(error), code, exists });
  });
});
// The worker blocks while it waits, so it would never hear of this thread's end.
process.on('uncaughtException', (error) => post({ failed: messageOf(error) }));
parentPort?.postMessage('ready');

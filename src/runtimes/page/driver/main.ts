// The thread that drives Chromium for a worker, whose main thread blocks while it waits.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../../errors.js';
import type { DriverReply, DriverRequest, DriverSettings } from '../page-link.js';
import { Driver } from './driver.js';

const { settings, port, replies } = workerData as {
  settings: DriverSettings;
  port: MessagePort;
  replies: Int32Array;
};
const driver = new Driver(settings);
let latestId = 0;
let queue = Promise.resolve();

function reply(message: DriverReply): void {
  port.postMessage(message);
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
}

async function answer(request: DriverRequest): Promise<Omit<DriverReply, 'id'>> {
  if ('launch' in request) await driver.launch();
  if ('picture' in request) return { jpeg: await driver.picture() };
  if (!('order' in request)) return {};
  const answered = await driver.serve(request.order, request.limits, request.drawFrom);
  const { blocked, failedScripts } = driver.requests;
  const news = { realTime: driver.realTime.splice(0), lookups: driver.requests.lookups.splice(0) };
  return { ...news, answer: answered, blocked, failedScripts };
}

port.on('message', (request: DriverRequest) => {
  const { id } = request;
  latestId = id;
  if ('discard' in request) driver.discard();
  queue = queue
    .then(() => answer(request))
    .catch((error) => ({ failure: messageOf(error) }))
    .then((result) => reply({ id, ...result }));
});
// The main thread could not hear of this thread's death while it waits.
process.on('uncaughtException', (error) => {
  reply({ id: latestId, failure: messageOf(error) });
  driver.discard();
});
parentPort?.postMessage('ready');

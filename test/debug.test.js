import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { game, project } from './support/project.js';
import { eventually, lineOf } from './support/runs.js';

const SOURCE = game(`
  limits: { hangTimeoutS: 0.2 },
  tick(world) {
    world.count++;
    if (world.seed === 2 && world.count === 3) debugger;
  },`);

const addressOf = ({ output }) =>
  eventually(() => /listening on (ws:\/\/127\.0\.0\.1:\S+)\n/.exec(output.stderr)[1]);

/** Attaches to the address that the command prints, as an editor does, and lets the run begin. */
async function attach(command) {
  const socket = new WebSocket(await addressOf(command));
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data))).on('error', () => {});
  await once(socket, 'open');
  let id = 0;
  const send = (method, params) => socket.send(JSON.stringify({ id: ++id, method, params }));
  const events = (name) => heard.filter(({ method }) => method === name).map((e) => e.params);
  send('Debugger.enable');
  send('Runtime.runIfWaitingForDebugger');

  /** Where the run has paused in the user's source, and the world's count there. */
  const paused = async () => {
    const [frame] = await eventually(() => events('Debugger.paused')[0].callFrames);
    const { scriptId, lineNumber, columnNumber } = frame.location;
    const script = events('Debugger.scriptParsed').find((each) => each.scriptId === scriptId);
    const map = new TraceMap(Buffer.from(script.sourceMapURL.split(',')[1], 'base64').toString());
    const place = originalPositionFor(map, { line: lineNumber + 1, column: columnNumber });
    const { callFrameId } = frame;
    send('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'world.count' });
    const count = await eventually(() => heard.find((each) => each.id === id).result.result.value);
    return { source: place.source, line: place.line, count };
  };
  return { paused, resume: () => send('Debugger.resume') };
}

test.each([
  ['start', 1, '--break-at 4', 'world.count++;', 4],
  ['start', 2, '--inspect', 'debugger;', 3],
  ['replay', 1, '--break-at 0', 'world.count++;', 0],
  ['replay', 2, '--inspect', 'debugger;', 3],
])("%s of seed %i with %s pauses in the user's source, with no watchdog", async (...row) => {
  const [name, seed, flag, statement, count] = row;
  const folder = project(SOURCE);
  const target =
    name === 'start' ? `seed=${seed}` : (await folder.json(`start seed=${seed}`)).json.id;
  const command = folder.launch(`${name} ${target} ${flag}`);
  const client = await attach(command);
  const lastLine = lineOf(SOURCE, 'debugger;');
  expect(await client.paused()).toEqual({
    source: pathToFileURL(folder.path('runback.game.ts')).href,
    line: statement === 'debugger;' ? lastLine : lastLine - 1,
    count,
  });
  // Twice the game's hangTimeoutS.
  await sleep(400);
  client.resume();
  expect((await command.done).code).toBe(0);
});

test('a --break-at past the end of the run is warned of', async () => {
  const command = project(SOURCE).launch('start seed=1 --break-at 10');
  await attach(command);
  expect((await command.done).stderr).toContain('The run ended at tick 10, before --break-at 10.');
});

test('Ctrl-C ends the wait for a debugger', async () => {
  const command = project(SOURCE).launch('start seed=1 --inspect');
  await addressOf(command);
  command.child.kill('SIGINT');
  expect((await command.done).code).toBe(130);
});

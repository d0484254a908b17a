// Pages in real Chromium. Each command starts a browser, so one page holds many checks.

import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { CHROMIUM_NAMES } from '../src/runtimes/page/chromium.ts';
import { needs } from './support/needs.js';
import { project } from './support/project.js';

const { test } = needs(...CHROMIUM_NAMES);
const FIXTURES = join(import.meta.dirname, 'fixtures/pages');
const filesOf = (name) =>
  Object.fromEntries(
    readdirSync(join(FIXTURES, name)).map((file) => [
      file,
      readFileSync(join(FIXTURES, name, file)),
    ]),
  );
const adapter = (keys) => `import { definePage } from 'runback';
export default definePage({ name: 'page', page: 'index.html', ${keys} });`;
const steady = ({ id, planId, plan, startedAt, durationMs, cost, origin, ...rest }) => rest;

/** A tenth of a second of silence. */
function wave() {
  const header = Buffer.from(
    'RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data....',
    'latin1',
  );
  header.writeUInt32LE(836, 4);
  header.writeUInt32LE(800, 40);
  return Buffer.concat([header, Buffer.alloc(800, 128)]);
}

describe('a page', () => {
  test('has virtual clocks, loads in order, empty storage, no network, and takes inputs', async () => {
    const game = project({
      ...filesOf('virtual'),
      'runback.game.ts': adapter(`
        viewport: { width: 640, height: 480 },
        status: (_, tick) => (tick === 30 ? { outcome: 'won' } : {}),
        diagnostics: () => window.seen,
        save: () => window.seen,
        bot: () => (_, tick) => ({
          1: [{ key: 'ArrowLeft', down: true }, { key: 'a' }],
          2: [{ click: '#go' }, { type: 'Al', into: '#name' }],
          3: [{ pointer: [110, 220] }],
        })[tick] ?? [],`),
      // The large files finish last, although they are asked for first.
      'large.json': JSON.stringify(Array(200_000).fill(7)),
      'small.json': '[]',
      'first.js': `seen.loads.push('first.js'); /*${' '.repeat(1e6)}*/`,
      'second.js': "debugger; seen.loads.push('second.js'); function Map() {} function Event() {}",
      'module.js': "export const size = (await (await fetch('small.json')).json()).length;",
      'dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="3"/>',
      'beep.wav': wave(),
      'frame.html':
        '<script>setTimeout(() => { parent.seen.frameDate = Date.now(); }, 100)</script>',
    });
    const { json: plan } = await game.json('plan start total=2 seed=1 concurrent=1');
    const [first, second] = game.records();
    expect(first.reason).toBe('');
    const { random, inputs, ...seen } = first.diagnostics;
    expect(seen).toMatchObject({
      storage: [null, null, '', '', false, 0],
      surroundings: ['en-US', 0, '1,234.5', 640, 480, true, 'Player'],
      date: Date.UTC(2025, 0, 1),
      frameDate: Date.UTC(2025, 0, 1) + 100,
      timerId: 'number',
      objectUrl: expect.stringMatching(/^blob:.*\/00000000-0000-4000-8000-000000000001$/),
      stringTimer: 100,
      idle: true,
      resized: 0,
      frameGap: 16.667,
      audio: { clock: 0.2, source: 100, element: 100, decoded: 0.1 },
      transition: 200,
      imported: 0,
      wasm: true,
      bitmap: 3,
      stream: 2,
      pixel: [255, 0, 0, 255],
      refused: ['fetch', 'xhr', 'socket', 'source'],
    });
    expect(seen.loads).toEqual([
      ...['async.js', 'first.js', 'second.js', 'large xhr', 'small xhr', 'image', 'inner image'],
      ...['missing image', 'window', 'large fetch', 'small fetch'],
    ]);
    expect(inputs).toEqual([
      ...['keydown ArrowLeft ArrowLeft 37 37', 'keydown a KeyA 65 65', 'keyup a KeyA 65 65', 'go'],
      ...['keydown A KeyA 65 65', 'input A', 'keyup A KeyA 65 65'],
      ...['keydown l KeyL 76 76', 'input Al', 'keyup l KeyL 76 76'],
      ...['pointerdown 10 20', 'mousedown 10 20', 'mouseup 10 20', 'click 10 20'],
    ]);
    // The second run follows the first in its tab, and differs only in its random values.
    expect({ ...second.diagnostics, random }).toEqual(first.diagnostics);
    for (const [at, value] of random.entries())
      expect(second.diagnostics.random[at]).not.toEqual(value);
    expect(first.cost).toBeDefined();
    expect(first.symptoms.map(({ message, site }) => [message, site?.split(':')[0]])).toEqual([
      ['<img> could not load /missing.png', undefined],
      ['RangeError: logged', 'game.js'],
    ]);
    const origins = [
      'https://a.invalid/beacon',
      'https://a.invalid/data',
      'https://a.invalid/lib.js',
    ];
    expect(first.blockedRequests).toEqual([
      ...origins,
      ...['https://a.invalid/source', 'https://a.invalid/xhr', 'webrtc:', 'wss://a.invalid/socket'],
    ]);
    expect(plan.warnings.find(({ code }) => code === 'no_network').message).toContain(
      'localCopies: { "https://a.invalid/lib.js"',
    );
    const { json: alone } = await game.json('start seed=2');
    expect(steady(alone)).toEqual(steady(second));
  });

  test('that fails costs one run, whose reason says why, and a hang replays', async () => {
    const game = project({
      ...filesOf('faults'),
      'runback.game.ts': adapter(`
        ticksPerSecond: 5,
        limits: { hangTimeoutS: 1, memoryMb: 200, overallTimeoutS: 4 },
        ready() { return window.isReady(); },
        create({ seed }) { window.fault = seed; return window; },
        bot: ({ seed }) => (_, tick) =>
          tick !== 7 ? [] : [{ 8: { click: '#absent' }, 9: { key: 'ArowLeft' } }[seed] ?? { key: 'x' }],`),
    });
    await game.run('plan start total=10 seed=1 concurrent=1');
    const records = game.records();
    expect(records.map(({ verdict, reason }) => `${verdict} ${reason}`)).toEqual([
      expect.stringMatching(
        /^crashed at tick 7 .*TypeError.*\n +at inListener \(game.js:\d+:\d+\)/,
      ),
      expect.stringMatching(/^crashed at tick 9 .*Error: in a timer\n/),
      expect.stringMatching(/^crashed at tick 7 .*Error: rejected\n +at rejects \(game.js/),
      expect.stringMatching(/^hung hung at tick 7 in spins: .*within 1 s/),
      expect.stringMatching(/^crashed .*passed the memory limit of 200 MB/),
      'disabled the page reloaded itself, which ends a run',
      'disabled the page went to https://a.invalid/next, which ends a run',
      expect.stringMatching(/^crashed at tick 7 .*"#absent".* matches nothing/),
      expect.stringMatching(/^crashed at tick 7 .*names no key. Did you mean "ArrowLeft"/),
      'success lasted 4 s',
    ]);
    expect(records[0].log).toEqual([{ tick: 7, level: 'log', text: 'fault 1 { key: "x" }' }]);
    const { json, code } = await game.json(['replay', records[3].id]);
    expect([code, json.fault]).toEqual([0, expect.objectContaining({ kind: 'hang', tick: 7 })]);
  });

  test('that cannot start says why', async () => {
    const game = project({
      'index.html':
        '<script src="https://a.invalid/lib.js"></script><script src="js/gone.js"></script>',
      'runback.game.ts': adapter(''),
    });
    const { json: missing } = await game.json('start');
    expect(missing.verdict).toBe('setup_failed');
    expect(missing.reason).toMatch(
      /the script \/js\/gone.js did not load.*\n.*a.invalid\/lib.js.*localCopies/,
    );
    game.write(
      adapter(
        `allow: ['logged_error:*/js/gone.js'], ticksPerSecond: 2, ready: () => window.game.on`,
      ),
    );
    const { json: never } = await game.json('start');
    expect(never.reason).toMatch(/never became ready.* 60 game seconds. It last threw TypeError/);
  });

  test('with no adapter is played past its start screen, and its state shows a NaN', async () => {
    const game = project(filesOf('bare'));
    const { json: run } = await game.json('start --game index.html seed=3 overallTimeoutS=20');
    expect(run.verdict).toBe('success');
    expect(run.symptoms).toMatchObject([{ kind: 'nan', path: expect.stringMatching(/^drawn\./) }]);
    expect((await game.run(['replay', run.id])).stdout).toMatch(/^PASS/);
    await game.run('snapshot last --tick 1 --out first.json');
    expect((await game.run('show last')).stdout).toContain("today's build");
  });

  // Chromium's processes are found in /proc.
  if (process.platform !== 'linux') return;

  test('reaches no server, loses one run to a dead tab, and leaves nothing after a kill', async () => {
    const temp = mkdtempSync(join(tmpdir(), 'runback-temp-'));
    onTestFinished(() => rmSync(temp, { recursive: true, force: true }));
    let connections = 0;
    const server = createServer((socket) => socket.destroy(void connections++)).listen(
      0,
      '127.0.0.1',
    );
    onTestFinished(() => server.close());
    await once(server, 'listening');
    const address = `//127.0.0.1:${server.address().port}/`;
    // Nothing is replaced inside a Web Worker, so only Chromium's flags keep it from the server.
    const game = project({
      'index.html': `<link rel="preconnect" href="http:${address}">
        <script>new Worker('worker.js').onmessage = ({ data }) => { window.said = data; }</script>`,
      'worker.js': `fetch('http:${address}').catch(() => {
        new WebSocket('ws:${address}').onclose = () => postMessage('refused');
      });`,
      'runback.game.ts': adapter(`
        limits: { overallTimeoutS: 0 },
        create: ({ seed }) => seed,
        status: (seed) => (seed === 1 && window.said ? { outcome: 'won' } : { state: window.said }),`),
    });
    const commandOf = (pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return '';
      }
    };
    // Each process of this Chromium names its profile.
    const ours = () => readdirSync('/proc').filter((pid) => commandOf(pid).includes(temp));
    const { child } = game.launch('plan start total=3 seed=1 concurrent=1', {
      env: { TMPDIR: temp },
    });
    const patiently = { timeout: 60_000, interval: 200 };
    const playing = (seed) =>
      vi.waitFor(() => {
        const [entry] = readdirSync(game.path('.runback/live')).filter((name) =>
          name.endsWith('.json'),
        );
        expect(JSON.parse(game.read(`.runback/live/${entry}`)).runs).toMatchObject([
          { seed, state: 'refused' },
        ]);
      }, patiently);
    await playing(2);
    for (const pid of ours())
      if (commandOf(pid).includes('--type=renderer')) process.kill(pid, 'SIGKILL');
    await playing(3);
    child.kill('SIGKILL');
    await vi.waitFor(() => expect([...ours(), ...readdirSync(temp)]).toEqual([]), patiently);
    expect(connections).toBe(0);
    expect(game.records()).toMatchObject([
      { verdict: 'success' },
      { verdict: 'crashed', reason: expect.stringContaining('tab died') },
    ]);
  });
});

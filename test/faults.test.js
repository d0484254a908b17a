import { expect, test } from 'vitest';
import { game, project } from './support/project.js';
import { comparable, expectReplays, lineOf, playPlan } from './support/runs.js';

const IMPORTS = `import { exec, execSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';`;

/** Every even seed up to the last of `faults` does one of them, at tick 3 or in `create`. */
function faultyGame(faults) {
  const actions = faults.map(
    ({ hook = 'tick', act }, index) =>
      `'${2 * index + 2} ${hook}': function misbehave() { ${act} },`,
  );
  return game(
    `create: async ({ seed }) => { await actions[seed + ' create']?.(); return { seed, count: 0 }; },
     bot: ({ seed, random }) => async (_world, tick) => {
       if (tick === 3) await actions[seed + ' bot']?.();
       return [random()];
     },
     tick(world, [roll], { tick }) {
       world.count += 1 + roll;
       if (tick === 3) return actions[world.seed + ' tick']?.();
     },`,
    `${IMPORTS}\nconst hoard = new Map();\nconst actions = {\n${actions.join('\n')}\n};`,
  );
}

/** Each fault costs its own run only, whatever the number of workers, and replays as a pass. */
async function expectContained(faults, words, concurrencies) {
  const source = faultyGame(faults);
  const folder = project(source);
  const total = 2 * faults.length + 3;
  const isFaulty = ({ seed }) => seed % 2 === 0 && seed <= 2 * faults.length;
  const healthy = await playPlan(project(faultyGame([])), `total=${total} ${words}`);
  const others = (records) =>
    comparable(records.filter((run) => !isFaulty(run))).map(({ build, ...rest }) => rest);
  let faulty;
  for (const concurrent of concurrencies) {
    const plan = await playPlan(folder, `total=${total} concurrent=${concurrent} ${words}`);
    expect(plan).toMatchObject({ code: 1, json: { state: 'completed', warnings: [] } });
    expect(others(plan.records)).toEqual(others(healthy.records));
    faulty = plan.records.filter(isFaulty);
    expect(faulty).toMatchObject(
      faults.map(({ verdict, reason, ticks }) => ({
        verdict,
        reason: expect.stringMatching(reason),
        ...(ticks !== undefined && { ticks }),
      })),
    );
  }
  for (let at = 0; at < faulty.length; at += 2) {
    await Promise.all(faulty.slice(at, at + 2).map((run) => expectReplays(folder, run)));
  }
  return faulty;
}

const crash = (act, reason, more) => ({ act, reason, verdict: 'crashed', ticks: 3, ...more });

test('a throw, an exit or a stray error costs its own run only', async () => {
  const stray = { ticks: undefined };
  const faults = [
    crash(`throw new Error('no map');`, /^at tick 0 in create\(\): Error: no map/, {
      hook: 'create',
      verdict: 'setup_failed',
      ticks: 0,
    }),
    crash(`throw 'oops';`, /^at tick 3 in bot\(\): threw oops/, { hook: 'bot' }),
    crash('misbehave();', /^at tick 3 in tick\(\): RangeError: Maximum call stack/),
    crash(
      'process.exit(0);',
      /^at tick 3 in tick\(\): the game called process.exit\(0\)\n +at mis/,
    ),
    crash(`console.log('last words'); process.abort();`, /^at tick 3 in tick\(\): .* SIGABRT/),
    crash(`process.kill(process.pid, 'SIGKILL');`, /^at tick 3 in tick\(\): .* SIGKILL/),
    crash(`setTimeout(() => { throw new Error('late'); }); return sleep(500);`, /Error: late/),
    crash(`Promise.reject(new Error('dropped'));`, /no hook waited for: Error: dropped/, stray),
    crash(`Promise.reject(new Error('by the bot'));`, /by the bot/, { ...stray, hook: 'bot' }),
  ];
  const records = await expectContained(faults, '', [1, 3]);
  expect(records[4].log).toEqual([{ tick: 3, level: 'log', text: 'last words' }]);
});

test('a hang of any kind costs its own run only, and names its tick and function', async () => {
  const hang = (act, reason, more) => ({ act, reason, verdict: 'hung', ticks: 3, ...more });
  const named = /^hung at tick 3 in misbehave: tick\(\) did not return within 0.4 s.*\n.*game.ts:/;
  const faults = [
    hang('for (;;);', named),
    hang('for (;;);', /^hung at tick 0 in misbehave: create\(\)/, { hook: 'create', ticks: 0 }),
    hang('return new Promise(() => {});', /^hung at tick 3 in bot: bot\(\)/, { hook: 'bot' }),
    hang('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);', named),
    hang(`/^(a+)+$/.test('a'.repeat(60) + '!');`, /^hung at tick 3 in \w+: tick\(\)/),
    hang(`execSync('sleep 600', { stdio: 'inherit' });`, /^hung at tick 3 in tick: tick\(\)/),
  ];
  await expectContained(faults, 'hangTimeoutS=0.4', [1, 3]);
});

test('eating memory costs its own run only, on the heap or off it', async () => {
  const eat = (food) =>
    crash(`for (;;) hoard.set(hoard.size, ${food});`, /passed the memory limit of 64 MB/);
  await expectContained(
    [eat('{ a: [] }'), eat('new Uint8Array(1e6).fill(1)')],
    'memoryMb=64',
    [1, 3],
  );
});

test("V8's own heap limit never comes before memoryMb", async () => {
  const folder = project({
    'runback.game.ts': game(
      'diagnostics: () => getHeapStatistics().heap_size_limit / 2 ** 20,',
      `import { getHeapStatistics } from 'node:v8';`,
    ),
    'runback.config.ts': 'export default { limits: { memoryMb: 64 } };',
  });
  const env = { NODE_OPTIONS: '--max-old-space-size=200' };
  const heapMb = async (word) => (await folder.json(`start ${word}`, { env })).json.diagnostics;
  expect(await heapMb('seed=1')).toBeLessThan(1000);
  expect(await heapMb('memoryMb=1000')).toBeGreaterThan(1000);
  expect(await heapMb('memoryMb=0')).toBeGreaterThan(1000);
});

test('memory that earlier runs left is not held against a run, or against the modules', async () => {
  const prelude = 'process.kept ??= []; process.kept.push(new Uint8Array(2e7).fill(1));';
  const folder = project(game('', prelude));
  const { json } = await playPlan(folder, 'total=12 concurrent=1 memoryMb=64 --isolate');
  expect(json.verdicts).toEqual({ success: 12 });
});

test('an error that a finished run left behind is not held against a later one', async () => {
  const folder = project(
    game(
      `async create({ seed }) {
         if (seed % 4 === 1) exec('sleep 0.1', () => { throw new Error('left behind'); });
         else execSync('sleep 0.06');
         return { seed, count: 0 };
       },`,
      IMPORTS,
    ),
  );
  const { records } = await playPlan(folder, 'total=8 concurrent=1');
  const later = records.filter(({ seed }) => seed % 4 !== 1);
  expect(later.map(({ verdict }) => verdict)).toEqual(Array(6).fill('success'));
});

test("a crash's stack is in the user's own source lines", async () => {
  const rules = `interface Unit { hp: number }

export function strike(unit?: Unit): void {
  unit!.hp--;
}`;
  const source = game(
    'tick(world) { if (++world.count === 5) strike(); },',
    `import { strike } from './src/rules';`,
  );
  const { json, code } = await project({ 'runback.game.ts': source, 'src/rules.ts': rules }).json(
    'start seed=1',
  );
  expect(code).toBe(1);
  expect(json.fault).toMatchObject({ hook: 'tick', tick: 4, site: 'src/rules.ts:4:3' });
  expect(json.reason.split('\n')).toEqual([
    expect.stringMatching(/^at tick 4 in tick\(\): TypeError/),
    '    at strike (src/rules.ts:4:3)',
    expect.stringContaining(`at tick (runback.game.ts:${lineOf(source, 'strike();')}:`),
  ]);
});

test.each([
  ['for (;;);', /did not return within 0.4 s \(hangTimeoutS\).*\n +at runback.game.ts:2:/],
  ['process.exit(0);', /process.exit\(0\)\n +at runback.game.ts:2:/],
])('a game that does `%s` as it loads is refused', async (prelude, message) => {
  const folder = project({
    'runback.game.ts': game('', prelude),
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 0.4 } };',
  });
  const { code, stderr } = await folder.run('start seed=1');
  expect(stderr).toMatch(message);
  expect(code).toBe(3);
});

test("a module's timer that spins is caught, whether or not a run has begun", async () => {
  const folder = project({
    'runback.game.ts': game(
      'create: () => new Promise(() => {}),',
      'setImmediate(() => { for (;;); });',
    ),
    'runback.config.ts': 'export default { limits: { hangTimeoutS: 0.4 } };',
  });
  const { stdout, stderr } = await folder.run('start seed=1');
  expect(stdout + stderr).toMatch(/did not return within 0.4 s.*\n +at .*runback.game.ts:2:/);
});

test('a result that breaks the contract names its hook and path', async () => {
  const cases = [
    ['status', `() => 'won'`, /status\(\) returned "won", but must return an object/],
    ['status', `() => ({ outcome: 'win' })`, /status\(\) returned "win" at outcome/],
    ['status', '() => ({ progress: NaN })', /status\(\) returned NaN at progress/],
    ['status', `() => ({ outcom: 'won' })`, /status\(\) .*"outcom".*Did you mean.*outcome/],
    ['status', 'async () => ({})', /status\(\) returned a promise/],
    ['bot', '() => () => [{ to: { x: NaN } }]', /bot\(\) returned NaN at inputs\.0\.to\.x/],
    ['bot', '() => () => {}', /bot\(\) returned undefined, not a list/],
    ['tick', `(w, i, { emit }) => emit('hit', { by: [new Map()] })`, /tick\(\).*at data\.by\.0/],
    ['diagnostics', '() => ({ a: { b: 1n } })', /diagnostics\(\) .* at diagnostics\.a\.b/],
    ['metrics', `() => ({ gold: '3' })`, /metrics\(\) returned "3" at gold/],
    ['save', '() => { const a = { b: [] }; a.b.push(a); return { a }; }', /save\(\) .* a\.b\.0/],
  ];
  const hook = (name, seed, fallback) =>
    `${name}: (...args) => (cases[${seed} - 1].${name} ?? ${fallback})(...args),`;
  const folder = project(
    game(
      [
        ...['status', 'tick', 'save'].map((name) => hook(name, 'args[0].seed', `counter.${name}`)),
        ...['diagnostics', 'metrics'].map((name) => hook(name, 'args[0].seed', '(() => ({}))')),
        hook('bot', 'args[0].seed', '(() => () => [])'),
      ].join('\n'),
      `const cases = [${cases.map(([name, code]) => `{ ${name}: ${code} }`).join(',\n')}];`,
    ),
  );
  const { records } = await playPlan(folder, `total=${cases.length}`);
  expect(records).toMatchObject(
    cases.map(([name, , reason]) => ({
      verdict: 'crashed',
      fault: { hook: name },
      reason: expect.stringMatching(reason),
    })),
  );
  expect(records.map(({ reason }) => reason).join()).not.toMatch(/dist\/|\.js:/);
});

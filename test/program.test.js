import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { Gaps } from '../src/runtimes/program/gaps.ts';
import { playCases, program } from './support/program.js';
import { eventually } from './support/runs.js';

const WON = `'"outcome":"won"'`;
const onLinux = test.runIf(process.platform === 'linux');

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

test('each verdict falls on the tick that the reports imply, however seldom they come', async () => {
  const cases = [
    [`say 7 ${WON}; sleep 100`, 'success', 7],
    [`say 0 '"outcome":"lost","events":[{"type":"fell"}]'`, 'lost', 0],
    [`say 3 '"outcome":"draw"'; exit 1`, 'draw', 3],
    [`say 4 '"outcome":"disabled"'`, 'disabled', 4],
    [`say 10 '"wiped":true'; say 9000 ${WON}`, 'party_wiped', 160],
    [`say 10 '"paused":"menu"'; say 9000`, 'paused_timeout', 610],
    [`say 10 '"stalled":"door"'; say 9000`, 'stalled_timeout', 1210],
    [`say 5 '"progress":1'; say 99 '"progress":1'; say 9000 '"progress":2'`, 'no_progress', 6005],
    [`say 999999999 ${WON}`, 'overall_timeout', 36000],
    [`say 10 '"wiped":true'; say 159; say 9000 ${WON}`, 'success', 9000],
    [`say 8 '"invariant":"gold is kept"'`, 'invariant_failed', 8],
    [`say 12; echo 'no map at 0x7ffe' >&2; exit 0`, 'crashed', 12],
    [`say 13; echo 'fatal: bad pointer 0x'$$ >&2; kill -SEGV $$`, 'crashed', 13],
    [`say 1 '"metrics":{"a":1}'; say 1 '"metrics":{"b":true}'; say 1 ${WON}`, 'success', 1],
    ['echo Black wins', 'crashed', 0],
  ];
  const { runs, stdout, run } = await playCases(
    cases.map(([body]) => body),
    '',
    'ticksPerSecond: 10',
  );
  expect(runs.map(({ verdict, ticks }) => [verdict, ticks])).toEqual(
    cases.map((it) => it.slice(1)),
  );
  expect(runs[1].events).toEqual([{ tick: 0, type: 'fell' }]);
  expect(runs[11].reason).toMatch(/exited with code 0 and reported no outcome.*no map at 0x7ffe/s);
  expect(runs[11].reason).not.toContain('no report');
  expect(runs[14].reason).toMatch(/gave no report.*`read`/);
  expect(runs[12].fault.message).toBe('the program was killed by SIGSEGV (fatal: bad pointer #)');
  expect(runs[13].metrics).toMatchObject({ a: { last: 1 }, b: { last: 1 } });
  // A state that was never reported is not frozen.
  expect(runs.slice(0, 11).flatMap(({ symptoms }) => symptoms)).toEqual([]);
  expect(stdout).not.toMatch(/shrink|played differently/);

  const [replayed, shrunk, explored] = await Promise.all(
    [`replay ${runs[12].id}`, `shrink ${runs[12].id} --out x.json`, 'explore'].map((it) => run(it)),
  );
  expect(replayed.stdout).toMatch(/PASS The replay meets the same fault.*reports were compared/s);
  for (const refused of [shrunk, explored])
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/one-way.*linked/) });
});

onLinux('silence is hung, memory counts the whole tree, and nothing is left running', async () => {
  const { runs } = await playCases(
    [
      'say 5; setsid sleep 100 & echo $!; (cd /; sleep 100 & echo $!); sleep 100',
      `say 6; printf '@runback {"ti'; while :; do say 6 >/dev/null; done`,
      'while :; do say 7; echo waiting; sleep 0.02; done',
      'say 8; for i in 1 2 3; do (head -c 30000000 /dev/zero; sleep 100) | tail & done; while :; do say $((i=i+9)); sleep 0.05; done',
      // Each new tick ends a silence, so a run may last longer than the limit.
      `for i in 1 2 3 4 5 6; do sleep 0.1; say $i; done; say 9 ${WON}`,
    ],
    'hangTimeoutS=0.5 memoryMb=60 overallTimeoutS=0 concurrent=2',
  );
  expect(runs.slice(0, 3).map(({ verdict, ticks }) => `${verdict} ${ticks}`)).toEqual([
    'hung 5',
    'hung 6',
    'hung 7',
  ]);
  expect(runs.slice(0, 3).map(({ reason }) => /buffer/.test(reason))).toEqual([false, true, false]);
  expect(runs[3].fault).toMatchObject({ kind: 'memory' });
  expect(runs[4].verdict).toBe('success');
  const pids = runs[0].log.map(({ text }) => Number(text));
  expect(pids).toHaveLength(2);
  await eventually(() => expect(pids.filter(isRunning)).toEqual([]));
});

onLinux.each(['SIGINT', 'SIGKILL'])('no process outlives a %s', async (signal) => {
  const p = program('setsid sleep 100 & echo $$ $! > "$PIDS"; sleep 100');
  const { child, done } = p.launch('start hangTimeoutS=0', { env: { PIDS: p.path('.pids') } });
  await eventually(() => expect(p.read('.pids')).toMatch(/\d+ \d+\n/));
  child.kill(signal);
  await done;
  await eventually(() => expect(p.read('.pids').trim().split(' ').filter(isRunning)).toEqual([]));
});

test('each run has a clean folder and home, and gets its options as data', async () => {
  const text = `$(touch x); "a" 'b' é`;
  const p = program(
    `[ -e left ] || [ -e ~/save ] || [ "$(cat map.txt)" != clean ] && exit 1
    touch left ~/save; echo dirty > map.txt
    [ "$2" = "$(cat given.txt)" ] && [ "$2" = "$GIVEN" ] || exit 2
    say 1 '"outcome":"won","events":[{"type":"setup","data":'"$RUNBACK_SETUP"'}]'`,
    `options: z.object({ text: z.string().default(${JSON.stringify(text)}) }),
    command: ({ seed, options }) => [import.meta.dirname + '/game.sh', seed, options.text],
    files: ({ options }) => ({ 'given.txt': options.text }),
    env: ({ options }) => ({ GIVEN: options.text })`,
    { 'map.txt': 'clean' },
  );
  const { json } = await p.json('plan start seed=1 total=3 concurrent=1');
  expect(json).toMatchObject({ successes: 3, warnings: [] });
  expect(p.records()[1].events[0].data).toEqual({
    scenario: 'default',
    seed: 2,
    options: { text },
  });
  expect(p.read('map.txt')).toBe('clean');
});

test('symptoms and findings come from reports, and claim nothing of what was not reported', async () => {
  const every = (step, fields) =>
    `for t in $(seq 0 ${step} 400); do say $t '${fields}'; done; say 9999`;
  const agents = '"agents":[{"id":1,"x":2,"y":2}]';
  const { runs, run } = await playCases(
    [
      every(2, `"save":{"hp":NaN,"name":"nan"},${agents}`),
      every(200, `"save":{"hp":1},${agents}`),
      every(2, '"state":"idle"'),
      `echo 'loading' >&2; echo 'ERROR: no sound' >&2; say 1 ${WON}`,
    ],
    'overallTimeoutS=400 --motion',
  );
  const kinds = (list) => list.map(({ kind }) => kind).sort();
  expect(runs.map(({ symptoms }) => kinds(symptoms))).toEqual([
    ['frozen', 'nan'],
    [],
    [],
    ['logged_error'],
  ]);
  expect(runs.map(({ scan }) => kinds(scan.findings))).toEqual([['stationary'], [], [], []]);
  expect(runs[1].scan.error).toContain('reported no agents for 30 ticks');
  expect(runs[1].scan.skipped).toContain('flapping');
  expect(runs[2].scan.skipped).toContain('stationary');
  const [stuck, unseen] = await Promise.all([0, 2].map((at) => run(`analyze ${runs[at].id}`)));
  expect(stuck.stdout).toContain('stationary');
  expect(unseen.stdout).toContain('reported no agents, so no finding was looked for');
});

test('a program that does not repeat is named by a plan, replay and the doctor', async () => {
  const p = program(
    `say 2 '"events":[{"type":"saw'$1'"}]'; say 3 '"events":[{"type":"on"}]'; say 5 '"metrics":{"roll":'\${ROLL:-$$}'}'; say 9 ${WON}`,
  );
  const { json: plan } = await p.json('plan start seed=1 total=2');
  expect(plan.warnings[0].message).toContain("cannot hold a program's clock");
  const [a, b] = p.records();
  const steady = { env: { ROLL: '1' } };
  const [replayed, diffed, sick, sound] = await Promise.all([
    p.run(`replay ${a.id}`),
    p.run(`diff ${a.id} ${b.id}`, steady),
    p.json('doctor seed=1 total=1'),
    p.run('doctor seed=1 total=1', steady),
  ]);
  expect(replayed).toMatchObject({ code: 1, stdout: expect.stringContaining('does not repeat') });
  expect(diffed.stdout).toMatch(/tick 2.*saw1.*reports were compared/s);
  expect(sick.json.faults).toMatchObject([{ kind: 'unseeded', tick: 5, path: 'metrics.roll' }]);
  expect(sound.stdout).toMatch(/reports were compared.*do not apply.*No faults and no warnings/s);
});

test('a difference in any report counts, although no later one shows it', async () => {
  const p = program(
    `say 1 '"save":{"a":1},"agents":[{"id":1,"x":'$X',"y":0}]'
    say 2 '"agents":[]'; say 3 ${WON}`,
  );
  const play = async (X) => (await p.json('start seed=1', { env: { X } })).json.id;
  const [a, b] = [await play('1'), await play('2')];
  const env = { X: '2' };
  const [replayed, diffed] = await Promise.all(
    [`replay ${a}`, `diff ${a} ${b}`].map((words) => p.json(words, { env })),
  );
  expect(replayed.json.replay.differences).toMatchObject([{ path: 'reportedHashes.agents' }]);
  expect(diffed.json.same).toBe(false);
});

test('the longest gap between reports is that of a plain search', () => {
  const random = createRandom(1);
  const [gaps, ticks] = [new Gaps(), [0]];
  expect(gaps.longest(0, 5)).toBe(Infinity);
  for (let round = 0; round < 200; round++) {
    ticks.push(ticks.at(-1) + random.int(0, 30));
    gaps.note(ticks.at(-1));
    const to = ticks.at(-1) + random.int(0, 9);
    const from = random.int(0, to);
    const points = [from, ...ticks.filter((tick) => tick > from), to];
    expect(gaps.longest(from, to)).toBe(
      Math.max(...points.slice(1).map((it, at) => it - points[at])),
    );
  }
});

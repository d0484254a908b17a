import { describe, expect, test } from 'vitest';
import { comparePlans, importRecords, show } from '../dist/node.js';
import { game, project } from './support/project.js';

const BOSSES = ['Gate', 'Hall', 'Throne'];
const kill = (name, t, via = 'mask') => ({ t, entry: 1, name, via });
let serial = 0;
const dc = (more = {}) => ({
  schema: 10,
  runId: `tr-20260801-100000-${++serial}`,
  planId: 'tp-1',
  dungeon: 'sfk',
  level: 22,
  compSeed: serial,
  startedAtMs: 1785578460000 + serial * 1000,
  durationS: 100,
  result: 'success',
  bossRoster: BOSSES,
  ...more,
});
const jsonl = (...entries) =>
  `${entries.map((it) => (typeof it === 'string' ? it : JSON.stringify(it))).join('\n')}\n`;

async function imported(...entries) {
  const p = project({ 'dc.jsonl': jsonl(...entries) });
  const warnings = [];
  const job = { cwd: p.dir, onWarning: (warning) => warnings.push(warning) };
  const result = await importRecords({ ...job, files: ['dc.jsonl'] });
  return { p, job, result, warnings };
}

describe("mod-dungeon-clear's runs", () => {
  test('a record is mapped, kept whole, shown, and refused a replay', async () => {
    const line = dc({
      schema: 15,
      runId: 'TR-Wipe',
      compSeed: 7,
      gearIlvl: 27,
      comp: [{ name: 'Dàgny\u001b[2J', class: 'rogue', role: 'dps' }],
      result: 'wipe',
      failReason: 'party wiped on Hall (last standing: Esk)',
      bossTimeline: [kill('objective', 5, 'anchor'), kill('Gate', 20), kill('Gate', 30)],
      deaths: [{ t: 75, name: 'Esk' }],
      pulls: [{ t: 10, observed: 3 }],
      pullsElided: 2,
      statusTimeline: [
        { t: 40, state: 'paused', detail: 'door' },
        { t: 0, state: '...', detail: '12 transitions elided' },
        { t: 50, state: 'moving', detail: '' },
      ],
      pauses: [{ t: 40, reason: 'door' }],
      watchdog: { noProgressS: 600, overallS: 7200 },
      extras: { keys: 2, note: 'x' },
      novel: { a: 1 },
    });
    const { p } = await imported(line);
    const [run] = p.records();
    expect(run).toMatchObject({ id: 'TR-Wipe', seed: 7, verdict: 'party_wiped', ticks: 100 });
    expect(run.original).toEqual(line);
    expect(run.options).toEqual({ level: 22, heroic: false, size: 1, ilvl: 27 });
    expect(run.limits).toEqual({ noProgressS: 600, overallTimeoutS: 7200 });
    expect(run.milestones).toEqual([{ name: 'Gate', tick: 20 }]);
    expect(run.pauses).toEqual([{ tick: 40, endTick: 50, reason: 'door' }]);
    expect(run.dropped).toEqual({ events: 2, timeline: 12, pauses: 0 });
    expect(run.events.map(({ type }) => type)).toEqual(['objective', 'pull', 'death']);
    expect(run.metrics.deaths).toEqual({ last: 1, min: 0, max: 1, mean: 0.25, firstTick: 75 });
    expect(Object.keys(run.metrics)).toEqual(['keys', 'bosses', 'deaths', 'pulls']);
    expect(run.metrics.pulls.last).toBe(3);
    expect(p.plans()[0].reasons[0].reason).toBe('party wiped on Hall');

    const [ofRun, ofPlan] = await Promise.all([p.run('show TR-W'), p.run('show tp-1')]);
    expect(ofRun.stdout).toMatch(/not reached +Hall/);
    expect(ofRun.stdout).not.toContain('\u001b[2J');
    expect(ofPlan.stdout).toContain('runback show TR-Wipe');
    expect(ofRun.stdout + ofPlan.stdout).not.toMatch(/replay|retry/);
    for (const words of [
      'replay TR-Wipe',
      'replay TR-Wipe --current',
      'diff TR-Wipe TR-Wipe',
      'retry tp-1',
      'analyze TR-Wipe',
      'snapshot TR-Wipe --out s.json',
    ]) {
      const { code, stderr } = await p.run(words);
      expect([words, code]).toEqual([words, 2]);
      expect(stderr).toContain('was imported from mod-dungeon-clear');
    }
  });

  test('old schemas give a funnel, and an unknown result is a failure', async () => {
    const old = { bossRoster: undefined, bossTimeline: [kill('Hall\u00a0', 9), kill('Gate', 4)] };
    const roster = [
      { name: 'Throne', kind: 'boss', order: 3 },
      { name: 'Lever', kind: 'objective', order: 1 },
      { name: 'Hall', kind: 'boss', order: 2 },
    ];
    const { p, warnings } = await imported(
      { schema: 1, runId: 'tr-bare', planId: null, result: 'success' },
      dc({ ...old, schema: 2, planId: 'tp-2', result: 'Success!' }),
      dc({ ...old, schema: 3, planId: 'tp-3', diag: { roster } }),
    );
    const steps = ({ funnel }) => funnel.map(({ name, reached }) => name + reached).join();
    expect(p.records()[0]).toMatchObject({ planId: null, seed: 0, verdict: 'success' });
    expect(p.plans().map(steps)).toEqual(['Gate1,Hall1', 'Hall1,Throne0,Gate1']);
    expect(p.plans()[0]).toMatchObject({ successes: 0, verdicts: { lost: 1 } });
    expect(warnings.map(({ code }) => code)).toEqual(['unknown_result']);
  });

  test('repeated, missing and pooled seeds all count, and only like runs pair', async () => {
    const side = (planId, result, dungeon) =>
      [[5], [5], [0], [0], [900, dungeon]].map(([compSeed, other = 'sfk']) =>
        dc({ planId, result, compSeed, dungeon: other }),
      );
    const { p, job } = await imported(
      ...side('tp-a', 'wipe', 'vc'),
      ...side('tp-b', 'success', 'wc'),
      dc({ planId: 'tp-c', compSeed: 0 }),
    );
    expect((await p.run('show tp-a')).stdout).toMatch(
      /0 of 5 runs.*\n.*sfk,vc .*5 imported runs: 3 on 2 seeds between 5 and 900, and 2 with no seed/,
    );
    const paired = await comparePlans({ ...job, a: 'tp-a', b: 'tp-b' });
    expect(paired).toMatchObject({ method: 'paired', pairs: 2, wins: 2, a: { imported: true } });
    const { stdout: csv } = await p.run(`report ${paired.id} --format csv`);
    expect(csv.trim().split('\n')).toHaveLength(1 + paired.pairs);
    const unpaired = await comparePlans({ ...job, a: 'tp-a', b: 'tp-c' });
    expect(unpaired).toMatchObject({ method: 'unpaired', a: { finished: 5 }, b: { finished: 1 } });
  });

  test('a run is added once, a shared id loses none, and a plan grows', async () => {
    const first = dc({ runId: 'tr-same' });
    const { p, job } = await imported(first, first);
    p.write({ 'more.jsonl': jsonl(dc({ runId: 'tr-same', result: 'wipe' }), first) });
    const files = ['more.jsonl', 'more.jsonl'];
    expect(await importRecords({ ...job, files })).toMatchObject({ added: 1, known: 3 });
    expect(await show({ ...job, id: 'tp-1' })).toMatchObject({ finished: 2, successes: 1 });
    const stored = () => p.read('.runback/runs.jsonl') + p.read('.runback/plans.jsonl');
    const before = stored();
    await importRecords({ ...job, files: [...files, 'dc.jsonl', '.runback/runs.jsonl'] });
    expect(stored()).toBe(before);
  });
});

describe('bad input', () => {
  test('bad lines are named and skipped, in a file as Windows saves it', async () => {
    const lines = jsonl(
      dc(),
      '',
      '{"runId":',
      dc({ compSeed: '7' }),
      dc({ runId: '--help' }),
      dc({ failReason: 'x'.repeat(17 * 2 ** 20) }),
      `{"runId":"deep","x":${'['.repeat(300)}${']'.repeat(300)}}`,
      ...Array(20).fill('null'),
      dc({ planId: '../../out' }),
    );
    const p = project({ 'dc.jsonl': `\ufeff${lines.replaceAll('\n', '\r\n')}` });
    const { code, json, stderr } = await p.json('import dc.jsonl');
    expect([code, json.added, json.skipped]).toEqual([0, 2, 25]);
    expect(stderr).toMatch(
      /Line 3 of dc.jsonl is torn.*\n.*4 .*"compSeed".*\n.*5 .*run id.*\n.*6 .*16 MB.*\n.*7 .*200 deep/,
    );
    expect(stderr.trim().split('\n')).toHaveLength(11);
  });

  test('a file with no good line exits 3 with advice, and the others are kept', async () => {
    const p = project({
      good: jsonl(dc()),
      empty: '',
      plans: jsonl({ schema: 5, planId: 'tp-1', dungeon: 'sfk', result: 'completed', runIds: [] }),
      newer: jsonl({ schema: 99, id: 'r1' }),
    });
    const { code, stderr } = await p.run('import empty plans newer good');
    expect(code).toBe(3);
    expect(stderr).toMatch(/it is empty.*\n.*dc_testruns.jsonl beside it.*\n.*Upgrade Runback/);
    expect(p.records()).toHaveLength(1);
    await expect(importRecords({ cwd: p.dir, files: ['.'] })).rejects.toThrow('is a folder');
  });
});

describe('a plan that was cut short', () => {
  const firstLines = (text, lines) => `${text.split('\n').slice(0, lines).join('\n')}\n`;
  const codes = ({ warnings }) => warnings.map(({ code }) => code);
  async function planOf(files) {
    const p = project(files);
    const { plans } = await importRecords({ cwd: p.dir, files: ['log'] });
    return show({ cwd: p.dir, id: plans[0].id });
  }

  test.each(['seed=1', '--sample 3'])(
    "is not completed, by Runback's records (%s)",
    async (seeds) => {
      const p = project(game());
      const { json: played } = await p.json(`plan start total=6 concurrent=1 ${seeds}`);
      const log = p.read('.runback/runs.jsonl');
      const { seed, sample } = played;
      const whole = await planOf({ log });
      expect(whole).toMatchObject({ state: 'completed', seed, total: 6, warnings: [] });
      expect(whole.sample).toBe(sample);
      const cut = { state: 'interrupted', seed, total: 6, finished: 4 };
      expect(await planOf({ log: firstLines(log, 4) })).toMatchObject(cut);
      expect(await planOf({ log: log.split('\n').slice(2).join('\n') })).toMatchObject(cut);

      // A resume gives an aborted seed a second record, and may raise the total.
      await p.run('plan resume last total=8');
      const aborted = jsonl({ ...p.records()[0], id: 'raborted', verdict: 'aborted' });
      const longer = p.read('.runback/runs.jsonl');
      expect(await planOf({ log: aborted + longer })).toMatchObject({
        state: 'completed',
        total: 8,
      });
      expect(await planOf({ log: firstLines(longer, 7) })).toMatchObject({ state: 'interrupted' });
    },
  );

  test('is told by plans.jsonl where the records are too old to say, or else is not known', async () => {
    const p = project(game());
    await p.run('plan start total=6 concurrent=1 seed=1');
    const log = jsonl(...p.records().map(({ plan, ...old }) => ({ ...old, schema: 1 })));
    const beside = { 'plans.jsonl': p.read('.runback/plans.jsonl') };
    expect(await planOf({ log, ...beside })).toMatchObject({ state: 'completed', warnings: [] });
    const cut = firstLines(log, 4);
    expect(await planOf({ log: cut, ...beside })).toMatchObject({ state: 'interrupted', total: 6 });
    const alone = await planOf({ log: cut });
    expect([alone.state, codes(alone)]).toEqual(['interrupted', ['total_unknown']]);
  });

  const inRow = (...seeds) => seeds.map((compSeed) => dc({ compSeed }));
  const summary = (result, total) => ({
    'dc_testplans.jsonl': jsonl(
      { schema: 6, planId: 'tp-1', result: 'running', requested: { total } },
      { schema: 6, planId: 'tp-1', result, requested: { total } },
    ),
  });
  test.each([
    ['no sign of a loss', inRow(7, 9001, 555), {}, 'completed', 3],
    ['an aborted run', [...inRow(1), dc({ compSeed: 2, result: 'aborted' })], {}, 'interrupted', 2],
    ['a gap in its seeds', inRow(1, 2, 4), {}, 'interrupted', 4],
    ['a torn line', [...inRow(1), JSON.stringify(dc()).slice(0, 90)], {}, 'interrupted', 2],
    ['a summary that agrees', inRow(1, 2), summary('completed', 2), 'completed', 2],
    ['a summary of more runs', inRow(1, 2), summary('completed', 5), 'interrupted', 5],
    ['a summary of a stop', inRow(1, 2), summary('stopped', 0), 'interrupted', 2],
  ])("mod-dungeon-clear's, with %s", async (_, lines, beside, state, total) => {
    expect(await planOf({ log: jsonl(...lines), ...beside })).toMatchObject({ state, total });
  });

  test("mod-dungeon-clear's still has all its finished runs compared", async () => {
    const side = (planId) => [7, 555, 9001].map((compSeed) => dc({ planId, compSeed }));
    const { job } = await imported(
      ...side('tp-a'),
      ...side('tp-b'),
      dc({ planId: 'tp-b', result: 'aborted' }),
    );
    const compared = await comparePlans({ ...job, a: 'tp-a', b: 'tp-b' });
    expect([compared.pairs, codes(compared)]).toEqual([3, ['plan_unfinished']]);
  });
});

test("a fork's startBoss and excludeMask are options, so runs that differ in them are told apart", async () => {
  const { p } = await imported(
    dc({ startBoss: 'Hall', excludeMask: 5 }),
    dc({ startBoss: 2, excludeMask: 5 }),
    dc({ startBoss: '', planId: '' }),
  );
  const usual = { level: 22, heroic: false };
  expect(p.records().map(({ options }) => options)).toEqual([
    { ...usual, startBoss: 'Hall', excludeMask: 5 },
    { ...usual, startBoss: 2, excludeMask: 5 },
    usual,
  ]);
  expect(p.plans()[0].options).toEqual({ ...usual, excludeMask: 5 });
  expect(p.plans()[0].warnings.at(-1).message).toBe('Its runs differ in startBoss.');
});

test('an array, or lines that end in CR alone, is refused by that name', async () => {
  const runs = [dc(), dc()];
  const p = project({
    array: JSON.stringify(runs, null, 2),
    mac: jsonl(...runs).replaceAll('\n', '\r'),
  });
  const { code, stderr } = await p.run('import array mac');
  expect(code).toBe(3);
  expect(stderr).toMatch(/begins a JSON array.*jq -c.*\n.*end in CR alone.*LF or CRLF/);
});

test('a fault in joined shards fails their gates, as it does on one machine', async () => {
  const p = project(
    game("tick(world) { if (world.seed === 4) throw new Error('no'); world.count++; },"),
  );
  await p.run('plan start total=4 seed=1 --shard 1/1 --results there');
  const { code, json } = await p.json('import there/runs.jsonl --require rate>=0.5');
  expect([code, json.joined[0].gates[0].passed]).toEqual([1, true]);
});

test("Runback's runs are kept as they are, give their plan, and replay on the same code", async () => {
  const p = project(
    game("status: (w) => (w.count >= 10 ? { outcome: w.seed % 2 ? 'won' : 'lost' } : {}),"),
  );
  const { json: plan } = await p.json('plan start total=4 seed=1 concurrent=1 --results there');
  const text = p.read('there/runs.jsonl');
  const runs = text.trim().split('\n').map(JSON.parse);
  const compared = { ...runs[0], id: 'rcompared', planId: 'c123456789' };
  p.write({ gap: jsonl(runs[0], runs[3], compared, { ...runs[0], id: 'r2', verdict: 'won' }) });

  const job = { cwd: p.dir };
  expect(await importRecords({ ...job, files: ['gap'] })).toMatchObject({ added: 3, skipped: 1 });
  expect(p.plans()).toMatchObject([{ id: plan.id, state: 'interrupted', finished: 2, total: 4 }]);
  await importRecords({ ...job, files: ['there/runs.jsonl'] });
  const { state, seed, total, verdicts, interval, reasons, options, limits } = plan;
  const same = { state, seed, total, verdicts, interval, reasons, options, limits };
  expect(await show({ ...job, id: plan.id })).toMatchObject(same);
  for (const line of text.split('\n')) expect(p.read('.runback/runs.jsonl')).toContain(line);
  expect((await p.run(`replay ${runs[1].id}`)).code).toBe(0);
  await expect(importRecords({ ...job, files: ['there/plans.jsonl'] })).rejects.toThrow(
    'Import the runs.jsonl beside it',
  );
});

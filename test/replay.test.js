import { rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { game, project } from './support/project.js';

const PASS = { result: 'pass', differences: [] };

/** A game whose bot rolls dice. `step` runs in each tick, and sees `world` and `tick`. */
const dice = (step = '', hooks = '') =>
  game(`
  create: ({ seed }) => ({ seed, count: 0, sum: 0, units: [{ hp: 5, sprite: 0 }] }),
  bot: ({ random }) => () => { console.log('the bot ran'); return [Math.ceil(random() * 6)]; },
  tick(world, [roll], { tick }) { world.count++; world.sum += roll; ${step} },
  ${hooks}`);

/** Plays one run of `before`, then leaves `after` as today's code. */
async function changed(before, after) {
  const p = project(before);
  await p.run('start seed=1');
  p.write(after);
  return p;
}

describe('on its own build', () => {
  it('never calls the bot, and outlives a source that no longer builds', async () => {
    const p = await changed(dice(), 'export default {{');
    const { code, json, stderr } = await p.json('replay last --log -');
    expect(code).toBe(0);
    expect(json).toMatchObject({ replay: PASS, botRan: false, build: p.records()[0].build });
    expect(stderr).toContain('TESTRUN END');
    expect(stderr).not.toContain('the bot ran');
    expect((await p.run('replay last --current')).code).toBe(3);
    expect(p.records()).toHaveLength(1);
  });

  it.each([
    ['', [true, false]],
    ['--keep all', [false, false]],
    ['--keep none', [true, true]],
  ])('plays the setup again where a plan "%s" kept no recording', async (flag, botRan) => {
    const status = `status: (w) => (w.count < 10 ? {} : { outcome: w.seed === 1 ? 'won' : 'lost' }),`;
    const p = project(dice('', status));
    await p.run(`plan start total=2 seed=1 concurrent=1 ${flag}`);
    const replays = await Promise.all(p.records().map(({ id }) => p.json(`replay ${id} --log -`)));
    expect(replays.map(({ json }) => json.replay)).toEqual([PASS, PASS]);
    expect(replays.map(({ json }) => json.botRan)).toEqual(botRan);
    expect(replays.map(({ stderr }) => stderr.includes('the bot ran'))).toEqual(botRan);
  });

  it('plays the setup again, with a warning, where the recording is damaged', async () => {
    const p = await changed(dice(), dice());
    const [{ id }] = p.records();
    for (const text of [`{"id":"${id}","log":{"ti`, `{"id":"${id}"}\n`]) {
      p.write({ [`.runback/recordings/${id}.jsonl`]: text });
      const { json, stderr } = await p.json('replay last');
      expect(json).toMatchObject({ replay: PASS, botRan: true });
      expect(stderr).toContain('bad_recording');
    }
  });

  it('names the field of a nondeterministic game, and never blames a change for it', async () => {
    const noisy = (more) => dice(`if (tick === 3) world.noise = crypto.randomUUID(); ${more}`);
    const p = await changed(noisy(''), noisy('world.sum += 0;'));
    const [own, current] = await Promise.all([
      p.json('replay last'),
      p.run('replay last --current'),
    ]);
    expect([own.code, current.code]).toEqual([1, 1]);
    expect(own.json.replay).toMatchObject({
      result: 'fail',
      tick: 4,
      cause: 'nondeterministic',
      differences: [{ path: 'noise' }],
    });
    expect(current.stdout).toContain('the game is nondeterministic');
    expect(current.stdout).not.toContain('code changed');
  });

  it('names the field that a bot changed', async () => {
    const cheat = `bot: () => (world, tick) => { if (tick === 6) world.units[0].hp = 99; return [1]; },`;
    const p = project(dice('', cheat));
    await p.run('start seed=1');
    const { code, stdout } = await p.run('replay last');
    expect(code).toBe(1);
    expect(stdout).toContain('first differs at tick 7');
    expect(stdout).toMatch(/units\.0\.hp +99 +5/);
    expect(stdout).toContain('a bot that changes the world');
  });
});

describe('--current', () => {
  it('names the first tick, each path and both values, and blames the code', async () => {
    const world = `create: () => ({ count: 0, sum: 0, byName: new Map([['orc', { hp: 5 }]]),
      seen: new Set([1, 2]), heat: new Float32Array(3), map: '.'.repeat(200) }),`;
    const step = `if (tick === 6) { world.byName.get('orc').hp = 4; world.seen = new Set([1, 3]);
      world.heat[2] = NaN; world.map = '.'.repeat(150) + '#' + '.'.repeat(49); }`;
    const p = await changed(dice('', world), dice(step, world));
    const [{ code, json }, { stdout }] = await Promise.all([
      p.json('replay last --current'),
      p.run('replay last --current'),
    ]);
    expect(code).toBe(1);
    expect(json.replay).toMatchObject({
      result: 'fail',
      tick: 7,
      cause: 'code_changed',
      differences: [
        { path: 'byName.orc.hp', expected: 5, actual: 4 },
        { path: 'seen.1', expected: 2, actual: 3 },
        { path: 'heat.2', expected: 0, actual: { $number: 'NaN' } },
        { path: 'map' },
      ],
    });
    expect(stdout).toContain('first differs at tick 7');
    expect(stdout).toMatch(/heat\.2 +0 +NaN/);
    expect(stdout).toMatch(/map +….*\.#\./);
    expect(stdout).toContain('The code changed');
    expect(stdout).toContain('The bot was not run');
    expect(stdout).not.toMatch(/nondeterministic|allow-new-fields/);
  });

  it('finds a difference that heals, outside the fingerprint, with no recording', async () => {
    const hooks = 'fingerprint: (world) => world.count,';
    const p = project(dice('', hooks));
    await p.run('start seed=1 --keep none');
    expect((await p.json('replay last --current')).json).toMatchObject({
      replay: PASS,
      botRan: true,
    });
    p.write(dice('world.units[0].hp = tick === 4 ? 6 : 5;', hooks));
    expect((await p.json('replay last --current')).json.replay).toMatchObject({
      tick: 5,
      differences: [{ path: 'units.0.hp', expected: 5, actual: 6 }],
    });
  });

  it('passes a change to the bot, or to an ignored path', async () => {
    const ignore = `ignore: ['units.*.sprite'],`;
    const p = await changed(
      dice('', ignore),
      dice('world.units[0].sprite++;', `${ignore} bot: () => () => [100],`),
    );
    const { code, stdout } = await p.run('replay last --current');
    expect(code).toBe(0);
    expect(stdout).toMatch(/PASS .* on today's code/);
    expect(stdout).toContain(`runback retry ${p.records()[0].id}`);
  });

  it('tells a fault that is still there, one that is fixed and a new one', async () => {
    const throwing = dice(`if (tick === 4) throw new Error('no path');`);
    const p = await changed(throwing, `\n\n${throwing}`);
    const same = await p.json('replay last --current');
    expect(same).toMatchObject({
      code: 0,
      json: { replay: PASS, fault: { hook: 'tick', tick: 4 } },
    });

    p.write(dice());
    const fixed = await p.run('replay last --current');
    expect(fixed.code).toBe(1);
    expect(fixed.stdout).toContain('The recorded fault did not happen again: Error: no path');

    p.write(dice(`if (tick === 2) throw new Error('too early');`));
    const { json } = await p.json('replay last --current');
    expect(json).toMatchObject({ replay: { result: 'fail', tick: 2 }, fault: { tick: 2 } });
    expect(json.reason).toMatch(/too early\n.*runback\.game\.ts:\d+/);
  });

  it('suggests --allow-new-fields, which hides new keys and nothing else', async () => {
    const mana = 'world.units[0].mana = 1;';
    const p = await changed(dice(), dice(mana));
    const [strict, lenient] = await Promise.all([
      p.run('replay last --current'),
      p.run('replay last --current --allow-new-fields'),
    ]);
    expect([strict.code, lenient.code]).toEqual([1, 0]);
    expect(strict.stdout).toMatch(/units\.0\.mana +\(absent\) +1/);
    expect(strict.stdout).toContain('--allow-new-fields');
    expect(lenient.stdout).toContain('apart from any new fields');

    p.write(dice(`${mana} if (tick === 7) { delete world.seed; world.units.push({}); }`));
    expect((await p.json('replay last --current --allow-new-fields')).json.replay).toMatchObject({
      tick: 8,
      differences: [{ path: 'seed' }, { path: 'units.1' }],
    });
  });

  it('still fails a change when the old build is gone, and says what it cannot name', async () => {
    const p = await changed(dice(), dice('if (tick === 4) world.sum++;'));
    rmSync(p.path('.runback/builds'), { recursive: true });
    const own = await p.run('replay last');
    expect(own.code).toBe(3);
    expect(own.stderr).toMatch(/is not in .*runback retry/);
    const { code, stdout } = await p.run('replay last --current');
    expect(code).toBe(1);
    expect(stdout).toMatch(/The code changed.*the field cannot be named/);
  });
});

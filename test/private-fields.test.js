import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addPrivateReaders } from '../src/project/bundle/private-readers.ts';
import { checkEncoded } from '../src/state/check-encoded.ts';
import { diff } from '../src/state/diff.ts';
import { decode, decodeWithPrivate, encode } from '../src/state/encode.ts';
import { hash } from '../src/state/hash.ts';
import { compileIgnore } from '../src/state/ignore.ts';
import { addPrivateReader } from '../src/state/private-fields.ts';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

const SOURCE = `(function (__runback) {
  class Box {
    #item;
    label = 'box';
    constructor(item) { this.#item = item; }
    put(item) { this.#item = item; }
  }
  class Crate extends Box {
    #item = 'own';
    static #made = 0;
  }
  class Bag extends Map {
    #gold = 5;
  }
  class Tidy extends Box {
    toJSON() { return 'tidy'; }
  }
  return { Box, Crate, Bag, Tidy };
})`;
const classesOf = new Function(`return ${await addPrivateReaders(SOURCE)}`)();
const { Box, Crate, Bag, Tidy } = classesOf({ addPrivateReader });

const itemOf = (item) => encode(new Box(item)).$private['#item'];
const pathsOf = (a, b) => diff(encode(a), encode(b)).differences.map(({ path }) => path);

describe('the encoding', () => {
  test('holds the fields of a class and its subclass, and the game sees none of it', () => {
    const crate = new Crate(3);
    expect(encode(crate)).toEqual({ label: 'box', $private: { '#item': 3, '#item#': 'own' } });
    expect(Reflect.ownKeys(crate)).toEqual(['label']);
    expect(Reflect.ownKeys(Box.prototype)).toEqual(['constructor', 'put']);
    expect(encode(Object.create(Box.prototype))).toEqual({});
    expect(encode(new Tidy(1))).toBe('tidy');
  });

  test('gives load what it would get with no private fields', () => {
    const world = { box: new Box(1), bag: new Bag([['a', 1]]), colors: { '#fff': 1 } };
    expect(decode(encode(world))).toStrictEqual({
      box: { label: 'box' },
      bag: new Map([['a', 1]]),
      colors: { '#fff': 1 },
    });
    expect(encode(decodeWithPrivate(encode(world)))).toEqual(encode(world));
  });

  test('names a private field in a diff, and leaves it out by that path', () => {
    const [a, b] = [{ box: new Box({ hp: 1 }) }, { box: new Box({ hp: 2 }) }];
    expect(pathsOf(a, b)).toEqual(['box.#item.hp']);
    expect(encode(a, compileIgnore(['box.#item']))).toEqual({ box: { label: 'box' } });
    expect(encode(a, compileIgnore(['*.*.hp']))).toEqual(encode(b, compileIgnore(['*.*.hp'])));
  });

  test('takes what no save could hold, and runs none of its code', () => {
    const fail = () => {
      throw new Error('called');
    };
    const guarded = Object.defineProperty({ toJSON: fail }, 'x', { get: fail, enumerable: true });
    expect(itemOf([fail, new WeakMap(), globalThis, new Date(5), guarded])).toEqual([
      '(a function)',
      '(an instance of WeakMap)',
      expect.any(String),
      5,
      { toJSON: '(a function)' },
    ]);
    expect(itemOf(new DataView(Uint8Array.of(1, 2).buffer, 1))).toEqual({ $Uint8Array: [2] });
  });

  test('writes a link to the rest of the world as its path', () => {
    const world = { units: [new Box(), new Box()] };
    world.units[0].put(world);
    world.units[1].put(world.units[0]);
    expect(encode(world).units.map((unit) => unit.$private['#item'])).toEqual([
      '(same as the state)',
      '(same as units.0)',
    ]);
  });

  test('sees the far end of a long linked list, in a depth that a file may have', () => {
    const listEndingIn = (last) =>
      Array.from({ length: 3000 }).reduce((next) => new Box(next), last);
    const encoded = encode(listEndingIn(1));
    checkEncoded(encoded);
    expect(hash(encoded)).not.toBe(hash(encode(listEndingIn(2))));
  });

  test('sees every node of any graph once, whatever the order of its keys', () => {
    const size = 30;
    const node = fc.nat(size - 1);
    const graphOf = (links, changed, reversed) => {
      const nodes = links.map(() => new Box());
      for (const [index, targets] of links.entries()) {
        const ring = nodes[(index + 1) % size];
        const entries = [
          ['hp', Number(index === changed)],
          ['links', targets.map((target) => nodes[target])],
          ['ring', ring],
        ];
        nodes[index].put(Object.fromEntries(reversed ? entries.reverse() : entries));
      }
      return encode(reversed ? { b: nodes[7], a: nodes[0] } : { a: nodes[0], b: nodes[7] });
    };
    const graphs = fc.array(fc.array(node), { minLength: size, maxLength: size });
    check(
      fc.property(graphs, node, (links, changed) => {
        const plain = graphOf(links);
        expect(JSON.stringify(plain).match(/"hp"/g)).toHaveLength(size);
        expect(hash(graphOf(links, undefined, true))).toBe(hash(plain));
        expect(diff(plain, graphOf(links, changed)).count).toBe(1);
      }),
    );
  });
});

const knight = (damage, hooks = '') =>
  game(
    `create: ({ seed }) => ({ seed, count: 0, knight: new Knight() }),
    tick(world) { world.count++; world.knight.hit(${damage}); },
    ${hooks}`,
    `class Knight {
      #armour = 90;
      name = 'k';
      hit(amount) { this.#armour -= amount; }
    }`,
  );

/** Stores a run and a snapshot as they were before a build could read private fields. */
async function recordWithoutReaders(p) {
  const { json: first } = await p.json('start seed=1');
  const script = p.path(`.runback/builds/${first.build}/game.js`);
  const code = readFileSync(script, 'utf8');
  writeFileSync(script, code.replace(/ static \{ __runback\.addPrivateReader.*/, ''));
  const { json: run } = await p.json('start seed=1');
  expect(run.stateHash).not.toBe(first.stateHash);
  await p.run('snapshot last --out old.json');
  return run;
}

describe('the command', () => {
  test('fails a replay at the private field that changed, from a run and from a file', async () => {
    const p = project(knight(1));
    await p.run('start seed=1');
    await p.run('snapshot last --out s.json');
    expect((await p.json('analyze s.json')).json.replay.result).toBe('pass');
    p.write(knight(2));
    const { json, code } = await p.json('replay last --current');
    expect(code).toBe(1);
    expect(json.replay).toMatchObject({
      tick: 1,
      differences: [{ path: 'knight.#armour', expected: 89, actual: 88 }],
    });
    expect((await p.json('analyze s.json')).json.replay.differences).toMatchObject([
      { path: 'knight.#armour', expected: 80, actual: 70 },
    ]);
  });

  test('reads those of a package and of a decorated class, and keeps stack positions', async () => {
    const p = project({
      'node_modules/dice/index.js':
        'module.exports = class { #face = 4; roll() { throw new Error("cocked"); } };',
      'runback.game.ts': game(
        `create: () => ({ die: new Die(), door: new Door() }),
        tick: ({ die }) => die.roll(),`,
        `import Die from 'dice';
        const watched = () => {};
        class Door { #locked = true; #rattle() {} @watched open() { this.#rattle(); } }`,
      ),
    });
    const { json } = await p.json('start seed=1');
    expect(json.reason).toContain('node_modules/dice/index.js:1:52');
    await p.run('snapshot last --out s.json');
    expect(JSON.parse(p.read('s.json')).snapshot).toEqual({
      die: { $private: { '#face': 4 } },
      door: { $private: { '#locked': true } },
    });
  });

  test('lets the doctor see chance in one, and a load that loses one', async () => {
    const load =
      'load: (saved) => ({ ...saved, knight: Object.assign(new Knight(), saved.knight) })';
    const kindsOf = async (source) => {
      const { stdout } = await project(source).run('doctor seed=1 total=1');
      expect(stdout).toContain('knight.#armour');
      return stdout;
    };
    expect(await kindsOf(knight('crypto.getRandomValues(new Uint32Array(1))[0]'))).toContain(
      'unseeded',
    );
    expect(await kindsOf(knight(1, load))).toContain('save_incomplete');
  });

  test('passes a run and a snapshot that lack them, and says what it left out', async () => {
    const p = project(knight(1));
    const run = await recordWithoutReaders(p);
    expect((await p.json('replay last')).json.replay).toEqual({ result: 'pass', differences: [] });
    p.write(`// Another build.\n${knight(1)}`);
    const expectPass = async (command) => {
      const { json, stderr } = await p.json(command);
      expect(json.replay, command).toMatchObject({ result: 'pass', withoutPrivate: true });
      expect(stderr).not.toContain('hash at tick');
    };
    await expectPass('replay last --current');
    await expectPass('analyze old.json');
    await expectPass('analyze last --current');
    expect((await p.run('replay last --current')).stdout).toContain('#private fields were not');
    const { json: fresh } = await p.json('start seed=1');
    expect((await p.json(['diff', run.id, fresh.id])).json).toMatchObject({ same: true });
    rmSync(p.path(`.runback/builds/${run.build}`), { recursive: true });
    await expectPass(`replay ${run.id} --current`);
  });
});

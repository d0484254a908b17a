import { expect, test } from 'vitest';
import { createRandom } from '../src/game/random.ts';
import { startDeck } from './support/deck.js';
import { game, project } from './support/project.js';

const TICKS = 1200;

// The test plays these too, straight through and with nothing of Runback's.
const create = () => ({ count: 0, sum: 1, bars: { health: 1 } });
const inputsAt = (tick) => (tick % 5 === 0 ? [tick % 11] : []);
const advance = (world, inputs) => {
  world.count++;
  world.sum = (world.sum * 31 + (inputs[0] ?? 0)) % 1009;
  world.bars.health = (world.sum % 5) / 4;
};
const agentsOf = ({ count, sum, bars }) =>
  [0, 1, 2]
    .slice(sum % 2)
    .map((id) => ({ id, x: (sum + id) % 9, y: count / 4, task: `task ${sum % 3}`, bars }));

const WALK = `
  create: ${create},
  bot: () => (world, tick) => (${inputsAt})(tick),
  tick(world, inputs) {
    (${advance})(world, inputs);
    // Keyframes are spaced by the time that playing takes.
    if (world.count % 10 === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  },
  status: (world) => (world.count >= ${TICKS} ? { outcome: 'won' } : { state: 'sum ' + world.sum }),
  agents: ${agentsOf},
  terrain: ({ sum }) => ({ width: 1, height: 1, tileAt: () => 'tile ' + sum }),`;

const world = create();
const STRAIGHT = Array.from({ length: TICKS + 1 }, (_, tick) => {
  const state = structuredClone(world);
  advance(world, inputsAt(tick));
  return state;
});

test('after any seeks, frames and state are those of straight play, whatever load does', async () => {
  const folder = project(game());
  const deck = await startDeck(folder);
  const loads = {
    right: 'load: (saved) => (note("load"), saved),',
    wrong: 'load: (saved) => (note("load"), { ...saved, sum: saved.sum + 1 }),',
    none: '',
  };
  for (const [name, load] of Object.entries(loads)) {
    const note = `import { appendFileSync } from 'node:fs';
      const note = (hook) => appendFileSync(${JSON.stringify(folder.path(name))}, hook + ' ');`;
    folder.write(game(`${WALK} ${load} dispose: () => note("dispose"),`, note));
    const { id } = (await folder.json('start seed=1')).json;
    const get = async (path) => (await deck.api(`/view/${id}/${path}`)).json;
    const expectFrame = ({ tick, agents, terrain, rough }, terrains) => {
      const where = `${name}, tick ${tick}`;
      expect(agents, where).toMatchObject(agentsOf(STRAIGHT[tick]));
      if (!rough)
        expect(terrains[terrain.main].kinds, where).toEqual([`tile ${STRAIGHT[tick].sum}`]);
    };

    const random = createRandom(1, name);
    for (const from of [
      1000,
      TICKS,
      0,
      TICKS - 3,
      ...Array.from({ length: 5 }, () => random.int(0, TICKS)),
    ]) {
      const { frames, terrains } = await get(`reel?from=${from}&count=3&stride=7`);
      const ticks = [0, 7, 14].map((ahead) => Math.min(TICKS, from + ahead));
      expect(frames.map(({ tick }) => tick)).toEqual([...new Set(ticks)]);
      for (const frame of frames) expectFrame(frame, terrains);
      const trailed = await get(`reel?from=${from}&count=3&stride=7&trail=true`);
      const places = ({ agents }) => agents.map(({ id, x, y }) => [id, x, y]);
      expect(trailed.frames.map(places)).toEqual(frames.map(places));
      expectFrame(trailed.frames.at(-1), trailed.terrains);
      const exact = await get(`reel?from=${from}&count=1&exact=true`);
      expectFrame({ ...exact.frames[0], rough: false }, exact.terrains);
      expect(await get(`state?tick=${from}`)).toEqual({ tick: from, state: STRAIGHT[from] });
    }

    // Going back costs a load where that works, and otherwise no play at all.
    await get('state?tick=1190');
    const before = folder.read(name);
    await get('reel?from=1100&count=1');
    expect(folder.read(name).slice(before.length), name).toMatch(name === 'right' ? /load/ : /^$/);
  }
});

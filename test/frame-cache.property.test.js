import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameCacheWriter, readFrameCache } from '../src/workers/viewer/frame-cache.ts';
import { check } from './support/seeded.js';

const rarely = (usual, other) => fc.oneof({ arbitrary: fc.constant(usual), weight: 6 }, other);
// In hundredths of a tile: small steps, steps near what 16 bits hold, and leaps.
const place = fc
  .oneof(
    fc.integer({ min: -300, max: 300 }),
    fc.integer({ min: -33_000, max: 33_000 }),
    fc.integer(),
  )
  .map((hundredths) => hundredths / 100);
const agent = fc.record({
  id: rarely(1, fc.constantFrom(2, '1')),
  x: place,
  y: place,
  zone: rarely('main', fc.constant('cellar')),
  team: rarely('red', fc.constant(undefined)),
  task: rarely('dig', fc.string()),
  name: rarely(undefined, fc.string()),
  still: rarely(false, fc.boolean()),
  work: rarely(0, fc.nat(2)),
  bars: rarely(
    { health: 1 },
    fc.constantFrom(undefined, { health: 0.5 }, { mana: 1 }, { health: 1, mana: 0 }),
  ),
});
const scenes = fc.array(fc.array(agent, { maxLength: 3 }), { minLength: 1, maxLength: 30 });

test('a frame cache gives back the frames that went in, across its chunks', () => {
  const request = fc.record({
    from: fc.nat(2200),
    count: fc.integer({ min: 1, max: 40 }),
    stride: fc.integer({ min: 1, max: 90 }),
  });
  const lastTick = 2050;
  check(
    fc.property(scenes, request, (casts, { from, count, stride }) => {
      const frameAt = (tick) => ({
        tick,
        state: `state ${tick % 3}`,
        progress: tick,
        agents: casts[tick % casts.length],
      });
      const recorder = new FrameCacheWriter();
      for (let tick = 0; tick <= lastTick; tick++) {
        const drawn = {
          terrain: { main: `key${tick}` },
          terrains: { [`key${tick}`]: { width: tick } },
        };
        recorder.add(frameAt(tick), tick % 7 === 0 ? drawn : undefined);
      }
      const expected = { frames: [], terrains: {} };
      for (let tick = from; expected.frames.length < count; tick += stride) {
        const at = Math.min(tick, lastTick);
        const drawnAt = at - (at % 7);
        const rough = at === drawnAt ? undefined : true;
        expected.frames.push({ ...frameAt(at), terrain: { main: `key${drawnAt}` }, rough });
        expected.terrains[`key${drawnAt}`] = { width: drawnAt };
        if (at === lastTick) break;
      }
      expect(readFrameCache(recorder.flush(), lastTick, { from, count, stride })).toEqual(expected);
    }),
    60,
  );
});

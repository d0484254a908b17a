// When the driver takes a silent page for hung.
import { expect, test } from 'vitest';
import { POLL_MS, Watch } from '../src/runtimes/page/driver/watch.ts';

/** Gives the seconds until a page that uses this share of a processor is called hung. */
function secondsToHang(share, first) {
  const watch = new Watch({ order: 'play' }, { hangTimeoutS: 10, memoryMb: 0 }, first);
  let ms = POLL_MS;
  while (!watch.check({ processorMs: share * ms, memoryMb: 0 })) ms += POLL_MS;
  return Math.round(ms / 1000);
}

test('a busy machine earns a page time, and a Web Worker beside a wait does not earn it minutes', () => {
  expect([1, 0.5, 0].map((share) => secondsToHang(share))).toEqual([10, 20, 10]);
  expect(secondsToHang(0.03)).toBe(50);
});

test('the play that looks for the stack of a hang does not wait for the limit again', () => {
  expect(secondsToHang(1, new Watch({ order: 'play' }, { hangTimeoutS: 10, memoryMb: 0 }))).toBe(1);
});

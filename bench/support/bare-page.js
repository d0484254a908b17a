// The yardstick for a page: the Phaser example and its adapter's hooks in a loop, with a clock, a
// seed and no drawing. It has no recording, no turns of the event loop and no driver.
import { createRandom } from 'runback';
import adapter from '../../examples/phaser/runback.game.ts';

const KEY_CODES = { Space: 32, ArrowLeft: 37, ArrowRight: 39 };
let [frames, callbacks] = [0, []];

performance.now = () => frames * (1000 / 60);
Date.now = () => Math.floor(Date.UTC(2025, 0, 1) + performance.now());
window.requestAnimationFrame = (callback) => callbacks.push(callback);
for (const name of ['clear', 'drawArrays', 'drawElements'])
  WebGLRenderingContext.prototype[name] = () => {};

function frame() {
  frames++;
  for (const callback of callbacks.splice(0)) callback(performance.now());
}

function send(key, down) {
  const event = new KeyboardEvent(down ? 'keydown' : 'keyup', { keyCode: KEY_CODES[key] });
  window.dispatchEvent(event);
}

window.playBare = async (setup) => {
  while (!adapter.ready()) {
    await new Promise((resolve) => setTimeout(resolve));
    frame();
  }
  Math.random = createRandom(setup.seed, 'bare').next;
  const world = adapter.create(setup);
  const bot = adapter.bot(setup);
  const start = new Event('').timeStamp;
  let tick = 0;
  for (; !adapter.status(world, tick).outcome; tick++) {
    for (const { key, down = true } of bot(world, tick)) send(key, down);
    frame();
  }
  return { ticks: tick, durationMs: new Event('').timeStamp - start };
};

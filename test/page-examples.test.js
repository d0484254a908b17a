import { join } from 'node:path';
import { expect } from 'vitest';
import { CHROMIUM_NAMES } from '../src/runtimes/page/chromium.ts';
import { needs } from './support/needs.js';
import { project, REPO } from './support/project.js';

const { test } = needs(...CHROMIUM_NAMES);

for (const [name, words, metric, reason] of [
  ['phaser', ['reaction=200'], 'stars', /^wrecked with \d+ stars$/],
  ['dom', [], 'pairs', /^out of time at \d pairs$/],
])
  test(`the ${name} example scores, loses, and replays in another browser`, async () => {
    const p = project();
    const game = ['--game', join(REPO, 'examples', name)];
    const { json: run } = await p.json(['start', 'seed=1', ...words, ...game]);
    expect(run).toMatchObject({
      verdict: 'lost',
      reason: expect.stringMatching(reason),
      symptoms: [],
    });
    expect(run.metrics[metric].last).toBeGreaterThan(0);
    expect(await p.json(['replay', run.id, ...game])).toMatchObject({
      code: 0,
      json: { replay: { result: 'pass' }, botRan: false },
    });
  });

test('the built-in bot gets past an intro, spares its "Restart", and goes on after its end', async () => {
  const p = project({
    'index.html': `<button onclick="void 0">Continue</button>
      <button onclick="playing = true; steps = 0">New game</button>
      <button id="again" hidden onclick="againButton.hidden = true; steps = 0; rounds++">Restart</button>
      <style>@keyframes intro { to { opacity: 0 } }</style><p id="intro" style="animation: intro 0.1s">3</p>
      <script>
        // Older games wait for this name alone.
        var introEnded = false;
        intro.addEventListener('webkitAnimationEnd', () => { introEnded = true; });
        var [playing, steps, rounds, againButton] = [false, 0, 0, document.getElementById('again')];
        onkeydown = ({ key }) => {
          if (key === 'Enter' || key === ' ') return false;
          if (introEnded && playing && ++steps === 40) againButton.hidden = false;
        };
        onkeyup = () => false;
        setInterval(() => { if (rounds === 2) throw new Error('two rounds were played'); }, 100);
      </script>`,
  });
  const { stdout } = await p.run('start seed=1 overallTimeoutS=30 --game index.html');
  expect(stdout).toContain('two rounds were played');
  // The debugger cannot stop a page.
  expect(stdout).toContain('Replay it');
  expect(stdout).not.toContain('--break-at');
});

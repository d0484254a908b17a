import { readdirSync } from 'node:fs';
import { test } from 'vitest';
import { openViewer } from '../dist/node.js';
import { pinnedProject } from './support/pinned.js';
import { ferry } from './support/pinned-game.js';

/** The clock places checkpoints, so only their keys are pinned. */
const withoutCheckpoints = (stored) => ({
  ...stored,
  checkpoints: [...new Set(stored.checkpoints.flatMap(Object.keys))],
});

/** The clock also decides which frames get their terrain drawn anew. */
const withoutRough = (batch) => ({
  ...batch,
  frames: batch.frames.map(({ rough, ...frame }) => frame),
});

test('the commands on single runs print and store what is pinned', {
  timeout: 600_000,
}, async () => {
  const folder = pinnedProject(ferry());
  const { text, json, both, value, pin } = folder;

  await both('list');
  await text('list lake');
  await both('menu gear river');
  await both('start rivr');
  await text('start river oar=2');
  await both('status');
  await pin('catalogue');

  const won = await both('start river seed=1 oars=3');
  const lost = await both('start river seed=1 oars=1');
  const crashed = await both('start river seed=3');
  const broken = await both('start river seed=5');
  await pin('start');

  await both(`show ${crashed.id}`);
  await text(`show ${won.id}`);
  await text('show lastt');
  await pin('show-run');

  await both(`replay ${won.id}`);
  await text(`replay ${crashed.id} --log -`);
  await both(`diff ${won.id} ${lost.id}`);
  await both(`diff ${crashed.id} ${broken.id}`);
  await text(`diff ${won.id} ${won.id}`);
  await pin('replay-and-diff');

  await both(`snapshot ${won.id} --tick 6 --out six.json`, {
    text: (text) => text.replace(/\d+ checkpoints?/, '<number> checkpoints'),
    json: (json) => ({ ...json, checkpoints: typeof json.checkpoints }),
  });
  value('six.json', withoutCheckpoints(JSON.parse(folder.read('six.json'))));
  await both(`shrink ${broken.id} --out small.json --budget 500`);
  value('small.json', withoutCheckpoints(JSON.parse(folder.read('small.json'))));
  await pin('snapshot-and-shrink');

  await both(`analyze ${lost.id} --window 2`);
  await text(`analyze ${broken.id}`);
  await both('analyze six.json --window 2');
  await both('analyze six.json --ahead --bot --window 2');
  await pin('analyze');

  value('runs.jsonl', folder.stored('runs').at(-1));
  value('a recording', folder.stored(`recordings/${won.id}`).map(withoutCheckpoints));
  const build = `.runback/builds/${won.build}`;
  value('a build', readdirSync(folder.path(build)).sort());
  value('build.json', Object.keys(JSON.parse(folder.read(`${build}/build.json`))));
  await pin('stored-run');

  const viewer = await openViewer({ cwd: folder.dir, target: won.id });
  try {
    value('viewed', viewer.viewed);
    value('reel', withoutRough(await viewer.reel({ from: 2, count: 3 })));
    value('overview', await viewer.overview());
    value('skim', withoutRough(await viewer.skim({ from: 7, count: 2 })));
    value('stateAt', await viewer.stateAt(4));
    value('stateAt, past the end', await viewer.stateAt(9).catch(({ message }) => message));
  } finally {
    await viewer.close();
  }
  await pin('viewer');

  folder.write(ferry({ stride: 2 }));
  await both(`replay ${won.id} --current`);
  await text(`retry ${lost.id}`);
  await pin('changed-game');

  await text('clean');
  await text('clean --all --dry-run', (text) =>
    text.replace(/ +[\d.,]+ (bytes|[kKM]?B)/g, ' <size>'),
  );
  await json('clean --all');
  await pin('clean');
  await text(`replay ${won.id}`);
  await pin('replay-after-clean');
});

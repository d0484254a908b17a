import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { expectRefused } from './support/expect.js';
import { needs } from './support/needs.js';
import { BIN, game, project, USER_ENV } from './support/project.js';
import { eventually } from './support/runs.js';

const script = needs('script');

const WALKERS = game(`
  ticksPerSecond: 20,
  scenarios: { cave: {}, mine: {} },
  limits: { overallTimeoutS: 0 },
  tick(world, inputs, { emit }) { if (++world.count === 2) emit('shout', { words: 'hi\\x1b[31m\\nthere' }); },
  status: ({ seed, count }) => (seed === 1 && count >= 2000 ? { outcome: 'won' } : { state: 'walking' }),
  agents: () => [
    { id: 1, name: 'Tank', x: 100, y: 2, task: 'leading', bars: { health: 0.5 } },
    { id: 2, name: 'Healer', x: 3, y: 2 },
  ],
  terrain: () => ({ width: 200, height: 5, tileAt: (x, y) => (y % 4 ? 'floor' : 'wall'), blocked: ['wall'] }),
`);

/** Runs `watch` in a pseudo-terminal, between two readings of its settings. */
function openWatcher(folder, words = '') {
  const command = `stty cols 100 rows 20; stty -g; "$NODE" "$BIN" watch ${words}; echo "exit $?"; stty -g`;
  const child = spawn(script.path, ['-qfc', command, '/dev/null'], {
    cwd: folder.dir,
    env: { ...USER_ENV, NODE: process.execPath, BIN, SHELL: '/bin/sh', TERM: 'xterm-256color' },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
  });
  const closed = once(child, 'close');
  const screen = () => {
    const rows = [];
    const parts = output.split(';1H\x1b[2K');
    for (let at = 1; at < parts.length; at++) {
      const row = parts[at - 1].slice(parts[at - 1].lastIndexOf('\x1b['));
      rows[Number(row.slice(2)) - 1] = stripVTControlCharacters(`${parts[at]};1H`).replace(
        /;1H$/,
        '',
      );
    }
    return rows.join('\n');
  };
  return {
    screen,
    press: (keys) => child.stdin.write(keys),
    sees: (expected) => eventually(() => expect(screen()).toMatch(expected)),
    async leavesCleanly() {
      await closed;
      const lines = output.trim().split(/\r?\n/);
      expect(lines.at(-1)).toBe(lines[0]);
      expect(lines.at(-2)).toBe('exit 0');
      expect(output.slice(output.lastIndexOf('\x1b[2K'))).toContain('\x1b[?7h\x1b[?25h\x1b[?1049l');
    },
  };
}

script.test('the keys steer a finished run, and the terminal is left as it was', async () => {
  const folder = project(WALKERS);
  await folder.json('start cave seed=1');
  const watcher = openWatcher(folder, 'cave');
  await watcher.sees(/shout words=hi\\x1b\[31m there/);
  await watcher.sees(/walking\n#{20}.*\n.*@ +■■■··· Tank leading\n(· )+@ /);
  watcher.press(' ');
  await watcher.sees('paused');
  watcher.press(`${','.repeat(2000)}...`);
  await watcher.sees('tick 3 of 2000');

  watcher.press('\t');
  await watcher.sees(/^· · · @ /m);
  watcher.press('\x1b[D');
  await watcher.sees('free camera   ');
  await watcher.sees(/^ {20,}· · · @ /m);
  watcher.press('f');
  await watcher.sees(/^· · · @ /m);
  watcher.press(' ++++++++');
  await watcher.sees(/tick 2000 of 2000 +success/);
  watcher.press('q');
  await watcher.leavesCleanly();
});

script.test('another process moves the watcher through the live runs, and ends it', async () => {
  const folder = project(WALKERS);
  const start = async (words) => {
    const { json } = await folder.json(`start ${words} --pace 1 --detach`);
    onTestFinished(() => void process.kill(json.pid, 'SIGKILL'));
    return json.id;
  };
  const first = await start('cave seed=2');
  const watcher = openWatcher(folder, 'next');
  await watcher.sees(`live  ${first}`);
  await watcher.sees('Tank');
  await folder.json('watch next');
  await watcher.sees('no other live run');
  const second = await start('mine seed=3');
  for (const id of [second, first]) {
    expect((await folder.json('watch next')).json).toEqual({ order: 'next', watchers: 1 });
    await watcher.sees(`live  ${id}`);
  }
  await folder.json('watch off');
  await watcher.leavesCleanly();
  expect((await folder.json('status')).json.runs).toHaveLength(2);
  expect((await folder.run('watch off')).stdout).toContain('No watcher is open');
});

script.test('a game with no agents shows its events and state, and Ctrl-C leaves', async () => {
  const folder = project(game(`tick(world, inputs, { emit }) { emit('turn', ++world.count); },`));
  await folder.json('start seed=7');
  const watcher = openWatcher(folder);
  await watcher.sees('seed 7');
  watcher.press('++++++');
  await watcher.sees(/success.*\nseed 7\ncount 10\n[\s\S]*turn 10/);
  watcher.press('\x03');
  await watcher.leavesCleanly();
});

script.test('a replay that leaves the recorded run says so from its first tick', async () => {
  const hooks = 'bot: (_) => (world) => { world.pushed = true; return []; }, ticksPerSecond: 0.01,';
  const folder = project(game(`${hooks} limits: { overallTimeoutS: 0 },`));
  await folder.json('start seed=7');
  const watcher = openWatcher(folder);
  await watcher.sees(/tick 0 of 10.*\nThis replay .*differs from what was recorded by tick/);
  watcher.press('q');
  await watcher.leavesCleanly();
});

test('without a terminal it points to the Deck', async () => {
  await expectRefused(project(WALKERS), 'watch', 2, 'this is not one', 'runback deck');
});

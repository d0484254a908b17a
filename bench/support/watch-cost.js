// Plays batches as a worker does, in turns with and without watching for symptoms, and prints the
// processor time of each. Its answers to the parent go to a descriptor that leads nowhere.
import { writeSync } from 'node:fs';
import { join } from 'node:path';
import { CallState } from '../../src/play/call-state.ts';
import { readBuild } from '../../src/project/read-build.ts';
import { LoadedGame } from '../../src/runtimes/node/loaded-game.ts';
import { BatchRunner } from '../../src/workers/child/batch.ts';
import { GameLog } from '../../src/workers/child/game-log.ts';
import { SharedLimits } from '../../src/workers/child/shared-limits.ts';

const { dir, build, setup, batchSize, seconds } = JSON.parse(process.argv[2]);
const calls = new CallState();
const gameLog = new GameLog(calls);
const stored = readBuild(join(dir, '.runback/builds'), build);
const loaded = new LoadedGame(stored, calls, join(dir, 'scratch'));
const limits = new SharedLimits(new SharedArrayBuffer(SharedLimits.BYTES));
const runner = new BatchRunner(loaded, gameLog, limits, () => {});
await loaded.refresh();

function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

async function play(round, symptoms) {
  const keys = Array.from({ length: batchSize }, (_, at) => ({
    id: 'run',
    seed: 1 + round * batchSize + at,
  }));
  const observers = { cost: {}, startHash: true, symptoms };
  const request = { setup, observers, keep: 'failures', isolate: loaded.game.isolate };
  const start = processorSeconds();
  await runner.play({ request, keys, firstRunNumber: 1, announceCalls: false });
  return processorSeconds() - start;
}

const rounds = [];
while (processorSeconds() < seconds) {
  const round = rounds.length;
  // Each side goes first in every other round, since a game may cache what a seed needs.
  const order = round % 2 ? [undefined, true] : [true, undefined];
  const times = [await play(round, order[0]), await play(round, order[1])];
  rounds.push(round % 2 ? times : times.reverse());
}
writeSync(1, JSON.stringify(rounds));

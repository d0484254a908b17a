// `analyze:9000` tries the suite on a shorter game. No goal is met on one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTurns, median, node, REPO, runback, scratch } from '../support/measure.js';
import { peakMemory } from '../support/peak-memory.js';

const TICKS = 91_342;
const FEWEST_ANTS = 150;
const GAME = ['--game', 'ants'];
/** Two games count as equally crowded, and two figures as equal, within this share. */
const NOISE = 0.05;
const NOISE_TEXT = `${100 * NOISE}% for noise`;

/** With no fighters, both queens live to the last tick. */
async function capture(dir, ticks, workers) {
  const words = ['seed=1', `workers=${workers}`, `ticks=${ticks}`, 'fighters=0', 'rivalFighters=0'];
  const { id, build } = await runback(['start', ...words, ...GAME], dir);
  const file = join(dir, `${ticks}.json`);
  await runback(['snapshot', id, '--out', file, ...GAME], dir);
  const { tick, inputLog, snapshot } = JSON.parse(readFileSync(file, 'utf8'));
  const { ants } = snapshot;
  assert.equal(tick, ticks, 'The game ended early.');
  assert.ok(ants.length >= FEWEST_ANTS, `Only ${ants.length} ants are left.`);
  const script = join(dir, '.runback/builds', build, 'game.js');
  return { dir, file, script, ticks, ants, logMb: JSON.stringify(inputLog).length / 2 ** 20 };
}

/** Colonies grow with time, so the shorter game needs more founders to end with as many ants. */
async function captureTenth({ dir, ticks, ants }) {
  let workers = ants.length / 2;
  for (let tries = 0; tries < 8; tries++) {
    const tenth = await capture(dir, Math.round(ticks / 10), Math.round(workers));
    const ratio = tenth.ants.length / ants.length;
    if (Math.abs(ratio - 1) <= NOISE) return tenth;
    workers /= ratio;
  }
  assert.fail(`No game a tenth as long ended with about ${ants.length} ants.`);
}

async function analyze({ dir, file }, ...flags) {
  const { replay } = await runback(['analyze', file, ...flags, ...GAME], dir);
  assert.equal(replay.result, flags.includes('--ahead') ? 'skipped' : 'pass');
}

const sizeOf = ({ ticks, ants }) => `${ticks.toLocaleString('en')} ticks, ${ants.length} ants`;

async function replaySpeed(long) {
  const [ours, bare] = await inTurns(
    5,
    () => analyze(long),
    () => node([join(REPO, 'bench/support/bare-replay.js'), long.script, long.file]),
  );
  const places = (ants) => ants.map(({ id, x, y }) => [id, x, y]);
  assert.deepEqual(places(JSON.parse(bare.result)), places(long.ants), 'The bare loop diverged.');
  const ratio = bare.seconds / ours.seconds;
  return {
    work: `analyze, ${sizeOf(long)}: ${ours.seconds.toFixed(2)} s`,
    beside: `a bare replay loop: ${bare.seconds.toFixed(2)} s`,
    measured: `${ratio.toFixed(2)} of its speed`,
    goal: '0.90 or more',
    met: ratio >= 0.9,
  };
}

async function aheadTime(long, tenth) {
  const [ours, short] = await inTurns(
    11,
    () => analyze(long, '--ahead'),
    () => analyze(tenth, '--ahead'),
  );
  const ratio = ours.seconds / short.seconds;
  return {
    work: `analyze --ahead, ${sizeOf(long)}: ${ours.seconds.toFixed(2)} s`,
    beside: `${sizeOf(tenth)}: ${short.seconds.toFixed(2)} s`,
    measured: `${ratio.toFixed(2)} of its time`,
    goal: `1.00 or less, plus ${NOISE_TEXT}`,
    met: ratio <= 1 + NOISE,
  };
}

async function memoryGrowth(long, tenth) {
  const peaks = [[], []];
  for (let round = 0; round < 3; round++) {
    for (const [index, game] of [long, tenth].entries())
      peaks[index].push(await peakMemory(() => analyze(game)));
  }
  const [ours, short] = peaks.map(median);
  const logGrowth = long.logMb - tenth.logMb;
  return {
    work: `peak memory of analyze's processes, ${sizeOf(long)}: ${ours.toFixed(0)} MB`,
    beside: `${sizeOf(tenth)}: ${short.toFixed(0)} MB`,
    measured: `${(ours - short).toFixed(1)} MB more`,
    goal: `the input log's ${logGrowth.toFixed(2)} MB more, plus ${NOISE_TEXT}`,
    met: ours <= short * (1 + NOISE) + logGrowth,
  };
}

export default async function* analyzeSuite(ticks = TICKS) {
  const long = await capture(scratch(), Number(ticks), 90);
  const tenth = await captureTenth(long);
  for (const figure of [replaySpeed, aheadTime, memoryGrowth]) {
    const row = await figure(long, tenth);
    yield { ...row, met: row.met && long.ticks >= TICKS };
  }
}

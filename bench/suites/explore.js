// Counts of ticks, which are the same on every machine, and the game's share of the processor time.
// `npm run bench -- explore:maze` runs one game, and `explore:share` only that share, which needs Linux.
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { fastCheckWins, randomWins } from '../support/blind-play.js';
import { median, node, REPO, runback, scratch } from '../support/measure.js';

/** The search was tuned on the first six. The last two were written after that. */
const GAMES = ['maze', 'platformer', 'economy', 'vault', 'meadow', 'hanoi', 'snake', 'crates'];
const SEEDS = Array.from({ length: 10 }, (_, at) => 101 + at);
const TICKS = { explore: 2_000_000, blind: 3_000_000, share: [10_000, 130_000] };
const TICK_US = 50;

const fileOf = (name) => join(REPO, `bench/games/${name}.js`);
const count = (value) => value.toLocaleString('en-US');

function searchScript() {
  const dir = scratch();
  cpSync(join(REPO, 'dist'), join(dir, 'dist'), { recursive: true });
  cpSync(join(REPO, 'package.json'), join(dir, 'package.json'));
  symlinkSync(join(REPO, 'node_modules'), join(dir, 'node_modules'));
  const outfile = join(dir, 'dist/search-only.js');
  buildSync({
    ...{ entryPoints: [join(REPO, 'bench/support/search-only.js')], outfile, bundle: true },
    ...{ format: 'esm', platform: 'node', packages: 'external' },
    define: { RUNBACK_VERSION: '"bench"' },
  });
  return outfile;
}

async function reach(name) {
  const request = { game: fileOf(name), seeds: SEEDS, ticks: TICKS.explore };
  const counts = JSON.parse(await node([searchScript(), JSON.stringify(request)], scratch()));
  const wonAt = counts.filter((ticks) => ticks !== null);
  const { default: game } = await import(fileOf(name));
  const [random, commands] = [randomWins, fastCheckWins].map((wins) =>
    SEEDS.reduce((sum, seed) => sum + wins(game, seed, TICKS.blind / SEEDS.length), 0),
  );
  const spent = `, median ${count(median(wonAt) ?? 0)} ticks, most ${count(Math.max(...wonAt))}`;
  return {
    work: `\`explore\` of ${name}, up to 2 million ticks a seed`,
    beside: `wins in 3 million ticks: random play ${random}, fast-check's commands ${commands}`,
    measured: `won ${wonAt.length} of 10${wonAt.length > 0 ? spent : ''}`,
    goal: '9 or more, and no random win',
    met: wonAt.length >= 9 && random === 0,
  };
}

/**
 * The game's tick spins for a set processor time. The command's and its workers' whole time is taken
 * for two lengths of search, and their difference leaves the start out.
 */
async function share(name) {
  const source = `${readFileSync(fileOf(name), 'utf8').replace('export default', 'const game =')}
const spin = ${spin};
export default { ...game, status: (world) => (game.status(world).outcome ? { outcome: 'lost' } : {}),
  tick(...args) { globalThis.spun = spin(${roundsFor(TICK_US)}); game.tick(...args); } };`;
  const dir = scratch();
  writeFileSync(join(dir, 'runback.game.ts'), source);
  const times = [];
  for (const ticks of TICKS.share) {
    const before = childrenUs();
    await runback(['explore', `seed=${SEEDS[0]}`, 'concurrent=1', '--ticks', `${ticks}`], dir);
    times.push(childrenUs() - before);
  }
  const part = (TICK_US * (TICKS.share[1] - TICKS.share[0])) / (times[1] - times[0]);
  return {
    work: `\`explore\` of ${name}, with ${TICK_US} µs of work added to its tick`,
    beside: 'the processor time of the command and its workers',
    measured: `${Math.round(100 * part)}% goes to that work`,
    goal: '50% or more',
    met: part >= 0.5,
  };
}

function spin(rounds) {
  let word = 1;
  for (let round = 0; round < rounds; round++) word = Math.imul(word, 48271) ^ (word >>> 7);
  return word;
}

function roundsFor(microseconds) {
  const [calls, rounds] = [10_000, 20_000];
  const before = process.cpuUsage();
  for (let call = 0; call < calls; call++) globalThis.spun = spin(rounds);
  return Math.round((microseconds * calls * rounds) / process.cpuUsage(before).user);
}

/** Linux counts the time of ended children, and of theirs, in hundredths of a second. */
function childrenUs() {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) * 10_000;
}

export default async function* suite(only) {
  for (const name of GAMES) if (!only || only === name) yield await reach(name);
  if (only && only !== 'share') return;
  for (const name of ['maze', 'economy', 'meadow']) yield await share(name);
}

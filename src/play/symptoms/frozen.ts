// Plays a run that timed out again, to find the tick from which its state only repeats.
import type { Symptom } from '../../formats/symptom.js';
import { hashWord } from '../../state/hash.js';
import { cloneJson, type Json } from '../../state/json.js';
import type { ObservedRun, PlayAgain } from '../observer.js';
import { isClock } from './clocks.js';
import { compareLeaves, digestOf, type Leaves, leavesOf } from './leaves.js';
import { affordableLooks, lookAgainAt, spread } from './play-again.js';

const CLOCK_SAMPLES = 12;
const SHOWN_CLOCKS = 5;
const MAX_INPUT_CHARS = 1000;
/** A freeze must outlast the longest stop that the game came out of by this factor. */
const LONGER_THAN_STOPS = 1.5;

interface TimedOut {
  endTick: number;
  stateHash: string | null;
  /** The state must repeat over at least this many of the last ticks. */
  span: number;
  ticksPerSecond: number;
}

interface Sample {
  tick: number;
  digest: number;
  lastInput: Symptom['lastInput'];
}

export async function findFreeze(
  playAgain: PlayAgain,
  run: TimedOut,
): Promise<Symptom | 'unrepeatable' | undefined> {
  const { endTick, span } = run;
  const { clocks, cost, stateHash } = await findClocks(playAgain, run);
  if (stateHash !== run.stateHash) return 'unrepeatable';
  const looks = affordableLooks(cost);
  const sample = (ticks: number[]) => sampleAt(playAgain, ticks, clocks);
  const from = Math.max(0, endTick - 2 * looks);
  let samples = await sample(spread(from, endTick, Infinity));
  if (samples.length <= endTick - from) return 'unrepeatable';
  const digests = samples.map(({ digest }) => digest);
  const period = periodOf(digests, Math.min(span, endTick - from));
  if (period === undefined) return undefined;

  const cycle = digests.slice(-period).reverse();
  const isOutside = ({ tick, digest }: Sample) => digest !== cycle[(endTick - tick) % period];
  let [after, longestStop] = [-1, 0];
  for (;;) {
    const last = samples.findLastIndex(isOutside);
    const first = samples[last + 1];
    if (!first) return 'unrepeatable';
    after = samples[last]?.tick ?? after;
    longestStop = Math.max(longestStop, longestStopIn(samples.slice(0, last + 1)));
    if (first.tick <= after + 1) {
      const { tick, lastInput } = first;
      if (endTick - tick < Math.max(span, LONGER_THAN_STOPS * longestStop)) return undefined;
      return { kind: 'frozen', tick, period, lastInput, clocks: clocks.slice(0, SHOWN_CLOCKS) };
    }
    samples = await sample(spread(after + 1, first.tick, looks));
  }
}

/** The samples are spread over the last span, with a few in a row to show a short cycle for one. */
async function findClocks(playAgain: PlayAgain, { endTick, span, ticksPerSecond }: TimedOut) {
  const ticks = [...spread(endTick - span, endTick, CLOCK_SAMPLES), endTick - 2, endTick - 1];
  const changes = new Map<string, unknown[]>();
  let base: Leaves | undefined;
  let [taken, elapsed] = [0, 0];
  const outcome = await lookAgainAt(playAgain, ticks, (run) => {
    base ??= leavesOf(run);
    const changed = new Map<string, [before: unknown, after: unknown]>();
    // In a cycle that adds and removes things, only some samples have the shape of the first.
    const isAlike = compareLeaves(run, base, (path, ...values) => !!changed.set(path, values));
    if (!isAlike) return;
    for (const [path, [before]] of changed)
      if (!changes.has(path)) changes.set(path, new Array(taken).fill(before));
    for (const [path, values] of changes) values.push(changed.get(path)?.[1] ?? values[0]);
    [taken, elapsed] = [taken + 1, run.tick - (endTick - span)];
  });
  const clocks = [...changes].flatMap(([path, values]) =>
    isClock(path, values, elapsed, ticksPerSecond) ? path : [],
  );
  return { clocks, cost: base?.cost ?? 0, stateHash: outcome?.stateHash };
}

async function sampleAt(playAgain: PlayAgain, ticks: number[], clocks: string[]) {
  const byKey = new Map<string, Set<string>>();
  for (const path of clocks) {
    const key = path.slice(path.lastIndexOf('.') + 1);
    byKey.set(key, (byKey.get(key) ?? new Set<string>()).add(path));
  }
  const samples: Sample[] = [];
  let lastInput: Symptom['lastInput'] = null;
  const look = (run: ObservedRun) =>
    samples.push({ tick: run.tick, digest: digestOf(run, byKey) + placesOf(run), lastInput });
  await lookAgainAt(playAgain, ticks, look, (tick, inputs) => {
    if (inputs.length > 0) lastInput = { tick, input: bounded(inputs.at(-1) as Json) };
  });
  return samples;
}

/** An agent that walks on shows that the game moves, although its place may follow from a clock. */
function placesOf({ read }: ObservedRun): number {
  try {
    return hashWord(read.agents().flatMap(({ x, y, still }) => (still ? [] : `${x} ${y}`)));
  } catch {
    return 0;
  }
}

function bounded(input: Json): Json {
  const text = JSON.stringify(input);
  return text.length > MAX_INPUT_CHARS ? `${text.slice(0, MAX_INPUT_CHARS)}…` : cloneJson(input);
}

/** Gives the shortest period that holds over the last `span` steps, and fits into them twice. */
function periodOf(digests: number[], span: number): number | undefined {
  const tail = digests.slice(-span - 1);
  for (let period = 1; period <= span / 2; period++)
    if (tail.every((digest, at) => at < period || digest === tail[at - period])) return period;
  return undefined;
}

function longestStopIn(samples: Sample[]): number {
  let [longest, start] = [0, samples[0]];
  for (const sample of samples) {
    if (sample.digest !== start?.digest) start = sample;
    longest = Math.max(longest, sample.tick - start.tick);
  }
  return longest;
}

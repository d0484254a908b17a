// Classifies how one agent moved over a window, for the jam detector. Lengths are in tiles.
import type { Track } from './tracks.js';

export type Gait = 'wedged' | 'jostling' | 'advancing' | 'gliding';

/** A body at rest trembles by less than these. */
const MIN_REACH = 0.1;
const MIN_PATH = 1;
/** Headway is measured over this many legs, each long enough for shoves to cancel out. */
const LEGS = 10;
const STRAIGHT_SHARE = 0.85;
/** This share of the top speed is under 1/√2, since some games move faster on a diagonal. */
const FULL_SPEED = 0.65;
const STEADY_SHARE = 0.75;
const ONE_WAY_SHARE = 0.8;
const REBOUND_SHARE = 0.25;
const FALTER_SHARE = 0.15;
const MAX_PIXEL = 0.2;

interface Displacement {
  to: number;
  wait: number;
  dx: number;
  dy: number;
  length: number;
}

/** An agent that came from farther than `maxReach` is advancing. */
export function gaitOf(track: Track, maxReach: number): Gait {
  const reach = reachSince(track, 0);
  if (reach < MIN_REACH) return 'wedged';
  if (reach > maxReach) return 'advancing';
  const steps = stepsOf(track);
  if (steps.every(({ dx, dy }) => isWhole(dx) && isWhole(dy))) return 'gliding';
  if (steps.reduce((path, { length }) => path + length, 0) < MIN_PATH) return 'wedged';
  if (makesHeadway(track)) return 'advancing';
  return glides(track, steps) ? 'gliding' : 'jostling';
}

/** Returns the farthest that the agent has been from its end. Another zone is infinitely far. */
export function reachSince(track: Track, from: number): number {
  const { places } = track;
  const last = places.length - 1;
  let reach = 0;
  for (let index = from; index < last; index++) {
    if (places[index]?.zone !== places[last]?.zone) return Infinity;
    reach = Math.max(reach, distance(track, index, last));
  }
  return reach;
}

function distance({ xs, ys }: Track, from: number, to: number): number {
  return Math.sqrt(change(xs, from, to) ** 2 + change(ys, from, to) ** 2);
}

const change = (values: number[], from: number, to: number) =>
  (values[to] as number) - (values[from] as number);

/** Dividing by `cellSize` leaves rounding errors. */
const isWhole = (value: number) => Math.abs(value - Math.round(value)) < 1e-6;

/** Ticks with no movement are left out, so that a rest does not count as a low speed. */
function stepsOf(track: Track): Displacement[] {
  const steps: Displacement[] = [];
  for (let to = 1; to < track.xs.length; to++) {
    const length = distance(track, to - 1, to);
    if (length === 0) continue;
    const [dx, dy] = [change(track.xs, to - 1, to), change(track.ys, to - 1, to)];
    steps.push({ to, wait: to - (steps.at(-1)?.to ?? 0), dx, dy, length });
  }
  return steps;
}

/** Slow headway counts too, as in a queue. */
function makesHeadway(track: Track): boolean {
  const at = (leg: number) => Math.round((leg * (track.xs.length - 1)) / LEGS);
  let path = 0;
  for (let leg = 0; leg < LEGS; leg++) path += distance(track, at(leg), at(leg + 1));
  const net = distance(track, 0, at(LEGS));
  return net >= MIN_PATH && net >= STRAIGHT_SHARE * path;
}

/** An agent that is not hindered keeps turning to one side, keeps its speed, or paces one path. */
function glides(track: Track, steps: Displacement[]): boolean {
  let [netTurn, allTurn, rebounds, falters] = [0, 0, 0, 0];
  for (let index = 1; index < steps.length; index++) {
    const [a, b] = [steps[index - 1] as Displacement, steps[index] as Displacement];
    const turn = a.dx * b.dy - a.dy * b.dx;
    netTurn += turn;
    allTurn += Math.abs(turn);
    if (a.dx * b.dx + a.dy * b.dy < 0) rebounds++;
    if (Math.abs(b.wait - a.wait) > 1) falters++;
  }
  const lengths = Float64Array.from(steps, ({ length }) => length).sort();
  // The top speed is not the longest step, which may be a single shove.
  const top = lengths[Math.floor(0.9 * lengths.length)] as number;
  if (allTurn > top * top && Math.abs(netTurn) >= ONE_WAY_SHARE * allTurn) return true;
  // Where positions are whole pixels, creeping shows as steps of one length at uneven times.
  if (top < MAX_PIXEL && falters >= FALTER_SHARE * steps.length) return false;
  const atFullSpeed = lengths.filter((length) => length >= FULL_SPEED * top).length;
  const steady = atFullSpeed >= STEADY_SHARE * steps.length;
  const smooth = rebounds < REBOUND_SHARE * steps.length;
  // With only one of the two, it may be bouncing off others. That seldom meets a point twice.
  return steady === smooth ? steady : retraces(track, steps);
}

function retraces({ xs, ys }: Track, steps: Displacement[]): boolean {
  return new Set(steps.map(({ to }) => `${xs[to]} ${ys[to]}`)).size < steps.length / 4;
}

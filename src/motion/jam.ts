// A crowd that jostles and gets nowhere. No one track shows it: some members creep, and some are
// wedged fast. So the crowd is judged whole.
import type { MotionSettings } from '../game/config.js';
import { type Gait, gaitOf, reachSince } from './gait.js';
import { commonest, type Sighting } from './sighting.js';
import type { Place, Track } from './tracks.js';

/** A jam churns, so its members may drift by this many tiles. */
const DRIFT = { eachSecond: 0.2, inAll: 6 };
const JOSTLING_SHARE = 0.25;
/** With this share of it making headway, a crowd is a queue. */
const ADVANCING_SHARE = 0.6;
/** At most one empty tile lies between neighbours. */
const OFFSETS = [-2, -1, 0, 1, 2];
const NEAR = OFFSETS.flatMap((dx) => OFFSETS.map((dy) => [dx, dy]));

interface Member {
  track: Track;
  gait: Gait;
  place: Place;
}

/** A sighting for each agent that is in a jam. */
export function findJams(tracks: Track[], { jamSize, windowS }: MotionSettings): Sighting[] {
  const maxReach = Math.min(DRIFT.inAll, DRIFT.eachSecond * windowS);
  const members = tracks.flatMap((track): Member[] => {
    // Whoever ran into the jam during the first half of the window is in it too.
    if (!track.full || reachSince(track, track.xs.length >> 1) > maxReach) return [];
    const gait = gaitOf(track, maxReach);
    return gait === 'gliding' ? [] : [{ track, gait, place: track.places.at(-1) as Place }];
  });
  return crowdsOf(members)
    .filter((crowd) => crowd.length >= jamSize && isJam(crowd))
    .flatMap((crowd, index) => middleFirst(crowd).map((member) => sight(member, index)));
}

const keyOf = ({ zone, tile: [x, y] }: Place, dx = 0, dy = 0) => `${x + dx} ${y + dy} ${zone}`;

/** Joins members who are near each other. Each tile is visited once, however many stand on it. */
function crowdsOf(members: Member[]): Member[][] {
  const unvisited = new Map<string, Member[]>();
  for (const member of members) {
    const key = keyOf(member.place);
    const others = unvisited.get(key);
    if (others) others.push(member);
    else unvisited.set(key, [member]);
  }
  const crowds: Member[][] = [];
  for (const [key, first] of unvisited) {
    unvisited.delete(key);
    const tiles = [first];
    for (const [member] of tiles) {
      for (const [dx, dy] of NEAR) {
        const next = keyOf((member as Member).place, dx, dy);
        const there = unvisited.get(next);
        if (there) tiles.push(there);
        unvisited.delete(next);
      }
    }
    // A pile on one tile is `stationary`, however it fidgets.
    if (tiles.length > 1) crowds.push(tiles.flat());
  }
  return crowds;
}

function isJam(crowd: Member[]): boolean {
  const share = (wanted: Gait) => crowd.filter(({ gait }) => gait === wanted).length / crowd.length;
  return share('jostling') >= JOSTLING_SHARE && share('advancing') < ADVANCING_SHARE;
}

/** A report names a finding's first tile, and draws its map round it. */
function middleFirst(crowd: Member[]): Member[] {
  const mean = (axis: 0 | 1) =>
    crowd.reduce((sum, { place }) => sum + place.tile[axis], 0) / crowd.length;
  const [x, y] = [mean(0), mean(1)];
  const offCentre = ({ place: { tile } }: Member) => (tile[0] - x) ** 2 + (tile[1] - y) ** 2;
  return crowd.toSorted((a, b) => offCentre(a) - offCentre(b));
}

function sight({ track, place }: Member, crowd: number): Sighting {
  return {
    kind: 'jam',
    group: String(crowd),
    id: track.id,
    team: track.team,
    task: commonest(track.tasks)[0]?.[0] ?? null,
    zone: place.zone,
    tiles: [place.tile],
    sinceTick: track.firstTick,
  };
}

// A jam is a crowd that jostles and gets nowhere. No one track shows it, since some members creep
// and some are wedged, so the crowd is judged whole.
import type { MotionSettings } from '../game/config.js';
import type { AgentMatch, ZoneTile } from './agent-match.js';
import { groupBy } from './agent-match.js';
import { type Gait, gaitOf, reachSince } from './gait.js';
import type { Track } from './tracks.js';
import { matchOf } from './tracks.js';

/** A jam churns, so its members may drift by this many tiles. */
const DRIFT = { eachSecond: 0.2, inAll: 6 };
const JOSTLING_SHARE = 0.25;
/** With this share of it making headway, a crowd is a queue. */
const ADVANCING_SHARE = 0.6;
/** At most one empty tile lies between neighbours. */
const OFFSETS = [-2, -1, 0, 1, 2];
const NEAR = OFFSETS.flatMap((dx) => OFFSETS.map((dy) => [dx, dy]));

export interface CrowdMember {
  /** This is its match if its crowd is a jam. */
  match: AgentMatch;
  gait: Gait;
  place: ZoneTile;
}

/** Gives nothing for an agent that cannot be in a jam. */
export function memberOf(track: Track, { windowS }: MotionSettings): CrowdMember | undefined {
  const maxReach = Math.min(DRIFT.inAll, DRIFT.eachSecond * windowS);
  // Whoever ran into the jam during the first half of the window is in it too.
  if (!track.full || reachSince(track, track.xs.length >> 1) > maxReach) return undefined;
  const gait = gaitOf(track, maxReach);
  if (gait === 'gliding') return undefined;
  const place = track.places.at(-1) as ZoneTile;
  return { match: matchOf('jam', track, 0, [place], null), gait, place };
}

export function findJams(members: CrowdMember[], { jamSize }: MotionSettings): AgentMatch[] {
  return crowdsOf(members)
    .filter((crowd) => crowd.length >= jamSize && isJam(crowd))
    .flatMap((crowd, index) =>
      middleFirst(crowd).map(({ match }) => ({ ...match, group: `${index}` })),
    );
}

const keyOf = ({ zone, tile: [x, y] }: ZoneTile, dx = 0, dy = 0) => `${x + dx} ${y + dy} ${zone}`;

/** Joins members who are near each other. Each tile is visited once, however many stand on it. */
function crowdsOf(members: CrowdMember[]): CrowdMember[][] {
  const unvisited = groupBy(members, ({ place }) => keyOf(place));
  const crowds: CrowdMember[][] = [];
  for (const [key, first] of unvisited) {
    unvisited.delete(key);
    const tiles = [first];
    for (const [member] of tiles) {
      for (const [dx, dy] of NEAR) {
        const next = keyOf((member as CrowdMember).place, dx, dy);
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

function isJam(crowd: CrowdMember[]): boolean {
  const share = (wanted: Gait) => crowd.filter(({ gait }) => gait === wanted).length / crowd.length;
  return share('jostling') >= JOSTLING_SHARE && share('advancing') < ADVANCING_SHARE;
}

/** A report names a finding's first tile, and draws its map round it. */
function middleFirst(crowd: CrowdMember[]): CrowdMember[] {
  const mean = (axis: 0 | 1) =>
    crowd.reduce((sum, { place }) => sum + place.tile[axis], 0) / crowd.length;
  const [x, y] = [mean(0), mean(1)];
  const offCentre = ({ place: { tile } }: CrowdMember) => (tile[0] - x) ** 2 + (tile[1] - y) ** 2;
  return crowd.toSorted((a, b) => offCentre(a) - offCentre(b));
}

// Finds stuck agents by what they did over a window.
import type { MotionSettings } from '../game/config.js';
import { secondsToTicks } from '../game/limits.js';
import type { ZoneTile } from './agent-match.js';
import { type AgentMatch, commonest, commonTasks, groupMatches } from './agent-match.js';
import type { Finding } from './finding.js';
import { fruitless } from './fruitless.js';
import { type CrowdMember, findJams, memberOf } from './jam.js';
import type { Track } from './tracks.js';
import { matchOf } from './tracks.js';

/** Going somewhere and coming back is no oscillation. This many returns to a tile are. */
const MIN_RETURNS = 3;
/** In a turn-based game 5 s are 5 ticks, and fewer than that show no pattern. */
const MIN_RECENT_TICKS = 4;

interface DetectorRules extends MotionSettings {
  recentTicks: number;
}

type Detector = (track: Track, rules: DetectorRules) => AgentMatch | undefined;

export function recentTicksOf({ recentS }: MotionSettings, ticksPerSecond: number): number {
  return Math.max(MIN_RECENT_TICKS, secondsToTicks(recentS, ticksPerSecond));
}

/** An agent gets the first kind that fits it. */
export function findMotion(
  tracks: Iterable<Track>,
  settings: MotionSettings,
  ticksPerSecond: number,
): Finding[] {
  const rules = { ...settings, recentTicks: recentTicksOf(settings, ticksPerSecond) };
  const members: CrowdMember[] = [];
  const alone: AgentMatch[] = [];
  for (const track of tracks) {
    const member = memberOf(track, settings);
    if (member) members.push(member);
    const match =
      oscillating(track, rules) ??
      circling(track, rules) ??
      flapping(track, rules) ??
      stationary(track, rules) ??
      fruitless(track);
    if (match) alone.push(match);
  }
  const jams = findJams(members, settings);
  const jammed = new Set(jams.map(({ id }) => id));
  return groupMatches([...jams, ...alone.filter(({ id }) => !jammed.has(id))]);
}

const asSet = (items: unknown[]) => items.map((item) => JSON.stringify(item)).sort();

/** Leaves out the ticks on which the agent was `still`. The last tick is never one. */
const activePlaces = ({ places, stills }: Track) => places.filter((_, index) => !stills[index]);

function homeOf(track: Track, { stationaryShare }: DetectorRules): ZoneTile | undefined {
  const { places, full } = track;
  const [place, ticks] = commonest(activePlaces(track))[0] as [ZoneTile, number];
  return full && ticks / places.length >= stationaryShare ? place : undefined;
}

const stationary: Detector = (track, rules) => {
  const home = homeOf(track, rules);
  return (
    home && matchOf('stationary', track, track.places.indexOf(home), [home], [home, track.team])
  );
};

const oscillating: Detector = (track, rules) => {
  const { places } = track;
  const distinct = [...new Set(places)];
  if (!track.full || distinct.length > rules.oscillatingTiles || homeOf(track, rules))
    return undefined;
  const moves = activePlaces(track).filter(
    (place, at, all) => at > 0 && place !== all[at - 1],
  ).length;
  const returns = moves - (distinct.length - 1);
  return returns >= MIN_RETURNS
    ? matchOf('oscillating', track, 0, distinct, asSet(distinct))
    : undefined;
};

/** A window that is shorter than the recent stretch must not switch a detector off. */
const recentOf = ({ full }: Track, { recentTicks }: DetectorRules, most: number) =>
  full ? Math.max(MIN_RECENT_TICKS, Math.min(recentTicks, most)) : recentTicks;

/** Of the trailing stretches that fit, the tightest is the loop without the way into it. */
const circling: Detector = (track, rules) => {
  const { places, tasks, stills } = track;
  const { circlingMoves, circlingTaskShare } = rules;
  const recentTicks = recentOf(track, rules, places.length);
  const seen = new Set<ZoneTile>();
  const taskTicks = new Map<string | null, number>();
  let [moves, mostTicks] = [0, 0];
  let best: { from: number; movesEach: number } | undefined;
  for (let from = places.length - 1; from >= 0; from--) {
    const length = places.length - from;
    const task = tasks[from] ?? null;
    seen.add(places[from] as ZoneTile);
    if (length > 1 && !stills[from] && places[from] !== places[from + 1]) moves++;
    taskTicks.set(task, (taskTicks.get(task) ?? 0) + 1);
    mostTicks = Math.max(mostTicks, taskTicks.get(task) as number);
    const movesEach = moves / seen.size;
    const fits =
      length >= recentTicks &&
      movesEach >= circlingMoves &&
      mostTicks / length >= circlingTaskShare;
    if (fits && movesEach > (best?.movesEach ?? 0)) best = { from, movesEach };
  }
  if (!best) return undefined;
  const loop = [...new Set(places.slice(best.from))];
  return matchOf('circling', track, best.from, loop, asSet(loop));
};

const flapping: Detector = (track, rules) => {
  const { tasks, places } = track;
  const { flappingShare } = rules;
  const recentTicks = recentOf(track, rules, tasks.length - 1);
  if (tasks.length <= recentTicks) return undefined;
  const changedAt = (index: number) => Number(tasks[index] !== tasks[index - 1]);
  let from = tasks.length - recentTicks;
  let changes = 0;
  for (let index = from; index < tasks.length; index++) changes += changedAt(index);
  if (changes / recentTicks < flappingShare) return undefined;
  const between = commonTasks(tasks.slice(from));
  // Slides back while the rule held, and then on to the first change.
  for (; from > 1 && changes / recentTicks >= flappingShare; from--) {
    changes += changedAt(from - 1) - changedAt(from - 1 + recentTicks);
  }
  while (!changedAt(from)) from++;
  const place = places.at(-1) as ZoneTile;
  return {
    ...matchOf('flapping', track, from, [place], [place.zone, track.team, between]),
    between,
  };
};

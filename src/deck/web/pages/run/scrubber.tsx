// The run from end to end: its moments, its status as a band of colours, and the thumb.

import { useMemo } from 'preact/hooks';
import { stateColor } from '../../parts/names.js';
import { type Moment, SYMBOLS, timeOf } from './moments.js';
import type { Player } from './use-player.js';
import type { Screen } from './use-screen.js';

interface ScrubberProps {
  screens: Screen[];
  player: Player;
  /** In tick order. */
  moments: Moment[];
  onChoose(moment: Moment): void;
}

/** Marks of one kind that are closer than this share of the run become one. */
const APART = 0.025;
const LISTED = 6;

function gather(moments: Moment[], lastTick: number): [Moment, ...Moment[]][] {
  const groups: [Moment, ...Moment[]][] = [];
  for (const moment of moments) {
    const last = groups.findLast(([first]) => first.kind === moment.kind);
    if (last && moment.tick - last[0].tick <= APART * lastTick) last.push(moment);
    else groups.push([moment]);
  }
  return groups;
}

export function Scrubber({ screens, player, moments, onChoose }: ScrubberProps) {
  const { lastTick } = player;
  const tick = Math.floor(player.tick);
  const share = (ticks: number) => `${Math.min(100, (100 * ticks) / Math.max(1, lastTick))}%`;
  const groups = useMemo(() => gather(moments, lastTick), [moments, lastTick]);
  const bands = useMemo(() => {
    return screens.map(({ overview: { timeline, ticks } }, side) => (
      <div key={side} style={{ width: share(ticks) }}>
        {timeline.map(({ tick: from, state }, index) => (
          <i
            key={from}
            style={{
              flexGrow: (timeline[index + 1]?.tick ?? ticks) - from,
              marginLeft: index === 0 ? `${(100 * from) / Math.max(1, ticks)}%` : 0,
              background: stateColor(state),
            }}
          />
        ))}
      </div>
    ));
  }, [screens]);
  return (
    <div class="scrubber">
      <div class="moments">
        {groups.map((group) => {
          const [first] = group;
          const lines = group.slice(0, LISTED).map((one) => `${one.label}, at tick ${one.tick}`);
          if (group.length > LISTED) lines.push(`and ${group.length - LISTED} more`);
          return (
            <button
              key={`${first.kind} ${first.tick}`}
              type="button"
              class={`mark ${first.kind}`}
              tabIndex={-1}
              title={lines.join('\n')}
              aria-label={lines.join('. ')}
              style={{ left: share(first.tick) }}
              // Each click on a group goes to its next.
              onClick={() => onChoose(group.find((one) => one.tick > tick) ?? first)}
            >
              {SYMBOLS[first.kind]}
              {group.length > 1 && <sup>{group.length}</sup>}
            </button>
          );
        })}
      </div>
      <div class="track">
        <div class="bands">{bands}</div>
        <input
          type="range"
          aria-label="Tick"
          min={0}
          max={lastTick}
          value={tick}
          onPointerMove={({ offsetX, currentTarget }) => {
            const at = Math.round((lastTick * offsetX) / currentTarget.clientWidth);
            const states = screens.map(
              ({ overview }) => overview.timeline.findLast((change) => change.tick <= at)?.state,
            );
            currentTarget.title = [timeOf(at, player.ticksPerSecond), ...states]
              .filter(Boolean)
              .join(' · ');
          }}
          onInput={(event) => player.seek(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}

import { useMemo } from 'preact/hooks';
import { stateColor } from '../../components/labels.js';
import { type Marker, SYMBOLS, timeOf } from './markers.js';
import type { OpenRun } from './use-open-run.js';
import type { Playback } from './use-playback.js';

export interface ScrubberProps {
  openRuns: OpenRun[];
  playback: Playback;
  markers: Marker[];
  onChoose(marker: Marker): void;
}

/** Markers of one kind merge if they are closer than this share of the run. */
const MERGE_SHARE = 0.025;
const LISTED = 6;

/** The markers must be in tick order. */
function groupNearby(markers: Marker[], lastTick: number): [Marker, ...Marker[]][] {
  const groups: [Marker, ...Marker[]][] = [];
  for (const marker of markers) {
    const last = groups.findLast(([first]) => first.kind === marker.kind);
    if (last && marker.tick - last[0].tick <= MERGE_SHARE * lastTick) last.push(marker);
    else groups.push([marker]);
  }
  return groups;
}

export function Scrubber({ openRuns, playback, markers, onChoose }: ScrubberProps) {
  const { lastTick } = playback;
  const tick = Math.floor(playback.tick);
  const share = (ticks: number) => `${Math.min(100, (100 * ticks) / Math.max(1, lastTick))}%`;
  const groups = useMemo(() => groupNearby(markers, lastTick), [markers, lastTick]);
  const bands = useMemo(() => {
    return openRuns.map(({ overview: { timeline, ticks } }, side) => (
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
  }, [openRuns]);
  return (
    <div class="scrubber">
      <div class="markers">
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
              // Each click on a group goes to its next marker.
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
            const states = openRuns.map(
              ({ overview }) => overview.timeline.findLast((change) => change.tick <= at)?.state,
            );
            currentTarget.title = [timeOf(at, playback.ticksPerSecond), ...states]
              .filter(Boolean)
              .join(' · ');
          }}
          onInput={(event) => playback.seek(event.currentTarget.valueAsNumber)}
        />
      </div>
    </div>
  );
}

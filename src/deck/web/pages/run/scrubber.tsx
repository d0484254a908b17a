import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { stateColor } from '../../components/labels.js';
import { type Marker, SYMBOLS, timeOf } from './markers.js';
import type { OpenRun } from './use-open-run.js';
import type { Playback } from './use-playback.js';

export interface ScrubberProps {
  openRuns: OpenRun[];
  playback: Playback;
  markers: Marker[];
  chosen?: Marker;
  onChoose(marker: Marker): void;
}

/** Markers in one row merge if they are closer than this many pixels, so that none hides another. */
const MERGE_PIXELS = 22;
const LISTED = 6;

/** Markers take two rows, since a run's last deaths and its findings share a place. */
const rowOf = ({ kind }: Marker) => (kind === 'death' || kind === 'fault' ? 'lower' : 'upper');

/** A group of several kinds looks like the rarer one. */
const kindOf = (group: [Marker, ...Marker[]]) =>
  (group.find(({ kind }) => kind !== 'death' && kind !== 'milestone') ?? group[0]).kind;

/** The markers must be in tick order. */
function groupNearby(markers: Marker[], withinTicks: number): [Marker, ...Marker[]][] {
  const groups: [Marker, ...Marker[]][] = [];
  for (const marker of markers) {
    const last = groups.findLast(([first]) => rowOf(first) === rowOf(marker));
    if (last && marker.tick - last[0].tick <= withinTicks) last.push(marker);
    else groups.push([marker]);
  }
  return groups;
}

export function Scrubber({ openRuns, playback, markers, chosen, onChoose }: ScrubberProps) {
  const { lastTick } = playback;
  const tick = Math.floor(playback.tick);
  const share = (ticks: number) => `${Math.min(100, (100 * ticks) / Math.max(1, lastTick))}%`;
  const row = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(innerWidth);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setWidth(row.current?.clientWidth || innerWidth));
    observer.observe(row.current as HTMLDivElement);
    return () => observer.disconnect();
  }, []);
  const groups = useMemo(
    () => groupNearby(markers, (MERGE_PIXELS * lastTick) / width),
    [markers, lastTick, width],
  );
  const bands = useMemo(() => {
    return openRuns.map(({ overview, buffer: { lastTick: ticks, filling } }, side) => (
      <div key={side} class={filling && 'unfilled'} style={{ width: share(ticks) }}>
        {filling && (
          <i style={{ width: `${(100 * filling.tick) / ticks}%`, background: 'var(--accent)' }} />
        )}
        {overview?.timeline.map(({ tick: from, state }, index, timeline) => (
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
  }, [openRuns, openRuns[0]?.buffer.filling, openRuns[1]?.buffer.filling]);
  return (
    <div class="scrubber">
      <div class="markers" ref={row}>
        {groups.map((group) => {
          const [first] = group;
          const lines = group.slice(0, LISTED).map((one) => `${one.label}, at tick ${one.tick}`);
          if (group.length > LISTED) lines.push(`and ${group.length - LISTED} more`);
          return (
            <button
              key={first.key}
              type="button"
              class={`mark ${kindOf(group)} ${rowOf(first)}`}
              tabIndex={-1}
              title={lines.join('\n')}
              aria-label={lines.join('. ')}
              style={{ left: share(first.tick) }}
              // Each click on a group goes to its next marker.
              onClick={() => onChoose(group[group.indexOf(chosen as Marker) + 1] ?? first)}
            >
              {SYMBOLS[kindOf(group)]}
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
              ({ overview }) => overview?.timeline.findLast((change) => change.tick <= at)?.state,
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

import { type Marker, SYMBOLS } from './markers.js';
import type { ScrubberProps } from './scrubber.js';

/** A milestone or a death stays written over the world for this long during playback. */
const CAPTION_SECONDS = 2;

/** The caption names the chosen marker, or else the latest, and counts the others of its tick. */
export function Caption({
  playback,
  markers,
  chosen,
}: Pick<ScrubberProps, 'playback' | 'markers' | 'chosen'>) {
  const { tick, playing, speed, ticksPerSecond } = playback;
  const lately = playing ? CAPTION_SECONDS * speed * (ticksPerSecond ?? 1) : 1;
  const isRecent = (marker: Marker) => marker.tick <= tick && tick < marker.tick + lately;
  const latest = markers.findLast((marker) => !marker.finding && isRecent(marker));
  const isChosen = chosen && isRecent(chosen) && chosen.tick >= (latest?.tick ?? 0);
  const shown = isChosen ? chosen : latest;
  if (!shown) return null;
  const together = markers.filter((marker) => marker.tick === shown.tick);
  return (
    <p class="caption">
      <i class={`mark ${shown.kind}`}>{SYMBOLS[shown.kind]}</i> {shown.label}
      {together.length > 1 &&
        ` (${together.indexOf(shown) + 1} of ${together.length} at this tick)`}
    </p>
  );
}

// These say what is missing from a run that is still being played through.
import './filling.css';
import { Meter } from '../../components/indicators.js';
import type { FrameBuffer } from './frame-buffer.js';

const figure = (tick: number) => tick.toLocaleString('en');

export function FillingNotice({ buffer: { filling, lastTick } }: { buffer: FrameBuffer }) {
  if (!filling) return null;
  return (
    <p class="filling muted">
      <Meter label="Filled in" share={filling.tick / Math.max(1, lastTick)} />
      <span>
        Filled in to tick {figure(filling.tick)} of {figure(lastTick)}. This replay is not yet
        checked against what was recorded.
      </span>
    </p>
  );
}

export function BehindNotice({ wanted, shown }: { wanted: number; shown: number }) {
  return (
    <span class="behind" role="status">
      <span class="spinner" /> Replaying to tick {figure(wanted)}. This is tick {figure(shown)}.
    </span>
  );
}

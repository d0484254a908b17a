import type { Finding } from '../motion/finding.js';
import { count } from './format-value.js';

const SHOWN_TILES = 3;

/** The result reads like `Foraging/CarryingFood` or `Fighting (12/18, +2 others)`. */
export function describeTask({ tasks, agents, between }: Finding): string {
  if (between) return between.join(' ↔ ');
  const [first, ...others] = tasks;
  if (!first) return '(no task)';
  if (first.agents === agents.length) return first.task;
  const rest = others.length > 0 ? `, +${count(others.length, 'other')}` : '';
  return `${first.task} (${first.agents}/${agents.length}${rest})`;
}

/** What began at `windowStart` may be older, since nothing before it was watched. */
export function describeSince({ sinceTick }: Finding, windowStart?: number): string {
  if (sinceTick === null) return '';
  return `since tick ${sinceTick}${sinceTick === windowStart && sinceTick > 0 ? ' or before' : ''}`;
}

export function describePlace({ kind, zone, tiles, elsewhere = [], tileKind }: Finding): string {
  const [next, ...more] = elsewhere;
  const zones = [
    describeTiles(kind, zone, tiles),
    ...(next ? [describeTiles(kind, next.zone, next.tiles)] : []),
    ...(more.length > 0 ? [`+${count(more.length, 'zone')}`] : []),
  ];
  return `${tileKind === undefined ? '' : `in ${tileKind}: `}${zones.join(', ')}`;
}

function describeTiles(kind: Finding['kind'], zone: string, tiles: Finding['tiles']): string {
  const shown = tiles
    .slice(0, tiles.length > SHOWN_TILES ? 1 : SHOWN_TILES)
    .map((tile) => `(${tile})`);
  const where =
    tiles.length > SHOWN_TILES
      ? `${tiles.length} tiles from ${shown[0]}`
      : shown.join(kind === 'oscillating' ? '↔' : ' ');
  return `${zone} ${where}`;
}

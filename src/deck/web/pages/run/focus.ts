// The focus is what the user has chosen to look at. The address holds it, beside the tick.
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Agent } from '../../../../game/contract.js';
import type { Address } from '../../address.js';
import type { Query } from '../../api.js';
import type { Marker } from './markers.js';
import type { Camera } from './paint.js';

export type CameraMode = 'whole' | 'follow' | 'free';

export interface Focus {
  mode: CameraMode;
  /** An id from the address is text, whatever the agent's own is. */
  selected?: Agent['id'];
  /** The name stands in for `selected` where an event gives no id. */
  agentName?: string;
  zone?: string;
  /** The user has panned or zoomed the large zone's camera to here. */
  view?: Camera;
  /** This names the chosen marker. Each choice is a new object, and aims the camera again. */
  mark?: { key: string };
}

function fromQuery({ camera, agent, zone, view, mark }: Address['query']): Focus {
  const [x = Number.NaN, y = Number.NaN, scale = 0] = view?.split('_').map(Number) ?? [];
  return {
    mode: camera === 'follow' || camera === 'free' ? camera : 'whole',
    selected: agent,
    zone,
    view: Number.isFinite(x + y + scale) && scale > 0 ? { x, y, scale } : undefined,
    mark: mark === undefined ? undefined : { key: mark },
  };
}

export function toQuery({ mode, selected, zone, view, mark }: Focus): Query {
  return {
    mark: mark?.key,
    zone,
    agent: selected,
    camera: mode === 'whole' ? undefined : mode,
    view: view && [view.x, view.y, view.scale].join('_'),
  };
}

/** A view is kept short for the address, which then gives back exactly what was shown. */
export function toView({ x, y, scale }: Camera): Camera {
  const round = (value: number) => Number(value.toFixed(3));
  return { x: round(x), y: round(y), scale: round(scale) };
}

export function useFocus(query: Address['query']) {
  const [focus, setFocus] = useState(() => fromQuery(query));
  useLayoutEffect(() => setFocus(fromQuery(query)), [query]);
  return [focus, setFocus] as const;
}

export function focusOn({ key, finding, agentName }: Marker, before: Focus): Focus {
  const mark = { key };
  if (finding) return { mode: 'free', selected: finding.agents[0], mark };
  return agentName ? { mode: 'follow', agentName, mark } : { ...before, mark };
}

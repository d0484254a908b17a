import { zoneOf } from '../../../motion/agent-match.js';
import type { ObservedRun, Observer } from '../../../play/observer.js';
import { TelemetryLog } from '../../../play/telemetry.js';
import { everyTicks } from './collectors.js';

/** These must only read the world. So must `save`, which is tested by a trial that takes no hashes. */
export const READ_HOOKS = ['fingerprint', 'agents', 'zones', 'terrain', 'metrics'] as const;
export type ReadHook = (typeof READ_HOOKS)[number];

const TILES_PER_SIDE = 16;

export function callHooks({ hooks, every }: { hooks: ReadHook[]; every: number }) {
  return { onTick: everyTicks(every, (run) => callEach(run, hooks)) } satisfies Observer;
}

export function callEach(run: ObservedRun, hooks: ReadHook[]): void {
  for (const hook of hooks) {
    if (hook === 'fingerprint') run.checkpointHash();
    else if (hook === 'metrics') new TelemetryLog().noteMetrics(run.read.metrics(), run.tick);
    else if (hook === 'terrain') readTerrain(run, hooks);
    else run.read[hook]();
  }
}

/** Only `hooks` are asked for zones, since any other hook may be known to fail. */
function readTerrain(run: ObservedRun, hooks: ReadHook[]): void {
  const zones = new Set([
    ...(hooks.includes('zones') ? run.read.zones() : []),
    ...(hooks.includes('agents') ? run.read.agents().map(zoneOf) : []),
  ]);
  if (!run.has('zones') && !run.has('agents')) zones.add('main');
  for (const zone of zones) {
    const terrain = run.read.terrain(zone);
    if (!terrain) continue;
    const [left, top] = terrain.origin;
    for (const y of spread(terrain.height))
      for (const x of spread(terrain.width)) terrain.tileAt(left + x, top + y);
  }
}

/** The indexes include the first and the last, where an off-by-one error shows. */
function spread(size: number): number[] {
  const length = Math.min(size, TILES_PER_SIDE);
  return Array.from({ length }, (_, at) => Math.round((at * (size - 1)) / (length - 1 || 1)));
}

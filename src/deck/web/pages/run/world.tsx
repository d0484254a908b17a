// The zone in focus is drawn large, and the others small.
import type { Agent } from '../../../../game/contract.js';
import type { Finding } from '../../../../motion/finding.js';
import type { TerrainImage } from '../../../../play/frames.js';
import { shorten } from '../../../../views/format-value.js';
import { Empty, Loading } from '../../components/notices.js';
import { tileColors, type ZoneDrawing } from './paint.js';
import type { Scene } from './scene.js';
import type { OpenRun } from './use-open-run.js';
import { type CameraMode, ZoneCanvas } from './zone-canvas.js';

/** The focus is what the user has chosen to look at. */
export interface Focus {
  mode: CameraMode;
  selected?: Agent['id'];
  /** The name stands in for `selected` where an event gives no id. */
  agentName?: string;
  finding?: Finding;
  zone?: string;
}

interface WorldProps extends Pick<ZoneDrawing, 'colorOf'> {
  openRun: OpenRun;
  scene: Scene;
  layers: { trails: boolean; heat: boolean };
  focus: Focus;
  onFocus(change: Partial<Focus>): void;
}

export function World({ openRun, scene, layers, colorOf, focus, onFocus }: WorldProps) {
  const { buffer, overview } = openRun;
  const { frame, agents } = scene;
  if (!frame) return buffer.error ? null : <Loading what="Replaying to this tick" />;
  const { finding, selected, mode } = focus;
  const now = [...Object.keys(frame.terrain), ...agents.map(({ zone }) => zone as string)];
  // A few zones keep their places while they are empty. Many would crowd the others out.
  const zones = [...new Set([...(overview.zones.length <= 5 ? overview.zones : []), ...now])];
  if (zones.length === 0)
    return <Empty title="Nothing to draw">There is no agent and no terrain at this tick.</Empty>;
  const followed = mode === 'follow' ? agents.find(({ id }) => id === selected) : undefined;
  const large = [followed?.zone, focus.zone, finding?.zone, zones[0]].find(
    (zone) => zone !== undefined && zones.includes(zone),
  );
  const places = finding ? [finding, ...(finding.elsewhere ?? [])] : [];
  const terrainOf = (zone = '') => buffer.terrains[frame.terrain[zone] ?? ''];
  return (
    <>
      <div
        class={zones.length > 1 ? 'zones several' : 'zones'}
        style={{ '--others': zones.length - 1 }}
      >
        {zones.map((zone) => (
          <ZoneCanvas
            key={zone}
            large={zone === large}
            mode={mode}
            aim={finding}
            onMode={(to) => onFocus({ mode: to, zone: large })}
            onSelect={(id) => onFocus({ selected: id })}
            onEnlarge={
              zones.length > 1
                ? () => onFocus({ zone, mode: followed && followed.zone !== zone ? 'whole' : mode })
                : undefined
            }
            drawing={{
              zone,
              scene,
              colorOf,
              selected,
              terrain: terrainOf(zone),
              heat:
                layers.heat && Object.hasOwn(overview.heat, zone) ? overview.heat[zone] : undefined,
              trails: layers.trails,
              findingTiles: places.find((place) => place.zone === zone)?.tiles ?? [],
              findingAgents: finding?.agents ?? [],
            }}
          />
        ))}
      </div>
      <TileKey terrain={terrainOf(large)} />
    </>
  );
}

const KEYED_KINDS = 12;

function TileKey({ terrain }: { terrain: TerrainImage | undefined }) {
  if (!terrain) return null;
  const colors = tileColors(terrain);
  const more = terrain.kinds.length - KEYED_KINDS;
  return (
    <ul class="tile-key muted" aria-label="Tiles">
      {terrain.kinds.slice(0, KEYED_KINDS).map((kind, index) => (
        <li key={kind}>
          <i style={{ backgroundColor: colors[index] }} /> {shorten(kind, 20)}
        </li>
      ))}
      {more > 0 && <li>and {more} more</li>}
    </ul>
  );
}

// The zone in focus is drawn large, and the others small.
import type { Finding } from '../../../../motion/finding.js';
import type { TerrainImage } from '../../../../play/frames.js';
import { shorten } from '../../../../views/format-value.js';
import { Empty, Loading } from '../../components/notices.js';
import { type Focus, toView } from './focus.js';
import { tileColors, type ZoneDrawing } from './paint.js';
import type { Scene } from './scene.js';
import type { OpenRun } from './use-open-run.js';
import { ZoneCanvas } from './zone-canvas.js';

interface WorldProps extends Pick<ZoneDrawing, 'colorOf'> {
  openRun: OpenRun;
  scene: Scene;
  layers: { trails: boolean; heat: boolean };
  focus: Focus;
  /** This finding is the chosen one, and `findings` are all those at this tick. */
  finding: Finding | undefined;
  findings: Finding[];
  onFocus(change: Partial<Focus>): void;
}

const tilesIn = (zone: string, findings: Finding[]) =>
  findings
    .flatMap((finding) => [finding, ...(finding.elsewhere ?? [])])
    .flatMap((place) => (place.zone === zone ? place.tiles : []));

export function World(props: WorldProps) {
  const { openRun, scene, layers, colorOf, focus, finding, findings, onFocus } = props;
  const { buffer, overview } = openRun;
  const { frame, agents } = scene;
  if (!frame) return buffer.error ? null : <Loading what="Replaying to this tick" />;
  const { selected, mode } = focus;
  const known = buffer.outline.zones;
  const now = [...Object.keys(frame.terrain), ...agents.map(({ zone }) => zone as string)];
  // A few zones keep their places while they are empty. Many would crowd the others out.
  const zones = [...new Set([...(known.length <= 5 ? known : []), ...now])];
  if (zones.length === 0)
    return <Empty title="Nothing to draw">There is no agent and no terrain at this tick.</Empty>;
  const followed = mode === 'follow' ? agents.find(({ id }) => id === selected) : undefined;
  const large = [followed?.zone, focus.zone, finding?.zone, zones[0]].find(
    (zone) => zone !== undefined && zones.includes(zone),
  );
  const others = findings.filter((other) => other !== finding);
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
            aim={finding && focus.mark}
            placed={zone === large ? focus.view : undefined}
            onMove={(to, camera) =>
              onFocus({ mode: to, zone: large, ...(zone === large && { view: toView(camera) }) })
            }
            onSelect={(id) => onFocus({ selected: id })}
            onEnlarge={
              zones.length > 1
                ? () =>
                    onFocus({
                      zone,
                      view: zone === large ? focus.view : undefined,
                      mode: followed && followed.zone !== zone ? 'whole' : mode,
                    })
                : undefined
            }
            drawing={{
              zone,
              scene,
              colorOf,
              selected,
              terrain: terrainOf(zone),
              heat:
                layers.heat && overview && Object.hasOwn(overview.heat, zone)
                  ? overview.heat[zone]
                  : undefined,
              trails: layers.trails,
              findingTiles: tilesIn(zone, finding ? [finding] : []),
              otherFindingTiles: tilesIn(zone, others),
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

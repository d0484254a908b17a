import type { Tile } from '../../../../motion/finding.js';
import type { Camera, ZoneDrawing } from './paint.js';
import type { Point } from './scene.js';

export const FOLLOW_SCALE = 26;

// A crowd's trails have more points than a call takes arguments.
const least = (values: number[]) => values.reduce((a, b) => Math.min(a, b));
const most = (values: number[]) => values.reduce((a, b) => Math.max(a, b));

function boundingBox(points: Point[]): DOMRect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, top] = [least(xs), least(ys)];
  return new DOMRect(left, top, most(xs) - left, most(ys) - top);
}

function fit(canvas: HTMLCanvasElement, box: DOMRect, margin: number): Camera {
  const scale = Math.min(
    canvas.clientWidth / (box.width + margin),
    canvas.clientHeight / (box.height + margin),
  );
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, scale };
}

/** Frames the terrain, or else every place where an agent has been seen. */
export function wholeView(
  canvas: HTMLCanvasElement,
  { terrain, scene, zone }: ZoneDrawing,
  seen: DOMRect[],
): Camera {
  const [left, top] = terrain?.origin ?? [0, 0];
  const corners = terrain
    ? [
        { x: left, y: top },
        { x: left + terrain.width, y: top + terrain.height },
      ]
    : [
        ...[scene.agents, ...scene.past].flat().filter((agent) => agent.zone === zone),
        ...seen.flatMap((box) => [box, { x: box.right, y: box.bottom }]),
      ];
  if (corners.length === 0) return { x: 0, y: 0, scale: FOLLOW_SCALE };
  seen[0] = boundingBox(corners);
  return fit(canvas, seen[0], terrain ? 0 : 4);
}

export function zoomToTiles(canvas: HTMLCanvasElement, tiles: Tile[], whole: Camera): Camera {
  const box = boundingBox(tiles.map(([x, y]) => ({ x: x + 0.5, y: y + 0.5 })));
  const camera = fit(canvas, box, 6);
  return { ...camera, scale: Math.min(camera.scale, Math.max(FOLLOW_SCALE, whole.scale)) };
}

/** Moves a camera as little as it takes to show no void beyond the map's edge. */
export function clampToTerrain(
  canvas: HTMLCanvasElement,
  camera: Camera,
  { terrain }: ZoneDrawing,
): Camera {
  if (!terrain) return camera;
  const { x, y, scale } = camera;
  const [left, top] = terrain.origin ?? [0, 0];
  const within = (at: number, tiles: number, pixels: number) => {
    // An agent that has left the map is still followed.
    if (at < 0 || at > tiles) return at;
    const half = Math.min(tiles, pixels / scale) / 2;
    return Math.max(half, Math.min(tiles - half, at));
  };
  return {
    x: left + within(x - left, terrain.width, canvas.clientWidth),
    y: top + within(y - top, terrain.height, canvas.clientHeight),
    scale,
  };
}

import type { TargetedMouseEvent } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Agent } from '../../../../game/contract.js';
import { type Camera, type Picture, paint, radiusOf } from './paint.js';
import type { Point } from './scene.js';

export type CameraMode = 'whole' | 'follow' | 'free';

interface StageProps {
  picture: Picture;
  mode: CameraMode;
  /** Whether to write the zone's name on it. */
  named: boolean;
  onMode(mode: CameraMode): void;
  onSelect(id: Agent['id'] | undefined): void;
}

const FOLLOW_SCALE = 26;
const PAN_KEYS: Record<string, Point> = {
  a: { x: -1, y: 0 },
  d: { x: 1, y: 0 },
  w: { x: 0, y: -1 },
  s: { x: 0, y: 1 },
};
const ZOOM_KEYS: Record<string, number> = { '+': 1.25, '=': 1.25, '-': 0.8 };

/** The terrain, or else every place where an agent has been seen. */
function wholeView(
  canvas: HTMLCanvasElement,
  { terrain, scene, zone }: Picture,
  seen: DOMRect[],
): Camera {
  const corners = terrain
    ? [
        { x: 0, y: 0 },
        { x: terrain.width, y: terrain.height },
      ]
    : [
        ...scene.agents.filter((agent) => agent.zone === zone),
        ...seen.flatMap((box) => [box, { x: box.right, y: box.bottom }]),
      ];
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const box = new DOMRect(left, top, Math.max(...xs) - left, Math.max(...ys) - top);
  if (corners.length === 0) return { x: 0, y: 0, scale: FOLLOW_SCALE };
  seen[0] = box;
  const margin = terrain ? 0 : 4;
  const scale = Math.min(
    canvas.clientWidth / (box.width + margin),
    canvas.clientHeight / (box.height + margin),
  );
  return { x: left + box.width / 2, y: top + box.height / 2, scale };
}

/** One zone, which can be dragged, zoomed and clicked. */
export function Stage({ picture, mode, named, onMode, onSelect }: StageProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const view = useRef({
    camera: { x: 0, y: 0, scale: 0 },
    zoom: 0,
    dragged: 0,
    seen: [] as DOMRect[],
  }).current;
  const [, redraw] = useState(0);
  const refresh = () => redraw((count) => count + 1);
  const here = picture.scene.agents.filter(({ zone }) => zone === picture.zone);

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const whole = wholeView(element, picture, view.seen);
    const followed = mode === 'follow' && here.find(({ id }) => id === picture.selected);
    if (followed)
      view.camera = {
        x: followed.x,
        y: followed.y,
        scale: view.zoom || Math.max(FOLLOW_SCALE, whole.scale),
      };
    else if (mode !== 'free' || view.camera.scale === 0) view.camera = whole;
    paint(element, view.camera, picture);
  });
  useEffect(() => {
    const observer = new ResizeObserver(refresh);
    observer.observe(canvas.current as HTMLCanvasElement);
    return () => observer.disconnect();
  }, []);

  const pan = (by: Point) => {
    const { x, y, scale } = view.camera;
    view.camera = { x: x + by.x / scale, y: y + by.y / scale, scale };
    onMode('free');
    refresh();
  };
  const zoom = (factor: number) => {
    view.zoom = Math.max(0.05, Math.min(160, view.camera.scale * factor));
    view.camera = { ...view.camera, scale: view.zoom };
    if (mode === 'whole') onMode('free');
    refresh();
  };
  const select = ({ offsetX, offsetY, currentTarget }: TargetedMouseEvent<HTMLCanvasElement>) => {
    if (view.dragged > 4) return;
    const { x, y, scale } = view.camera;
    const at = {
      x: x + (offsetX - currentTarget.clientWidth / 2) / scale,
      y: y + (offsetY - currentTarget.clientHeight / 2) / scale,
    };
    const away = (agent: Agent) => Math.hypot(agent.x - at.x, agent.y - at.y);
    const [nearest] = here.toSorted((a, b) => away(a) - away(b));
    onSelect(nearest && away(nearest) <= radiusOf(1 / scale) + 10 / scale ? nearest.id : undefined);
  };
  const { terrain } = picture;
  return (
    <figure
      class="stage"
      style={{ aspectRatio: terrain ? `${terrain.width} / ${terrain.height}` : '16 / 9' }}
    >
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label={`${picture.zone}, with ${here.length} agents. W, A, S and D move the camera, and plus and minus zoom.`}
        onPointerDown={(event) => {
          view.dragged = 0;
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        onPointerMove={({ buttons, movementX, movementY }) => {
          if (buttons !== 1) return;
          view.dragged += Math.hypot(movementX, movementY);
          if (view.dragged > 4) pan({ x: -movementX, y: -movementY });
        }}
        onClick={select}
        onWheel={(event) => {
          // Until the map is chosen, the wheel scrolls the page.
          if (document.activeElement !== event.currentTarget && !event.ctrlKey) return;
          event.preventDefault();
          zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15);
        }}
        onKeyDown={({ key }) => {
          const [way, factor] = [PAN_KEYS[key], ZOOM_KEYS[key]];
          if (way) pan({ x: 40 * way.x, y: 40 * way.y });
          else if (factor) zoom(factor);
        }}
      />
      {named && <figcaption>{picture.zone}</figcaption>}
    </figure>
  );
}

import type { TargetedMouseEvent } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Agent } from '../../../../game/contract.js';
import { clampToTerrain, FOLLOW_SCALE, wholeView, zoomToTiles } from './camera.js';
import type { CameraMode } from './focus.js';
import { type Camera, paint, radiusOf, type ZoneDrawing } from './paint.js';
import type { Point } from './scene.js';

interface ZoneCanvasProps {
  drawing: ZoneDrawing;
  mode: CameraMode;
  large: boolean;
  /** Whenever this changes, the camera goes to the finding's tiles. */
  aim: object | undefined;
  /** Whenever this changes, the camera goes there. */
  placed: Camera | undefined;
  /** It is set only where there are other zones. */
  onEnlarge: (() => void) | undefined;
  onMove(mode: CameraMode, camera: Camera): void;
  onSelect(id: Agent['id'] | undefined): void;
}

const PAN_KEYS: Record<string, Point> = {
  a: { x: -1, y: 0 },
  d: { x: 1, y: 0 },
  w: { x: 0, y: -1 },
  s: { x: 0, y: 1 },
};
const ZOOM_KEYS: Record<string, number> = { '+': 1.25, '=': 1.25, '-': 0.8 };

export function ZoneCanvas({
  drawing,
  mode,
  large,
  aim,
  placed,
  onEnlarge,
  onMove,
  onSelect,
}: ZoneCanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const view = useRef({
    camera: { x: 0, y: 0, scale: 0 },
    zoom: 0,
    dragged: 0,
    /** A free camera that has not been moved still shows the whole zone. */
    moved: false,
    aim: undefined as object | undefined,
    placed: undefined as Camera | undefined,
    seen: [] as DOMRect[],
  }).current;
  const [, redraw] = useState(0);
  const refresh = () => redraw((count) => count + 1);
  const here = drawing.scene.agents.filter(({ zone }) => zone === drawing.zone);

  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    const whole = wholeView(element, drawing, view.seen);
    const followed = mode === 'follow' && here.find(({ id }) => id === drawing.selected);
    const isAimed = aim !== undefined && aim !== view.aim && !placed;
    if (placed && placed !== view.placed)
      Object.assign(view, { camera: placed, zoom: placed.scale, moved: true });
    Object.assign(view, { aim, placed });
    if (isAimed || mode !== 'free')
      view.moved = isAimed ? drawing.findingTiles.length > 0 : Boolean(followed);
    if (followed)
      view.camera = {
        x: followed.x,
        y: followed.y,
        scale: view.zoom || Math.max(FOLLOW_SCALE, whole.scale),
      };
    else if (!view.moved) view.camera = whole;
    else if (isAimed) view.camera = zoomToTiles(element, drawing.findingTiles, whole);
    if (followed || isAimed) view.camera = clampToTerrain(element, view.camera, drawing);
    paint(element, view.camera, drawing);
  });
  useEffect(() => {
    const observer = new ResizeObserver(refresh);
    observer.observe(canvas.current as HTMLCanvasElement);
    return () => observer.disconnect();
  }, []);

  const pan = (by: Point) => {
    const { x, y, scale } = view.camera;
    view.camera = { x: x + by.x / scale, y: y + by.y / scale, scale };
    view.moved = true;
    onMove('free', view.camera);
    refresh();
  };
  const zoom = (factor: number) => {
    view.zoom = Math.max(0.05, Math.min(160, view.camera.scale * factor));
    view.camera = { ...view.camera, scale: view.zoom };
    view.moved = true;
    onMove(mode === 'whole' ? 'free' : mode, view.camera);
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
  const { terrain } = drawing;
  return (
    <figure
      class={large ? 'zone-canvas large' : 'zone-canvas'}
      style={{ aspectRatio: terrain ? `${terrain.width} / ${terrain.height}` : '16 / 9' }}
    >
      <canvas
        ref={canvas}
        tabIndex={0}
        aria-label={`${drawing.zone}, with ${here.length} agents. W, A, S and D move the camera, and plus and minus zoom.`}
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
      {onEnlarge && (
        <figcaption>
          <button
            type="button"
            aria-pressed={large}
            title="Make this zone the large one"
            onClick={onEnlarge}
          >
            {drawing.zone}
          </button>
        </figcaption>
      )}
    </figure>
  );
}

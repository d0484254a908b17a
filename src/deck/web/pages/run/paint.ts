// The canvas is dark in both themes, since a game brings its own colours.
import type { Agent } from '../../../../game/contract.js';
import type { Tile } from '../../../../motion/finding.js';
import type { TerrainImage } from '../../../../play/frames.js';
import { palette } from '../../components/labels.js';
import { MAX_STEP_TILES, type Point, type Scene } from './scene.js';

/** The point is at the canvas's middle, and `scale` is in pixels to a tile. */
export interface Camera extends Point {
  scale: number;
}

export interface ZoneDrawing {
  zone: string;
  scene: Scene;
  terrain: TerrainImage | undefined;
  heat: [x: number, y: number, count: number][] | undefined;
  trails: boolean;
  selected: Agent['id'] | undefined;
  findingTiles: Tile[];
  findingAgents: Agent['id'][];
  /** The other findings of this tick are only outlined. */
  otherFindingTiles: Tile[];
  colorOf(agent: Agent): string;
}

type Context2D = CanvasRenderingContext2D;

const BACKGROUND = '#14161c';
const HIGHLIGHT = '#ffd400';
const OPEN_COLORS = ['#9aa0ab', '#7d9c78', '#b9a577', '#6f93b3', '#b08686', '#9887b0'];
const BLOCKED_COLORS = ['#2b2f3a', '#40372f', '#2d3d45'];
const BAR_COLORS: Record<string, string> = {
  health: '#43d17f',
  mana: '#58a6ff',
  rage: '#ff6b6b',
  energy: '#ffd05c',
};
const TEAM_COLORS = ['#2f7bff', '#f0503c', '#b14cf0', '#00b3a4', '#ff9f1c', '#f15bb5', '#8ac926'];

/** Teams get their colours in the order in which the run meets them, wherever it is opened. */
export function teamColors(known: string[]): (agent: Pick<Agent, 'team'>) => string {
  const colorOf = palette(TEAM_COLORS, known);
  return ({ team = '' }) => colorOf(team);
}

/** Returns a colour for each of `kinds`: the game's own if it is valid, or else one of ours. */
export function tileColors({ kinds, blocked, colors }: TerrainImage): string[] {
  const open = kinds.filter((kind) => !blocked.includes(kind)).sort();
  return kinds.map((kind) => {
    if (Object.hasOwn(colors, kind) && CSS.supports('color', colors[kind] as string))
      return colors[kind];
    return blocked.includes(kind)
      ? BLOCKED_COLORS[blocked.indexOf(kind) % BLOCKED_COLORS.length]
      : OPEN_COLORS[open.indexOf(kind) % OPEN_COLORS.length];
  }) as string[];
}

const bitmaps = new WeakMap<TerrainImage, OffscreenCanvas>();

/** The bitmap has one pixel for each tile. */
function bitmapOf(terrain: TerrainImage): OffscreenCanvas {
  const known = bitmaps.get(terrain);
  if (known) return known;
  const { width, height, runs } = terrain;
  const bitmap = new OffscreenCanvas(width, height);
  const ctx = bitmap.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const colors = tileColors(terrain);
  for (let index = 0, tile = 0; index < runs.length; index += 2) {
    ctx.fillStyle = colors[runs[index] as number] as string;
    for (let left = runs[index + 1] as number; left > 0; ) {
      const length = Math.min(left, width - (tile % width));
      ctx.fillRect(tile % width, Math.floor(tile / width), length, 1);
      tile += length;
      left -= length;
    }
  }
  bitmaps.set(terrain, bitmap);
  return bitmap;
}

export function paint(canvas: HTMLCanvasElement, camera: Camera, drawing: ZoneDrawing): void {
  const ctx = canvas.getContext('2d') as CanvasRenderingContext2D;
  const { clientWidth, clientHeight } = canvas;
  [canvas.width, canvas.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
  ctx.fillStyle = BACKGROUND;
  ctx.fillRect(0, 0, canvas.width, canvas.height);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.translate(clientWidth / 2, clientHeight / 2);
  ctx.scale(camera.scale, camera.scale);
  ctx.translate(-camera.x, -camera.y);
  const pixel = 1 / camera.scale;
  ctx.imageSmoothingEnabled = false;
  if (drawing.terrain?.runs.length) paintTerrain(ctx, drawing.terrain, pixel);
  if (drawing.heat) paintHeat(ctx, drawing.heat);
  ctx.strokeStyle = HIGHLIGHT;
  ctx.lineWidth = 1.5 * pixel;
  // An agent fills most of its tile, and would hide a mark of the tile's own size.
  for (const [x, y] of drawing.otherFindingTiles)
    ctx.strokeRect(x - 2 * pixel, y - 2 * pixel, 1 + 4 * pixel, 1 + 4 * pixel);
  ctx.lineWidth = 2 * pixel;
  ctx.fillStyle = `${HIGHLIGHT}44`;
  for (const [x, y] of drawing.findingTiles) {
    ctx.fillRect(x, y, 1, 1);
    ctx.strokeRect(x, y, 1, 1);
  }
  const here = drawing.scene.agents.filter(({ zone }) => zone === drawing.zone);
  if (drawing.trails) paintTrails(ctx, drawing, here, pixel);
  // A game lists its leading agents first, so they go on top.
  for (const agent of here.toReversed()) paintAgent(ctx, agent, drawing, pixel);
  if (camera.scale >= 16) paintStackCounts(ctx, here, pixel);
  const selected = here.find(({ id }) => id === drawing.selected);
  if (selected) paintLabel(ctx, selected, pixel);
}

function paintTerrain(ctx: Context2D, terrain: TerrainImage, pixel: number): void {
  const { width, height, origin: [left, top] = [0, 0] } = terrain;
  ctx.drawImage(bitmapOf(terrain), left, top);
  if (pixel > 1 / 9) return;
  ctx.fillStyle = '#00000014';
  for (let x = 1; x < width; x++) ctx.fillRect(left + x, top, pixel, height);
  for (let y = 1; y < height; y++) ctx.fillRect(left, top + y, width, pixel);
}

function paintHeat(ctx: Context2D, heat: NonNullable<ZoneDrawing['heat']>): void {
  const hottest = heat.reduce((most, [, , count]) => Math.max(most, count), 1);
  for (const [x, y, count] of heat) {
    const share = Math.log(1 + count) / Math.log(1 + hottest);
    ctx.fillStyle = `hsl(${55 - 55 * share} 100% 52% / ${0.2 + 0.7 * share})`;
    ctx.fillRect(x, y, 1, 1);
  }
}

function paintTrails(
  ctx: Context2D,
  { scene, colorOf }: ZoneDrawing,
  here: Agent[],
  pixel: number,
): void {
  const heads = new Map(here.map((agent) => [agent.id, agent]));
  ctx.lineCap = 'round';
  ctx.lineWidth = Math.max(1.5 * pixel, 0.14);
  for (const [age, agents] of scene.past.toReversed().entries()) {
    ctx.globalAlpha = 0.75 * (1 - age / scene.past.length);
    for (const agent of agents) {
      const head = heads.get(agent.id);
      const away =
        head?.zone === agent.zone && head
          ? Math.hypot(head.x - agent.x, head.y - agent.y)
          : Infinity;
      if (away > MAX_STEP_TILES) heads.delete(agent.id);
      if (!head || away === 0 || away > MAX_STEP_TILES) continue;
      ctx.strokeStyle = colorOf(head);
      ctx.beginPath();
      ctx.moveTo(head.x, head.y);
      ctx.lineTo(agent.x, agent.y);
      ctx.stroke();
      heads.set(agent.id, { ...agent, team: head.team });
    }
  }
  ctx.globalAlpha = 1;
}

export const radiusOf = (pixel: number) => Math.max(0.4, 3 * pixel);

function paintAgent(ctx: Context2D, agent: Agent, drawing: ZoneDrawing, pixel: number): void {
  const { x, y, bars = {} } = agent;
  const radius = radiusOf(pixel);
  const dead = bars.health === 0;
  const ring =
    agent.id === drawing.selected ? '#fff' : drawing.findingAgents.includes(agent.id) && HIGHLIGHT;
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fillStyle = dead ? BACKGROUND : drawing.colorOf(agent);
  ctx.fill();
  ctx.lineWidth = (ring ? 2.5 : 1) * pixel;
  ctx.strokeStyle = ring || '#000b';
  ctx.stroke();
  if (dead) {
    const arm = radius / 2;
    ctx.beginPath();
    for (const lean of [arm, -arm]) {
      ctx.moveTo(x - arm, y - lean);
      ctx.lineTo(x + arm, y + lean);
    }
    ctx.lineWidth = radius / 3;
    ctx.strokeStyle = drawing.colorOf(agent);
    ctx.stroke();
  }
  // Full bars on a crowd would be noise.
  if (pixel > 1 / 12 || Object.values(bars).every((share) => share >= 1) || dead) return;
  for (const [row, [name, share]] of Object.entries(bars).slice(0, 3).toReversed().entries()) {
    const top = y - radius - (row + 1) * 3.5 * pixel - pixel;
    ctx.fillStyle = '#000a';
    ctx.fillRect(x - 0.45, top, 0.9, 3 * pixel);
    ctx.fillStyle = Object.hasOwn(BAR_COLORS, name) ? (BAR_COLORS[name] as string) : '#d9d4ff';
    ctx.fillRect(x - 0.45, top, 0.9 * Math.max(0, Math.min(1, share)), 3 * pixel);
  }
}

/** Agents on one spot would look like one. */
function paintStackCounts(ctx: Context2D, here: Agent[], pixel: number): void {
  const stacks = new Map<string, Point & { size: number }>();
  for (const { x, y } of here) {
    const spot = `${Math.round(2 * x)},${Math.round(2 * y)}`;
    stacks.set(spot, { x, y, size: (stacks.get(spot)?.size ?? 0) + 1 });
  }
  for (const { x, y, size } of stacks.values()) {
    if (size < 3) continue;
    ctx.save();
    ctx.translate(x, y);
    ctx.scale(pixel, pixel);
    ctx.font = '700 11px system-ui, sans-serif';
    ctx.textAlign = 'center';
    ctx.fillStyle = '#fff';
    ctx.fillText(String(size), 0, 4);
    ctx.restore();
  }
}

function paintLabel(ctx: Context2D, { x, y, id, name, task }: Agent, pixel: number): void {
  const text = [name ?? `#${id}`, task].filter(Boolean).join(' · ').slice(0, 60);
  ctx.translate(x, y + radiusOf(pixel));
  ctx.scale(pixel, pixel);
  ctx.font = '600 12px system-ui, sans-serif';
  const { width } = ctx.measureText(text);
  ctx.beginPath();
  ctx.roundRect(-width / 2 - 7, 7, width + 14, 21, 6);
  ctx.fillStyle = '#0b0c10dd';
  ctx.fill();
  ctx.fillStyle = '#fff';
  ctx.fillText(text, -width / 2, 22);
}

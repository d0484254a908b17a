// Draws one zone on a canvas. The stage is dark in both themes, since a game brings its own colours.
import type { Agent } from '../../../../game/contract.js';
import type { Tile } from '../../../../motion/finding.js';
import type { TerrainImage } from '../../../../play/frames.js';
import { MAX_GLIDE, type Point, type Scene } from './scene.js';

/** The tile at the canvas's middle, and pixels to a tile. */
export interface Camera extends Point {
  scale: number;
}

export interface Picture {
  zone: string;
  scene: Scene;
  terrain: TerrainImage | undefined;
  heat: [x: number, y: number, count: number][] | undefined;
  trails: boolean;
  selected: Agent['id'] | undefined;
  /** The tiles of the finding that was chosen. */
  marked: Tile[];
  /** Its agents. */
  ringed: Agent['id'][];
  colorOf(agent: Agent): string;
}

const STAGE = '#14161c';
const MARK = '#ffd400';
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
  const teams = [...new Set(known)];
  return ({ team = '' }) => {
    if (!teams.includes(team)) teams.push(team);
    return TEAM_COLORS[teams.indexOf(team) % TEAM_COLORS.length] as string;
  };
}

/** In the order of `kinds`: the game's own where that is a colour, and otherwise one of ours. */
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

/** One pixel to a tile. */
function bitmapOf(terrain: TerrainImage): OffscreenCanvas {
  const known = bitmaps.get(terrain);
  if (known) return known;
  const { width, height, runs } = terrain;
  const bitmap = new OffscreenCanvas(width, height);
  const pen = bitmap.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const colors = tileColors(terrain);
  for (let index = 0, tile = 0; index < runs.length; index += 2) {
    pen.fillStyle = colors[runs[index] as number] as string;
    for (let left = runs[index + 1] as number; left > 0; ) {
      const length = Math.min(left, width - (tile % width));
      pen.fillRect(tile % width, Math.floor(tile / width), length, 1);
      tile += length;
      left -= length;
    }
  }
  bitmaps.set(terrain, bitmap);
  return bitmap;
}

export function paint(canvas: HTMLCanvasElement, camera: Camera, picture: Picture): void {
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  const { clientWidth, clientHeight } = canvas;
  [canvas.width, canvas.height] = [clientWidth * devicePixelRatio, clientHeight * devicePixelRatio];
  pen.fillStyle = STAGE;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(clientWidth / 2, clientHeight / 2);
  pen.scale(camera.scale, camera.scale);
  pen.translate(-camera.x, -camera.y);
  const pixel = 1 / camera.scale;
  pen.imageSmoothingEnabled = false;
  if (picture.terrain?.runs.length) paintTerrain(pen, picture.terrain, pixel);
  if (picture.heat) paintHeat(pen, picture.heat);
  pen.lineWidth = 2 * pixel;
  pen.strokeStyle = MARK;
  pen.fillStyle = `${MARK}44`;
  for (const [x, y] of picture.marked) {
    pen.fillRect(x, y, 1, 1);
    pen.strokeRect(x, y, 1, 1);
  }
  const here = picture.scene.agents.filter(({ zone }) => zone === picture.zone);
  if (picture.trails) paintTrails(pen, picture, here, pixel);
  // A game lists its leading agents first, so they go on top.
  for (const agent of here.toReversed()) paintAgent(pen, agent, picture, pixel);
  if (camera.scale >= 16) paintPiles(pen, here, pixel);
  const selected = here.find(({ id }) => id === picture.selected);
  if (selected) paintLabel(pen, selected, pixel);
}

function paintTerrain(pen: CanvasRenderingContext2D, terrain: TerrainImage, pixel: number): void {
  const { width, height } = terrain;
  pen.drawImage(bitmapOf(terrain), 0, 0);
  if (pixel > 1 / 9) return;
  pen.fillStyle = '#00000014';
  for (let x = 1; x < width; x++) pen.fillRect(x, 0, pixel, height);
  for (let y = 1; y < height; y++) pen.fillRect(0, y, width, pixel);
}

function paintHeat(pen: CanvasRenderingContext2D, heat: NonNullable<Picture['heat']>): void {
  const hottest = heat.reduce((most, [, , count]) => Math.max(most, count), 1);
  for (const [x, y, count] of heat) {
    const share = Math.log(1 + count) / Math.log(1 + hottest);
    pen.fillStyle = `hsl(${55 - 55 * share} 100% 52% / ${0.2 + 0.7 * share})`;
    pen.fillRect(x, y, 1, 1);
  }
}

function paintTrails(
  pen: CanvasRenderingContext2D,
  { scene, colorOf }: Picture,
  here: Agent[],
  pixel: number,
): void {
  const heads = new Map(here.map((agent) => [agent.id, agent]));
  pen.lineCap = 'round';
  pen.lineWidth = Math.max(1.5 * pixel, 0.14);
  for (const [age, agents] of scene.past.toReversed().entries()) {
    pen.globalAlpha = 0.75 * (1 - age / scene.past.length);
    for (const agent of agents) {
      const head = heads.get(agent.id);
      const away =
        head?.zone === agent.zone && head
          ? Math.hypot(head.x - agent.x, head.y - agent.y)
          : Infinity;
      if (away > MAX_GLIDE) heads.delete(agent.id);
      if (!head || away === 0 || away > MAX_GLIDE) continue;
      pen.strokeStyle = colorOf(head);
      pen.beginPath();
      pen.moveTo(head.x, head.y);
      pen.lineTo(agent.x, agent.y);
      pen.stroke();
      heads.set(agent.id, { ...agent, team: head.team });
    }
  }
  pen.globalAlpha = 1;
}

export const radiusOf = (pixel: number) => Math.max(0.4, 3 * pixel);

function paintAgent(
  pen: CanvasRenderingContext2D,
  agent: Agent,
  picture: Picture,
  pixel: number,
): void {
  const { x, y, bars = {} } = agent;
  const radius = radiusOf(pixel);
  const dead = bars.health === 0;
  const ring = agent.id === picture.selected ? '#fff' : picture.ringed.includes(agent.id) && MARK;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = dead ? STAGE : picture.colorOf(agent);
  pen.fill();
  pen.lineWidth = (ring ? 2.5 : 1) * pixel;
  pen.strokeStyle = ring || '#000b';
  pen.stroke();
  if (dead) {
    const arm = radius / 2;
    pen.beginPath();
    for (const lean of [arm, -arm]) {
      pen.moveTo(x - arm, y - lean);
      pen.lineTo(x + arm, y + lean);
    }
    pen.lineWidth = radius / 3;
    pen.strokeStyle = picture.colorOf(agent);
    pen.stroke();
  }
  // Full bars on a crowd would be noise.
  if (pixel > 1 / 12 || Object.values(bars).every((share) => share >= 1) || dead) return;
  for (const [row, [name, share]] of Object.entries(bars).slice(0, 3).toReversed().entries()) {
    const top = y - radius - (row + 1) * 3.5 * pixel - pixel;
    pen.fillStyle = '#000a';
    pen.fillRect(x - 0.45, top, 0.9, 3 * pixel);
    pen.fillStyle = Object.hasOwn(BAR_COLORS, name) ? (BAR_COLORS[name] as string) : '#d9d4ff';
    pen.fillRect(x - 0.45, top, 0.9 * Math.max(0, Math.min(1, share)), 3 * pixel);
  }
}

/** Agents on one spot would look like one. */
function paintPiles(pen: CanvasRenderingContext2D, here: Agent[], pixel: number): void {
  const piles = new Map<string, Point & { size: number }>();
  for (const { x, y } of here) {
    const spot = `${Math.round(2 * x)},${Math.round(2 * y)}`;
    piles.set(spot, { x, y, size: (piles.get(spot)?.size ?? 0) + 1 });
  }
  for (const { x, y, size } of piles.values()) {
    if (size < 3) continue;
    pen.save();
    pen.translate(x, y);
    pen.scale(pixel, pixel);
    pen.font = '700 11px system-ui, sans-serif';
    pen.textAlign = 'center';
    pen.fillStyle = '#fff';
    pen.fillText(String(size), 0, 4);
    pen.restore();
  }
}

function paintLabel(
  pen: CanvasRenderingContext2D,
  { x, y, id, name, task }: Agent,
  pixel: number,
): void {
  const text = [name ?? `#${id}`, task].filter(Boolean).join(' · ').slice(0, 60);
  pen.translate(x, y + radiusOf(pixel));
  pen.scale(pixel, pixel);
  pen.font = '600 12px system-ui, sans-serif';
  const { width } = pen.measureText(text);
  pen.beginPath();
  pen.roundRect(-width / 2 - 7, 7, width + 14, 21, 6);
  pen.fillStyle = '#0b0c10dd';
  pen.fill();
  pen.fillStyle = '#fff';
  pen.fillText(text, -width / 2, 22);
}

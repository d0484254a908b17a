// Draws the two views. All lengths are in tiles.
import { COLORS } from '../observe.js';
import { scentAt } from '../sim/foraging.js';
import { groundAt } from '../sim/nest.js';
import {
  ABOVE,
  type Ant,
  CELL,
  type Colony,
  isBrood,
  MARKED,
  NEST,
  NURSERY,
  OPEN,
  STORE,
  SURFACE,
  TILE_NAMES,
  type Tile,
  type World,
} from '../sim/world.js';

type Pen = CanvasRenderingContext2D;

const teamColor = (colony: number) => (colony === 1 ? '#14336b' : '#a32112');

function drawGround(canvas: HTMLCanvasElement, area: typeof NEST, kindAt: (tile: Tile) => string) {
  // Whole pixels to a tile, or seams show between them.
  const scale = Math.ceil((canvas.clientWidth * devicePixelRatio) / area.width);
  canvas.width = area.width * scale;
  canvas.height = area.height * scale;
  const pen = canvas.getContext('2d') as Pen;
  pen.scale(scale, scale);
  for (let y = 0; y < area.height; y++) {
    for (let x = 0; x < area.width; x++) {
      pen.fillStyle = COLORS[kindAt({ x, y })];
      pen.fillRect(x, y, 1, 1);
      if (Math.sin(x * x * 13 + y * y * 7 + x * y) < 0.6) continue;
      pen.fillStyle = '#0000000a';
      pen.fillRect(x, y, 1, 1);
    }
  }
  return pen;
}

function disc(pen: Pen, x: number, y: number, radius: number, color: string): void {
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

function drawAnt(pen: Pen, ant: Ant, size: number): void {
  // Nudged by id, so that ants on one tile look like a crowd.
  const nudge = (step: number) => (((ant.id * step) % 11) - 5) / 25;
  const [x, y] = [ant.x / CELL + nudge(3), ant.y / CELL + nudge(7)];
  if (isBrood(ant)) {
    disc(pen, x, y, ant.task === 'Egg' ? 0.18 : 0.28, '#fffaf0');
    return;
  }
  const color = teamColor(ant.colony);
  pen.save();
  pen.translate(x, y);
  pen.rotate(Math.atan2(ant.to.y - ant.from.y, ant.to.x - ant.from.x));
  if (ant.task === 'Queen') pen.scale(2, 2);
  else pen.scale(size, size);
  pen.strokeStyle = color;
  pen.lineWidth = 0.05;
  pen.beginPath();
  for (const reach of [-0.2, 0, 0.2]) {
    pen.moveTo(reach, -0.28);
    pen.lineTo(-reach, 0.28);
  }
  pen.stroke();
  disc(pen, -0.25, 0, 0.17, color);
  disc(pen, 0, 0, 0.1, color);
  disc(pen, 0.21, 0, 0.12, color);
  if (ant.task === 'Foraging/CarryingFood') disc(pen, 0.42, 0, 0.17, COLORS.Food);
  pen.restore();
}

function drawFlag(pen: Pen, { x, y }: Tile, color: string): void {
  disc(pen, x + 0.5, y + 0.5, 2.2, '#ffffff38');
  pen.fillStyle = color;
  pen.fillRect(x + 0.4, y - 2.2, 0.22, 2.7);
  pen.beginPath();
  pen.moveTo(x + 0.6, y - 2.2);
  pen.lineTo(x + 2.4, y - 1.5);
  pen.lineTo(x + 0.6, y - 0.8);
  pen.fill();
}

export function drawSurface(canvas: HTMLCanvasElement, world: World, colonies: Colony[]): void {
  const pen = drawGround(canvas, SURFACE, (tile) =>
    colonies.some((colony) => scentAt(world, colony, tile) > 0) ? 'Trail' : 'Grass',
  );
  for (const { x, y, amount } of world.piles) {
    const radius = 0.3 + Math.sqrt(amount) / 12;
    disc(pen, x + 0.5, y + 0.6, radius + 0.1, '#00000038');
    disc(pen, x + 0.5, y + 0.5, radius, COLORS.Food);
  }
  for (const { id, entrance } of colonies) {
    const [x, y] = [entrance.x + 0.5, entrance.y + 0.5];
    disc(pen, x, y, 2, teamColor(id));
    disc(pen, x, y, 1.75, COLORS.BeingDug);
    disc(pen, x, y, 0.7, COLORS.Entrance);
  }
  for (const { id, rally } of colonies) if (rally) drawFlag(pen, rally, teamColor(id));
  for (const ant of world.ants) if (ant.zone === ABOVE) drawAnt(pen, ant, 1.6);
}

export function drawNest(canvas: HTMLCanvasElement, world: World, colony: Colony): void {
  const pen = drawGround(canvas, NEST, (tile) => TILE_NAMES[groundAt(colony, tile)]);
  colony.tiles.forEach((ground, index) => {
    if (ground !== MARKED) return;
    disc(pen, (index % NEST.width) + 0.5, Math.floor(index / NEST.width) + 0.5, 0.12, '#f2c94c');
  });
  // A grain for each unit of food, heaped from the floor until the store looks full.
  const across = STORE.width * 2;
  for (let grain = 0; grain < Math.min(colony.food, across * STORE.height * 2); grain++) {
    const y = STORE.y + STORE.height - 0.25 - Math.floor(grain / across) / 2;
    disc(pen, STORE.x + 0.25 + (grain % across) / 2, y, 0.2, '#d9a21b');
  }
  pen.font = '0.8px system-ui, sans-serif';
  pen.fillStyle = COLORS[TILE_NAMES[OPEN]];
  pen.fillText('Store', STORE.x, STORE.y - 0.3);
  pen.fillText('Nursery', NURSERY.x, NURSERY.y - 0.3);
  for (const ant of world.ants) if (ant.zone === colony.id) drawAnt(pen, ant, 1.1);
}

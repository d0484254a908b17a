// Turns the pointer into commands.
import { groundAt, indexOf } from '../sim/nest.js';
import {
  colonyOf,
  distance,
  isWithin,
  MARKED,
  NEST,
  SOLID,
  SURFACE,
  type Tile,
  type World,
} from '../sim/world.js';
import { type Match, PLAYER } from './match.js';

/** The player's colony with pending commands applied, so that a click shows while paused. */
export function asOrdered(world: World) {
  const real = colonyOf(world, PLAYER);
  const colony = { ...real, tiles: real.tiles.slice() };
  for (const command of world.commandQueue) {
    if (command.colony !== PLAYER) continue;
    if (command.type === 'SetRally') colony.rally = command;
    else if (command.type === 'ClearRally') colony.rally = null;
    else if (command.type === 'SetFighters') colony.fighters = command.percent;
    else colony.tiles[indexOf(command)] = command.type === 'MarkDig' ? MARKED : SOLID;
  }
  return colony;
}

function tileUnder(event: MouseEvent, canvas: HTMLElement, area: typeof NEST): Tile {
  const box = canvas.getBoundingClientRect();
  return {
    x: Math.floor(((event.clientX - box.left) / box.width) * area.width),
    y: Math.floor(((event.clientY - box.top) / box.height) * area.height),
  };
}

export function rallyOnClick(canvas: HTMLElement, match: Match): void {
  canvas.addEventListener('click', (event) => {
    match.issue({ type: 'SetRally', colony: PLAYER, ...tileUnder(event, canvas, SURFACE) });
  });
}

export function digOnDrag(canvas: HTMLElement, match: Match): void {
  let stroke: { at: Tile; erases: boolean } | undefined;
  const ground = (tile: Tile) => groundAt(asOrdered(match.world), tile);
  const paint = (at: Tile, erases: boolean) => {
    stroke = { at, erases };
    if (!isWithin(NEST, at.x, at.y) || ground(at) !== (erases ? MARKED : SOLID)) return;
    match.issue({ type: erases ? 'CancelDig' : 'MarkDig', colony: PLAYER, ...at });
  };

  canvas.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    const at = tileUnder(event, canvas, NEST);
    paint(at, ground(at) === MARKED);
  });
  canvas.addEventListener('pointermove', (event) => {
    const to = tileUnder(event, canvas, NEST);
    // A quick drag skips tiles, and ants cannot dig across a gap or a corner.
    while (stroke && distance(stroke.at, to) > 0) {
      const { x, y } = stroke.at;
      const [dx, dy] = [to.x - x, to.y - y];
      const across = Math.abs(dx) >= Math.abs(dy);
      paint(across ? { x: x + Math.sign(dx), y } : { x, y: y + Math.sign(dy) }, stroke.erases);
    }
  });
  canvas.addEventListener('lostpointercapture', () => {
    stroke = undefined;
  });
}

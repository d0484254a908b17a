import type { Point } from './arithmetic.js';

export type Ground = 'wall' | 'floor' | 'water';

export const UNREACHABLE = 0xffff;

/** Straight steps first, so that of two equal ways the less crooked is taken. */
const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
  [1, 1],
  [-1, 1],
  [1, -1],
  [-1, -1],
] as const;

/**
 * A map's tiles, with pathfinding and line of sight. Each door or rockfall is one bit, and `closed`
 * holds the bits of those that are in the way.
 */
export class Grid {
  readonly width: number;
  readonly height: number;
  private readonly ground: Ground[];
  private readonly barriers: number[];
  /** Steps to a tile from every other. They follow from the map alone, so runs share them. */
  private readonly fields = new Map<number, Uint16Array[]>();

  /** The map's edge must be all wall. */
  constructor(width: number, ground: Ground[], barriers: number[]) {
    this.width = width;
    this.height = ground.length / width;
    this.ground = ground;
    this.barriers = barriers;
  }

  groundAt(x: number, y: number): Ground {
    return this.ground[y * this.width + x] ?? 'wall';
  }

  barrierAt(x: number, y: number): number {
    return this.barriers[y * this.width + x] ?? 0;
  }

  isOpen(x: number, y: number, closed: number): boolean {
    return this.groundAt(x, y) === 'floor' && (this.barrierAt(x, y) & closed) === 0;
  }

  /** The tiles one step away. Nobody cuts a corner. */
  neighbours({ x, y }: Point, closed: number): Point[] {
    return STEPS.filter(([dx, dy]) => this.canStep(x, y, dx, dy, closed)).map(([dx, dy]) => ({
      x: x + dx,
      y: y + dy,
    }));
  }

  /** Water stops feet, and not eyes. */
  sees(a: Point, b: Point, closed: number): boolean {
    // Always drawn from the same end, so that whoever sees is also seen.
    if (a.x > b.x || (a.x === b.x && a.y > b.y)) return this.sees(b, a, closed);
    const [dx, dy, down] = [b.x - a.x, -Math.abs(b.y - a.y), Math.sign(b.y - a.y)];
    let { x, y } = a;
    for (let error = dx + dy; x !== b.x || y !== b.y; ) {
      const twice = 2 * error;
      if (twice >= dy) {
        error += dy;
        x++;
      }
      if (twice <= dx) {
        error += dx;
        y += down;
      }
      if (this.groundAt(x, y) === 'wall' || this.barrierAt(x, y) & closed) return false;
    }
    return true;
  }

  steps(from: Point, to: Point, closed: number): number {
    return this.field(to, closed)[from.y * this.width + from.x] as number;
  }

  /** The next tile on a shortest way. Nothing at its end, or where there is none. */
  next({ x, y }: Point, to: Point, closed: number): Point | undefined {
    const field = this.field(to, closed);
    const here = y * this.width + x;
    for (const [dx, dy] of STEPS) {
      const closer = (field[here + dy * this.width + dx] as number) < (field[here] as number);
      if (closer && this.canStep(x, y, dx, dy, closed)) return { x: x + dx, y: y + dy };
    }
    return undefined;
  }

  private canStep(x: number, y: number, dx: number, dy: number, closed: number): boolean {
    return (
      this.isOpen(x + dx, y + dy, closed) &&
      (dx === 0 || dy === 0 || (this.isOpen(x + dx, y, closed) && this.isOpen(x, y + dy, closed)))
    );
  }

  private field(to: Point, closed: number): Uint16Array {
    let byTile = this.fields.get(closed);
    if (!byTile) {
      byTile = new Array(this.ground.length);
      this.fields.set(closed, byTile);
    }
    const tile = to.y * this.width + to.x;
    byTile[tile] ??= this.flood(tile, closed);
    return byTile[tile];
  }

  private flood(start: number, closed: number): Uint16Array {
    const { width } = this;
    const field = new Uint16Array(this.ground.length).fill(UNREACHABLE);
    field[start] = 0;
    const queue = [start];
    for (const tile of queue) {
      const x = tile % width;
      const y = (tile - x) / width;
      for (const step of STEPS) {
        const other = tile + step[1] * width + step[0];
        if (field[other] !== UNREACHABLE || !this.canStep(x, y, step[0], step[1], closed)) continue;
        field[other] = (field[tile] as number) + 1;
        queue.push(other);
      }
    }
    return field;
  }
}

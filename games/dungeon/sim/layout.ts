// Reads a dungeon's text map, and says what is wrong with it.
import type { BarrierMark, Dungeon, Mark, TriggerMark } from '../dungeons/format.js';
import { DUNGEONS } from '../dungeons/index.js';
import type { Point } from './arithmetic.js';
import { Grid, type Ground, UNREACHABLE } from './grid.js';

/** A mark, and where it first stands on the map. */
export type Placed<M = Mark> = M & Point & { mark: string };

export interface Layout {
  dungeon: Dungeon;
  grid: Grid;
  entrance: Point;
  marks: Record<string, Placed>;
  route: Placed[];
  barriers: (Placed<BarrierMark> & { bit: number })[];
  triggers: Placed<TriggerMark>[];
  /** The bits of all doors. */
  doors: number;
  bosses: string[];
}

const GROUND: Record<string, Ground> = { '#': 'wall', ' ': 'wall', '~': 'water' };
const MAX_BARRIERS = 30;

const layouts = new Map<string, Layout>();

export function layoutOf(token: string): Layout {
  let layout = layouts.get(token);
  if (!layout) {
    layout = layOut(DUNGEONS[token] as Dungeon);
    layouts.set(token, layout);
  }
  return layout;
}

export function bossesOf({ route, legend }: Dungeon): string[] {
  return [...route].flatMap((mark) => (legend[mark]?.kind === 'boss' ? legend[mark].name : []));
}

function layOut(dungeon: Dungeon): Layout {
  const fail = (problem: string): never => {
    throw new Error(`${dungeon.title}: ${problem}`);
  };
  const { width, cells } = readMap(dungeon.map);
  const find = (mark: string): Point => {
    const tile = cells.indexOf(mark);
    if (tile < 0) fail(`"${mark}" is not on the map. Draw it there.`);
    return { x: tile % width, y: (tile - (tile % width)) / width };
  };
  const stray = cells.find((cell) => !'# ~.@'.includes(cell) && !dungeon.legend[cell]);
  if (stray) fail(`"${stray}" is on the map, and not in the legend. Add it there.`);

  const placed = Object.entries(dungeon.legend).map(([mark, it]) => ({
    ...it,
    ...find(mark),
    mark,
  }));
  const marks = Object.fromEntries(placed.map((it) => [it.mark, it]));
  const barriers = placed
    .filter((it): it is Placed<BarrierMark> => it.kind === 'door' || it.kind === 'rockfall')
    .map((it, index) => ({ ...it, bit: 1 << index }));
  if (barriers.length > MAX_BARRIERS) fail(`it has over ${MAX_BARRIERS} doors and rockfalls.`);
  const layout: Layout = {
    dungeon,
    grid: new Grid(
      width,
      cells.map((cell) => GROUND[cell] ?? 'floor'),
      cells.map((cell) => barriers.find(({ mark }) => mark === cell)?.bit ?? 0),
    ),
    entrance: find('@'),
    marks,
    route: [...dungeon.route].map(
      (mark) => marks[mark] ?? fail(`the route has "${mark}", which is not in the legend.`),
    ),
    barriers,
    triggers: placed.filter(
      (it): it is Placed<TriggerMark> => it.kind === 'trigger' || it.kind === 'teleport',
    ),
    doors: barriers.reduce((bits, { kind, bit }) => (kind === 'door' ? bits | bit : bits), 0),
    bosses: bossesOf(dungeon),
  };
  if (layout.bosses.length === 0) fail('the route has no boss. Add one.');
  for (const it of placed) {
    const problem = problemWith(it, layout);
    if (problem) fail(`${it.name} ("${it.mark}") ${problem}`);
  }
  return layout;
}

/** Drops the indent and the blank lines round the drawing, and walls it in. */
function readMap(text: string): { width: number; cells: string[] } {
  const drawn = text.split(/\r?\n/).filter((row) => row.trim() !== '');
  const indent = Math.min(...drawn.map((row) => row.search(/\S/)));
  const rows = ['', ...drawn.map((row) => `#${row.slice(indent).trimEnd()}`), ''];
  const width = Math.max(...rows.map((row) => row.length)) + 1;
  return { width, cells: rows.flatMap((row) => row.padEnd(width, '#').split('')) };
}

function problemWith(it: Placed, { grid, entrance, marks, route }: Layout): string | undefined {
  if (grid.steps(entrance, it, 0) === UNREACHABLE) return 'is walled off from the entrance.';
  if (it.kind === 'boss' && !route.includes(it)) return 'is not on the route. Add its mark there.';
  if (it.kind === 'pack') {
    if (it.mobs.length === 0) return 'has no mobs.';
    const lost = [it.linkedTo, it.patrolsTo].find((mark) => mark && !marks[mark]);
    if (lost) return `names the mark "${lost}", which is not in the legend.`;
  }
  const happenings = Object.values(marks).flatMap((mark) => [
    mark.name,
    'drops' in mark && mark.drops,
  ]);
  const awaited = [
    'hiddenUntil' in it && it.hiddenUntil,
    'wardedUntil' in it && it.wardedUntil,
    'opensWith' in it && it.opensWith,
  ].find((name) => name && !happenings.includes(name));
  return awaited ? `waits for "${awaited}", which is no mark's name or key.` : undefined;
}

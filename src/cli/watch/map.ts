// A tile is drawn two columns wide, which makes it about square.
import { styleText } from 'node:util';
import type { Agent } from '../../game/contract.js';
import type { TerrainImage } from '../../play/frames.js';
import type { WatchPlayback } from './playback.js';

const TEAM_COLORS = ['Blue', 'Red', 'Magenta', 'Green', 'Cyan', 'Yellow'] as const;
const OPEN_MARKS = ['· ', '~ ', ': ', '= ', ', ', '^ '];

/** Teams are listed as they are met, so that each keeps its colour. */
const teams: (string | undefined)[] = [];

/** Only an ASCII letter is sure to be one column wide. */
export function glyph(agent: Agent, followed: Agent | undefined): string {
  if (!teams.includes(agent.team)) teams.push(agent.team);
  const color = TEAM_COLORS[teams.indexOf(agent.team) % TEAM_COLORS.length] ?? 'Blue';
  const [letter = 'o'] = /[a-z]/i.exec(agent.name ?? agent.team ?? '') ?? [];
  const mark = agent === followed ? '@' : agent.bars?.health === 0 ? '%' : letter;
  return styleText([`bg${color}`, 'whiteBright', 'bold'], `${mark} `);
}

/** Puts a faint mark on the terminal colour nearest to `#rrggbb`, a little darkened. */
function tint(mark: string, color: string | undefined): string {
  const [, ...hex] = /^#(\w\w)(\w\w)(\w\w)$/.exec(color ?? '') ?? [];
  const rgb = hex.map((part) => Number.parseInt(part, 16));
  if (rgb.length === 0 || rgb.some(Number.isNaN) || !process.stdout.hasColors(256))
    return styleText('dim', mark);
  const [high, low] = [Math.max(...rgb), Math.min(...rgb)];
  const code = (shade: number) =>
    high - low < 32
      ? 232 + Math.min(23, Math.round((((high + low) / 2) * shade) / 10))
      : rgb.reduce((sum, part) => sum * 6 + Math.max(0, Math.round((part * shade - 55) / 40)), 0) +
        16;
  return `\x1b[48;5;${code(0.6)};38;5;${code(0.9)}m${mark}\x1b[0m`;
}

function tilesOf({ kinds, blocked, colors, runs, width, height }: TerrainImage): string[] {
  const open = kinds.filter((kind) => !blocked.includes(kind));
  const size = (kind: string) =>
    runs.reduce(
      (sum, run, at) => (at % 2 && kinds[runs[at - 1] as number] === kind ? sum + run : sum),
      0,
    );
  // The commonest kind of tile gets the faintest mark.
  const marks = open.map((kind) => [kind, size(kind)] as const).sort((a, b) => b[1] - a[1]);
  const looks = kinds.map((kind) => {
    const rank = marks.findIndex(([other]) => other === kind);
    const mark = rank < 0 ? '##' : (OPEN_MARKS[rank % OPEN_MARKS.length] as string);
    return tint(mark, Object.hasOwn(colors, kind) ? colors[kind] : undefined);
  });
  const tiles = new Array<string>(width * height);
  for (let at = 0, tile = 0; at < runs.length; at += 2) {
    const end = tile + (runs[at + 1] as number);
    tiles.fill(looks[runs[at] as number] as string, tile, end);
    tile = end;
  }
  return tiles;
}

export function drawMap(playback: WatchPlayback, columns: number, rows: number): string[] {
  const { frame, camera, followed, free } = playback;
  if (!frame || !camera) return [];
  const terrain = playback.terrains[frame.terrain[camera.zone] ?? ''];
  const here = frame.agents.filter(({ zone }) => zone === camera.zone);
  const across = Math.floor(columns / 2);
  // With no terrain, a tile may be a pixel, so the map shrinks until every agent fits.
  const reach = (axis: 'x' | 'y', cells: number) =>
    here.reduce(
      (most, agent) => Math.max(most, Math.abs(agent[axis] - (followed?.[axis] ?? 0))),
      0,
    ) / Math.max(1, cells / 2 - 1);
  const scale = terrain
    ? 1
    : 2 ** Math.ceil(Math.log2(Math.max(1, reach('x', across), reach('y', rows))));
  const [firstX, firstY] = terrain?.origin ?? [0, 0];
  const edge = (middle: number, cells: number, first: number, size: number | undefined) => {
    const start = Math.floor(middle / scale) - Math.floor(cells / 2);
    if (free || size === undefined) return start;
    // An agent that has left the map is still followed.
    if (followed && (middle < first || middle >= first + size)) return start;
    return Math.max(first, Math.min(start, first + size - cells));
  };
  const [left, top] = [
    edge(camera.x, across, firstX, terrain?.width),
    edge(camera.y, rows, firstY, terrain?.height),
  ];
  const tiles = terrain ? tilesOf(terrain) : [];
  const grid = Array.from({ length: rows }, (_, row) =>
    Array.from({ length: across }, (_, column) => {
      const [x, y] = [left + column - firstX, top + row - firstY];
      return (terrain && x >= 0 && x < terrain.width && tiles[y * terrain.width + x]) || '  ';
    }),
  );
  // A game lists its leading agents first, so they go on top.
  for (const agent of [...here.toReversed(), ...here.filter((it) => it === followed)]) {
    const row = grid[Math.floor(agent.y / scale) - top];
    const column = Math.floor(agent.x / scale) - left;
    if (row?.[column]) row[column] = glyph(agent, followed);
  }
  return grid.map((row) => row.join(''));
}

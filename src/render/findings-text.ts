import type { Finding, Tile } from '../motion/finding.js';
import type { MapExcerpt } from '../play/detect.js';
import { describePlace, describeSince, describeTask } from '../views/finding-wording.js';
import { count, shorten } from '../views/format-value.js';
import { bold, dim, indent, lines, red, table } from './text.js';

const SHOWN_FINDINGS = 40;
const SHOWN_IDS = 5;

function sampleIds({ agents }: Finding): string {
  const more = agents.length > SHOWN_IDS ? ', …' : '';
  return `${agents.length === 1 ? 'id' : 'ids'} ${agents.slice(0, SHOWN_IDS).join(', ')}${more}`;
}

export function findingCells(finding: Finding, windowStart?: number): string[] {
  return [
    bold(finding.kind),
    count(finding.agents.length, 'agent'),
    shorten(describeTask(finding), 60),
    shorten(describePlace(finding), 80),
    finding.team === null ? '' : shorten(finding.team, 24),
    describeSince(finding, windowStart),
    dim(shorten(sampleIds(finding), 60)),
  ];
}

export function formatFindings(findings: Finding[], windowStart?: number): string {
  const shown = findings.slice(0, SHOWN_FINDINGS);
  const rows = shown.map((finding) => findingCells(finding, windowStart));
  return lines(
    table(rows, [], [1]),
    findings.length > shown.length &&
      dim(`and ${findings.length - shown.length} more: --json has them all`),
  );
}

const OPEN_GLYPHS = '.,:;~_-"';
const BLOCKED_GLYPHS = '#%=&';

/** Gives the indexes from the first that is wanted to the last. */
function spanOf(length: number, isWanted: (index: number) => boolean): number[] {
  const all = Array.from({ length }, (_, index) => index);
  return all.slice(all.findIndex(isWanted), all.findLastIndex(isWanted) + 1);
}

/** Each tile is two characters wide, which is about square on a terminal. */
export function formatMapExcerpt(
  { zone, origin, rows, blocked, agents }: MapExcerpt,
  subject?: string,
  trail: Tile[] = [],
): string {
  const hasTerrain = rows.flat().some((kind) => kind !== null);
  const grid = rows.map((row, y) =>
    row.map((kind, x) => {
      const here = agents.filter(
        ({ tile }) => tile[0] === origin[0] + x && tile[1] === origin[1] + y,
      );
      const stuck = here.filter(({ involved }) => involved).length;
      const isBlank = hasTerrain && kind === null && here.length === 0;
      const isTrail = trail.some((tile) => tile[0] === origin[0] + x && tile[1] === origin[1] + y);
      const others = isTrail ? 0 : here.length - stuck;
      return {
        kind: here.length > 0 || isTrail ? null : kind,
        stuck,
        others,
        isBlank: isBlank && !isTrail,
        isTrail,
      };
    }),
  );
  const cells = grid.flat();
  const kinds = [...new Set(cells.flatMap(({ kind }) => kind ?? []))];
  const glyphs = new Map(
    [true, false].flatMap((isBlocked) =>
      kinds
        .filter((kind) => blocked.includes(kind) === isBlocked)
        .map(
          (kind, index) =>
            [kind, (isBlocked ? BLOCKED_GLYPHS : OPEN_GLYPHS)[index] ?? '?'] as const,
        ),
    ),
  );
  const draw = ({ kind, stuck, others, isBlank, isTrail }: (typeof cells)[number]) => {
    if (stuck > 0) return red(stuck === 1 ? '@' : stuck > 9 ? '+' : String(stuck));
    if (isTrail) return bold('*');
    if (others > 0) return 'o';
    return isBlank ? ' ' : dim(kind === null ? '.' : (glyphs.get(kind) as string));
  };
  const xs = spanOf(grid[0]?.length ?? 0, (x) => grid.some((row) => !row[x]?.isBlank));
  const drawn = grid.flatMap((row, y) => {
    if (row.every(({ isBlank }) => isBlank)) return [];
    const shown = row.filter((_, x) => xs.includes(x)).map(draw);
    return `${dim(String(origin[1] + y).padStart(4))}  ${shown.join(' ').trimEnd()}`;
  });
  const legend = [
    cells.some(({ stuck }) => stuck > 0) && `@ ${subject ?? 'one of them (a digit or + for more)'}`,
    cells.some(({ stuck, isTrail }) => stuck === 0 && isTrail) && '* its way',
    cells.some(({ stuck, others }) => stuck === 0 && others > 0) && 'o another agent',
    ...Array.from(glyphs, ([kind, glyph]) => `${glyph} ${shorten(kind, 20)}`),
  ];
  return lines(
    `Round ${subject ?? 'the first finding'}, in ${zone}, from x=${origin[0] + (xs[0] ?? 0)}:`,
    ...drawn,
    indent(dim(legend.filter(Boolean).join('   '))),
  );
}

// A game's text comes last in each line, since only the terminal knows how wide it is.
import { styleText } from 'node:util';
import type { Agent } from '../../game/contract.js';
import { bold, dim, paintVerdict, printable, red } from '../../render/text.js';
import { count, decimal } from '../../views/format-value.js';
import { gameTime } from '../../views/live-rows.js';
import { drawMap, glyph } from './map.js';
import type { WatchPlayback } from './playback.js';

const SIDE_COLUMNS = 46;
const BAR_CELLS = 6;
/** This line must fit 80 columns. */
const KEYS = 'q quit  space pause  ., step  +- speed  tab agent  arrows pan  f follow  n next';

export interface ScreenInfo {
  columns: number;
  rows: number;
  /** It is true while the run itself is still being played. */
  isLive: boolean;
  notice: string;
}

const text = (value: string) => printable(value.slice(0, 400)).replace(/\s/g, ' ');

export function drawScreen(
  playback: WatchPlayback,
  { columns, rows, isLive, notice }: ScreenInfo,
): string[] {
  const { state, frame } = playback;
  const eventRows = Math.max(0, Math.min(state === undefined ? 5 : 10, Math.floor((rows - 4) / 4)));
  const head = [...drawHead(playback, isLive), ...drawDiverged(playback, columns)];
  const bodyRows = Math.max(0, rows - 1 - head.length - eventRows);
  const body = frame ? drawBody(playback, columns, bodyRows) : [dim('Playing to its tick…')];
  const events = eventRows > 0 ? playback.events.slice(-eventRows) : [];
  const padded = (lines: string[], length: number) =>
    Array.from({ length }, (_, row) => lines[row] ?? '');
  return [
    ...head,
    ...padded(body, bodyRows),
    ...padded(
      events.map(
        ({ tick, type, data }) =>
          `${dim(gameTime({ ...playback.run, tick }).padStart(9))}  ${text(type)} ${dim(text(describe(data)))}`,
      ),
      eventRows,
    ),
    notice ? bold(text(notice)) : dim(KEYS),
  ].slice(0, rows);
}

function describe(data: unknown): string {
  if (data === null || data === undefined) return '';
  if (typeof data !== 'object' || Array.isArray(data)) return JSON.stringify(data);
  return Object.entries(data)
    .map(([key, value]) => `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join(' ');
}

function drawHead(playback: WatchPlayback, isLive: boolean): string[] {
  const { run, frame, ending, problem, paused, speed, free } = playback;
  const tick = frame?.tick ?? 0;
  const name = `${text(run.game)} ${text(run.scenario)} seed=${run.seed}`;
  const facts = [
    run.ticksPerSecond !== null && gameTime({ ...run, tick }),
    `tick ${tick}${'ticks' in run ? ` of ${run.ticks}` : ''}`,
    !ending && (paused ? styleText('inverse', ' paused ') : `${decimal(speed)}×`),
    free && 'free camera',
    typeof frame?.progress === 'number' && `progress ${decimal(frame.progress)}`,
    ending
      ? `${paintVerdict(ending.verdict)} ${text(ending.reason)}`
      : bold(text(frame?.state ?? '')),
    problem && red(text(problem)),
  ];
  return [
    `${isLive ? styleText('green', '● live') : dim('○ ended')}  ${dim(run.id)}  ${bold(name)}`,
    facts.filter(Boolean).join('   '),
  ];
}

/** Wraps the message at spaces, since the terminal would cut it. */
function drawDiverged({ diverged }: WatchPlayback, columns: number): string[] {
  const line = new RegExp(`\\S.{0,${Math.max(20, columns) - 1}}(?= |$)`, 'g');
  return diverged?.message.match(line)?.map((words) => red(words)) ?? [];
}

function drawBody(playback: WatchPlayback, columns: number, rows: number): string[] {
  const { state, followed, camera, frame } = playback;
  if (state !== undefined) return drawState(state, columns);
  const mapColumns = Math.max(Math.ceil(columns / 2), columns - SIDE_COLUMNS);
  const map = drawMap(playback, mapColumns, rows);
  const away = ({ zone, x, y }: Agent) =>
    zone === camera?.zone ? Math.hypot(x - (camera?.x ?? 0), y - (camera?.y ?? 0)) : Infinity;
  const agents = frame?.agents ?? [];
  // The list favours the followed agent's team, and keeps the game's order so that rows stay put.
  const rank = (agent: Agent) =>
    agent === followed ? -1 : away(agent) / (agent.team === followed?.team ? 4 : 1);
  const nearest = new Set(agents.toSorted((a, b) => rank(a) - rank(b)).slice(0, rows - 1));
  const listed = agents.filter((agent) => nearest.has(agent));
  const barCount = Math.min(
    2,
    Math.max(0, ...listed.map(({ bars = {} }) => Object.keys(bars).length)),
  );
  const side = [
    dim(
      `${count(agents.length, 'agent')}${camera?.zone === 'main' ? '' : `, ${text(camera?.zone ?? '')}`}`,
    ),
    ...listed.map((agent) => drawAgent(agent, followed, barCount)),
  ];
  return map.map((row, index) => `${row} ${side[index] ?? ''}`);
}

function drawAgent(agent: Agent, followed: Agent | undefined, barCount: number): string {
  const shares = Object.values(agent.bars ?? {});
  const bars = (['green', 'blue'] as const).slice(0, barCount).map((color, index) => {
    const share = shares[index];
    if (share === undefined) return ' '.repeat(BAR_CELLS);
    const filled = Math.ceil(Math.max(0, Math.min(1, share || 0)) * BAR_CELLS);
    return styleText(color, '■'.repeat(filled)) + dim('·'.repeat(BAR_CELLS - filled));
  });
  const name = text(agent.name ?? `#${agent.id}`);
  return [
    glyph(agent, followed),
    ...bars,
    agent === followed ? bold(name) : name,
    dim(text(agent.task ?? '')),
  ].join(' ');
}

/** Draws each value on one line if it fits, and otherwise under a heading. */
function drawState(value: unknown, columns: number, label = '', depth = 0): string[] {
  // A packed array's bytes may be megabytes of text, and this runs for every frame.
  const flat = JSON.stringify(value, (key, item) => (key === '$base64' ? '…' : item));
  const head = '  '.repeat(Math.max(0, depth - 1)) + (label && `${dim(text(label))} `);
  const fits = flat.length + label.length + 2 * depth <= columns;
  if (typeof value !== 'object' || value === null || (depth > 0 && fits))
    return [head + text(flat)];
  const inner = Object.entries(value)
    .slice(0, 100)
    .flatMap(([key, item]) => drawState(item, columns, key, depth + 1));
  return depth > 0 ? [head, ...inner] : inner;
}

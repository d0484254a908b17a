import type { ComparisonRecord } from '../formats/comparison-record.js';
import { type CostSummary, frameMsOf, type RunCost, type Stretch } from '../formats/cost.js';
import type { PlanRecord } from '../formats/plan-record.js';
import { LEAST_SUSPECT_MS } from '../play/tick-timer.js';
import { muted, tableOf, tag } from './cells.js';
import { count } from './format-value.js';
import type { Cell, Part, Section } from './result-view.js';
import { seedName } from './seed-wording.js';

function tickTime(ms: number): string {
  const [value, unit] = ms >= 1 ? [ms, 'ms'] : ms >= 0.001 ? [ms * 1e3, 'µs'] : [ms * 1e6, 'ns'];
  return `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;
}

const isOver = (ms: number, frameMs: number | null) => frameMs !== null && ms > frameMs;
const overFrame = (frameMs: number | null) => `longer than a frame of ${tickTime(frameMs ?? 0)}`;
const ticksOf = ({ from, to }: Stretch) =>
  from === to ? `tick ${from}` : `ticks ${from} to ${to}`;

/** Cost climbs in a plan if it does in most of the runs that are long enough to tell. */
const climbs = ({ climbing, longRuns }: CostSummary) => 2 * climbing > longRuns;

/** Only long runs have enough ticks to call the usual one slow with no second play. */
const isUsuallySlow = (cost: CostSummary) =>
  cost.longRuns > 0 && isOver(cost.usualMs, cost.frameMs);

/** These sentences follow a result's headline, since they need looking into. */
export function costAlarms(cost: CostSummary | undefined, side?: string): string[] {
  if (!cost) return [];
  const { slowest, frameMs, usualMs, earlyMs = 0, lateMs = 0 } = cost;
  const alarms = [
    isUsuallySlow(cost) && `The usual tick takes ${tickTime(usualMs)}, ${overFrame(frameMs)}.`,
    slowest &&
      isOver(slowest.ms, frameMs) &&
      `Tick ${slowest.tick} of ${seedName(slowest.seed)} takes ${tickTime(slowest.ms)}, ${overFrame(frameMs)}.`,
    climbs(cost) &&
      `Cost climbs through ${cost.climbing} of ${count(cost.longRuns, 'run')}: a tick takes ${tickTime(earlyMs)} early, and ${tickTime(lateMs)} late.`,
  ];
  return alarms.flatMap((text) => (text ? (side ? `${side}: ${text}` : text) : []));
}

export const planCost = ({ cost }: PlanRecord) => sectionOf([['', cost]]);

export const comparisonCost = ({ a, b }: ComparisonRecord) =>
  sectionOf([
    ['A', a.cost],
    ['B', b.cost],
  ]);

function sectionOf(sides: [string, CostSummary | undefined][]): Section | undefined {
  if (!sides.some(([, cost]) => cost)) return undefined;
  const all = sides.flatMap(([side, cost]) =>
    (cost ? figuresOf(cost) : [{ name: 'Usual tick', value: muted('not timed') }]).map(
      (figure: Figure) => ({ side, ...figure }),
    ),
  );
  return {
    title: 'Tick cost',
    note: 'It depends on the machine. A slow tick is named once it has been slow in a second play.',
    table: tableOf(all, [
      ['Side', ({ side }) => side],
      ['Figure', ({ name }) => name],
      ['Time', ({ value }) => value],
      ['', ({ alarm }) => (alarm ? tag(alarm, 'warn') : '')],
      ['Where', ({ where }) => (where ? muted(where) : '')],
      ['', ({ command }) => command ?? ''],
    ]),
  };
}

interface Figure {
  name: string;
  value: Cell;
  alarm?: string | false;
  where?: string;
  command?: Part;
}

function figuresOf(cost: CostSummary): Figure[] {
  const { usualMs, earlyMs, lateMs, slowest, unconfirmed, frameMs } = cost;
  const open = (id: string, tick: number, words: string[]): Part => ({
    kind: 'command',
    words,
    link: { page: 'run', id, query: { tick }, label: 'Open the run' },
  });
  const isSlow = isOver(slowest?.ms ?? 0, frameMs);
  const figures: (Figure | false | undefined)[] = [
    { name: 'Usual tick', value: tickTime(usualMs), alarm: isUsuallySlow(cost) && 'over a frame' },
    earlyMs !== undefined &&
      lateMs !== undefined && {
        name: 'Early and late',
        value: `${tickTime(earlyMs)}, then ${tickTime(lateMs)}`,
        alarm: climbs(cost) && 'climbs',
      },
    slowest
      ? {
          name: 'Slowest tick',
          value: tickTime(slowest.ms),
          alarm: isSlow && 'over a frame',
          where: `${seedName(slowest.seed)}, tick ${slowest.tick}`,
          command: open(slowest.run, slowest.tick, [
            'replay',
            slowest.run,
            // The debugger can stop only a game in Node.
            ...(cost.runtime ? [] : ['--break-at', `${slowest.tick}`]),
          ]),
        }
      : { name: 'Slowest tick', value: muted(`none confirmed from ${LEAST_SUSPECT_MS} ms up`) },
    !isSlow &&
      unconfirmed && {
        name: 'Not played again',
        value: `${tickTime(unconfirmed.ms)}, once`,
        where: `${seedName(unconfirmed.seed)}, ${ticksOf(unconfirmed)}`,
        command: open(unconfirmed.run, unconfirmed.from, ['analyze', unconfirmed.run]),
      },
  ];
  return figures.filter((figure) => !!figure);
}

/** Gives one run's cost as named figures. */
export function runCostFacts(cost: RunCost, ticksPerSecond: number | null): [string, string][] {
  const { usualMs, tickMs, earlyMs, lateMs, slowest, unconfirmed } = cost;
  const facts: [string, string][] = [
    ['usual tick', `${tickTime(usualMs)} (mean ${tickTime(tickMs)})`],
  ];
  if (earlyMs !== undefined && lateMs !== undefined)
    facts.push([
      'early and late',
      `${tickTime(earlyMs)}, then ${tickTime(lateMs)}${cost.climbs ? ': it climbs' : ''}`,
    ]);
  if (slowest) facts.push(['slowest tick', describeSlowTick(slowest, ticksPerSecond)]);
  if (unconfirmed)
    facts.push([
      'not played again',
      `${tickTime(unconfirmed.ms)}, once, in ${ticksOf(unconfirmed)}`,
    ]);
  return facts;
}

export function describeSlowTick(
  { tick, ms }: NonNullable<RunCost['slowest']>,
  ticksPerSecond: number | null,
) {
  const frameMs = frameMsOf(ticksPerSecond);
  return `${tickTime(ms)} at tick ${tick}${isOver(ms, frameMs) ? `, ${overFrame(frameMs)}` : ''}`;
}

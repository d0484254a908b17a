import { describeBlocked } from '../formats/blocked-requests.js';
import { isForeign } from '../formats/imported.js';
import type { OriginContext } from '../formats/origin.js';
import { describeUnheld, isUnheld, nameUse } from '../formats/real-time.js';
import { isFailure, type RunRecord } from '../formats/run-record.js';
import { soleSymptom } from '../formats/symptom.js';
import type { LastFrame } from '../jobs/history/screenshots.js';
import { isObject, type Json } from '../state/json.js';
import { isExplorationId } from '../store/ids.js';
import { runCostFacts } from '../views/cost-sections.js';
import {
  clock,
  decimal,
  duration,
  lastValue,
  optionWords,
  shorten,
  ticksAndTime,
} from '../views/format-value.js';
import { originOf } from '../views/origin.js';
import { causeSteps } from '../views/query-commands.js';
import { canShrink, shrinkWords } from '../views/run-commands.js';
import { whyNoScreenshot } from '../views/screenshot-wording.js';
import { NOT_WATCHED } from '../views/symptom-wording.js';
import { formatRunScan } from './scan-text.js';
import { formatSymptoms } from './symptoms-text.js';
import {
  type Commands,
  dim,
  indent,
  lines,
  paintVerdict,
  paragraphs,
  printable,
  section,
  table,
} from './text.js';

const BRIEF_LOG_LINES = 10;

export function formatRun(run: RunRecord, command: Commands, frame?: LastFrame): string {
  return paragraphs(
    headline(run),
    formatSymptoms(run.symptoms ?? []),
    lastFrame(frame),
    blocked(run),
    unheld(run),
    milestones(run),
    metrics(run),
    gameLog(run, BRIEF_LOG_LINES),
    nextSteps(run, command, true),
  );
}

export function formatRunInFull(
  run: RunRecord,
  command: Commands,
  context?: OriginContext,
  frame?: LastFrame,
): string {
  const { dropped } = run;
  const limits = Object.entries(run.limits).map(([name, value]) => `${name}=${value}`);
  return paragraphs(
    lines(headline(run), dim(printable(originOf(run, context).text))),
    formatSymptoms(run.symptoms ?? [], run.symptoms ? 'None.' : NOT_WATCHED),
    lastFrame(frame),
    blocked(run),
    unheld(run),
    milestones(run),
    metrics(run),
    formatRunScan(run, command),
    list(
      'Timeline',
      dropped.timeline,
      run.timeline.map(({ tick, state }) => [when(run, tick), state]),
    ),
    list(
      'Pauses',
      dropped.pauses,
      run.pauses.map(({ tick, endTick, reason }) => [
        when(run, tick),
        endTick === null ? 'to the end' : `until ${when(run, endTick)}`,
        reason,
      ]),
    ),
    list(
      'Events',
      dropped.events,
      run.events.map(({ tick, type, data }) => [when(run, tick), type, inline(data)]),
    ),
    section('Diagnostics', outline(run.diagnostics)),
    gameLog(run, Infinity),
    run.cost && section('Tick cost', table(runCostFacts(run.cost, run.ticksPerSecond))),
    section(
      'Record',
      table([
        ['started', run.startedAt],
        ...(run.planId ? [[isExplorationId(run.planId) ? 'exploration' : 'plan', run.planId]] : []),
        ...(isForeign(run)
          ? [['imported from', `${run.imported.from}; --json has its record, under "original"`]]
          : [
              ['build', `${run.build} on Node ${run.node}`],
              ['state hash', run.stateHash ?? 'none'],
            ]),
        ['limits', limits.join(' ') || 'not recorded'],
      ]),
    ),
    !isForeign(run) && nextSteps(run, command, false),
  );
}

function headline(run: RunRecord): string {
  const seed = run.seed === 0 ? '(no seed)' : `seed=${run.seed}`;
  const setup = `${run.game} ${run.scenario} ${seed} ${optionWords(run.options)}`.trim();
  return lines(
    `${paintVerdict(run.verdict)} after ${ticksAndTime(run.ticks, run.ticksPerSecond)}`,
    indent(run.reason),
    dim(`Run ${run.id}: ${setup}, played in ${duration(run.durationMs)}`),
  );
}

function when({ ticksPerSecond }: RunRecord, tick: number): string {
  return ticksPerSecond ? `${clock(tick / ticksPerSecond)} (tick ${tick})` : `tick ${tick}`;
}

function lastFrame(frame: LastFrame | undefined): string {
  return frame ? section('Last frame', printable(frame.file ?? whyNoScreenshot(frame))) : '';
}

function unheld({ realTimeUses = [] }: RunRecord): string {
  const names = realTimeUses.filter(isUnheld).map(nameUse);
  return names.length > 0 ? section('Real time', printable(describeUnheld(names))) : '';
}

function blocked({ blockedRequests }: RunRecord): string {
  return blockedRequests ? section('Network', printable(describeBlocked(blockedRequests))) : '';
}

function milestones(run: RunRecord): string {
  const reached = new Set(run.milestones.map(({ name }) => name));
  const missed = (run.imported?.milestones ?? []).filter((name) => !reached.has(name));
  return list('Milestones', 0, [
    ...run.milestones.map(({ name, tick }) => [when(run, tick), name]),
    ...missed.map((name) => [dim('not reached'), name]),
  ]);
}

function metrics(run: RunRecord): string {
  const rows = Object.entries(run.metrics).map(([name, series]) => [
    name,
    lastValue(series),
    ...[series.min, series.mean, series.max].map(decimal),
  ]);
  return section('Metrics', table(rows, ['', 'last', 'min', 'mean', 'max'], [1, 2, 3, 4]));
}

function gameLog(run: RunRecord, most: number): string {
  const rows = (run.log ?? []).slice(-most).map(({ tick, text }) => [dim(`tick ${tick}`), text]);
  return list("End of the game's log", 0, rows);
}

function list(title: string, dropped: number, rows: string[][]): string {
  return section(
    dropped > 0 ? `${title} (${dropped} dropped from the middle)` : title,
    table(rows),
  );
}

function inline(data: Json | undefined): string {
  if (!isObject(data)) return shorten(JSON.stringify(data) ?? '', 160);
  return shorten(optionWords(data), 160);
}

/** Shows one level of keys, and a line for each item of a list of objects. */
function outline(data: Json): string {
  if (!isObject(data)) return data === null ? '' : inline(data);
  const rows = Object.entries(data).map(([key, value]) => {
    const items = Array.isArray(value) && value.some(isObject) ? value : [value];
    const shown = items
      .slice(0, 20)
      .map((item) => (typeof item === 'string' ? item : inline(item)));
    return [key, lines(...shown, items.length > 20 && `and ${items.length - 20} more`)];
  });
  return table(rows);
}

function nextSteps(run: RunRecord, command: Commands, offerShow: boolean): string {
  const rows = [['Replay it', command('replay', run.id)]];
  // The debugger can stop only a game in Node.
  if (!run.runtime && run.fault && run.verdict !== 'setup_failed') {
    const tick = run.fault.hook === 'tick' ? run.ticks : Math.max(0, run.ticks - 1);
    rows.push(['Debug it', command('replay', run.id, '--break-at', String(tick))]);
  }
  const [symptom] = run.symptoms ?? [];
  if (!run.runtime && symptom && !run.fault && symptom.kind !== 'growth') {
    // A state shows NaN one tick after the call that made it.
    const tick = Math.max(0, symptom.tick - (symptom.kind === 'nan' ? 1 : 0));
    rows.push(['Debug it', command('replay', run.id, '--break-at', String(tick))]);
  }
  for (const { text, words } of causeSteps(run.id, run)) rows.push([text, command(...words)]);
  const hasAim = canShrink(run.verdict, run.fault) || (!run.fault && soleSymptom(run.symptoms));
  if (hasAim && !run.oneWay) rows.push(['Shrink it', command(...shrinkWords(run.id))]);
  if (isFailure(run.verdict) && !run.fault) rows.push(['Analyze it', command('analyze', run.id)]);
  if (isFailure(run.verdict)) rows.push(['Try a fix', command('retry', run.id)]);
  if (offerShow) rows.push(['See it all', command('show', run.id)]);
  return table(rows);
}

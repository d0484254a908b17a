// The report has two parts: what the capture shows, printed at once, and then the rest. Clusters
// are listed last, so the first part only sums them up.

import type { AnalyzeFinding, AnalyzeResult } from '../jobs/analyze/types.js';
import {
  type AnalysisView,
  analysisView,
  describeState,
  isMotion,
  stateName,
  symptomsTitle,
} from '../views/analysis.js';
import { describeSlowTick } from '../views/cost-sections.js';
import { clock, count, optionWords, shorten } from '../views/format-value.js';
import { analysisSteps } from '../views/query-commands.js';
import { NOT_WATCHED } from '../views/symptom-wording.js';
import { formatFindings, formatMapExcerpt } from './findings-text.js';
import { formatDifferences } from './replay-text.js';
import { formatSymptoms } from './symptoms-text.js';
import {
  bold,
  type Commands,
  formatSteps,
  green,
  indent,
  lines,
  paintVerdict,
  paragraphs,
  red,
  section,
} from './text.js';

const SUMMED_CLUSTERS = 3;
const SIDES: [string, string] = ['captured', 'replayed'];

const ofKind = (result: AnalyzeResult, kind: string) =>
  result.findings.filter((finding) => finding.kind === kind);

/** Formats the whole report of `--no-replay`, which has no second part. */
export function formatCapture(result: AnalyzeResult, command: Commands): string {
  const noLoad =
    result.hooks.agents &&
    !result.hooks.load &&
    !result.oneWay &&
    `The file is well formed. ${result.game} has no load hook, so only a replay can show its agents: add load(saved), or leave --no-replay out.`;
  return paragraphs(
    formatHeader(result),
    result.reason && `The captured state has a fault:\n${indent(result.reason)}`,
    formatState(result, result.findings),
    noLoad,
    formatGaps(analysisView(result, command)),
  );
}

const misplaced = (result: AnalyzeResult) => [
  ...ofKind(result, 'blocked'),
  ...ofKind(result, 'outside'),
];

export function formatOpening(result: AnalyzeResult): string {
  return paragraphs(formatHeader(result), formatState(result, misplaced(result)));
}

export function formatRest(result: AnalyzeResult, command: Commands): string {
  const clusters = ofKind(result, 'cluster');
  const view = analysisView(result, command);
  const motion = result.findings.filter(isMotion);
  return paragraphs(
    formatCheck(result, view),
    formatSymptoms(
      result.symptoms ?? [],
      result.symptoms ? 'None.' : NOT_WATCHED,
      symptomsTitle(result),
    ),
    formatSlowTick(result),
    result.stateFrom === 'replay' && formatState(result, misplaced(result)),
    view.motion &&
      section(view.motion.title, lines(formatList(result, motion), ...view.motion.notes)),
    section(`Clusters in the ${stateName(result)}`, formatList(result, clusters)),
    formatGaps(view),
    formatSteps(analysisSteps(result), command),
  );
}

function formatSlowTick({ slowTick, ticksPerSecond }: AnalyzeResult): string {
  if (slowTick === undefined) return '';
  return section(
    'The slow stretch, played again',
    slowTick
      ? `Its slowest tick: ${describeSlowTick(slowTick, ticksPerSecond)}.`
      : 'No tick of it was slow.',
  );
}

function formatHeader(result: AnalyzeResult): string {
  const { tick, ticksPerSecond, inputs, liveAgents, recorded, ending } = result;
  const name = result.file === undefined ? `Run ${result.run}` : `Snapshot ${result.file}`;
  const setup = `${result.game} ${result.scenario} seed=${result.seed} ${optionWords(result.options)}`;
  const time = ticksPerSecond ? ` (${clock(tick / ticksPerSecond)} of game time)` : '';
  const facts = [
    `tick ${tick}${time}${tick === recorded.tick ? '' : ` of ${recorded.tick}`}`,
    inputs === null ? 'no input log (the bot plays the setup again)' : count(inputs, 'input'),
    liveAgents !== null && count(liveAgents, 'live agent'),
  ];
  const { fault } = recorded;
  return lines(
    `${bold(name)}: ${shorten(setup.trim(), 200)}`,
    indent(facts.filter(Boolean).join(', ')),
    ending &&
      !fault &&
      indent(
        `verdict ${paintVerdict(ending.verdict)}${ending.reason ? `: ${shorten(ending.reason, 200)}` : ''}`,
      ),
    fault &&
      indent(
        `recorded fault at tick ${fault.tick} in ${fault.hook}: ${shorten(fault.message, 200)}`,
      ),
  );
}

/** The map goes under the list that holds the first finding. */
function formatList(result: AnalyzeResult, findings: AnalyzeFinding[]): string {
  if (findings.length === 0) return '';
  const map = findings[0] === result.findings[0] && result.map;
  const { from } = result.playedOn ?? result.window ?? {};
  return paragraphs(formatFindings(findings, from), map && formatMapExcerpt(map));
}

function formatState(result: AnalyzeResult, listed: AnalyzeFinding[]): string {
  const state = describeState(result);
  if (!state) return '';
  const later = ofKind(result, 'cluster').filter((cluster) => !listed.includes(cluster));
  const places = later
    .slice(0, SUMMED_CLUSTERS)
    .map(({ agents, zone, tiles }) => `${agents.length} agents at ${zone} (${tiles[0]})`);
  const more = later.length > SUMMED_CLUSTERS ? ', …' : '';
  return section(
    state.title,
    lines(
      formatList(result, listed),
      ...state.notes,
      later.length > 0 &&
        `${count(later.length, 'cluster')}, listed last: ${places.join(', ')}${more}`,
    ),
  );
}

function formatGaps({ gaps, problems }: AnalysisView): string {
  return lines(
    ...gaps,
    ...problems.map((problem) => problem.replace(/^[^.]*\./, (lead) => red(lead))),
  );
}

function formatCheck(result: AnalyzeResult, { check, causes, trust }: AnalysisView): string {
  const { replay, reason, recorded } = result;
  if (replay.result === 'skipped')
    return reason ? `${red('FAULT')} Playing ahead met a fault:\n${indent(reason)}` : '';
  if (replay.result === 'pass') return lines(`${green('PASS')} ${check}`, indent(reason ?? ''));
  const { differences, differenceCount = 0, first } = replay;
  const tableAt = (tick: number | undefined, found: typeof differences, total: number) =>
    total > 0 &&
    `At tick ${tick}, ${count(total, 'difference')}:\n${formatDifferences(found, total, SIDES)}`;
  return paragraphs(
    `${red('FAIL')} ${check}`,
    first && replay.tick !== recorded.tick && tableAt(replay.tick, first.differences, first.count),
    tableAt(result.file === undefined ? replay.tick : recorded.tick, differences, differenceCount),
    reason && `The replay met a fault:\n${indent(reason)}`,
    lines(...causes),
    lines(...trust),
  );
}

// The report has two parts: what the capture shows, printed at once, and then the rest. Clusters
// are listed last, so the first part only sums them up.

import type { AnalyzeFinding, AnalyzeResult } from '../jobs/analyze/analyze.js';
import { NOT_LOOKED_FOR } from '../motion/finding.js';
import { describePlace } from '../views/difference-wording.js';
import { clock, count, optionWords, shorten } from '../views/format-value.js';
import { formatFindings, formatMapExcerpt } from './findings-text.js';
import { formatDifferences } from './replay-text.js';
import {
  bold,
  type Commands,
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
export function formatCapture(result: AnalyzeResult): string {
  const noLoad =
    result.hooks.agents &&
    !result.hooks.load &&
    `The file is well formed. ${result.game} has no load hook, so only a replay can show its agents: add load(saved), or leave --no-replay out.`;
  return paragraphs(
    formatHeader(result),
    result.reason && `The captured state has a fault:\n${indent(result.reason)}`,
    formatState(result, result.findings),
    noLoad,
    formatHookNotes(result),
  );
}

export function formatOpening(result: AnalyzeResult): string {
  return paragraphs(formatHeader(result), formatState(result, ofKind(result, 'blocked')));
}

export function formatRest(result: AnalyzeResult, command: Commands): string {
  const clusters = ofKind(result, 'cluster');
  const motion = result.findings.filter(({ kind }) => kind !== 'blocked' && kind !== 'cluster');
  return paragraphs(
    formatCheck(result, command),
    result.stateFrom === 'replay' && formatState(result, ofKind(result, 'blocked')),
    formatMotion(result, motion),
    clusters.length > 0 &&
      section(
        `Clusters in the ${stateName(result)}${trustMark(result, result.stateFrom)}`,
        formatList(result, clusters),
      ),
    formatHookNotes(result),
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

function stateName({ stateFrom }: AnalyzeResult): string {
  return stateFrom === 'capture' ? 'captured state' : 'replayed state';
}

function isTrusted({ replay, tick }: AnalyzeResult): boolean {
  return replay.result !== 'fail' || (replay.lastGoodTick ?? -1) >= tick;
}

function trustMark(result: AnalyzeResult, source: string | null): string {
  return source === 'replay' && !isTrusted(result) ? ' (untrusted)' : '';
}

/** The map goes under the list that holds the first finding. */
function formatList(result: AnalyzeResult, findings: AnalyzeFinding[]): string {
  const map = findings[0] === result.findings[0] && result.map;
  return paragraphs(formatFindings(findings, result.window?.from), map && formatMapExcerpt(map));
}

function formatState(result: AnalyzeResult, listed: AnalyzeFinding[]): string {
  if (result.stateFrom === null) return '';
  const later = ofKind(result, 'cluster').filter((cluster) => !listed.includes(cluster));
  const places = later
    .slice(0, SUMMED_CLUSTERS)
    .map(({ agents, zone, tiles }) => `${agents.length} agents at ${zone} (${tiles[0]})`);
  const more = later.length > SUMMED_CLUSTERS ? ', …' : '';
  const agents =
    result.stateFrom === 'replay' ? `, with ${count(result.liveAgents ?? 0, 'live agent')}` : '';
  const nothing = result.hooks.terrain
    ? `No agent is on a blocked tile${later.length > 0 ? '' : ', and none are piled up'}.`
    : `${later.length > 0 ? '' : 'No agents are piled up. '}Blocked tiles were not looked for: there is no terrain hook.`;
  return section(
    `In the ${stateName(result)}${agents}${trustMark(result, result.stateFrom)}`,
    lines(
      listed.length > 0 ? formatList(result, listed) : nothing,
      later.length > 0 &&
        `${count(later.length, 'cluster')}, listed last: ${places.join(', ')}${more}`,
    ),
  );
}

function formatMotion(result: AnalyzeResult, findings: AnalyzeFinding[]): string {
  const { window, mode } = result;
  if (!window) {
    const wasCutShort = result.hooks.agents && result.fault && result.problems.length === 0;
    return wasCutShort ? 'Motion was not judged: the fault came first.' : '';
  }
  const how =
    mode === 'ahead'
      ? `played ahead ${window.bot ? "with the bot's inputs" : 'with no inputs'}`
      : `replayed${trustMark(result, 'replay')}`;
  const nothing = window.full ? 'No agent is stuck.' : 'No agent is circling or flapping.';
  return section(
    `Motion in ticks ${window.from} to ${window.to}, ${how}`,
    lines(
      findings.length > 0 ? formatList(result, findings) : nothing,
      !window.full &&
        `That is less than a full window, so ${NOT_LOOKED_FOR}. Give a shorter --window.`,
    ),
  );
}

function formatHookNotes({ hooks, game, problems }: AnalyzeResult): string {
  if (!hooks.agents) {
    return lines(
      `${game} has no agents hook, so nothing was looked for. With agents(world), giving { id, x, y, task }`,
      'for each, analyze says who is stuck, circling, flapping or piled up, where, and since when.',
    );
  }
  return lines(
    ...problems.map((problem) => `${red('Findings are missing.')} The game's ${problem}`),
  );
}

function formatCheck(result: AnalyzeResult, command: Commands): string {
  const { replay, reason, recorded } = result;
  if (replay.result === 'skipped')
    return reason ? `${red('FAULT')} Playing ahead met a fault:\n${indent(reason)}` : '';
  const apart = describeIgnored(replay);
  if (replay.result === 'pass') {
    const state = `${result.file === undefined ? 'recorded' : 'captured'} state at tick ${recorded.tick}`;
    const what = reason ? 'meets the same fault again' : `reaches the ${state}`;
    return lines(`${green('PASS')} The replay ${what}${apart}.`, indent(reason ?? ''));
  }
  const { differences, differenceCount = 0, first } = replay;
  const tableAt = (tick: number | undefined, found: typeof differences, total: number) =>
    total > 0 &&
    `At tick ${tick}, ${count(total, 'difference')}:\n${formatDifferences(found, total, SIDES)}`;
  const isFaultGone = recorded.fault && !reason;
  return paragraphs(
    `${red('FAIL')} The replay ${describePlace(replay)}${apart}.`,
    first && replay.tick !== recorded.tick && tableAt(replay.tick, first.differences, first.count),
    tableAt(result.file === undefined ? replay.tick : recorded.tick, differences, differenceCount),
    reason && `The replay met a fault:\n${indent(reason)}`,
    lines(
      isFaultGone && 'The recorded fault did not happen again.',
      replay.onlyNewFields &&
        'The only differences are keys that the capture lacks. --allow-new-fields passes them.',
      describeCause(result, command),
    ),
    describeTrust(result, command),
  );
}

function describeIgnored({
  ignored = [],
  passedNewFields,
  withoutPrivate,
}: AnalyzeResult['replay']): string {
  const parts = ignored.map(({ path, count: amount, unit }) =>
    unit === 'items' ? `${amount} pending in ${path}` : `${count(amount, 'value')} at ${path}`,
  );
  if (passedNewFields) parts.push('new fields');
  if (withoutPrivate) parts.push('#private fields, which only one side has');
  return parts.length > 0 ? ` (left out: ${parts.join(', ')})` : '';
}

function describeCause({ replay, recorded, build, run }: AnalyzeResult, command: Commands): string {
  const cause = {
    code_changed: `The code has changed: it was recorded on build ${recorded.build}, and replayed on ${build}.`,
    nondeterministic: `It does not replay on the build that recorded it, so the game is nondeterministic${run ? '' : ', or the file was edited'}. \`${command('doctor')}\` looks for the cause.`,
    node_changed: false as const,
    timers_fired: false as const,
    unknown: `Either the code has changed since the file was written, an input is missing from its log, or the game is nondeterministic (\`${command('doctor')}\` checks that).`,
  }[replay.cause ?? 'unknown'];
  return lines(!replay.onlyNewFields && cause, replay.timersNote, replay.nodeNote);
}

function describeTrust(result: AnalyzeResult, command: Commands): string {
  const { hooks, stateFrom, file } = result;
  if (!hooks.agents) return '';
  if (isTrusted(result))
    return `The replay still matched at tick ${result.tick}, so the findings can be trusted.`;
  if (stateFrom !== 'capture')
    return 'All findings come from the diverged replay, and are untrusted: they may not be what happened.';
  return lines(
    'Findings in the captured state can be trusted. Motion comes from the diverged replay, and is untrusted.',
    `To watch motion from the captured state: ${command('analyze', file as string, '--ahead')}`,
  );
}

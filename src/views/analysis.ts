// What an analysis says, for the terminal and the Deck alike. It claims only what was looked at.
import type { AnalyzeResult } from '../jobs/analyze/types.js';
import { type Finding, NOT_LOOKED_FOR, STANDING_KINDS } from '../motion/finding.js';
import { describePlace } from './difference-wording.js';
import { count } from './format-value.js';

type Spell = (...words: string[]) => string;

export interface AnalysisView {
  /** The sentence follows PASS or FAIL. There is none if the replay was skipped. */
  check?: string;
  /** These sentences say why a replay failed. */
  causes: string[];
  /** These sentences say which findings of a failed replay hold. */
  trust: string[];
  /** Each part's `notes` say what was not found there, and what was not looked for. */
  state?: { title: string; notes: string[] };
  motion?: { title: string; notes: string[] };
  /** These notes say why a part is missing. */
  gaps: string[];
  /** Each problem is a hook that failed, so that findings are missing. */
  problems: string[];
}

const sentences = (...parts: (string | false | undefined)[]) =>
  parts.filter((part): part is string => Boolean(part));

export const isMotion = ({ kind }: Pick<Finding, 'kind'>) => !STANDING_KINDS.includes(kind);

export function analysisView(result: AnalyzeResult, command: Spell): AnalysisView {
  const failed = result.replay.result === 'fail';
  return {
    check: describeCheck(result),
    causes: failed ? describeCauses(result, command) : [],
    trust: failed ? describeTrust(result, command) : [],
    state: describeState(result),
    motion: describeMotion(result),
    gaps: describeGaps(result),
    problems: result.problems.map((problem) => `Findings are missing. The game's ${problem}`),
  };
}

function isTrusted({ replay, tick }: AnalyzeResult): boolean {
  return replay.result !== 'fail' || (replay.lastGoodTick ?? -1) >= tick;
}

/** The name reads like `replayed state (untrusted)`, with `detail` before the mark. */
export function stateName(result: AnalyzeResult, detail = ''): string {
  if (result.stateFrom === 'capture') return 'captured state';
  return `replayed state${detail}${isTrusted(result) ? '' : ' (untrusted)'}`;
}

export function symptomsTitle({ symptomsFrom, replay }: AnalyzeResult): string {
  if (symptomsFrom !== 'replay') return 'Symptoms';
  return `Symptoms in the replay${replay.result === 'fail' ? ' (untrusted)' : ''}`;
}

export function describeState(result: AnalyzeResult): AnalysisView['state'] {
  const { stateFrom, liveAgents, findings, hooks } = result;
  if (stateFrom === null) return undefined;
  const has = (wanted: string) => findings.some(({ kind }) => kind === wanted);
  const notes = hooks.terrain
    ? sentences(
        !has('blocked') &&
          !has('outside') &&
          `No agent is on a blocked tile or outside the map${has('cluster') ? '' : ', and none are piled up'}.`,
      )
    : [
        `${has('cluster') ? '' : 'No agents are piled up. '}Blocked tiles were not looked for: there is no terrain hook.`,
      ];
  const agents = `, with ${count(liveAgents ?? 0, 'live agent')}`;
  return { title: `In the ${stateName(result, agents)}`, notes };
}

function describeMotion(result: AnalyzeResult): AnalysisView['motion'] {
  const { window, playedOn, mode, findings } = result;
  if (!window) return undefined;
  const how =
    mode === 'ahead'
      ? `played ahead ${window.bot ? "with the bot's inputs" : 'with no inputs'}`
      : `replayed${isTrusted(result) ? '' : ' (untrusted)'}`;
  const nothing = window.full
    ? 'No agent is stuck. One that stopped only during these ticks may not show yet.'
    : 'No agent is circling or flapping.';
  const foundLater = findings.some(({ source }) => source === 'ahead');
  const short = playedOn
    ? `That is less than a full window, so the game was played on with no more inputs. ${foundLater ? 'Stationary, oscillating and jam come from' : 'No agent is stationary, oscillating or in a jam in'} ticks ${playedOn.from} to ${playedOn.to}.`
    : `That is less than a full window, so ${NOT_LOOKED_FOR}. Give a shorter --window.`;
  return {
    title: `Motion in ticks ${window.from} to ${window.to}, ${how}`,
    notes: sentences(
      !findings.some(isMotion) && nothing,
      !window.full && short,
      result.oneWay &&
        'Agents were seen only in reports, so circling or flapping between two would not show.',
    ),
  };
}

function describeGaps(result: AnalyzeResult): string[] {
  const { hooks, game, window, fault, problems, mode } = result;
  if (!hooks.agents && result.oneWay) {
    return [
      `${game} reported no agents, so no finding was looked for. With "agents" in its reports, giving { id, x, y, task }\nfor each, analyze says who is stuck, circling, flapping or piled up, where, and since when.`,
    ];
  }
  if (!hooks.agents) {
    return [
      `${game} has no agents hook, so no finding was looked for. With agents(world), giving { id, x, y, task }\nfor each, analyze says who is stuck, circling, flapping or piled up, where, and since when.`,
    ];
  }
  const wasCutShort = mode !== 'capture' && !window && fault && problems.length === 0;
  return sentences(wasCutShort && 'Motion was not judged: the fault came first.');
}

function describeCheck({ replay, reason, recorded, file }: AnalyzeResult): string | undefined {
  if (replay.result === 'skipped') return undefined;
  const state = `${file === undefined ? 'recorded' : 'captured'} state at tick ${recorded.tick}`;
  const passed = reason ? 'meets the same fault again' : `reaches the ${state}`;
  const what = replay.result === 'pass' ? passed : describePlace(replay);
  return `The replay ${what}${describeIgnored(replay)}.`;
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

function describeCauses(result: AnalyzeResult, command: Spell): string[] {
  const { replay, recorded, reason, build, run } = result;
  const cause = {
    code_changed: `The code has changed: it was recorded on build ${recorded.build}, and replayed on ${build}.`,
    nondeterministic: `It does not replay on the build that recorded it, so the game is nondeterministic${run ? '' : ', or the file was edited'}. \`${command('doctor')}\` looks for the cause.`,
    node_changed: false as const,
    timers_fired: false as const,
    unknown: `Either the code has changed since the file was written, an input is missing from its log, or the game is nondeterministic (\`${command('doctor')}\` checks that).`,
  }[replay.cause ?? 'unknown'];
  return sentences(
    recorded.fault && !reason && 'The recorded fault did not happen again.',
    replay.onlyNewFields &&
      'The only differences are keys that the capture lacks. --allow-new-fields passes them.',
    !replay.onlyNewFields && cause,
    replay.timersNote,
    replay.nodeNote,
  );
}

function describeTrust(result: AnalyzeResult, command: Spell): string[] {
  const { hooks, stateFrom, file } = result;
  if (!hooks.agents) return [];
  if (isTrusted(result))
    return [`The replay still matched at tick ${result.tick}, so the findings can be trusted.`];
  if (stateFrom !== 'capture')
    return [
      'All findings come from the diverged replay, and are untrusted: they may not be what happened.',
    ];
  return [
    'Findings in the captured state can be trusted. Motion comes from the diverged replay, and is untrusted.',
    `To watch motion from the captured state: ${command('analyze', file as string, '--ahead')}`,
  ];
}

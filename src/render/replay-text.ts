import type { Fault } from '../formats/run-record.js';
import type { DiffResult } from '../jobs/diff/diff.js';
import type { ReplayResult } from '../jobs/replay.js';
import type { Difference } from '../state/diff.js';
import {
  describeBeyond,
  describeDivergence,
  describePlace,
  describeSame,
  differenceCells,
  REPORTS_COMPARED,
  STATE_AGREES,
  WITHOUT_PRIVATE,
} from '../views/difference-wording.js';
import { count, optionWords, shorten } from '../views/format-value.js';
import { diffSteps, replaySteps } from '../views/query-commands.js';
import {
  bold,
  type Commands,
  dim,
  formatSteps,
  green,
  indent,
  lines,
  paintVerdict,
  paragraphs,
  red,
  table,
} from './text.js';

const SHOWN_DIFFERENCES = 20;
const NEW_FIELDS =
  'The only differences are fields that the newer side added. --allow-new-fields looks past them.';

export function formatReplay(result: ReplayResult, command: Commands): string {
  const { replay, run, fault } = result;
  const where =
    result.build === run.build
      ? `its own build (${run.build})`
      : `today's code (build ${result.build})`;
  const setup = `${run.scenario} seed=${run.seed}, ${paintVerdict(run.verdict)} after ${count(run.ticks, 'tick')}`;
  const notes = lines(
    `Run ${run.id}: ${setup}`,
    result.current &&
      result.build === run.build &&
      replay.result === 'pass' &&
      "Today's code is the build that played it.",
    replay.withoutPrivate && WITHOUT_PRIVATE,
    result.oneWay
      ? REPORTS_COMPARED
      : result.botRan
        ? 'It has no recording, so its setup was played again, bot and all.'
        : result.current &&
          `The bot was not run: these are the recorded inputs. To see a change to the bot: ${command('retry', run.id)}`,
  );
  if (replay.result === 'pass') {
    const agrees = result.oneWay ? 'gives the same reports' : 'reaches the same state';
    const what = fault ? 'meets the same fault again' : agrees;
    return paragraphs(
      lines(
        `${green('PASS')} The replay ${what} on ${where}${apart(result.allowNewFields && result.build !== run.build)}.`,
        indent(result.reason ?? ''),
      ),
      notes,
    );
  }
  return paragraphs(
    `${red('FAIL')} On ${where}, the replay ${describePlace(replay)}.`,
    formatDifferences(replay.differences, replay.differenceCount ?? 0, ['recorded', 'replayed']),
    describeFaults(run.fault, result),
    lines(
      replay.kind === 'reported' && !replay.onlyNewFields && STATE_AGREES,
      describeCause(result),
      replay.timersNote,
      replay.nodeNote,
      replay.onlyNewFields && NEW_FIELDS,
    ),
    notes,
    formatSteps(replaySteps(result), command),
  );
}

function apart(allowNewFields: boolean): string {
  return allowNewFields ? ', apart from any new fields' : '';
}

function describeFaults(recorded: Fault | undefined, { replay, reason }: ReplayResult): string {
  if (reason) return `The replay met a fault:\n${indent(reason)}`;
  if (!recorded || replay.differences.length > 0) return '';
  return `The recorded fault did not happen again: ${shorten(recorded.message, 200)}`;
}

function describeCause({ replay, run, oneWay }: ReplayResult): string {
  if (replay.cause === 'code_changed') {
    const why =
      replay.exact || replay.differences.length > 0
        ? ''
        : ' Its own build is gone, so the field cannot be named.';
    return `The code changed since this run was recorded (on build ${run.build}).${why}`;
  }
  if (replay.cause !== 'nondeterministic') return '';
  if (oneWay)
    return 'The build is the same, so the program does not repeat. Look for the clock, threads, or randomness that does not come from the seed.';
  return lines(
    'The code is the same, so the game is nondeterministic. Look for a bot that changes the world,',
    'state kept in a module, or randomness that does not come from the seed.',
  );
}

export function formatDiff(result: DiffResult, command: Commands): string {
  const { a, b, beyond } = result;
  const runs = table(
    [a, b].map((run, index) => [
      bold(index === 0 ? 'A' : 'B'),
      run.id,
      `${run.scenario} seed=${run.seed} ${optionWords(run.options)}`.trim(),
      `build ${run.build}`,
      `${paintVerdict(run.verdict)} after ${count(run.ticks, 'tick')}`,
    ]),
  );
  const notes = paragraphs(
    runs,
    result.oneWay && REPORTS_COMPARED,
    result.withoutPrivate && WITHOUT_PRIVATE,
    result.nodeNote,
  );
  if (result.same)
    return paragraphs(bold(`${describeSame(result)}${apart(result.allowNewFields)}.`), notes);
  return paragraphs(
    bold(describeDivergence(result)),
    formatDifferences(result.differences, result.differenceCount, ['A', 'B']),
    result.onlyNewFields && NEW_FIELDS,
    beyond && bold(describeBeyond(beyond)),
    beyond && formatDifferences(beyond.differences, beyond.differenceCount, ['A', 'B']),
    notes,
    formatSteps(diffSteps(result), command),
  );
}

export function formatDifferences(
  differences: Difference[],
  total: number,
  sides: [string, string],
): string {
  const shown = differences.slice(0, SHOWN_DIFFERENCES);
  if (shown.length === 0) return '';
  const rows = shown.map(differenceCells);
  return indent(
    lines(
      table(rows, ['path', ...sides]),
      total > shown.length && dim(`and ${total - shown.length} more`),
    ),
  );
}

import { styleText } from 'node:util';
import type { Diagnosis } from '../jobs/doctor/diagnosis.js';
import type { DoctorResult } from '../jobs/doctor/doctor.js';
import { REPORTS_COMPARED } from '../views/difference-wording.js';
import { count, decimal, duration } from '../views/format-value.js';
import {
  formatBrowser,
  formatClient,
  formatConclusion,
  formatFurthest,
  formatIsolation,
  listInapplicable,
  listUnchecked,
} from './doctor-coverage-text.js';
import { formatDifferences } from './replay-text.js';
import {
  bold,
  type Commands,
  dim,
  indent,
  lines,
  paragraphs,
  red,
  section,
  table,
} from './text.js';

const SHOWN_FIELDS = 4;

/** Each kind compares two trials, which have these labels. */
const SIDES: Record<string, [string, string]> = {
  unseeded: ['one play', 'another play'],
  module_state: ['played alone', 'after another run'],
  bot_changes_world: ['with the bot', 'in the replay'],
  observer_changes_world: ['unwatched', 'watched'],
  save_incomplete: ['original', 'loaded'],
  browser_differs: ['Node', 'Chromium'],
  ambient_random: ['usual draws', 'other draws'],
  ambient_clock: ['usual clock', 'another clock'],
  ambient_locale: ['usual locale', 'another locale'],
  ambient_time_zone: ['UTC', 'another zone'],
  engine_dependent: ['this engine', 'another engine'],
};

export function formatDoctor(result: DoctorResult, command: Commands): string {
  const { faults, warnings, notes, missingHooks } = result;
  const describe = (rank: string) => (found: Diagnosis) =>
    formatDiagnosis(found, rank, command(...wordsToRepeat(found, result)));
  const noted = notes.filter(({ kind }) => kind !== 'not_checked').map((it) => it.message);
  return paragraphs(
    ...faults.map(describe(red('fault'))),
    ...warnings.map(describe(styleText('yellow', 'warning'))),
    section('Checked', formatCoverage(result)),
    section('Client', formatClient(result)),
    result.browser && formatBrowser(result.browser),
    section('Fresh modules', formatIsolation(result)),
    section('Notes', lines(...noted)),
    missingHooks.length > 0 &&
      section(
        'Hooks you could add',
        table(missingHooks.map(({ hook, unlocks }) => [hook, unlocks])),
      ),
    section('Checks that do not apply', lines(...listInapplicable(result.coverage))),
    section('Not checked', lines(...listUnchecked(result))),
    formatConclusion(result),
  );
}

function formatDiagnosis(found: Diagnosis, rank: string, again: string): string {
  const { kind, scenario, seed, tick, exact, site, message, advice, differences = [] } = found;
  const { after, loadedAt } = found;
  const place = [
    scenario !== 'default' && scenario,
    `seed ${seed}`,
    after && `played after seed ${after.seed}`,
    loadedAt !== undefined && `loaded at tick ${loadedAt}`,
    tick !== undefined && tick !== loadedAt && `${exact === false ? 'by' : 'at'} tick ${tick}`,
  ];
  const shown = differences.slice(0, SHOWN_FIELDS);
  return lines(
    `${rank} ${bold(kind)}: ${place.filter(Boolean).join(', ')}`,
    formatDifferences(shown, differences.length, SIDES[kind] ?? ['expected', 'actual']),
    indent(
      lines(
        message,
        site && !message?.includes(site) && `Call site: ${site}`,
        advice,
        `${dim('See it again:')} ${again}`,
      ),
    ),
  );
}

function wordsToRepeat({ kind, scenario, seed, after }: Diagnosis, result: DoctorResult): string[] {
  // A first seed follows the one below it anyway, but only in its own scenario.
  const pair = after && (after.scenario !== scenario || after.seed < seed - 1);
  const named = scenario === 'default' ? [] : [scenario];
  return [
    'doctor',
    ...(pair && named.length > 0 ? [[...new Set([after.scenario, scenario])].join(',')] : named),
    ...(pair ? [`seed=${after.seed}`, 'total=2'] : [`seed=${seed}`, 'total=1']),
    ...result.words,
    ...(kind === 'browser_differs' ? ['--browser'] : []),
    ...(result.coverage.heavy ? ['--heavy'] : []),
    ...((result.budgetS ?? 0) > 60 ? ['--budget', String(result.budgetS)] : []),
  ];
}

function formatCoverage({ game, coverage, checkpoint, oneWay }: DoctorResult): string {
  const { seed, sample, seeds, scenarios, plays, ticks, durationMs, heavy } = coverage;
  const where = scenarios.length > 1 ? ` in ${count(scenarios.length, 'scenario')}` : '';
  return lines(
    `${game}: ${count(seeds, 'seed')} ${sample ? `of --sample ${sample}` : `from seed=${seed}`}${where}${heavy ? ', with --heavy' : ''}. ` +
      `${count(plays, 'play')} and ${count(ticks, 'tick')} in ${duration(durationMs)}.`,
    oneWay && REPORTS_COMPARED,
    formatFurthest(coverage),
    checkpoint !== null &&
      `A checkpoint (${checkpoint.hook} and hash) takes ${decimal(checkpoint.ms)} ms, as long as ` +
        `${decimal(checkpoint.ticks)} ticks. A save holds up to ${count(checkpoint.bytes, 'byte')}.`,
  );
}

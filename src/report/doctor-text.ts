import type { Diagnosis } from '../postmortem/doctor/diagnose.js';
import type { DoctorResult } from '../postmortem/doctor/doctor.js';
import { formatBrowser } from './browser-text.js';
import { formatDifferences } from './replay-text.js';
import { count, duration } from './spell.js';
import { bold, type Commands, green, indent, lines, paragraphs, red } from './text.js';

/** The two plays that a kind sets side by side: the usual one, and the other. */
const SIDES: Record<string, [string, string]> = {
  unseeded: ['one play', 'another play'],
  module_state: ['played alone', 'after another run'],
  bot_changes_world: ['with the bot', 'in the replay'],
  observer_changes_world: ['unwatched', 'watched'],
  save_incomplete: ['original', 'loaded'],
  browser_differs: ['Node', 'Chromium'],
  ambient_random: ['usual draws', 'other draws'],
  ambient_clock: ['usual clock', 'another clock'],
  engine_dependent: ['this engine', 'another engine'],
};

export function formatDoctor(result: DoctorResult, command: Commands): string {
  const { faults, warnings, coverage } = result;
  return paragraphs(
    ...faults.map((it) => formatDiagnosis(it, red('fault'), command)),
    ...warnings.map((it) => formatDiagnosis(it, 'warning', command)),
    `Checked ${count(coverage.seeds, 'seed')} in ${duration(coverage.durationMs)}.`,
    faults.length + warnings.length === 0
      ? green('No faults and no warnings.')
      : `${count(faults.length, 'fault')}, ${count(warnings.length, 'warning')}.`,
    result.browser && formatBrowser(result.browser),
  );
}

function formatDiagnosis(found: Diagnosis, rank: string, command: Commands): string {
  const { kind, scenario, seed, tick, site, message, advice, differences = [] } = found;
  return lines(
    `${rank} ${bold(kind)}: ${scenario}, seed ${seed}${tick === undefined ? '' : `, tick ${tick}`}`,
    formatDifferences(differences, differences.length, SIDES[kind] ?? ['expected', 'actual']),
    indent(
      lines(
        message,
        site && `at ${site}`,
        advice,
        command(
          'doctor',
          scenario,
          `seed=${seed}`,
          ...(kind === 'browser_differs' ? ['--browser'] : []),
        ),
      ),
    ),
  );
}

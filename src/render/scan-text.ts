import type { PlanRecord } from '../formats/plan-record.js';
import type { RunRecord } from '../formats/run-record.js';
import type { MotionSettings } from '../game/config.js';
import { sortFindings } from '../motion/finding.js';
import { motionFlag } from '../motion/settings.js';
import { count, shorten } from '../views/format-value.js';
import { findingCells } from './findings-text.js';
import { bold, type Commands, dim, lines, section, table } from './text.js';

export function analyzeCommand(command: Commands, changed: Partial<MotionSettings>) {
  const flags = Object.entries(changed).flatMap(([name, value]) => [motionFlag(name), `${value}`]);
  return (id: string, tick: number) => command('analyze', id, '--tick', String(tick), ...flags);
}

export function formatPlanScan(
  { scan, finished, warnings }: PlanRecord,
  command: Commands,
): string {
  if (!scan || finished === 0) return '';
  const open = analyzeCommand(command, scan.changed);
  const rows = scan.findings.map(({ kind, task, runs, example }) => [
    bold(kind),
    shorten(task ?? '(no task)', 60),
    count(runs, 'run'),
    dim(`${count(example.agents, 'agent')} in seed ${example.seed}`),
    open(example.id, example.tick),
  ]);
  if (rows.length === 0) {
    const partial = scan.cutShort || warnings.some(({ code }) => code === 'short_runs');
    const unseen = partial ? ', as far as the scan could look' : '';
    return section('Findings', `None in ${count(finished, 'run')}${unseen}.`);
  }
  return section(
    `Findings, in ${scan.withFindings} of ${count(finished, 'run')}`,
    table(rows, [], [2]),
  );
}

export function formatRunScan({ id, scan }: RunRecord, command: Commands): string {
  if (!scan) return '';
  const [first] = sortFindings(scan.findings);
  const rows = scan.findings.map((found) => [`tick ${found.tick}`, ...findingCells(found)]);
  return section(
    'Findings, by the tick at which their window ended',
    lines(
      first ? table(rows, [], [2]) : 'None.',
      scan.dropped > 0 && dim(`and ${scan.dropped} more, which were not kept`),
      scan.error !== undefined && `The scan stopped ${scan.error}`,
      first && `Open one: ${analyzeCommand(command, scan.changed)(id, first.tick)}`,
    ),
  );
}

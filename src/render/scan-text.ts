import type { RunRecord } from '../formats/run-record.js';
import { sortFindings } from '../motion/finding.js';
import { analyzeWords } from '../views/run-commands.js';
import { findingCells } from './findings-text.js';
import { type Commands, dim, lines, section, table } from './text.js';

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
      first && `Open one: ${command(...analyzeWords(id, first.tick, scan.changed))}`,
      first &&
        `After a change, see if it is gone: ${command('retry', id, '--finding', first.kind)}`,
    ),
  );
}

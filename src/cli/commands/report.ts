import type { Command } from 'commander';
import { RULES } from '../../jobs/option-rules.js';
import { FORMATS } from '../../render/formats.js';
import { parserOf } from '../flags.js';
import type { Session } from '../session.js';

export function addReport(program: Command, session: Session): void {
  program
    .command('report')
    .description('a plan, comparison or sweep as a page, Markdown, JUnit or CSV')
    .argument('<id>', 'an id, the start of one, or `last`')
    .option('--format <name>', `${FORMATS.join(', ')} (default: by --out's extension, or markdown)`)
    .option('--out <file>', 'where to write it (default: stdout)', parserOf(RULES.file))
    .action(async (id: string, flags) => {
      const { report } = await import('../../render/report.js');
      const result = await report({ ...session.job, ...flags, id, command: session.command });
      session.finish(
        result,
        // The document is printed as it is, less the line break that `finish` adds.
        ({ id: found, format, file }) =>
          result.text?.slice(0, -1) ?? `Wrote the ${format} report of ${found} to ${file}.`,
      );
    });
}

import { RULES } from '../../jobs/option-rules.js';
import { FORMATS } from '../../render/report-formats.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

export function addReport(cli: CliContext): void {
  cli.program
    .command('report')
    .description('a plan, comparison, sweep or exploration as a page, Markdown, JUnit or CSV')
    .argument('<id>', 'an id, the start of one, or `last`')
    .option('--format <name>', `${FORMATS.join(', ')} (default: by --out's extension, or markdown)`)
    .option('--out <file>', 'where to write it (default: stdout)', parserOf(RULES.file))
    .action(async (id: string, flags) => {
      const { report } = await import('../../render/report.js');
      const result = await report({ ...cli.job, ...flags, id, command: cli.command });
      cli.finish(
        result,
        // The document is printed as it is, less the line break that `finish` adds.
        ({ id: found, format, file }) =>
          result.text?.slice(0, -1) ?? `Wrote the ${format} report of ${found} to ${file}.`,
      );
    });
}

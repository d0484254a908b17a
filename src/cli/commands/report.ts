import { RULES } from '../../jobs/option-rules.js';
import { FORMATS } from '../../render/report-formats.js';
import type { CliContext } from '../context.js';
import { EXIT } from '../exit-codes.js';
import { parserOf } from '../flags.js';

export function addReport(cli: CliContext): void {
  cli.program
    .command('report')
    .description('a plan, comparison, sweep or exploration as a page, Markdown, JUnit or CSV')
    .argument('<id>', 'an id, the start of one, or `last`')
    .option('--format <name>', `${FORMATS.join(', ')} (default: by --out's extension, or markdown)`)
    .option('--out <file>', 'where to write it (default: stdout)', parserOf(RULES.file))
    .action(async (id: string, flags) => {
      const { reportTo } = await import('../../render/report.js');
      const stream = cli.program.opts().json ? undefined : process.stdout;
      const options = { ...cli.job, ...flags, id, command: cli.command };
      const result = await reportTo(stream, options).finally(() => {
        // A reader that has stalled would keep the process alive with its last chunk.
        if (cli.interrupted) setImmediate(() => process.exit(EXIT.interrupted));
      });
      if (stream && result.file === undefined) return;
      cli.finish(
        result,
        ({ id: found, format, file }) => `Wrote the ${format} report of ${found} to ${file}.`,
      );
    });
}

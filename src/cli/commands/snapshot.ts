import { RULES } from '../../jobs/option-rules.js';
import { formatSnapshot } from '../../render/snapshot-text.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

export function addSnapshot(cli: CliContext): void {
  cli.program
    .command('snapshot <run>')
    .description("write a run's seed, inputs and state at one tick to a portable file")
    .requiredOption(
      '--out <file>',
      'where to write it; a name ending in .gz is gzipped',
      parserOf(RULES.file),
    )
    .option('--tick <n>', "the tick to capture (default: the run's last)", parserOf(RULES.tick))
    .action(async (id: string, flags) => {
      const { snapshot } = await import('../../jobs/snapshot.js');
      const result = await snapshot({
        ...cli.job,
        ...flags,
        id,
        onProgress: cli.progress.onTicks,
      });
      cli.finish(result, formatSnapshot, result.replay.result === 'pass');
    });
}

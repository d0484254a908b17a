import { SYMPTOM_KINDS } from '../../formats/symptom.js';
import { oneOf, RULES } from '../../jobs/option-rules.js';
import { formatShrink } from '../../render/shrink-text.js';
import { count } from '../../views/format-value.js';
import type { CliContext } from '../context.js';
import { parserOf } from '../flags.js';

export function addShrink(cli: CliContext): void {
  cli.program
    .command('shrink <run>')
    .description("find the fewest inputs and ticks that still meet a run's fault or symptom")
    .requiredOption(
      '--out <file>',
      'where to write the snapshot; a name ending in .gz is gzipped',
      parserOf(RULES.file),
    )
    .option(
      '--symptom <kind>',
      `aim at a symptom: ${SYMPTOM_KINDS.join(', ')} (default: the fault, or else the only kind)`,
      parserOf(oneOf(SYMPTOM_KINDS)),
    )
    .option(
      '--budget <seconds>',
      'stop then, with the best so far; 0 for no limit (default: 60)',
      parserOf(RULES.amount),
    )
    .action(async (id: string, flags) => {
      const { shrink } = await import('../../jobs/shrink/shrink.js');
      const result = await shrink({
        ...cli.job,
        ...flags,
        id,
        onProgress: ({ inputs, ticks, replays, seconds, budget }) => {
          const best = `best so far ${count(inputs, 'input')} in ${count(ticks, 'tick')}`;
          const spent = Number(seconds.toFixed(1));
          const detail = `${count(replays, 'replay')}, ${best}`;
          cli.progress.update(spent, budget || spent, 's', detail);
        },
      });
      cli.finish(result, formatShrink, result.confirmed);
    });
}

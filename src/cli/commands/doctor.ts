import { RULES } from '../../jobs/option-rules.js';
import { formatDoctor } from '../../render/doctor-text.js';
import { count } from '../../views/format-value.js';
import type { CliContext } from '../context.js';
import { parserOf, sampleFlag } from '../flags.js';

export function addDoctor(cli: CliContext): void {
  cli.program
    .command('doctor')
    .description("check the game's hooks, and find why its runs would not repeat")
    .argument('[words...]', 'a scenario (default: all), total=N, seed=N, options and limits')
    .addOption(sampleFlag())
    .option('--strict', 'exit 1 on a warning too')
    .option('--browser', 'also play the build in Chromium, and compare it with Node')
    .option('--heavy', 'save, load and compare on every tick')
    .option(
      '--budget <seconds>',
      'how long to look (default: 30, or as long as total=N takes)',
      parserOf(RULES.amount),
    )
    .action(async (words: string[], { strict, budget, ...flags }) => {
      const { doctor } = await import('../../jobs/doctor/doctor.js');
      cli.progress.start();
      const result = await doctor({
        ...cli.job,
        ...flags,
        words,
        budgetS: budget,
        onProgress: ({ seeds, share }) =>
          cli.progress.update(Math.floor(share * 100), 100, '% spent', count(seeds, 'seed')),
      });
      const passed = result.faults.length === 0 && !(strict && result.warnings.length > 0);
      const checked = !result.outOfTime && result.browser?.result !== 'unchecked';
      cli.finish(result, formatDoctor, passed && checked);
    });
}

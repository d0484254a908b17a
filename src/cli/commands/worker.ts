import { count } from '../../views/format-value.js';
import type { CliContext } from '../context.js';
import { queueFlag } from '../flags.js';

export function addWorker(cli: CliContext): void {
  cli.program
    .command('worker')
    .description("play a queue's runs on every core, until Ctrl-C")
    .argument('[words...]', 'concurrent=N')
    .addOption(queueFlag('the Redis to serve').env('RUNBACK_QUEUE').makeOptionMandatory())
    .option('--name <name>', 'what callers call this worker (default: host and process id)')
    .action(async (words: string[], flags) => {
      const { worker } = await import('../../jobs/queue-worker.js');
      const result = await worker({
        ...flags,
        words,
        signal: cli.job.signal,
        onNews: (news) => cli.note(news),
      });
      cli.finish(result, ({ name, runs }) => `Worker ${name} played ${count(runs, 'run')}.`);
    });
}

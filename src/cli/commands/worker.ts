import type { Command } from 'commander';
import { count } from '../../render/spell.js';
import { queueFlag } from '../flags.js';
import type { Session } from '../session.js';

export function addWorker(program: Command, session: Session): void {
  program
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
        signal: session.job.signal,
        onNews: (news) => session.note(news),
      });
      session.finish(result, ({ name, runs }) => `Worker ${name} played ${count(runs, 'run')}.`);
    });
}

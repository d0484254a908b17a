// Each command imports its job only when it runs, so that no command pays for another's libraries.
import { Command, CommanderError } from 'commander';
import { Interrupted, RunbackError } from '../errors.js';
import { VERSION } from '../version.js';
import { addClean } from './commands/clean.js';
import { addDiff } from './commands/diff.js';
import { addHistory } from './commands/history.js';
import { addInit } from './commands/init.js';
import { addList } from './commands/list.js';
import { addMenu } from './commands/menu.js';
import { addPlan } from './commands/plan.js';
import { addReplay } from './commands/replay.js';
import { addRetry } from './commands/retry.js';
import { addShow } from './commands/show.js';
import { addStart } from './commands/start.js';
import { EXIT, Session } from './session.js';

const COMMANDS = [
  addInit,
  addList,
  addMenu,
  addStart,
  addPlan,
  addHistory,
  addShow,
  addReplay,
  addRetry,
  addDiff,
  addClean,
];

const program = new Command('runback')
  .description('Playtest a simulation game without a player.')
  .version(VERSION)
  .option(
    '--game <file>',
    "the adapter, or a bundled game's name (default: runback.game.ts, searched upward)",
  )
  .option('--results <dir>', 'where results live (default: .runback)')
  .option('--json', 'print the result as one JSON document')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => {} })
  .exitOverride();
const session = new Session(() => program.opts());
for (const add of COMMANDS) add(program, session);

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  report(error);
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return;
    if (error.code === 'commander.help') process.exitCode = EXIT.usage;
    else session.fail('usage', `${error.message}\nUsage: ${usageOfTypedCommand()}`);
  } else if (error instanceof Interrupted || session.interrupted) {
    session.fail('interrupted', 'Interrupted.');
  } else if (error instanceof RunbackError) {
    session.fail(error.kind, error.message);
  } else if (error instanceof Error && 'syscall' in error) {
    session.fail('file', `${error.message}. Check the path, its permissions and the free space.`);
  } else {
    session.fail('bug', `This is a bug in Runback. Please report it.\n${(error as Error).stack}`);
  }
}

function usageOfTypedCommand(): string {
  const path = [program];
  for (const word of program.args) {
    const next = path.at(-1)?.commands.find((command) => command.name() === word);
    if (next) path.push(next);
  }
  const typed = path.map((command) => command.name()).join(' ');
  return `${typed} ${path.at(-1)?.usage()}. See \`${typed} --help\`.`;
}

// Each command imports its job only when it runs, so that no command pays for another's libraries.

import { Command, CommanderError } from 'commander';
import { Interrupted, RunbackError } from '../errors.js';
import { LIMIT_NAMES } from '../game/limits.js';
import { didYouMean, matchName } from '../game/nearest.js';
import { COUNT_WORDS } from '../game/words.js';
import { VERSION } from '../version.js';
import { addAnalyze } from './commands/analyze.js';
import { addClean } from './commands/clean.js';
import { addCompare } from './commands/compare.js';
import { addDeck } from './commands/deck.js';
import { addDiff } from './commands/diff.js';
import { addDoctor } from './commands/doctor.js';
import { addExplore } from './commands/explore.js';
import { addHistory } from './commands/history.js';
import { addImport } from './commands/import.js';
import { addInit } from './commands/init.js';
import { addList } from './commands/list.js';
import { addLive } from './commands/live.js';
import { addMenu } from './commands/menu.js';
import { addPlan } from './commands/plan.js';
import { addQuery } from './commands/query.js';
import { addReplay } from './commands/replay.js';
import { addReport } from './commands/report.js';
import { addRetry } from './commands/retry.js';
import { addShow } from './commands/show.js';
import { addShrink } from './commands/shrink.js';
import { addSnapshot } from './commands/snapshot.js';
import { addStart } from './commands/start.js';
import { addSweep } from './commands/sweep.js';
import { addWatch } from './commands/watch.js';
import { addWorker } from './commands/worker.js';
import { CliContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { lostCommasAdvice, restoreCommas } from './lost-commas.js';
import { guardPassword } from './password.js';

/** `--help` lists the commands under these headings, in this order. */
const COMMAND_GROUPS = {
  'Set up a game:': [addInit, addDoctor, addList, addMenu],
  'Play and measure:': [addStart, addPlan, addExplore, addCompare, addSweep],
  'Explain a failure, and check its fix:': [
    addReplay,
    addAnalyze,
    addQuery,
    addDiff,
    addShrink,
    addSnapshot,
    addRetry,
  ],
  'Watch and stop runs:': [addDeck, addWatch, addLive],
  'Read and manage results:': [addHistory, addShow, addReport, addImport, addClean],
  'Other commands:': [addWorker],
};

const program = new Command('runback')
  .description(
    'Playtest a game without a player: a web page, a TypeScript simulation, or a program in any language.',
  )
  .version(VERSION)
  .option(
    '--game <file>',
    "the adapter, an HTML page, or a bundled game's name (default: runback.game.ts, searched upward)",
  )
  .option('--results <dir>', 'where results live (default: .runback)')
  .option('--json', 'print the result as one JSON document')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => {} })
  .showSuggestionAfterError(false)
  .exitOverride();
const cli = new CliContext(program);
for (const [heading, commands] of Object.entries(COMMAND_GROUPS)) {
  program.commandsGroup(heading);
  for (const add of commands) add(cli);
}
// Asked for by name, `help` joins the last group.
program.helpCommand(true);

// A reader that has seen enough, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

// `guardPassword` may throw before any flag is parsed.
if (process.argv.includes('--json')) program.setOptionValue('json', true);
try {
  await program.parseAsync(restoreCommas(guardPassword(process.argv)));
} catch (error) {
  report(error);
}

function report(error: unknown): void {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return;
    if (error.code === 'commander.help') process.exitCode = EXIT.usage;
    else cli.fail('usage', explainUsage(error));
  } else if (error instanceof Interrupted || cli.interrupted) {
    cli.fail('interrupted', 'Interrupted.');
  } else if (error instanceof RunbackError) {
    const next = error.resumable && cli.command('plan', 'resume', error.resumable);
    const message = error.message + (error.kind === 'usage' ? lostCommasAdvice(process.argv) : '');
    cli.fail(error.kind, next ? `${message} Go on with: ${next}` : message);
  } else if (error instanceof Error && 'syscall' in error) {
    cli.fail('file', `${error.message}. Check the path, its permissions and the free space.`);
  } else {
    cli.fail('bug', `This is a bug in Runback. Please report it.\n${(error as Error).stack}`);
  }
}

function explainUsage({ code, message }: CommanderError): string {
  const path = [program];
  for (const word of program.args) {
    const next = path.at(-1)?.commands.find((command) => command.name() === word);
    if (next) path.push(next);
  }
  const command = path.at(-1) as Command;
  const name = path.map((step) => step.name()).join(' ');
  const typed = /'(.*)'/.exec(message)?.[1] ?? '';
  const advise = {
    'commander.unknownCommand': adviseCommand,
    'commander.unknownOption': adviseFlag,
  }[code];
  const problem = message
    .replace(/^error: (.)/, (_, first) => first.toUpperCase())
    .replace(/(?<![.?])$/, '.');
  const advice = advise ? ` ${advise(typed, command)}` : '';
  return `${problem}${advice}\nUsage: ${name} ${command.usage()}. See \`${name} --help\`.`;
}

function adviseCommand(typed: string, parent: Command): string {
  return didYouMean(
    typed,
    parent.commands.map((command) => command.name()),
  );
}

function adviseFlag(typed: string, command: Command): string {
  const [flag = '', value = 'N'] = typed.split('=');
  const word = matchName(flag.replace(/^-+/, ''), [...COUNT_WORDS, ...LIMIT_NAMES]);
  if (word) return `Write it as a word, with no dashes: ${word}=${value}.`;
  const help = command.createHelp();
  const flags = [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
  const advice = didYouMean(
    flag,
    flags.flatMap(({ long }) => long ?? []),
  );
  const takesWords = command.registeredArguments.some((argument) => argument.name() === 'words');
  return takesWords ? `${advice} A game's option is a word, with no dashes: name=VALUE.` : advice;
}

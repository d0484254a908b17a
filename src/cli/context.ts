import { openSync, writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { fileError, messageOf, type Warning } from '../errors.js';
import type { OriginContext } from '../formats/origin.js';
import type { ResultContext } from '../jobs/history/result-context.js';
import { formatResult } from '../render/result-text.js';
import { type Commands, printable, programName, respellCommands } from '../render/text.js';
import type { JobOptions } from '../schedule/job.js';
import type { LiveOptions } from '../schedule/live-registration.js';
import type { Entries, Table } from '../store/tables.js';
import { spellCommand } from '../views/spell-command.js';
import type { Result } from '../views/status.js';
import { type AnyResult, membersOf, viewOf } from '../views/view-of.js';
import { tellParent } from './detach-messages.js';
import { EXIT, type ExitKind } from './exit-codes.js';
import { hidePassword } from './password.js';
import { ProgressDisplay } from './progress.js';

/** The context holds one invocation's flags, streams and exit code. */
export class CliContext {
  readonly progress = new ProgressDisplay();
  readonly program: Command;
  private readonly aborter = new AbortController();

  constructor(program: Command) {
    this.program = program;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      // npx passes on the Ctrl-C that the terminal sent too, so a second one must change nothing.
      process.on(signal, () => this.aborter.abort());
    }
  }

  private get flags(): { game?: string; results?: string; json?: boolean } {
    return this.program.opts();
  }

  get interrupted(): boolean {
    return this.aborter.signal.aborted;
  }

  get job(): JobOptions & Pick<LiveOptions, 'onLive'> {
    const { game, results } = this.flags;
    return {
      game,
      results,
      signal: this.aborter.signal,
      onWarning: this.warn,
      onStop: () => this.aborter.abort(),
      onIndexing: this.progress.onIndexing,
      onLive: (ids) => tellParent({ ids }),
    };
  }

  /** Only text needs a result's context, and the text of an interrupted one needs it too. */
  async resultContext(results: Result[]): Promise<ResultContext> {
    if (this.flags.json || results.length === 0) return {};
    const { resultContext } = await import('../jobs/history/result-context.js');
    return resultContext({ ...this.job, signal: undefined }, results);
  }

  /** Only text needs to know how builds stand. */
  async originContext(entries: Entries[Table][]): Promise<OriginContext | undefined> {
    if (this.flags.json || entries.length === 0) return undefined;
    const { originContext } = await import('../jobs/history/origins.js');
    return originContext({ ...this.job, signal: undefined }, entries);
  }

  /** Prints to stderr, clear of the progress bar. */
  note(text: string): void {
    tellParent({ note: text });
    this.print(text);
  }

  private print(text: string): void {
    this.progress.interrupt(() => process.stderr.write(`${respellCommands(printable(text))}\n`));
  }

  /** Prints the start of a text report ahead of slow work. With --json, it prints nothing. */
  preview<T>(soFar: T, format: (soFar: T) => string): void {
    if (this.flags.json) return;
    this.progress.interrupt(() => process.stdout.write(`${format(printable(soFar))}\n\n`));
  }

  finish<T>(result: T, format: (result: T, command: Commands) => string, passed = true): void {
    this.progress.stop();
    const text = this.flags.json
      ? JSON.stringify(result, null, 2)
      : respellCommands(format(printable(result), this.command));
    process.stdout.write(`${text}\n`);
    process.exitCode = this.interrupted ? EXIT.interrupted : passed ? EXIT.done : EXIT.failed;
  }

  /** As `finish`, for a plan, comparison or sweep, or a set of them. */
  async finishResult(result: AnyResult, passed = true): Promise<void> {
    const context = await this.resultContext(membersOf(result));
    this.finish(result, (found, command) => formatResult(viewOf(found, context), command), passed);
  }

  fail(kind: ExitKind, text: string): void {
    const message = hidePassword(text);
    this.progress.stop();
    tellParent({ failure: kind, message });
    this.print(message);
    if (this.flags.json)
      process.stdout.write(`${JSON.stringify({ error: { kind, message } }, null, 2)}\n`);
    process.exitCode = EXIT[kind];
  }

  /** Opens the file of `--log` at once, so that a bad path fails before any run. */
  logTo(path: string | undefined): ((text: string) => void) | undefined {
    if (path === undefined) return undefined;
    if (path === '-') return (text) => this.note(text.trimEnd());
    try {
      const descriptor = openSync(path, 'a');
      return (text) => writeFileSync(descriptor, text);
    } catch (error) {
      throw fileError(`Cannot write the log (${messageOf(error)}). Give --log another file.`);
    }
  }

  readonly announceDebugger = (url: string): void => {
    this.note(
      `Debugger listening on ${url}\nWaiting for it to attach: open chrome://inspect, or attach your editor.`,
    );
  };

  private readonly warn = ({ code, message }: Warning): void => {
    this.note(`warning (${code}): ${message}`);
  };

  readonly command: Commands = (...words) =>
    spellCommand({ program: programName(), ...this.flags }, words);
}

// The session of a program that only reports. It plays ahead by itself, and the run follows its reports.

import type { GivenHashes } from '../../formats/run-record.js';
import type { Setup, Status } from '../../game/contract.js';
import { HOOK } from '../../play/call-state.js';
import { checkAgents } from '../../play/check-agents.js';
import { SessionStopped } from '../../play/faults.js';
import { ContractError, hashResult } from '../../play/hook-results.js';
import type {
  GameInfo,
  GameSession,
  SavedState,
  TickListener,
  WorldReader,
} from '../../play/session.js';
import { hashWord } from '../../state/hash.js';
import { compileIgnore, type Ignore } from '../../state/ignore.js';
import type { Json } from '../../state/json.js';
import { Gaps } from './gaps.js';
import { faultOfEnd, logEntryOf, ProgramFault, showLine } from './program-faults.js';
import type { ProgramHost } from './program-host.js';
import type { Line, ProgramProcess } from './program-process.js';
import { type CheckedReport, checkReport, markedValue } from './report.js';

const WORDING = { exit: 'and reported no outcome', hang: 'reported no new tick' };
const NO_REPORT =
  'It gave no report. Print lines such as @runback {"tick":1,"outcome":"won"}, or make them from its output with the adapter\'s `read`: see docs/programs.md.';

export class OneWaySession implements GameSession {
  readonly game: GameInfo;
  readonly faults: ProgramHost;
  tick = 0;
  isOpen = false;
  private program!: ProgramProcess;
  private readLine: ((line: string) => unknown) | undefined;
  private held: Omit<CheckedReport, 'tick' | 'events'> = { status: {} };
  private readonly gaps = { save: new Gaps(), agents: new Gaps() };
  /** This report has been read, and the run has not reached it. */
  private ahead: CheckedReport | undefined;
  private reportedTick = 0;
  private hasReported = false;
  private readonly hashes: GivenHashes = {};
  private readonly ignore: Ignore | undefined;
  /** No report will come. The run meets `error` once it has passed the last. */
  private last: { error?: unknown } | undefined;

  constructor(runtime: ProgramHost) {
    this.game = runtime.info;
    this.faults = runtime;
    this.ignore = compileIgnore(this.game.ignore);
  }

  readonly read: WorldReader = {
    status: (): Status => this.held.status,
    brokenInvariant: () => this.held.invariant,
    state: () => {
      const { save, status, metrics, agents } = this.held;
      return save ?? { ...status, ...(metrics && { metrics }), ...(agents && { agents }) };
    },
    metrics: () => this.held.metrics ?? {},
    agents: () => checkAgents(this.held.agents ?? []),
    uncheckedAgents: () => this.held.agents ?? [],
    zones: () => [],
    terrain: () => undefined,
    diagnostics: () => null,
    moves: () => [],
    place: () => null,
  };

  async open(setup: Setup, _from?: SavedState, emit?: TickListener['emit']): Promise<void> {
    const { faults } = this;
    faults.calls.enter(HOOK.create, 0);
    this.readLine = faults.readerFor(setup);
    this.program = faults.launch(setup);
    this.isOpen = true;
    this.takeReports(emit);
  }

  async advance(listener: TickListener): Promise<void> {
    do {
      if (!this.ahead && this.last && 'error' in this.last) {
        this.faults.calls.enter(HOOK.tick, this.tick);
        throw this.last.error;
      }
      const wanted = Math.min(listener.untilTick(), this.ahead?.tick ?? Infinity);
      this.tick = Math.max(this.tick + 1, wanted);
      this.takeReports(listener.emit);
    } while (listener.onTick());
  }

  askBot(): Json[] {
    return [];
  }

  longestGap(value: 'save' | 'agents', fromTick: number): number {
    return this.gaps[value].longest(fromTick, this.tick);
  }

  givenHashes(): GivenHashes {
    return this.hashes;
  }

  async close(): Promise<void> {
    this.isOpen = false;
    this.program.end();
  }

  /** A tick may have several reports, so it is whole only once the next tick's has come. */
  private takeReports(emit: TickListener['emit'] | undefined): void {
    for (this.readAhead(); this.ahead?.tick === this.tick; this.readAhead()) {
      const { held, tick } = this;
      const { status, invariant, events = [], metrics, agents, save } = this.ahead;
      this.ahead = undefined;
      this.held = {
        status,
        invariant,
        metrics: metrics ? { ...held.metrics, ...metrics } : held.metrics,
        agents: agents ?? held.agents,
        save: save ?? held.save,
      };
      if (save !== undefined) this.gaps.save.note(tick);
      if (agents) this.gaps.agents.note(tick);
      this.addToHash('save', save);
      this.addToHash('agents', agents && { agents });
      this.addToHash('everyMetric', metrics && { metrics });
      for (const { type, data } of events) emit?.(type, data);
    }
    this.faults.calls.enter(HOOK.idle, this.tick);
  }

  private addToHash(name: keyof GivenHashes, value: unknown): void {
    if (value === undefined) return;
    const own = hashResult('save', value, this.ignore);
    this.hashes[name] = hashWord([this.hashes[name] ?? 0, this.tick, own]) >>> 0;
  }

  private readAhead(): void {
    if (this.ahead || this.last) return;
    try {
      const report = this.nextReport();
      this.hasReported = true;
      if (report.tick > this.reportedTick) this.program.resetSilence();
      [this.ahead, this.reportedTick] = [report, report.tick];
      if (report.status.outcome || report.invariant !== undefined) this.last = {};
    } catch (error) {
      if (error instanceof SessionStopped) throw error;
      this.last = { error };
    }
    if (!this.last) return;
    this.faults.calls.enter(HOOK.idle, this.reportedTick);
    this.program.end((text) => this.faults.host.log(logEntryOf('stderr', text)));
  }

  private nextReport(): CheckedReport {
    const { program, faults } = this;
    for (;;) {
      const line = program.next();
      if ('end' in line) {
        throw faultOfEnd(line, {
          limits: faults.host.limits,
          errorTail: program.errorTail,
          wording: WORDING,
          cleanExitAdvice: this.hasReported ? undefined : NO_REPORT,
        });
      }
      const report = this.reportIn(line);
      if (report) return report;
    }
  }

  private reportIn(line: Line): CheckedReport | undefined {
    const { faults, reportedTick } = this;
    const { text, source } = line;
    let subject = 'the program printed';
    try {
      const marked = markedValue(line);
      if (marked !== undefined) return checkReport(marked, reportedTick);
      faults.calls.enter(HOOK.idle, reportedTick);
      faults.host.log(logEntryOf(source, text));
      if (!this.readLine || (faults.adapter.logFile && source !== 'logFile')) return undefined;
      subject = 'read() returned';
      faults.calls.enter(HOOK.tick, reportedTick);
      const value = this.readLine(text);
      if (value === undefined || value === null) return undefined;
      // A reader may go on changing what it has returned.
      return structuredClone(checkReport(value, reportedTick));
    } catch (error) {
      if (!(error instanceof ContractError)) throw error;
      const problem = error.message.replace(/(?<![.?])$/, '.');
      const message = `${subject} a broken report: ${problem} The line: ${showLine(text)}`;
      throw new ProgramFault('error', message);
    }
  }
}

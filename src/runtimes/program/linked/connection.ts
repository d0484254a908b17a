// Gives each run a fresh process of a linked program, and exchanges orders and answers with it.
import { fileError } from '../../../errors.js';
import type { Status } from '../../../game/contract.js';
import { describeEmergency } from '../../../game/limits.js';
import { ContractError } from '../../../play/hook-results.js';
import { faultOfEnd, ProgramFault, showLine } from '../program-faults.js';
import type { Launch, ProgramEnd } from '../program-link.js';
import type { Line, ProgramProcess } from '../program-process.js';
import { stampFolder } from './folder-stamp.js';
import {
  checkAnswer,
  checkHello,
  type Hello,
  type LinkedAnswer,
  type LinkedEntry,
  type LinkedFrame,
  type LinkedOrder,
  MARK,
  parseLine,
} from './messages.js';
import { checkPlayed } from './play-rules.js';

/** A program may take this long to load, however short its `hangTimeoutS`. */
const LEAST_START_S = 20;
const LONG_LINE_CHARS = 2 ** 18;
const TAIL_LINES = 20;
const TICK_STAMP = /^@runback (\d+) /;
/** Python's faulthandler lists a stack this way, innermost first. */
const DUMPED_FRAME = /^ {2}File "(.+)", line (\d+) in (.+)$/;
const WORDING = { exit: 'in the middle of an order', hang: 'gave no answer' };

/** The process is gone, and its order has no answer. */
export class ProgramLost extends Error {
  readonly fault: ProgramFault;
  /** This is the last call that the program announced, with its whole journal until then. */
  readonly call: LinkedAnswer | undefined;
  readonly frames: LinkedFrame[];

  constructor(fault: ProgramFault, call?: LinkedAnswer, frames: LinkedFrame[] = []) {
    super(fault.message);
    this.fault = fault;
    this.call = call;
    this.frames = frames;
  }
}

export class Connection {
  hello!: Hello;
  tick = 0;
  /** The last order ended where the protocol says that it must. */
  hadToEnd = false;
  /** These are the calls that the last order announced. */
  calls: { hook: string; tick: number }[] = [];
  lastSaveIsLong = false;
  onLog: ((text: string, tick: number) => void) | undefined;
  private readonly program: ProgramProcess;
  private readonly folderOf: () => string;
  private launch!: Launch;
  /** A process that is running has the text of its launch here. */
  private runningAs: string | undefined;
  private isUsed = false;
  private folderStamp = '';
  private status: Status = {};
  private errorTail: string[] = [];
  private dumped: LinkedFrame[] = [];

  /** `folderOf` gives the folder of the latest process. */
  constructor(program: ProgramProcess, folderOf: () => string) {
    this.program = program;
    this.folderOf = folderOf;
  }

  /** Readies a process that no run has used. Throws a `RunbackError` if none starts. */
  begin(launch = this.launch): void {
    const key = JSON.stringify(launch);
    const isSame = this.runningAs === key;
    [this.launch, this.runningAs, this.errorTail, this.dumped] = [launch, undefined, [], []];
    if (!isSame || (this.isUsed && !this.restart())) {
      this.program.start(launch);
      const end = this.awaitHello();
      if (end) throw this.noHello(end);
      if (this.hello.restarts) this.folderStamp = stampFolder(this.folderOf());
    }
    [this.runningAs, this.isUsed, this.errorTail] = [key, false, []];
  }

  /** Ends the process, unless it can give the next run a fresh copy of itself. */
  finish(): void {
    if (this.isUsed && !(this.hello.restarts && this.runningAs)) this.end();
  }

  end(): void {
    this.runningAs = undefined;
    this.program.end();
  }

  /** Throws `ProgramLost` if no sound answer comes, and `SessionStopped` if the run is stopped. */
  send(order: LinkedOrder): LinkedAnswer {
    if (order.order === 'open') this.tick = order.from?.tick ?? 0;
    [this.isUsed, this.calls] = [true, []];
    this.write(order);
    try {
      return this.awaitAnswer(order);
    } catch (error) {
      this.end();
      throw error;
    }
  }

  private write(order: object): void {
    this.program.resetSilence();
    this.program.write(`${JSON.stringify(order)}\n`);
  }

  /** A copy shares its folder with the runs before it, so they must have left that as it was. */
  private restart(): boolean {
    if (!this.hello.restarts || stampFolder(this.folderOf()) !== this.folderStamp) return false;
    this.write({ order: 'restart' });
    return this.awaitHello() === undefined;
  }

  private awaitHello(): ProgramEnd | undefined {
    for (let waitedS = 0; ; ) {
      const line = this.nextMarked();
      if (typeof line === 'string') {
        try {
          this.hello = checkHello(parseLine(line));
          return undefined;
        } catch (error) {
          this.end();
          throw fileError(`The program's first line is refused: ${explainLine(error, line)}`);
        }
      }
      waitedS += this.launch.limits.hangTimeoutS;
      if (line.end !== 'hang' || waitedS >= LEAST_START_S) return line;
      this.program.resetSilence();
    }
  }

  private noHello(end: ProgramEnd): Error {
    this.end();
    const { limits } = this.launch;
    const { message, advice = '' } = faultOfEnd(end, {
      limits: { ...limits, hangTimeoutS: Math.max(limits.hangTimeoutS, LEAST_START_S) },
      errorTail: this.errorTail,
      wording: { exit: 'before it linked', hang: 'did not link' },
    });
    return fileError(
      `The game does not load: ${message}. A linked program calls its client's serve(), or makes a Link.\n${advice}`.trim(),
    );
  }

  private awaitAnswer(order: LinkedOrder): LinkedAnswer {
    const from = { tick: this.tick, status: this.status };
    const lastTick = order.order === 'play' ? order.until : from.tick;
    const journal: LinkedEntry[] = [];
    let call: LinkedAnswer | undefined;
    let hang: ProgramEnd | undefined;
    for (;;) {
      const line = this.nextMarked();
      if (typeof line !== 'string') {
        if (line.end !== 'hang') throw this.lost(hang ?? line, call && { ...call, journal });
        // The client may say where it stands before it is killed.
        if (!hang) this.program.quit();
        hang = line;
        continue;
      }
      try {
        const answer = checkAnswer(parseLine(line), this.tick, lastTick);
        this.tick = answer.tick;
        if (answer.journal.some(isSave) || (order.order === 'read' && order.hook === 'save'))
          this.lastSaveIsLong = line.length > LONG_LINE_CHARS;
        if (answer.call || call || hang) {
          for (const entry of answer.journal) journal.push(entry);
          answer.journal = journal;
        }
        if (!answer.call && !hang) return this.accept(order, answer, from);
        if (!answer.call) continue;
        call = answer;
        this.calls.push({ hook: answer.call, tick: answer.tick });
        this.program.resetSilence();
      } catch (error) {
        const message = `the program gave a broken answer to "${order.order}": ${explainLine(error, line)}`;
        throw new ProgramLost(new ProgramFault('error', message));
      }
    }
  }

  private accept(
    order: LinkedOrder,
    answer: LinkedAnswer,
    from: { tick: number; status: Status },
  ): LinkedAnswer {
    this.hadToEnd = order.order === 'play' && checkPlayed(order, answer, from);
    const last = answer.journal.findLast((entry) => 'status' in entry);
    if (last) this.status = Object(last.status);
    else if (order.order === 'open' && !answer.fault)
      throw new ContractError('its journal lacks the first status');
    return answer;
  }

  private lost(end: ProgramEnd, call: LinkedAnswer | undefined): ProgramLost {
    const { limits } = this.launch;
    const context = { limits, errorTail: this.errorTail, wording: WORDING };
    const { kind, message, advice } = faultOfEnd(
      'seemsBuffered' in end ? { ...end, seemsBuffered: false } : end,
      context,
    );
    const worded = kind === 'hang' ? describeEmergency('hang', limits) : message;
    return new ProgramLost(
      new ProgramFault(kind, worded, advice),
      call,
      call?.stack ?? this.dumped,
    );
  }

  /** Gives the JSON of the next line of the protocol, and logs all that comes before it. */
  private nextMarked(): string | ProgramEnd {
    for (;;) {
      const line = this.program.next();
      if ('end' in line) return line;
      const { source, text, unfinished } = line;
      if (source !== 'stdout' || !text.startsWith(MARK)) this.log(line);
      else if (!unfinished) return text.slice(MARK.length);
    }
  }

  private log({ source, text: whole }: Line): void {
    if (whole === '') return;
    const [stamp = '', tick = this.tick] = TICK_STAMP.exec(whole) ?? [];
    const text = whole.slice(stamp.length);
    if (source === 'stderr' && this.takeDumped(text)) return;
    this.onLog?.(text, Number(tick));
    if (source === 'stderr' && this.errorTail.push(text.slice(0, 300)) > TAIL_LINES)
      this.errorTail.shift();
  }

  /** Says whether the line is part of a dumped stack. */
  private takeDumped(text: string): boolean {
    const isHead = text.endsWith('(most recent call first):');
    const [, file, line, name = ''] = DUMPED_FRAME.exec(text) ?? [];
    if (isHead) this.dumped = [];
    if (file && this.dumped.length < TAIL_LINES)
      this.dumped.push({ name, file, line: Number(line) });
    return isHead || file !== undefined;
  }
}

const isSave = (entry: LinkedEntry) => 'read' in entry && entry.read === 'save';

function explainLine(error: unknown, json: string): string {
  if (!(error instanceof ContractError)) throw error;
  return `${error.message}. The line: ${showLine(MARK + json)}`;
}

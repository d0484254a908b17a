// Starts a worker's program, hands over its lines one by one, and ends it. Each call blocks.
import { once } from 'node:events';
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import type { Build } from '../../formats/build.js';
import { type CallState, HOOK } from '../../play/call-state.js';
import { SessionStopped } from '../../play/faults.js';
import { cannotStart } from './program-faults.js';
import {
  CELL,
  type DriverData,
  type DriverEvent,
  type DriverRequest,
  type Launch,
  type ProgramEnd,
  type Source,
} from './program-link.js';

const WAIT_SLICE_MS = 50;
const TAIL = { lines: 20, chars: 300 };

export interface Line {
  source: Source;
  /** It has no line end, and what was not UTF-8 is replaced. */
  text: string;
  /** The program ended in the middle of this line. */
  unfinished?: boolean;
}

/** A worker has one of these, and it runs one process at a time. */
export class ProgramProcess {
  /** These are the last lines of the latest process's error output that `next` has given. */
  errorTail: string[] = [];
  /** The latest process had its copy of the project's folder here. */
  folder: string | undefined;
  private readonly calls: CallState;
  private readonly port: MessagePort;
  private readonly cells: Int32Array;
  private isRunning = false;
  private batch: Omit<Line, 'text'> = { source: 'stdout' };
  private texts: string[] = [];
  private nextText = 0;

  private constructor(calls: CallState, port: MessagePort, cells: Int32Array) {
    this.calls = calls;
    this.port = port;
    this.cells = cells;
  }

  /** Programs inherit `env`. */
  static async create(build: Build, calls: CallState, scratch: string, env: NodeJS.ProcessEnv) {
    const { port1, port2 } = new MessageChannel();
    const cells = new Int32Array(new SharedArrayBuffer(Object.keys(CELL).length * 4));
    const driver = new Worker(new URL('./program-driver.js', import.meta.url), {
      workerData: { build, scratch, port: port2, cells } satisfies DriverData,
      transferList: [port2],
      env,
    });
    await once(driver, 'message');
    return new ProgramProcess(calls, port1, cells);
  }

  /** Ends the last process, and starts one in a new folder. Throws a `RunbackError` if it cannot. */
  start(launch: Launch): void {
    this.end();
    [this.texts, this.nextText, this.errorTail] = [[], 0, []];
    this.send({ start: launch });
    const event = this.take();
    if ('failed' in event) throw cannotStart(launch.command, event);
    this.isRunning = true;
    if ('started' in event) this.folder = event.folder;
  }

  /** Writes to the program's standard input. */
  write(text: string): void {
    this.send({ write: text });
  }

  /** Counts the program's silence from now. Its lines alone do not end a silence. */
  resetSilence(): void {
    Atomics.add(this.cells, CELL.heard, 1);
  }

  /** Waits for the next line, or for the reason why none will come. Throws if the run is stopped. */
  next(): Line | ProgramEnd {
    while (this.nextText === this.texts.length) {
      const event = this.take(true);
      if ('failed' in event) throw new Error(`Runback lost the program: ${event.failed}`);
      if ('text' in event) {
        this.batch = event;
        [this.texts, this.nextText] = [event.text.split('\n'), 0];
      } else if ('end' in event) {
        // The line that ended this silence may have been waiting when the driver looked.
        if (event.end !== 'hang' || event.heard === this.cells[CELL.heard]) return event;
      }
    }
    const { source, unfinished } = this.batch;
    const text = (this.texts[this.nextText++] as string).replace(/^\uFEFF|\r+$/g, '');
    if (source === 'stderr' && text !== '') {
      this.errorTail.push(text.slice(0, TAIL.chars));
      if (this.errorTail.length > TAIL.lines) this.errorTail.shift();
    }
    return { source, text, unfinished };
  }

  /** Asks the process for its last words, and kills it soon after. `next` gives them, and then its exit. */
  quit(): void {
    this.send({ quit: true });
  }

  /** Kills the process with all that it has started, and drops its unread lines, or hands on those of its error output. */
  end(onErrorLine?: (text: string) => void): void {
    if (!this.isRunning) return;
    this.isRunning = false;
    this.send({ end: true });
    for (let event = this.take(); !('ended' in event); event = this.take()) {
      if (!onErrorLine || !('text' in event) || event.source !== 'stderr') continue;
      for (const text of event.text.split(/\r?\n/)) onErrorLine(text);
    }
  }

  private send(request: DriverRequest): void {
    this.port.postMessage(request);
  }

  /** The driver watches the program, so the wait is Runback's own work. */
  private take(canStop = false): DriverEvent {
    const { calls, cells } = this;
    calls.enter(HOOK.idle, calls.tick);
    for (;;) {
      if (canStop && calls.stopRequested) throw new SessionStopped();
      const seen = Atomics.load(cells, CELL.posted);
      const event: DriverEvent | undefined = receiveMessageOnPort(this.port)?.message;
      if (event) {
        Atomics.add(cells, CELL.taken, 1);
        return event;
      }
      Atomics.wait(cells, CELL.posted, seen, WAIT_SLICE_MS);
    }
  }
}

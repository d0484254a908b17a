import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import type { Duplex, Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { getHeapStatistics } from 'node:v8';
import { RunbackError } from '../errors.js';
import { readLines } from '../read-lines.js';
import { killProgramIn } from '../runtimes/program/process-tree.js';
import { killWorker, OWN_GROUP } from './process-group.js';
import type { Answer, CallFailure, MethodCall, WorkerMethods } from './protocol.js';
import type { Alarm, Order } from './supervision.js';
import { ALARM_FD, ANSWER_FD, ORDER_FD } from './supervision.js';

/** The process ended without answering. */
export class WorkerDied extends Error {
  readonly alarm: Alarm | undefined;

  constructor(message: string, alarm: Alarm | undefined) {
    super(message);
    this.alarm = alarm;
  }
}

/** These flags would make a child wait for a debugger, or fight its parent for the port. */
const INSPECT_FLAGS = /--inspect\S*/g;

/**
 * The supervisor enforces `memoryMb`, and V8's own limit must not come first. It is raised only at
 * need, since with any V8 flag Node compiles its built-ins anew, and takes half as long again to start.
 */
function needsLargerHeap(memoryMb: number): boolean {
  // A worker's usual limit is this process's, unless this one was given flags.
  const usualMb = process.execArgv.length === 0 ? getHeapStatistics().heap_size_limit / 2 ** 20 : 0;
  return memoryMb === 0 || 2 * memoryMb > usualMb;
}

/** The parent's end of one worker process. It takes one call at a time. */
export class WorkerProcess {
  /** This listener gets every answer but a call's final one. */
  onAnswer: (answer: Answer) => void = () => {};
  private readonly child: ChildProcess;
  private readonly answers: Readable;
  private readonly supervisor: Duplex;
  private readonly hasLargerHeap: boolean;
  private readonly closed: Promise<void>;
  private pending: { resolve(result: unknown): void; reject(error: Error): void } | undefined;
  private death: Error | undefined;

  constructor(memoryMb: number) {
    const script = fileURLToPath(new URL('./worker.js', import.meta.url));
    this.hasLargerHeap = needsLargerHeap(memoryMb);
    const heap = `--max-old-space-size=${Math.ceil(totalmem() / 2 ** 20)}`;
    const NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(INSPECT_FLAGS, '');
    const scratch = join(tmpdir(), `runback-scratch-${randomUUID()}`);
    this.child = spawn(process.execPath, [...(this.hasLargerHeap ? [heap] : []), script, scratch], {
      stdio: ['ignore', 'ignore', 'pipe', 'ipc', 'pipe', 'pipe', 'pipe'],
      detached: OWN_GROUP,
      windowsHide: true,
      // A run must not depend on the machine's time zone or locale.
      env: { ...process.env, NODE_OPTIONS, TZ: 'UTC', LC_ALL: 'en_US.UTF-8' },
    });
    // What the game started may hold the pipes open.
    this.child.on('exit', () => {
      if (OWN_GROUP) killWorker(this.child.pid as number);
      killProgramIn(scratch);
    });
    const streams = this.child.stdio as unknown as Duplex[];
    this.answers = streams[ANSWER_FD] as Duplex;
    // A failed write means that the child is gone, which `close` reports.
    this.supervisor = (streams[ORDER_FD] as Duplex).on('error', () => {});
    const stderr = keepTail(this.child.stderr as Readable);
    const alarm = keepTail(streams[ALARM_FD] as Duplex);
    readLines(this.answers, (line) => this.receive(line.split('\t') as Answer));
    this.closed = new Promise((resolve) => {
      const end = (death: Error) => {
        this.death ??= death;
        this.pending?.reject(this.death);
        resolve(rm(scratch, { recursive: true, force: true, maxRetries: 5 }).catch(() => {}));
      };
      this.child.on('error', (error) => this.child.pid === undefined && end(error));
      this.child.on('close', (code, signal) =>
        end(
          new WorkerDied(
            describeDeath(code, signal, stderr()),
            alarm() ? JSON.parse(alarm()) : undefined,
          ),
        ),
      );
    });
  }

  call<Name extends keyof WorkerMethods>(name: Name, ...args: Parameters<WorkerMethods[Name]>) {
    return new Promise<ReturnType<WorkerMethods[Name]>>((resolve, reject) => {
      if (this.death) return reject(this.death);
      this.pending = { resolve: resolve as (result: unknown) => void, reject };
      // A failed send means that the child is gone, which `close` reports.
      this.child.send({ name, args } satisfies MethodCall, () => {});
    });
  }

  hasRoomFor(memoryMb: number): boolean {
    return this.hasLargerHeap || !needsLargerHeap(memoryMb);
  }

  /** The supervisor gets an order even while the game does not yield. */
  order(order: Order): void {
    this.supervisor.write(`${JSON.stringify(order)}\n`);
  }

  /** While held, the worker blocks as soon as the pipe is full. */
  hold(held: boolean): void {
    if (held) this.answers.pause();
    else this.answers.resume();
  }

  close(): Promise<void> {
    this.child.kill('SIGKILL');
    this.onAnswer = () => {};
    this.answers.resume();
    return this.closed;
  }

  private receive(answer: Answer): void {
    if (answer[0] === 'done') this.pending?.resolve(JSON.parse(answer[1]));
    else if (answer[0] === 'error') {
      const { kind, message, form, permanent, last }: CallFailure = JSON.parse(answer[1]);
      const error = kind
        ? Object.assign(new RunbackError(kind, message, form), { permanent })
        : new Error(`In a worker: ${message}`);
      if (last) this.death = error;
      this.pending?.reject(error);
    } else {
      this.onAnswer(answer);
      return;
    }
    this.pending = undefined;
  }
}

function keepTail(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('error', () => {});
  stream.on('data', (chunk: string) => {
    text = (text + chunk).slice(-8000);
  });
  return () => text;
}

function describeDeath(code: number | null, signal: string | null, stderr: string): string {
  const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
  const fatal = /^.*(FATAL ERROR|Fatal JavaScript|Error:).*$/m.exec(stderr)?.[0];
  return `the game's process ${how}${fatal ? ` (${fatal.replace(/^# /, '')})` : ''}`;
}

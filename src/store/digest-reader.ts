// Parsing lines takes as long as inserting their rows, so a thread reads ahead through a long backlog.
import {
  MessageChannel,
  type MessagePort,
  receiveMessageOnPort,
  Worker,
} from 'node:worker_threads';
import { type Digest, readDigest } from './digest.js';
import type { Table } from './tables.js';

export interface DigestThreadData {
  table: Table;
  file: string;
  from: number;
  port: MessagePort;
  /** The cell counts the digests that are sent and not yet taken. */
  waiting: Int32Array;
}

/** The reader blocks, and so cannot hear of a thread that died. It goes on alone after this long. */
const PATIENCE_MS = 20_000;

export class DigestReader {
  private readonly table: Table;
  private readonly file: string;
  private ahead: (Pick<DigestThreadData, 'port' | 'waiting'> & { thread: Worker }) | undefined;

  constructor(table: Table, file: string) {
    this.table = table;
    this.file = file;
  }

  /** Starts the thread, unless it is under way. */
  readAhead(from: number): void {
    if (this.ahead) return;
    const { port1, port2 } = new MessageChannel();
    const waiting = new Int32Array(new SharedArrayBuffer(4));
    const { table, file } = this;
    const thread = new Worker(new URL('./digest-thread.js', import.meta.url), {
      workerData: { table, file, from, port: port2, waiting } satisfies DigestThreadData,
      transferList: [port2],
      execArgv: [],
    });
    // The reader does whatever the thread left undone, and meets any error in the file itself.
    thread.on('error', () => {});
    this.ahead = { thread, port: port1, waiting };
  }

  read(from: number): Digest {
    while (this.ahead) {
      const { port, waiting } = this.ahead;
      Atomics.wait(waiting, 0, 0, PATIENCE_MS);
      const digest: Digest | undefined = receiveMessageOnPort(port)?.message;
      Atomics.sub(waiting, 0, 1);
      Atomics.notify(waiting, 0);
      if (!digest || digest.isLast) this.close();
      if (digest?.from === from) return digest;
      // Another process has indexed that block meanwhile.
      if (!this.ahead) break;
      this.close();
      this.readAhead(from);
    }
    return readDigest(this.table, this.file, from);
  }

  close(): void {
    void this.ahead?.thread.terminate();
    this.ahead?.port.close();
    this.ahead = undefined;
  }
}

// Cuts a program's bytes into lines, and follows a file as it grows.
import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from '../../../paths.js';
import { type DriverEvent, MAX_LINE_MB, type Source } from '../program-link.js';

const NEWLINE = 10;
const CHUNK_BYTES = 2 ** 16;
const SHOWN_BYTES = 400;

export class LineCutter {
  bytes = 0;
  /** The line under way has this many bytes so far. */
  heldBytes = 0;
  private held: Buffer[] = [];
  private isOverLimit = false;
  private readonly source: Source;
  private readonly post: (event: DriverEvent) => void;

  constructor(source: Source, post: (event: DriverEvent) => void) {
    this.source = source;
    this.post = post;
  }

  add(chunk: Buffer): void {
    if (this.isOverLimit) return;
    this.bytes += chunk.length;
    const first = chunk.indexOf(NEWLINE);
    if (this.heldBytes + (first < 0 ? chunk.length : first) > MAX_LINE_MB * 2 ** 20) {
      this.isOverLimit = true;
      const start = Buffer.concat([...this.held, chunk], SHOWN_BYTES).toString();
      this.post({ end: 'long_line', start });
      return;
    }
    const last = chunk.lastIndexOf(NEWLINE);
    if (last >= 0) {
      this.held.push(chunk.subarray(0, last));
      this.post({ source: this.source, text: this.take() });
    }
    this.held.push(chunk.subarray(last + 1));
    this.heldBytes += chunk.length - last - 1;
  }

  finish(): void {
    if (this.heldBytes > 0 && !this.isOverLimit)
      this.post({ source: this.source, text: this.take(), unfinished: true });
  }

  private take(): string {
    const text = Buffer.concat(this.held).toString();
    [this.held, this.heldBytes] = [[], 0];
    return text;
  }
}

export class FollowedFile {
  private readonly path: string;
  private offset = 0;
  private inode: number | undefined;

  constructor(path: string) {
    this.path = path;
  }

  /** Gives the next bytes, if there are any yet. */
  read(): Buffer | undefined {
    const stats = stat(this.path);
    if (!stats?.isFile()) return undefined;
    // A file that was replaced or cut short is read from its start.
    if (stats.ino !== this.inode || stats.size < this.offset)
      [this.inode, this.offset] = [stats.ino, 0];
    if (stats.size === this.offset) return undefined;
    const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, stats.size - this.offset));
    let descriptor: number;
    try {
      descriptor = openSync(this.path, 'r');
    } catch {
      // The program has just moved the file.
      return undefined;
    }
    const length = readSync(descriptor, chunk, 0, chunk.length, this.offset);
    closeSync(descriptor);
    this.offset += length;
    return chunk.subarray(0, length);
  }
}

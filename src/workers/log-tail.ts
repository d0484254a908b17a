import type { LogLine } from '../formats/run-record.js';
import { BoundedList } from '../play/bounded-list.js';

const KEPT_LINES = 50;
const MAX_LINE = 1000;

/** The end of a game's log, as a failed run's record keeps it. */
export class LogTail extends BoundedList<LogLine> {
  constructor() {
    super(0, KEPT_LINES);
  }

  add(line: LogLine): void {
    this.push({ ...line, text: line.text.slice(0, MAX_LINE) });
  }
}

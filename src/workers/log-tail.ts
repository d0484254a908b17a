import type { LogLine } from '../formats/run-record.js';
import { BoundedList } from '../play/bounded-list.js';

const KEPT_LINES = 50;
const MAX_LINE = 1000;
/** A line is cut to its length only once its paths are short, so that no part of one stays. */
const MAX_RAW_LINE = 8 * MAX_LINE;

/** The end of a game's log, as a failed run's record keeps it. */
export class LogTail extends BoundedList<LogLine> {
  constructor() {
    super(0, KEPT_LINES);
  }

  add(line: LogLine): void {
    this.push({ ...line, text: line.text.slice(0, MAX_RAW_LINE) });
  }

  toRecord(relativize = (text: string) => text): LogLine[] {
    return this.toArray().map((line) => ({
      ...line,
      text: relativize(line.text).slice(0, MAX_LINE),
    }));
  }
}

import { emitKeypressEvents, type Key } from 'node:readline';

/** These codes open the alternate screen, hide the cursor and turn line wrapping off. */
const ENTER_SCREEN = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE_SCREEN = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';

/** Holds the whole terminal until it is closed, or the process ends. */
export class Terminal {
  private shown: string[] = [];
  private readonly onKeypress: (text: string | undefined, key: Key) => void;

  constructor(onKey: (name: string) => void) {
    this.onKeypress = (text, { name, ctrl, shift }) =>
      onKey(`${ctrl ? 'ctrl-' : shift && name === 'tab' ? 'shift-' : ''}${name ?? text}`);
    emitKeypressEvents(process.stdin);
    process.stdin.setRawMode(true).on('keypress', this.onKeypress);
    process.stdout.on('resize', this.invalidate).write(ENTER_SCREEN);
    process.on('exit', this.close);
  }

  get size(): { columns: number; rows: number } {
    // A pseudo-terminal that nobody has sized says 0.
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  /** Writes only the lines that have changed. */
  draw(lines: string[]): void {
    const changes = lines.map((line, row) =>
      line === this.shown[row] ? '' : `\x1b[${row + 1};1H\x1b[2K${line}\x1b[0m`,
    );
    this.shown = lines;
    process.stdout.write(changes.join(''));
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    process.stdout.off('resize', this.invalidate).write(LEAVE_SCREEN);
    // A terminal that has hung up refuses this, and has nothing left to restore.
    process.stdin.on('error', () => {});
    process.stdin.off('keypress', this.onKeypress).setRawMode(false).pause();
  };

  private readonly invalidate = (): void => {
    this.shown = [];
  };
}

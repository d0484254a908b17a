// Finds, measures and ends a program with all that it has started.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../../paths.js';
import { PROGRAM_FOLDER } from './program-link.js';

/** While a program runs, this file of its folder holds its process id. */
export const PID_FILE = 'pid';
/** Linux counts processor time in hundredths of a second. */
const MS_PER_CLOCK_TICK = 10;
/** A process may start another while it is being ended. */
const KILL_ROUNDS = 20;

interface Member {
  pid: number;
  processorMs: number;
}

export interface TreeUsage {
  processorMs: number;
  /** A thread is running, or waits for a processor or a disk. */
  isBusy: boolean;
  isOverMemory: boolean;
}

/** These processes are no program's, so later scans skip them. */
let strangers = new Set<number>();

export class ProcessTree {
  private readonly leader: number | undefined;
  private readonly folder: string;
  private known = new Set<number>();

  /** The program leads a session of its own. `folder` is a real path that holds its working folder. */
  constructor(leader: number | undefined, folder: string) {
    this.leader = leader;
    this.folder = folder;
  }

  usage(memoryMb: number): TreeUsage {
    const limitKb = memoryMb * 1024 || Infinity;
    // Windows has no `ps`, so a program there always seems to be waiting.
    if (process.platform === 'win32') return { processorMs: 0, isBusy: false, isOverMemory: false };
    if (process.platform !== 'linux') return this.usageByPs(limitKb);
    const members = this.scan();
    const kilobytes = (file: string, fields: RegExp) =>
      sum(members, ({ pid }) =>
        sum([...readProc(`${pid}/${file}`).matchAll(fields)], ([, size]) => Number(size)),
      );
    return {
      processorMs: sum(members, (it) => it.processorMs),
      isBusy: members.some(({ pid }) => hasBusyThread(pid)),
      // Forked processes share pages, which only the slower, proportional figure counts once.
      isOverMemory:
        kilobytes('status', /^Rss(?:Anon|Shmem):\s*(\d+)/gm) > limitKb &&
        (kilobytes('smaps_rollup', /^Pss:\s*(\d+)/gm) || Infinity) > limitKb,
    };
  }

  /** Many runtimes answer SIGQUIT with a stack. */
  quit(): void {
    if (this.leader && process.platform !== 'win32') killProcess(-this.leader, 'SIGQUIT');
  }

  kill(): void {
    const { leader } = this;
    if (process.platform === 'win32') {
      if (!leader) return;
      const flags = ['/pid', `${leader}`, '/t', '/f'];
      // The run waits for the leader's end, so that must come even where taskkill is missing or refuses.
      if (spawnSync('taskkill', flags, { windowsHide: true }).status !== 0) killProcess(leader);
      return;
    }
    const killed = new Set<number>();
    const find = () =>
      process.platform === 'linux' ? this.scan().filter(({ pid }) => !killed.has(pid)) : [];
    // A process that has left the group is known by its parent, so the scan comes first.
    let found = find();
    if (leader) killProcess(-leader);
    for (let round = 0; found.length > 0 && round < KILL_ROUNDS; round++) {
      for (const { pid } of found) {
        killed.add(pid);
        killProcess(pid);
      }
      found = find();
    }
  }

  /** A member is in the program's session, is a member's child, or works in its folder with no terminal. */
  private scan(): Member[] {
    const members: Member[] = [];
    const [known, others] = [new Set<number>(), new Set<number>()];
    for (const pid of readdirSync('/proc').map(Number).filter(Number.isInteger)) {
      const fields = strangers.has(pid) ? [] : statFields(`${pid}`);
      const [state, parent, , session, terminal] = fields;
      const isMember =
        state !== undefined &&
        (this.known.has(pid) ||
          Number(session) === this.leader ||
          known.has(Number(parent)) ||
          (terminal === '0' && this.worksInFolder(pid)));
      (isMember ? known : others).add(pid);
      // The four times include those of the children that it has waited for.
      if (isMember)
        members.push({ pid, processorMs: sum(fields.slice(11, 15), Number) * MS_PER_CLOCK_TICK });
    }
    [this.known, strangers] = [known, others];
    return members;
  }

  private worksInFolder(pid: number): boolean {
    try {
      return isInside(this.folder, readlinkSync(`/proc/${pid}/cwd`));
    } catch {
      // The process has ended, or is another user's.
      return false;
    }
  }

  private usageByPs(limitKb: number): TreeUsage {
    const { stdout } = spawnSync('ps', ['-axo', 'pgid=,rss=,state=,time='], {
      encoding: 'utf8',
      windowsHide: true,
    });
    const rows = (stdout ?? '')
      .split('\n')
      .map((line) => line.trim().split(/\s+/))
      .filter(([group]) => Number(group) === this.leader);
    const seconds = (time = '') => time.split(':').reduce((all, it) => all * 60 + Number(it), 0);
    return {
      processorMs: sum(rows, (row) => seconds(row[3]) * 1000),
      isBusy: rows.some((row) => /^[RDU]/.test(row[2] ?? '')),
      isOverMemory: sum(rows, (row) => Number(row[1])) > limitKb,
    };
  }
}

/** Ends the program of a worker that has died, or is about to. */
export function killProgramIn(scratch: string): void {
  const folder = join(scratch, PROGRAM_FOLDER);
  if (!existsSync(folder)) return;
  strangers = new Set();
  const leader = Number(readOrEmpty(join(folder, PID_FILE)));
  new ProcessTree(leader > 1 ? leader : undefined, realpathSync(folder)).kill();
}

function hasBusyThread(pid: number): boolean {
  try {
    return readdirSync(`/proc/${pid}/task`).some((thread) =>
      /[RD]/.test(statFields(`${pid}/task/${thread}`)[0] ?? ''),
    );
  } catch {
    // The process has ended since it was listed.
    return false;
  }
}

/** Gives the fields that follow the name, which may hold spaces and brackets. */
function statFields(path: string): string[] {
  const text = readProc(`${path}/stat`);
  return text ? text.slice(text.lastIndexOf(')') + 2).split(' ') : [];
}

const readProc = (path: string) => readOrEmpty(`/proc/${path}`);

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function killProcess(pid: number, signal = 'SIGKILL'): void {
  try {
    process.kill(pid, signal);
  } catch {
    // The process is gone already.
  }
}

function sum<T>(items: T[], amountOf: (item: T) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}

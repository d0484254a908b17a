// Tells whether the process that wrote a heartbeat still exists, though it may be suspended.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';

export interface Heartbeat {
  pid: number;
  host: string;
  /** The start time, where /proc gives one, tells a process from a later one with its pid. */
  born: string | null;
  beatAt: number;
}

/** A heartbeat vouches for its process for this long. */
const SILENCE_MS = 10_000;

/** Returns `undefined` for a process that is gone or is a zombie. */
function startTimeOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, 'latin1').split(') ').at(-1)?.split(' ') ?? [];
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export const thisProcess = (): Omit<Heartbeat, 'beatAt'> => ({
  pid: process.pid,
  host: hostname(),
  born: startTimeOf(process.pid) ?? null,
});

export function isAlive({ pid, host, born, beatAt }: Heartbeat): boolean {
  const recent = Date.now() - beatAt < SILENCE_MS;
  if (host !== hostname()) return recent;
  if (born !== null) return startTimeOf(pid) === born;
  return exists(pid) && (recent || isSameProcess(pid, beatAt));
}

function exists(pid: number): boolean {
  try {
    return Number.isInteger(pid) && pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Asking starts a process, and a command that is playing looks five times a second. */
const answers = new Map<string, { isSame: boolean; until: number }>();

/** Whoever took the pid over began after the last heartbeat. With no answer, a second player is the greater harm. */
function isSameProcess(pid: number, beatAt: number): boolean {
  const key = `${pid} ${beatAt}`;
  const known = answers.get(key);
  if (known && Date.now() < known.until) return known.isSame;
  const isSame = (askStartedAt(pid) ?? 0) <= beatAt;
  answers.set(key, { isSame, until: isSame ? Date.now() + SILENCE_MS : Infinity });
  return isSame;
}

function outputOf(program: string, args: string[]): string {
  const env = { ...process.env, TZ: 'UTC', LC_ALL: 'C' };
  const options = { env, encoding: 'utf8', timeout: SILENCE_MS } as const;
  return spawnSync(program, args, { ...options, windowsHide: true }).stdout?.trim() ?? '';
}

/** Gives the time at which a process began, if the system says. A zombie has Infinity. */
export function askStartedAt(pid: number, platform: string = process.platform, run = outputOf) {
  if (platform === 'win32') {
    // Unlike Get-Process, this answers for another user's process.
    const script = `(Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CreationDate.ToUniversalTime().ToString('o')`;
    const time = run('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script]);
    return Date.parse(time) || undefined;
  }
  const row = run('ps', ['-o', 'state=', '-o', 'lstart=', '-p', `${pid}`]);
  return row.startsWith('Z') ? Infinity : Date.parse(`${row.replace(/^\S+/, '')} UTC`) || undefined;
}

/**
 * A worker leads a process group of its own. Ctrl-C then reaches only the parent, which decides
 * what it means, and whatever the game has started ends with its worker.
 */
export const OWN_GROUP = process.platform !== 'win32';

/** Unlike `process.exit`, this runs none of the game's handlers. */
export function killWorker(pid: number): void {
  try {
    process.kill(OWN_GROUP ? -pid : pid, 'SIGKILL');
  } catch {
    // The worker is gone already.
  }
}

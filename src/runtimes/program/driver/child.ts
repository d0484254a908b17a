// One process of a program, as the driver thread holds it.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { USER_FOLDERS } from '../../node/game-files.js';
import { PID_FILE, ProcessTree } from '../process-tree.js';
import { CELL, type DriverEvent, type Launch, RUN_ROOT } from '../program-link.js';
import { FollowedFile, LineCutter } from './lines.js';
import type { RunFolder } from './run-folder.js';
import { Silence } from './silence.js';

const NOBODY = 65534;
const LOOK_MS = 100;
const QUIT_WAIT_MS = 2000;
const FOLLOW_MS = 10;
/** Reading stops while the worker has this many events to take, so a flood costs no memory. */
const MAX_UNTAKEN = 256;
/** A process that escaped the tree may hold the pipes open for ever. */
const CLOSE_WAIT_MS = 2000;

export class Child {
  private readonly launch: Launch;
  private readonly folder: RunFolder;
  private readonly cells: Int32Array;
  private readonly post: (event: DriverEvent) => void;
  private readonly cutters: Record<'stdout' | 'stderr' | 'logFile', LineCutter>;
  private process: ChildProcessWithoutNullStreams | undefined;
  private tree: ProcessTree | undefined;
  private logFile: FollowedFile | undefined;
  private exited: Promise<unknown> | undefined;
  private hasExited = false;
  private isEnded = false;
  private isHeld = false;

  constructor(launch: Launch, folder: RunFolder, cells: Int32Array, post: Child['post']) {
    this.launch = launch;
    this.folder = folder;
    this.cells = cells;
    this.post = (event) => this.isEnded || post(event);
    this.cutters = {
      stdout: new LineCutter('stdout', this.post),
      stderr: new LineCutter('stderr', this.post),
      logFile: new LineCutter('logFile', this.post),
    };
  }

  async start(): Promise<void> {
    const { launch, folder } = this;
    const owner = launch.dropRoot && process.getuid?.() === 0 ? NOBODY : undefined;
    folder.renew(launch.files, owner);
    if (launch.logFile) {
      const path = folder.inside(launch.logFile);
      // The build may hold a log that was written by hand or by an earlier play.
      rmSync(path, { force: true });
      this.logFile = new FollowedFile(path);
    }
    const place = (text: string) => text.replaceAll(RUN_ROOT, folder.root);
    const [program = '', ...args] = launch.command.map(place);
    const env: NodeJS.ProcessEnv = { ...process.env, PWD: folder.cwd };
    for (const [name, variables] of Object.entries(USER_FOLDERS))
      for (const variable of variables) env[variable] = join(folder.dir, name);
    for (const [name, value] of Object.entries(launch.env)) env[name] = place(value);
    const detached = process.platform !== 'win32';
    const child = spawn(program, args, {
      cwd: folder.cwd,
      env,
      detached,
      windowsHide: true,
      uid: owner,
      gid: owner,
    });
    if (child.pid) writeFileSync(join(folder.parent, PID_FILE), `${child.pid}`);
    await once(child, 'spawn');
    this.process = child;
    this.tree = new ProcessTree(child.pid, folder.parent);
    this.post({ started: true, folder: folder.root });
    // A program that has closed its input says so by ending, or by silence.
    child.stdin.on('error', () => {});
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (chunk: Buffer) => {
        this.cutters[name].add(chunk);
        if (this.isBehind && !this.hasExited) void this.hold(child);
      });
    }
    const closed = once(child, 'close');
    this.exited = once(child, 'exit').then(() => void this.reportExit(child, closed));
    void this.watch(this.tree);
    if (this.logFile) void this.follow();
  }

  write(text: string): void {
    this.process?.stdin.write(text);
  }

  async quit(): Promise<void> {
    this.tree?.quit();
    await Promise.race([this.exited, sleep(QUIT_WAIT_MS)]);
    if (!this.hasExited) this.tree?.kill();
  }

  async end(): Promise<void> {
    // Error output that was written before the last report may still be in its pipe.
    await nextTurn();
    this.isEnded = true;
    if (!this.hasExited) this.tree?.kill();
    await this.exited;
    for (const stream of this.process?.stdio ?? []) stream?.destroy();
  }

  private get isBehind(): boolean {
    const { cells } = this;
    const untaken = Atomics.load(cells, CELL.posted) - Atomics.load(cells, CELL.taken);
    return untaken > MAX_UNTAKEN && !this.isEnded;
  }

  /** Nothing has come where reports do, or what came stops in the middle of a line. */
  private get seemsBuffered(): boolean {
    const { bytes, heldBytes } = this.cutters[this.logFile ? 'logFile' : 'stdout'];
    return bytes === 0 || heldBytes > 0;
  }

  private async hold({ stdout, stderr }: ChildProcessWithoutNullStreams): Promise<void> {
    if (this.isHeld) return;
    this.isHeld = true;
    for (const stream of [stdout, stderr]) stream.pause();
    while (this.isBehind && !this.hasExited) await sleep(FOLLOW_MS);
    this.isHeld = false;
    for (const stream of [stdout, stderr]) stream.resume();
  }

  private async follow(): Promise<void> {
    while (!this.hasExited && !this.isEnded) {
      await this.readLogFile();
      await sleep(FOLLOW_MS);
    }
  }

  private async readLogFile(): Promise<void> {
    while (!this.isEnded) {
      const chunk = this.logFile?.read();
      if (!chunk) return;
      this.cutters.logFile.add(chunk);
      await nextTurn();
      while (this.isBehind) await sleep(FOLLOW_MS);
    }
  }

  private async watch(tree: ProcessTree): Promise<void> {
    const { hangTimeoutS, memoryMb } = this.launch.limits;
    const silence = new Silence();
    let reportedAt: number | undefined;
    for (;;) {
      await sleep(LOOK_MS);
      // Output that has come meanwhile is read first.
      await nextTurn();
      if (this.hasExited || this.isEnded) return;
      const usage = tree.usage(memoryMb);
      if (usage.isOverMemory) {
        this.post({ end: 'memory' });
        return tree.kill();
      }
      const heard = Atomics.load(this.cells, CELL.heard);
      const bytes = Object.values(this.cutters).reduce((sum, it) => sum + it.bytes, 0);
      silence.add({ usage, bytes, isHeld: this.isHeld, heard });
      if (hangTimeoutS === 0 || silence.countedMs < hangTimeoutS * 1000 || reportedAt === heard)
        continue;
      reportedAt = heard;
      this.post({ end: 'hang', heard, seemsBuffered: this.seemsBuffered });
    }
  }

  private async reportExit(child: ChildProcessWithoutNullStreams, closed: Promise<unknown>) {
    this.hasExited = true;
    // Windows finds a tree only by its leader, whose process id may be another's by now.
    if (!this.isEnded && process.platform !== 'win32') this.tree?.kill();
    rmSync(join(this.folder.parent, PID_FILE), { force: true });
    if (this.isEnded) return;
    await Promise.race([closed, sleep(CLOSE_WAIT_MS).then(() => nextTurn())]);
    await this.readLogFile();
    const { seemsBuffered } = this;
    for (const cutter of Object.values(this.cutters)) cutter.finish();
    this.post({ end: 'exit', code: child.exitCode, signal: child.signalCode, seemsBuffered });
  }
}

import type { Capability, GameInfo } from '../../play/session.js';
import { READ_HOOKS, type ReadHook } from '../../runtimes/node/doctor/read-hooks.js';
import { inapplicableChecks } from './applicability.js';
import { CoverageTracker } from './coverage.js';
import type { Diagnosis } from './diagnosis.js';
import { failureOf } from './failure.js';
import { HookNotes } from './hook-notes.js';
import type { TrialResult, TrialRunner } from './trial-runner.js';

const NEEDED_HOOKS = [
  { hook: 'load', check: 'save_incomplete', what: 'Whether a save is complete' },
  { hook: 'bot', check: 'bot_changes_world', what: 'Whatever inputs do' },
] as const;

/** Holds what the checks share. They add to it as they go, since time may run out in any trial. */
export class CheckContext {
  readonly runner: TrialRunner;
  readonly game: GameInfo;
  readonly heavy: boolean;
  readonly coverage: CoverageTracker;
  readonly hookNotes = new HookNotes();
  readonly faults: Diagnosis[] = [];
  readonly warnings: Diagnosis[] = [];
  /** Each entry says what was not checked, and why. */
  readonly unchecked = new Set<string>();
  /** The seeds so far call something unseeded, such as `crypto`, at these sites. */
  readonly unseededSites = new Set<string>();
  /** `--heavy` loaded on every tick only up to this one. */
  heavyStoppedAt = Infinity;

  constructor(runner: TrialRunner, game: GameInfo, heavy: boolean) {
    this.runner = runner;
    this.game = game;
    this.heavy = heavy;
    const inapplicable = inapplicableChecks(game);
    const lacked = NEEDED_HOOKS.filter(
      ({ hook, check }) => !game.hooks.includes(hook) && !inapplicable.has(check),
    );
    const hookless = lacked.map(({ check }) => check);
    this.coverage = new CoverageTracker(hookless, inapplicable, game.ticksPerSecond ?? 1);
    for (const { hook, what } of lacked)
      this.unchecked.add(`${what}: the game has no \`${hook}\`.`);
  }

  can(capability: Capability): boolean {
    return this.game.lacks?.[capability] === undefined;
  }

  get hasFault(): boolean {
    return this.faults.length > 0;
  }

  /** The game has these read hooks, and they have not failed. */
  get readHooks(): ReadHook[] {
    return READ_HOOKS.filter(
      (it) => this.game.hooks.includes(it) && !this.known('hook_failed', it),
    );
  }

  readonly known = (kind: string, hook?: string): boolean =>
    [...this.faults, ...this.warnings].some(
      (it) => it.kind === kind && (!hook || it.hook === hook),
    );

  hasWarnedOf(call: string): boolean {
    return this.warnings.some((it) => it.call === call);
  }

  /** Keeps a fault if its cause is new. */
  add(fault: Diagnosis | undefined): void {
    if (fault && !this.faults.some((it) => sameCause(it, fault))) this.faults.push(fault);
  }

  /** Keeps the trial's own fault, and says whether it had one. */
  failed(result: TrialResult | undefined): boolean {
    if (result?.record.fault) this.add(failureOf(result));
    return result?.record.fault !== undefined;
  }

  noteHeavyStop(tick: number): void {
    this.heavyStoppedAt = Math.min(this.heavyStoppedAt, tick);
  }
}

/** A load that hands out ids moves the counter that `module_state` has named already. */
function sameCause(a: Diagnosis, b: Diagnosis): boolean {
  if (a.kind === b.kind) return a.kind !== 'hook_failed' || a.hook === b.hook;
  const field = ({ path }: Diagnosis) => path?.replace(/\b\d+\b/g, '*');
  const isPair = a.kind === 'module_state' && b.kind === 'save_incomplete';
  return isPair && a.path !== undefined && field(a) === field(b);
}

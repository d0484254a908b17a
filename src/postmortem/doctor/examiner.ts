// Takes one seed after another through every check, and keeps the first case of each cause.
import { OBSERVERS } from '../../workers/exam.js';
import type { BrowserCheck } from './browser.js';
import { saveIncomplete } from './check-load.js';
import {
  botChangesWorld,
  type Check,
  moduleState,
  observerChangesWorld,
  type Patient,
  unseeded,
} from './checks.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import { failureOf } from './failure.js';
import { HookNotes } from './hook-notes.js';
import { type Lab, OutOfTime, type Result, type Subject, type Trial } from './lab.js';
import { setPace } from './pace.js';
import { SeedUse } from './seed-use.js';
import { findWarnings, onceForEachSite, traceChance, withoutFaults } from './warnings.js';

/** In order: each may take for granted that those before it passed, or were allowed for. */
const FAULT_CHECKS: Record<string, Check> = {
  unseeded,
  module_state: moduleState,
  bot_changes_world: botChangesWorld,
  observer_changes_world: observerChangesWorld,
  save_incomplete: saveIncomplete,
};

/** After this many seeds in a row on which the game faults, more would say nothing new. */
const MOST_FAILURES = 8;

export class Examiner {
  browser: BrowserCheck | undefined;
  private readonly lab: Lab;
  private readonly hooks: string[];
  private readonly heavy: boolean;
  private readonly longestPlayMs: number;
  private readonly faults: Diagnosis[] = [];
  private readonly warnings: Diagnosis[] = [];
  private readonly hookNotes: HookNotes;
  private readonly seedUse = new SeedUse();
  private readonly chanceSites = new Set<string>();
  private readonly unchecked = new Set<string>();
  /** By seed: the tick at which a run was too long to check further. */
  private readonly cuts = new Map<number, number>();
  private previous: Trial | undefined;
  private failuresInARow = 0;

  constructor(lab: Lab, hooks: string[], heavy: boolean, longestPlayMs: number) {
    this.lab = lab;
    this.hooks = hooks;
    this.heavy = heavy;
    this.longestPlayMs = longestPlayMs;
    this.hookNotes = new HookNotes(hooks);
    if (!hooks.includes('load'))
      this.skipped('Whether a save is complete: the game has no `load`.');
    if (!hooks.includes('bot')) this.skipped('Whatever inputs do: the game has no `bot`.');
  }

  get cutShort(): number {
    return this.cuts.size;
  }

  get gaveUp(): boolean {
    return this.lab.stuck !== undefined || this.failuresInARow >= MOST_FAILURES;
  }

  async examine(subject: Subject): Promise<void> {
    try {
      const patient = await this.admit(subject);
      this.failuresInARow = patient ? 0 : this.failuresInARow + 1;
      if (patient) {
        await this.checkInNode(patient);
        await this.checkInBrowser(patient);
      } else if (!this.lab.stuck) this.skipped('The seeds on which the game faults.');
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      this.skipped(`Some checks on seed ${subject.seed}: time ran out. Raise --budget.`);
    }
    if (this.lab.stuck) this.add(failureOf(this.lab.stuck));
    if (this.gaveUp) this.skipped('Further seeds, until the fault above is mended.');
  }

  /** Keeps those whose cause is new. */
  add(...found: Diagnosis[]): void {
    for (const one of found)
      if (!this.faults.some((it) => sameCause(it, one))) this.faults.push(one);
  }

  skipped(what: string): void {
    this.unchecked.add(what);
  }

  conclude() {
    const { notes, ...rest } = this.hookNotes.conclude();
    if (this.known('observer_changes_world', 'save') && this.hooks.includes('load'))
      this.skipped('Whether a save is complete, since save() changes the world.');
    if (this.cuts.size > 0) {
      const soonest = Math.min(...this.cuts.values());
      const runs =
        this.cuts.size === 1
          ? 'The end of one long run'
          : `The ends of ${this.cuts.size} long runs`;
      this.skipped(`${runs}, from tick ${soonest} on. A larger --budget goes further.`);
    }
    for (const message of this.unchecked) notes.push({ kind: 'not_checked', message });
    const faults = [...this.faults, ...this.seedUse.conclude()];
    const warnings = onceForEachSite(withoutFaults(this.warnings, this.faults));
    return { faults, warnings, notes, ...rest };
  }

  private async checkInNode(patient: Patient): Promise<void> {
    const { lab } = this;
    for (const [kind, check] of Object.entries(FAULT_CHECKS)) {
      if (lab.stuck || (lab.late && !patient.isFirst)) return;
      // Chance is looked for on every seed, since it would pass for any other fault.
      if (kind !== 'unseeded' && this.known(kind)) continue;
      const suspicion = await check(patient);
      if (!suspicion) continue;
      if (this.known(kind) || lab.stuck) return;
      const sharedBuiltIns = !lab.alwaysNewProcess;
      const found = await diagnose(lab, suspicion, patient.previous);
      await this.addFault(patient, found);
      // The patient's own plays are no measure for the checks that are left.
      if (found.kind === 'unseeded' || (sharedBuiltIns && lab.alwaysNewProcess)) return;
    }
    await this.seedUse.add(patient);
    if (lab.stuck) return;
    for (const found of await findWarnings(patient, this.warnings)) {
      if (found.kind === 'unseeded' || found.kind === 'hook_failed')
        await this.addFault(patient, found);
      else this.warnings.push(found);
    }
  }

  private async checkInBrowser(patient: Patient): Promise<void> {
    if (!this.browser || this.lab.stuck) return;
    if (this.lab.alwaysNewProcess) {
      this.skipped('Chromium, until the game keeps no state on a built-in.');
      return;
    }
    const found = await this.browser.examine(patient);
    if (found) this.add(found);
  }

  private async addFault(patient: Patient, found: Diagnosis): Promise<void> {
    const isNewChance = found.kind === 'unseeded' && !this.known('unseeded');
    // Kept first, since time may run out while its site is looked for.
    this.add(found);
    if (isNewChance) this.faults[this.faults.length - 1] = await traceChance(patient, found);
  }

  private readonly known = (kind: string, hook?: string): boolean =>
    [...this.faults, ...this.warnings].some(
      (it) => it.kind === kind && (!hook || it.hook === hook),
    );

  private get soundHooks(): string[] {
    return this.hooks.filter((hook) => !this.known('hook_failed', hook));
  }

  /** Nothing for a seed on which the game faults, since it has no run to check. */
  private async admit(subject: Subject): Promise<Patient | undefined> {
    const { lab, heavy, known, longestPlayMs: stopAfterMs } = this;
    const isFirst = !this.previous;
    const plain = { subject, stopAfterMs };
    const before = { ...plain, subject: { ...subject, seed: subject.seed - 1 || 2 } };
    // The two workers begin on different seeds, so that what a first run leaves on a built-in shows.
    const [first, other] = isFirst ? await lab.playBoth(plain, before) : [await lab.play(plain)];
    if (this.failed(first) || lab.stuck) return undefined;
    const previous = this.previous ?? { subject: before.subject, stopAt: other?.record.ticks };
    const { ticks, verdict } = first.record;
    const cutShort = (tick: number) => void this.cuts.set(subject.seed, tick);
    if (verdict === 'aborted') cutShort(ticks);
    const inspected = await this.inspect({ subject, stopAt: ticks });
    if (!inspected) return undefined;
    this.hookNotes.add(first, inspected);
    const { pace, hashEvery } = setPace(first, inspected, stopAfterMs, heavy);
    // A game that is left to chance may go on for longer this time.
    const played: Trial = {
      subject,
      hashEvery,
      stopAt: verdict === 'aborted' ? ticks : ticks * 2 + 1000,
    };
    const result = await lab.play(played);
    if (this.failed(result)) return undefined;
    const replayed: Trial = { ...played, log: result.log, stopAt: result.record.ticks };
    this.previous = { subject, stopAt: played.stopAt };
    const results = { played: result, replayed: await lab.play(replayed) };
    const hooks = this.soundHooks;
    return {
      lab,
      played,
      replayed,
      results,
      previous,
      hooks,
      pace,
      isFirst,
      heavy,
      chanceSites: this.chanceSites,
      known,
      cutShort,
    };
  }

  /** Plays again without each observer that fails, so that all of them are reported. */
  private async inspect(trial: Trial): Promise<Result | undefined> {
    const inspect = OBSERVERS.filter((hook) => this.soundHooks.includes(hook));
    const result = await this.lab.play({ ...trial, inspect }, 1);
    const { fault } = result.record;
    // The game itself may fail here because an observer changed it, which a check will say.
    if (!fault || ['tick', 'bot', 'status', 'invariants'].includes(fault.hook)) return result;
    this.failed(result);
    const dropped = inspect.some((hook) => !this.soundHooks.includes(hook));
    return dropped ? this.inspect(trial) : undefined;
  }

  private failed(result: Result): boolean {
    if (result.record.fault) this.add(failureOf(result));
    return result.record.fault !== undefined;
  }
}

/** A load that hands out ids moves the counter that `module_state` has named already. */
function sameCause(a: Diagnosis, b: Diagnosis): boolean {
  if (a.kind === b.kind) return a.kind !== 'hook_failed' || a.hook === b.hook;
  const field = ({ path }: Diagnosis) => path?.replace(/\b\d+\b/g, '*');
  const isPair = a.kind === 'module_state' && b.kind === 'save_incomplete';
  return isPair && a.path !== undefined && field(a) === field(b);
}

// Takes one seed after another through every check, and keeps the first case of each cause.

import type { GameInfo } from '../../play/session.js';
import { OBSERVERS } from '../../runtimes/node/doctor/exam.js';
import type { Job } from '../../schedule/job.js';
import { advise } from './advice.js';
import type { BrowserCheck } from './browser-check.js';
import { setPace } from './budget.js';
import { Findings } from './check-context.js';
import { type CheckName, Coverage } from './coverage.js';
import { diagnose } from './diagnose.js';
import { failureOf } from './failure.js';
import {
  botChangesWorld,
  type Check,
  moduleState,
  observerChangesWorld,
  type Patient,
  unseeded,
} from './fault-checks.js';
import { HookNotes } from './hook-notes.js';
import { type Isolation, testIsolation } from './isolation.js';
import { saveIncomplete } from './load-check.js';
import { checkLongRun } from './long-run.js';
import { SeedUse } from './seed-use.js';
import { findSimilarSeeds } from './similar-seeds.js';
import { shareOut, type TimeShares } from './time-shares.js';
import {
  type Lab,
  OutOfTime,
  type Result,
  type Subject,
  type Trial,
  wasStopped,
} from './trial-runner.js';
import { findWarnings, onceForEachSite } from './warning-checks.js';

/** In order: each may take for granted that those before it passed, or were allowed for. */
const FAULT_CHECKS: [CheckName, Check][] = [
  ['unseeded', unseeded],
  ['module_state', moduleState],
  ['bot_changes_world', botChangesWorld],
  ['observer_changes_world', observerChangesWorld],
  ['save_incomplete', saveIncomplete],
];

const NEEDED_HOOKS = [
  { hook: 'load', check: 'save_incomplete', what: 'Whether a save is complete' },
  { hook: 'bot', check: 'bot_changes_world', what: 'Whatever inputs do' },
] as const;

/** After this many seeds in a row on which the game faults, more would say nothing new. */
const MOST_FAILURES = 8;

export class Examiner {
  browser: BrowserCheck | undefined;
  readonly findings: Findings;
  private readonly lab: Lab;
  private readonly hooks: string[];
  private readonly isolated: boolean;
  private readonly heavy: boolean;
  private readonly shares: TimeShares;
  private readonly seedUse = new SeedUse();
  private readonly chanceSites = new Set<string>();
  /** By scenario: its first seed, as far as it was followed. */
  private readonly firsts = new Map<string, Patient>();
  private isolation: Isolation | null = null;
  private previous: Trial | undefined;
  private heavyStoppedAt = Infinity;
  private similarSeedsLeftMs: number;
  /** The scenarios in which there was no time to be sure of `similar_seeds`. */
  private readonly undecided: string[] = [];
  private failuresInARow = 0;

  constructor(lab: Lab, game: GameInfo, heavy: boolean, budgetMs: number) {
    const { hooks } = game;
    this.lab = lab;
    this.hooks = hooks;
    this.isolated = game.isolate;
    this.heavy = heavy;
    this.shares = shareOut(budgetMs);
    this.similarSeedsLeftMs = this.shares.similarSeedsMs;
    const lacked = NEEDED_HOOKS.filter(({ hook }) => !hooks.includes(hook));
    const hookless = lacked.map(({ check }) => check);
    const coverage = new Coverage(hookless, game.ticksPerSecond ?? 1);
    this.findings = new Findings(coverage, new HookNotes(hooks));
    for (const { hook, what } of lacked) this.skipped(`${what}: the game has no \`${hook}\`.`);
  }

  get gaveUp(): boolean {
    return this.lab.stuck !== undefined || this.failuresInARow >= MOST_FAILURES;
  }

  /** The time that `testIsolation` may take. */
  get isolationMs(): number {
    return this.isolated ? this.shares.savingMs : this.shares.leaksMs;
  }

  async examine(subject: Subject): Promise<void> {
    await this.whileTimeLasts(async () => {
      const patient = await this.admit(subject);
      this.failuresInARow = patient ? 0 : this.failuresInARow + 1;
      if (!patient) {
        if (!this.lab.stuck) this.skipped('The seeds on which the game faults.');
        return;
      }
      if (await this.checkRun(patient)) await this.checkSeeds(patient);
      await this.checkInBrowser(patient);
      if (patient.isFirst && wasStopped(patient.results.played)) await this.followToEnd(patient);
    });
    if (this.gaveUp) this.skipped('Further seeds, until the fault above is mended.');
  }

  /** Any fault would make two plays of a seed differ, or end them, so this waits until there is none. */
  async testIsolation(job: Job): Promise<void> {
    const { lab, isolated } = this;
    if (this.findings.hasFault) return;
    const allowedMs = Math.min(this.isolationMs, lab.leftMs);
    const firsts = [...this.firsts.values()];
    if (allowedMs <= 0 || firsts.length === 0) {
      const what = isolated
        ? 'What `isolate: false` would save'
        : 'Leaks that only some seeds cause';
      this.skipped(`${what}: time ran out.`);
      return;
    }
    await this.whileTimeLasts(async () => {
      const settings = { optedOut: !isolated, allowedMs };
      const { isolation, suspicion, failed } = await testIsolation(job, lab, firsts, settings);
      this.isolation = isolation;
      if (failed) this.findings.failed(failed);
      if (!isolation.leak) return;
      const facts = { kind: 'module_state', ...isolation.leak };
      const found = suspicion
        ? await diagnose(lab, suspicion, suspicion.trials[1].after?.[0])
        : advise(facts);
      const isInModule = found.kind === 'module_state' && !lab.alwaysNewProcess;
      if (isInModule) isolation.leak.path = found.path;
      else this.isolation = null;
      if (!isInModule || !isolated) this.findings.add(found);
    });
  }

  skipped(what: string): void {
    this.findings.unchecked.add(what);
  }

  conclude() {
    const { notes, ...rest } = this.findings.hookNotes.conclude();
    if (this.heavyStoppedAt < Infinity)
      this.skipped(`A load on every tick, from tick ${this.heavyStoppedAt} on.`);
    if (this.undecided.length > 0 && !this.findings.known('similar_seeds')) {
      const where = this.undecided[0] === 'default' ? '' : ` in ${this.undecided.join(', ')}`;
      this.skipped(`Whether neighbouring seeds start alike${where}: too few fitted in the time.`);
    }
    const seedUse = this.seedUse.conclude();
    this.findings.add(...seedUse.faults);
    for (const message of [...this.findings.unchecked, ...seedUse.unchecked])
      notes.push({ kind: 'not_checked', message });
    const { isolation } = this;
    const { faults } = this.findings;
    if (isolation && faults.length > 0) isolation.optOutAdvised = false;
    // Without a fault, only time can have kept a check from running.
    this.findings.coverage.ranOutOfTime ||= faults.length === 0;
    const reach = this.findings.coverage.conclude(this.findings.known);
    return {
      faults,
      warnings: onceForEachSite(this.findings.warnings),
      isolation,
      notes,
      ...rest,
      reach,
    };
  }

  private async whileTimeLasts(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof OutOfTime)) throw error;
      this.findings.coverage.ranOutOfTime = true;
    }
    if (this.lab.stuck) this.findings.add(failureOf(this.lab.stuck));
  }

  /** False where the patient's plays are no measure for the checks that are left. */
  private async checkRun(patient: Patient): Promise<boolean> {
    const { lab } = this;
    const { coverage } = this.findings;
    const { subject, stopAt = 0 } = patient.replayed;
    const ran = (check: CheckName) => coverage.noteCheck(check, subject, stopAt);
    for (const [kind, check] of FAULT_CHECKS) {
      if (lab.stuck || (lab.late && !patient.isFirst)) return false;
      if (!this.isDue(kind, patient)) continue;
      const suspicion = await check(patient);
      if (!suspicion) {
        ran(kind);
        // What is left of `module_state` with fresh modules is state on a built-in, which this finds.
        if (kind === 'unseeded' && this.isolated) ran('module_state');
        continue;
      }
      if (this.findings.known(kind) || lab.stuck) return false;
      const sharedBuiltIns = !lab.alwaysNewProcess;
      const found = await this.findings.addSuspicion(patient, suspicion);
      if (found.kind === 'unseeded' || (sharedBuiltIns && lab.alwaysNewProcess)) return false;
    }
    await findWarnings(patient, this.findings, ran);
    return !lab.stuck;
  }

  private isDue(kind: CheckName, { replayed }: Patient): boolean {
    // Chance is looked for on every seed, since it would pass for any other fault.
    if (kind === 'unseeded') return true;
    if (this.findings.known(kind)) return false;
    if (kind === 'module_state') return !this.isolated;
    const isChangedBy = (hook: string) => this.findings.known('observer_changes_world', hook);
    const isSkewed = isChangedBy('save') || (replayed.sampleMetrics && isChangedBy('metrics'));
    return kind !== 'save_incomplete' || (this.findings.coverage.applies(kind) && !isSkewed);
  }

  private async checkSeeds(patient: Patient): Promise<void> {
    const { lab, firsts } = this;
    const { coverage } = this.findings;
    const { subject } = patient.played;
    await this.seedUse.add(patient);
    coverage.noteCheck('seed_ignored', subject, 0);
    if (firsts.has(subject.scenario)) return;
    firsts.set(subject.scenario, patient);
    if (lab.stuck || this.findings.known('similar_seeds')) return;
    const startMs = performance.now();
    const isDue = firsts.size === 1 || (this.similarSeedsLeftMs > 0 && !lab.late);
    const found = isDue && (await findSimilarSeeds(lab, subject, this.similarSeedsLeftMs));
    this.similarSeedsLeftMs -= performance.now() - startMs;
    if (isDue) coverage.noteCheck('similar_seeds', subject, 0);
    if (!isDue || found === 'undecided') this.undecided.push(subject.scenario);
    else if (found) this.findings.warnings.push(found);
  }

  /** A fault is to be mended first, since the rest of the run would only show it again. */
  private async followToEnd(short: Patient): Promise<void> {
    if (this.findings.hasFault || this.lab.stuck) return;
    const whole = await checkLongRun(short, this.findings);
    if (!whole || this.findings.hasFault || this.lab.late) return;
    this.firsts.set(whole.played.subject.scenario, whole);
    await this.seedUse.add(whole);
    await this.checkInBrowser(whole);
  }

  private async checkInBrowser(patient: Patient): Promise<void> {
    if (!this.browser || this.lab.stuck) return;
    if (this.lab.alwaysNewProcess) {
      this.skipped('Chromium, until the game keeps no state on a built-in.');
      return;
    }
    const found = await this.browser.examine(patient);
    if (found) this.findings.add(found);
  }

  private get soundHooks(): string[] {
    return this.hooks.filter((hook) => !this.findings.known('hook_failed', hook));
  }

  /** Nothing for a seed on which the game faults, since it has no run to check. */
  private async admit(subject: Subject): Promise<Patient | undefined> {
    const { lab, heavy, isolated } = this;
    const { known, coverage } = this.findings;
    const isFirst = !this.previous;
    const stopAfterMs = isFirst ? this.shares.firstPlayMs : this.shares.laterPlayMs;
    const plain = { subject, stopAfterMs };
    const below = { ...(this.previous?.subject ?? subject), seed: subject.seed - 1 || 2 };
    // The two workers begin on different seeds, so that what a first run leaves on a built-in shows.
    const [first, other] = isFirst
      ? await lab.playBoth(plain, { ...plain, subject: below })
      : [await lab.play(plain)];
    if (this.findings.failed(first) || lab.stuck) return undefined;
    const previous = { subject: below, stopAt: this.previous?.stopAt ?? other?.record.ticks };
    const { ticks } = first.record;
    coverage.noteRun(subject, ticks, !wasStopped(first));
    const inspected = await this.inspect({ subject, stopAt: ticks });
    if (!inspected) return undefined;
    coverage.noteCheck('hook_failed', subject, ticks);
    this.findings.hookNotes.add(first, inspected);
    const { pace, hashEvery } = setPace(first, inspected, stopAfterMs, heavy);
    const hooks = this.soundHooks;
    const played: Trial = {
      subject,
      hashEvery,
      sampleMetrics: hooks.includes('metrics') && !known('observer_changes_world', 'metrics'),
      // A game that is left to chance may go on for longer this time.
      stopAt: wasStopped(first) ? ticks : ticks * 2 + 1000,
    };
    const result = await lab.play(played);
    if (this.findings.failed(result)) return undefined;
    const replayed: Trial = { ...played, log: result.log, stopAt: result.record.ticks };
    this.previous = { subject, stopAt: played.stopAt };
    return {
      lab,
      played,
      replayed,
      results: { played: result, replayed: await lab.play(replayed) },
      previous,
      hooks,
      pace,
      isFirst,
      heavy,
      isolated,
      chanceSites: this.chanceSites,
      known,
      heavyStopped: (tick) => {
        this.heavyStoppedAt = Math.min(this.heavyStoppedAt, tick);
      },
    };
  }

  /** Plays again without each observer that fails, so that all of them are reported. */
  private async inspect(trial: Trial): Promise<Result | undefined> {
    const inspect = OBSERVERS.filter((hook) => this.soundHooks.includes(hook));
    const result = await this.lab.play({ ...trial, inspect }, 1);
    const { fault } = result.record;
    // The game itself may fail here because an observer changed it, which a check will say.
    if (!fault || ['tick', 'bot', 'status', 'invariants'].includes(fault.hook)) return result;
    this.findings.failed(result);
    const dropped = inspect.some((hook) => !this.soundHooks.includes(hook));
    return dropped ? this.inspect(trial) : undefined;
  }
}

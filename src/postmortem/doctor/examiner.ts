// Takes one seed after another through every check, and keeps the first case of each cause.
import { hash } from '../../state/hash.js';
import type { BrowserCheck } from './browser.js';
import { FAULT_CHECKS, type Patient } from './checks.js';
import { type Diagnosis, diagnose } from './diagnose.js';
import type { Lab, Result, Subject, Trial } from './lab.js';
import { findWarnings, traceChance, withoutFaults } from './warnings.js';

/** A longer run is checked only this far, since each is played a dozen times. */
const LONGEST_PLAY_MS = 1000;
/** Hashing may double a play's time. A play that is shorter than this counts as this long. */
const SHORTEST_PLAY_MS = 20;

export class Examiner {
  cutShort = 0;
  browser: BrowserCheck | undefined;
  private readonly lab: Lab;
  private readonly hooks: string[];
  private readonly heavy: boolean;
  private readonly faults: Diagnosis[] = [];
  private readonly warnings: Diagnosis[] = [];
  /** By scenario: each seed's run, as a hash. */
  private readonly runs = new Map<string, { seed: number; seeds: number; distinct: Set<string> }>();
  private previous: Trial | undefined;
  private hashMs: number | undefined;

  constructor(lab: Lab, hooks: string[], heavy: boolean) {
    this.lab = lab;
    this.hooks = hooks;
    this.heavy = heavy;
  }

  async examine(subject: Subject): Promise<void> {
    const patient = await this.admit(subject);
    if (!patient) return;
    await this.checkInNode(patient);
    const found = await this.browser?.examine(patient);
    if (found) this.faults.push(found);
  }

  private async checkInNode(patient: Patient): Promise<void> {
    for (const [kind, check] of Object.entries(FAULT_CHECKS)) {
      // Chance is looked for on every seed, since it would pass for any other fault.
      if (kind !== 'unseeded' && this.known(kind)) continue;
      const suspicion = await check(patient);
      if (!suspicion) continue;
      if (this.known(kind)) return;
      const found = await diagnose(this.lab, suspicion);
      await this.addFault(patient, found);
      if (found.kind === 'unseeded') return;
    }
    for (const found of await findWarnings(patient, this.warnings)) {
      if (found.kind === 'unseeded') await this.addFault(patient, found);
      else this.warnings.push(found);
    }
  }

  private async addFault(patient: Patient, found: Diagnosis): Promise<void> {
    if (this.known(found.kind)) return;
    this.faults.push(found.kind === 'unseeded' ? await traceChance(patient, found) : found);
  }

  conclude(): { faults: Diagnosis[]; warnings: Diagnosis[] } {
    const tried = [...this.runs].filter(([, { seeds }]) => seeds > 1);
    const [ignoring] = tried.filter(([, { distinct }]) => distinct.size === 1);
    if (ignoring) {
      const [scenario, { seed, seeds }] = ignoring;
      const advice = `All ${seeds} seeds gave one run. Use \`seed\` in create(), or \`random\` in the bot.`;
      this.faults.push({ kind: 'seed_ignored', scenario, seed, advice });
    }
    return { faults: this.faults, warnings: withoutFaults(this.warnings, this.faults) };
  }

  private readonly known = (kind: string, hook?: string): boolean =>
    [...this.faults, ...this.warnings].some(
      (it) => it.kind === kind && (!hook || it.hook === hook),
    );

  /** Nothing for a seed on which the game faults, since it has no run to check. */
  private async admit(subject: Subject): Promise<Patient | undefined> {
    const { lab, hooks, heavy, known } = this;
    const first = await lab.play({ subject, stopAfterMs: LONGEST_PLAY_MS });
    if (this.noteFault(first)) return undefined;
    const { ticks, durationMs, verdict } = first.record;
    if (verdict === 'aborted') this.cutShort++;
    const affordable = Math.max(durationMs, SHORTEST_PLAY_MS) / (this.hashMs ?? 1);
    const hashEvery = heavy ? 1 : Math.max(1, Math.ceil(ticks / affordable));
    const played: Trial = { subject, hashEvery, stopAt: verdict === 'aborted' ? ticks : undefined };
    const result = await lab.play(played);
    if (this.noteFault(result)) return undefined;
    this.hashMs = result.hashMs / Object.keys(result.hashes).length;
    if (verdict !== 'aborted') this.noteRun(subject, first);
    const replayed: Trial = { ...played, log: result.log, stopAt: result.record.ticks };
    const previous = this.previous ?? {
      subject: { ...subject, seed: (subject.seed % 2 ** 31) + 1 },
      stopAfterMs: LONGEST_PLAY_MS,
    };
    this.previous = { subject, stopAt: played.stopAt };
    const results = { played: result, replayed: await lab.play(replayed) };
    return { lab, played, replayed, results, previous, hooks, heavy, known };
  }

  private noteFault({ record: { fault, verdict, reason, scenario, seed } }: Result): boolean {
    if (fault && !this.known(verdict)) {
      const { tick, hook, site } = fault;
      const advice = 'Mend this first: a run that faults cannot be checked.';
      this.faults.push({
        kind: verdict,
        scenario,
        seed,
        tick,
        hook,
        site: site ?? undefined,
        message: reason,
        advice,
      });
    }
    return fault !== undefined;
  }

  private noteRun({ scenario, seed }: Subject, { record, log }: Result): void {
    const runs = this.runs.get(scenario) ?? { seed, seeds: 0, distinct: new Set() };
    this.runs.set(scenario, runs);
    runs.seeds++;
    if (runs.distinct.size < 2)
      runs.distinct.add(hash([record.ticks, record.stateHash, log.ticks, log.inputs]));
  }
}

// Follows one long run to its end. The usual checks play a seed some 15 times, one after another.
// These play it once, and then about four times over, on both workers at once.
import { OBSERVERS, waysToNudge } from '../../runtimes/node/doctor/exam.js';
import { stride } from './budget.js';
import type { Findings } from './check-context.js';
import type { CheckName } from './coverage.js';
import {
  observerChangesWorld,
  type Patient,
  type Suspicion,
  suspect,
  unwatched,
} from './fault-checks.js';
import { singleLoad } from './load-check.js';
import { partingSpan, type Span } from './locate.js';
import { GRACE_MS, type Result, type Trial, unlessOutOfTime, wasStopped } from './trial-runner.js';
import { findWarnings, NUDGES } from './warning-checks.js';

/** The first play leaves time to replay it and to load along it, if it ends. */
const FIRST_PLAY_SHARE = 0.44;
/** How far past the budget the plays may go, for a run that ended and for one that did not. */
const OVERTIME_MS = { ended: GRACE_MS * 0.75, unended: GRACE_MS * 0.25 };
/** With no budget, a run that is still going after this long is taken to be endless. */
const LONGEST_PLAY_MS = 30_000;
const MOST_TICKS = 2_000_000;
/** The plays after the first take about this many times as long as it did. */
const LATER_PLAYS = 2.4;
/** Hashing, observing and loading may each add this share to a play's time. */
const LOOKING_SHARE = 0.1;
/** From this many to twice as many loads begin on fresh modules. */
const FEWEST_LOADS = 4;

/** One play that a sound game cannot tell from the first. */
interface Probe {
  checks: CheckName[];
  trial: Trial;
  /** It agreed with the first play up to this tick. */
  reached: number;
}

/** `short` has passed every check as far as it was played. It gives the patient for the whole run. */
export async function checkLongRun(
  short: Patient,
  findings: Findings,
): Promise<Patient | undefined> {
  const { lab, pace, played } = short;
  const { subject } = played;
  const stopAfterMs = lab.leftMs === Infinity ? LONGEST_PLAY_MS : firstPlayMs(lab.leftMs);
  if (stopAfterMs < 2 * pace.longestPlayMs) return undefined;
  const hashEvery = gapFor(short, pace.hashMs);
  const trial: Trial = { ...played, hashEvery, stopAt: MOST_TICKS };
  const limited = { ...trial, stopAfterMs, stopEvery: hashEvery };
  const saveEvenly = findings.coverage.applies('save_incomplete') ? FEWEST_LOADS : undefined;
  const results = await lab.playBoth(
    { ...limited, saveEvenly },
    // The second play gets a little longer, so that it ends if the first does.
    { ...limited, stopAfterMs: stopAfterMs * 1.15 },
  );
  const [first, second] = results;
  if (findings.failed(first) || findings.failed(second)) return undefined;
  const { ticks, durationMs } = first.record;
  const ended = !wasStopped(first);
  findings.coverage.noteRun(subject, ticks, ended);
  const endMs = lab.deadlineMs + OVERTIME_MS[ended ? 'ended' : 'unended'];
  const affordable = (endMs - performance.now()) / (LATER_PLAYS * durationMs);
  const last = ended || affordable >= 1 ? ticks : roundDown(ticks * affordable, hashEvery);
  const patient: Patient = {
    ...short,
    played: { ...trial, stopAt: ended ? MOST_TICKS : ticks },
    replayed: { ...trial, log: first.log, stopAt: last },
    // The first probe shows that a replay gives the same.
    results: { played: first, replayed: first },
    pace: { ...pace, observeEvery: gapFor(short, pace.observeMs) },
    isFirst: false,
  };
  if (partingSpan(...results)) {
    const trials: Suspicion['trials'] = [patient.played, patient.played];
    await findings.addSuspicion(patient, { kind: 'unseeded', trials, results });
    return undefined;
  }
  const repeated = Math.min(ticks, second.record.ticks);
  for (const check of ['unseeded', ...(short.isolated ? ['module_state'] : [])] as CheckName[])
    findings.coverage.noteCheck(check, subject, repeated);
  await new LongRun(patient, findings, endMs).check();
  return patient;
}

const firstPlayMs = (leftMs: number) =>
  (leftMs + Math.min(OVERTIME_MS.ended, leftMs / 3)) * FIRST_PLAY_SHARE;

const roundDown = (tick: number, gap: number) => Math.max(0, gap * Math.floor(tick / gap));

const gapFor = ({ pace }: Patient, eachMs: number) =>
  stride(1, eachMs, pace.tickMs * LOOKING_SHARE);

class LongRun {
  private readonly patient: Patient;
  private readonly findings: Findings;
  private readonly endMs: number;
  /** Those that find most come first, since time may run out. */
  private readonly probes: Probe[];
  private readonly waiting: Probe[];
  /** For --heavy. They come last, since they may take any time. */
  private readonly heavyProbes: Probe[];
  /** The calls that the whole run makes, once a nudged play has shown them. */
  private counts: NonNullable<Result['spied']>['counts'] | undefined;

  constructor(patient: Patient, findings: Findings, endMs: number) {
    this.patient = patient;
    this.findings = findings;
    this.endMs = endMs;
    const { replayed, played, previous, hooks, pace, isolated } = patient;
    const observe = OBSERVERS.filter((hook) => hooks.includes(hook));
    const looks = { observe, observeEvery: pace.observeEvery, inspectShare: LOOKING_SHARE };
    const [firstNudge = [], ...laterNudges] = this.nudgeProbes();
    const afterAnother = { ...played, stopAt: replayed.stopAt, after: [previous] };
    this.probes = [
      probe(['bot_changes_world', 'observer_changes_world'], unwatched(replayed)),
      ...this.loadProbes(gapFor(patient, (pace.hashMs + pace.loadMs) / 2), ['save_incomplete']),
      probe(['observer_changes_world', 'hook_failed'], { ...replayed, ...looks, inspect: observe }),
      firstNudge,
      isolated ? [] : probe(['module_state'], afterAnother),
      ...laterNudges,
    ].flat();
    this.heavyProbes = patient.heavy ? this.loadProbes(1, []) : [];
    this.waiting = [...this.probes, ...this.heavyProbes];
  }

  async check(): Promise<void> {
    const { patient, findings } = this;
    const order = [...this.waiting];
    try {
      while (this.mayGoOn && !findings.hasFault) {
        const parted: [Probe, Result][] = [];
        const lanes = [this.playOn(0, parted), this.playOn(1, parted)];
        await Promise.allSettled(lanes);
        await Promise.all(lanes);
        parted.sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
        for (const [it, result] of parted) if (!findings.hasFault) await this.explain(it, result);
      }
    } finally {
      for (const { reached, trial } of this.heavyProbes)
        if (reached < (trial.stopAt ?? 0)) patient.heavyStopped(reached);
      for (const check of new Set(this.probes.flatMap(({ checks }) => checks))) {
        const short = this.probes.filter(
          ({ checks, trial, reached }) => checks.includes(check) && reached < (trial.stopAt ?? 0),
        );
        const tick = Math.min(patient.replayed.stopAt ?? 0, ...short.map((it) => it.reached));
        findings.coverage.noteCheck(check, patient.played.subject, tick);
      }
    }
  }

  private get mayGoOn(): boolean {
    return this.waiting.length > 0 && !this.patient.lab.stuck && performance.now() < this.endMs;
  }

  /** Each load is played as far as the next one's save, and loads again on its way. */
  private loadProbes(every: number, checks: CheckName[]): Probe[] {
    const { patient } = this;
    const { replayed, results } = patient;
    const { stopAt: end = 0, subject } = replayed;
    const ticks = Object.keys(results.played.saves)
      .map(Number)
      .filter((tick) => tick < end);
    return ticks.map((tick, index) => {
      const stopAt = ticks[index + 1] ?? end;
      const from = { tick, state: results.played.saves[tick] ?? null };
      const reload = { every, first: tick + 1 + (subject.seed % every), last: stopAt };
      return probe(checks, { ...replayed, from, reload, stopAt });
    });
  }

  /** Every kind of call is nudged in one play, for each way. */
  private nudgeProbes(): Probe[] {
    const most = Math.max(...NUDGES.map(([call]) => waysToNudge(call)));
    return Array.from({ length: most }, (_, way) => {
      const nudges = NUDGES.filter(([call]) => way < waysToNudge(call));
      const nudge = { calls: nudges.map(([call]) => call), way, from: 0 };
      const checks = [...new Set(nudges.map(([, kind]) => kind))];
      return probe(checks, { ...this.patient.replayed, spy: true, nudge });
    });
  }

  /** Keeps one worker busy until a play parts from the first. */
  private async playOn(bench: 0 | 1, parted: [Probe, Result][]): Promise<void> {
    const { lab, results, replayed } = this.patient;
    while (this.mayGoOn && parted.length === 0) {
      const it = this.waiting.shift() as Probe;
      if (!this.narrow(it)) continue;
      const stopAfterMs = this.endMs - performance.now();
      const limit = stopAfterMs < Infinity && { stopAfterMs, stopEvery: replayed.hashEvery };
      const result = await lab.play({ ...it.trial, ...limit }, bench);
      if (result.inspection) this.findings.hookNotes.add(results.played, result);
      if (partingSpan(results.played, result)) {
        parted.push([it, result]);
        return;
      }
      it.reached = result.record.ticks;
      if (!result.spied || it.reached !== replayed.stopAt) continue;
      this.findings.hookNotes.addUnseen(result.spied.unseen);
      this.counts ??= result.spied.counts;
      for (const other of this.probes) this.narrow(other);
    }
  }

  /** Leaves out the calls that have had a warning, or are never made. False if none is left. */
  private narrow(it: Probe): boolean {
    const { nudge, stopAt = 0 } = it.trial;
    if (!nudge) return true;
    nudge.calls = nudge.calls.filter(
      (call) => !this.findings.hasWarnedOf(call) && (!this.counts || this.counts[call]),
    );
    const kinds = NUDGES.filter(([call]) => nudge.calls.includes(call)).map(([, kind]) => kind);
    for (const check of it.checks.filter((kind) => !kinds.includes(kind))) {
      // The check has nothing to try in this way, and so waits only for the other ways.
      it.checks = it.checks.filter((kind) => kind !== check);
      this.probes.push({ checks: [check], trial: { ...this.patient.replayed }, reached: stopAt });
    }
    return nudge.calls.length > 0;
  }

  /** Names the cause with the usual checks, on the run up to where the two parted. */
  private async explain(it: Probe, result: Result): Promise<void> {
    const { findings, patient: whole } = this;
    const { played: first } = whole.results;
    const [, partedBy] = partingSpan(first, result) as Span;
    // The call of `tick` that follows may be the one that fails.
    const through = partedBy + (result.record.fault ? 1 : 0);
    const { hashEvery = 1, stopAt: last = Infinity } = whole.replayed;
    const stopAt = Math.min(hashEvery * Math.ceil(through / hashEvery), last);
    const patient = { ...whole, replayed: { ...whole.replayed, stopAt } };
    const { nudge, after } = it.trial;
    if (nudge) {
      const unnamed = `Which of ${nudge.calls.join(', ')} changes seed ${first.record.seed} by tick ${partedBy}.`;
      findings.unchecked.add(unnamed);
      const before = nudge.calls.length;
      await findWarnings(patient, findings);
      this.narrow(it);
      if (nudge.calls.length === before) return;
      findings.unchecked.delete(unnamed);
      this.waiting.unshift(it);
      return;
    }
    const [kind = 'save_incomplete'] = it.checks;
    const usual = after ? { ...whole.played, stopAt } : patient.replayed;
    const other = kind === 'bot_changes_world' ? patient.replayed : { ...it.trial, stopAt };
    const rough: Suspicion = {
      kind,
      trials: [kind === 'bot_changes_world' ? { ...whole.played, stopAt } : usual, other],
      results: [first, result],
    };
    await findings.addSuspicion(patient, (await unlessOutOfTime(refine(patient, rough))) ?? rough);
  }
}

function probe(checks: CheckName[], trial: Trial): Probe {
  return { checks, trial, reached: trial.from?.tick ?? 0 };
}

/** A probe changes several things at once. This finds the one that matters. */
async function refine(patient: Patient, rough: Suspicion): Promise<Suspicion | undefined> {
  if (rough.kind === 'save_incomplete') return singleLoad(patient, rough);
  if (rough.kind === 'module_state' || rough.results[1].record.fault?.hook === 'save') return rough;
  const bot =
    rough.kind === 'bot_changes_world' &&
    (await suspect(patient, rough.kind, 'played', patient.replayed));
  return bot ? { ...bot, trials: rough.trials } : observerChangesWorld(patient);
}

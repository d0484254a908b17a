// Gathers what the doctor has to say of an adapter, short of a fault.

import type { GameInfo } from '../../play/session.js';
import { isOneWay } from '../../play/session.js';
import type { Inspection } from '../../runtimes/node/doctor/inspect.js';
import type { CallSite } from '../../runtimes/node/doctor/interceptors.js';
import { median, tickMsOf } from './budget.js';
import type { TrialResult } from './trial-runner.js';

export interface DoctorNote {
  kind:
    | 'ignore_unmatched'
    | 'fingerprint_constant'
    | 'bar_out_of_range'
    | 'json_loss'
    | 'unseen_state'
    | 'simulated'
    | 'not_checked';
  message: string;
  /** `json_loss` and `unseen_state` have paths. A path has `*` for its numbers. */
  paths?: string[];
}

export interface CheckpointCost {
  /** A checkpoint hashes this hook's result. */
  hook: 'save' | 'fingerprint';
  ms: number;
  /** This many ticks take as long as one checkpoint. */
  ticks: number;
  /** The largest encoded `save` had this size. */
  bytes: number;
}

const UNLOCKS = {
  bot: 'runs with inputs, and so plans that say whether the game can be won',
  load: 'analyze --ahead, and a look at a snapshot without replaying it',
  agents: 'findings of stuck agents in analyze and --motion',
  terrain: 'agents inside walls, and a map around each finding',
  metrics: 'figures in plans, gates, compare and sweep',
  invariants: 'a run that stops on the tick at which a rule breaks',
  diagnostics: "your own account of how a run ended, in the run's record",
  fingerprint: 'cheaper checkpoints, which place a divergence more closely',
};

/** Below this many ticks a checkpoint, `fingerprint` would gain little. */
const COSTLY_CHECKPOINT = 20;
/** A cost is the median of this many runs at most. */
const MOST_TIMED = 100;
const MOST_LISTED = 6;

export class HookNotes {
  private readonly inspections: (Inspection & { checkpointMs: number; tickMs: number })[] = [];
  private readonly unseenSites = new Map<string, string>();

  add(plain: TrialResult, { inspect }: TrialResult): void {
    if (!inspect?.costs.length) return;
    const checkpointMs = median(inspect.costs.map((cost) => cost.checkpointMs));
    this.inspections.push({ ...inspect, costs: [], checkpointMs, tickMs: tickMsOf(plain) });
  }

  addUnseen(sites: CallSite[]): void {
    for (const { site, call } of sites) this.unseenSites.set(site, call);
  }

  conclude(game: GameInfo) {
    const { hooks, lacks } = game;
    const timed = this.inspections.slice(0, MOST_TIMED);
    const ms = median(timed.map((it) => it.checkpointMs));
    // The first runs' ticks are cold, and would make a checkpoint look cheap.
    const ticks = ms / Math.min(...timed.map((it) => it.tickMs));
    const bytes = this.inspections.reduce((most, it) => Math.max(most, it.bytes), 0);
    const hook = hooks.includes('fingerprint') ? 'fingerprint' : 'save';
    const checkpoint: CheckpointCost | null = timed.length > 0 ? { hook, ms, ticks, bytes } : null;
    const missingHooks = Object.entries(UNLOCKS)
      .filter(([name]) => !isOneWay(game) && !hooks.some((it) => it === name))
      .filter(([name]) => name !== 'load' || !lacks?.loading)
      .filter(([name]) => name !== 'fingerprint' || ticks >= COSTLY_CHECKPOINT)
      .map(([name, unlocks]) => ({ hook: name, unlocks }));
    return { notes: [...notesOn(this.inspections, this.unseenSites)], missingHooks, checkpoint };
  }
}

function* notesOn(all: Inspection[], unseenSites: Map<string, string>): Generator<DoctorNote> {
  for (const path of all[0]?.unmatched ?? []) {
    const message = `The \`ignore\` path "${path}" matched nothing in any state seen. Check its spelling.`;
    if (all.every(({ unmatched }) => unmatched?.includes(path) ?? true))
      yield { kind: 'ignore_unmatched', message };
  }
  if (all.some((it) => it.changed.state) && !all.some((it) => it.changed.fingerprint)) {
    const message =
      'fingerprint() never changed while the state did, so checkpoints cannot place a divergence. Have it cover what moves.';
    yield { kind: 'fingerprint_constant', message };
  }
  const bar = all.find(({ oddBar }) => oddBar)?.oddBar;
  if (bar) {
    const message = `agents() gave the bar "${bar.name}" as ${bar.value}. A bar is drawn from 0 to 1, so give a share, such as hp / maxHp.`;
    yield { kind: 'bar_out_of_range', message };
  }
  // A number that turns into null goes first, since it is the loss that nobody expects.
  const isNumber = ([, what]: [string, string]) => Number(/Infinity|NaN/.test(what));
  const losses = merge(all, 'jsonLosses').sort((a, b) => isNumber(b) - isNumber(a));
  if (losses.length > 0) {
    const message =
      `JSON would lose ${list(losses.map(atPath))}. Runback's snapshots keep such values, ` +
      "but a save file of the game's own must convert them.";
    yield { kind: 'json_loss', message, paths: losses.map(([path]) => path) };
  }
  const unseen = merge(all, 'unseen');
  const outside = Array.from(unseenSites, ([site, call]) =>
    call === 'WebAssembly'
      ? `the memory of the WebAssembly that starts at ${site}`
      : `what the ${call} at ${site} holds on the world's objects`,
  );
  if (outside.length + unseen.length === 0) return;
  const message =
    `A state cannot show ${list([...outside, ...unseen.map(atPath)])}. A difference there ` +
    'is missed until it reaches a saved field, so have save() copy out what matters.';
  yield { kind: 'unseen_state', message, paths: unseen.map(([path]) => path) };
}

/** Each path keeps what was first seen at it. */
function merge(all: Inspection[], key: 'unseen' | 'jsonLosses'): [path: string, what: string][] {
  const merged = new Map<string, string>();
  for (const [path, what] of all.flatMap((it) => Object.entries(it[key])))
    if (!merged.has(path)) merged.set(path, what);
  return [...merged];
}

const atPath = ([path, what]: [string, string]) => (path ? `\`${path}\` (${what})` : what);

function list(items: string[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

// What the doctor has to say of an adapter, short of a fault.
import type { CallSite, Inspection, OddValues } from '../../runtimes/node/doctor/exam.js';
import { median } from './budget.js';
import type { Result } from './trial-runner.js';

export interface Note {
  kind:
    | 'ignore_unmatched'
    | 'fingerprint_constant'
    | 'bar_out_of_range'
    | 'json_loss'
    | 'unseen_state'
    | 'not_checked';
  message: string;
  /** For `json_loss` and `unseen_state`. A path has `*` for its numbers. */
  paths?: string[];
}

export interface CheckpointCost {
  /** The hook that a checkpoint hashes. */
  hook: 'save' | 'fingerprint';
  ms: number;
  /** As many ticks take as long. */
  ticks: number;
  /** The largest encoded `save`. */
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
const DEAR_CHECKPOINT = 20;
/** A cost is the median of this many runs at most. */
const MOST_TIMED = 100;
const MOST_LISTED = 6;

export class HookNotes {
  private readonly hooks: string[];
  private readonly timed: { ms: number; tickMs: number }[] = [];
  private bytes = 0;
  private unmatched: string[] | undefined;
  private oddBar: Inspection['oddBar'];
  private readonly unseen = new Map<string, string>();
  private readonly unseenSites = new Map<string, string>();
  private readonly jsonLosses = new Map<string, string>();
  private readonly changed = { state: false, fingerprint: false };

  constructor(hooks: string[]) {
    this.hooks = hooks;
  }

  add(plain: Result, { inspection }: Result): void {
    if (!inspection?.costs.length) return;
    const { costs, bytes, unmatched, changed } = inspection;
    addAll(this.unseen, inspection.unseen);
    addAll(this.jsonLosses, inspection.jsonLosses);
    const { ticks, durationMs } = plain.record;
    const tickMs = Math.max(durationMs - plain.setupMs, 0.01) / Math.max(1, ticks);
    if (this.timed.length < MOST_TIMED)
      this.timed.push({ ms: median(costs.map((cost) => cost.checkpoint)), tickMs });
    this.bytes = Math.max(this.bytes, bytes);
    this.unmatched = unmatched.filter((path) => this.unmatched?.includes(path) ?? true);
    this.oddBar ??= inspection.oddBar;
    this.changed.state ||= changed.state;
    this.changed.fingerprint ||= changed.fingerprint;
  }

  addUnseen(sites: CallSite[]): void {
    for (const { site, call } of sites) this.unseenSites.set(site, call);
  }

  conclude() {
    const { hooks, timed, changed } = this;
    const ms = median(timed.map((it) => it.ms));
    // The first runs' ticks are cold, and would make a checkpoint look cheap.
    const ticks = ms / Math.min(...timed.map((it) => it.tickMs));
    const hook = hooks.includes('fingerprint') ? 'fingerprint' : 'save';
    const checkpoint: CheckpointCost | null =
      timed.length > 0 ? { hook, ms, ticks, bytes: this.bytes } : null;
    const missingHooks = Object.entries(UNLOCKS)
      .filter(([name]) => !hooks.includes(name))
      .filter(([name]) => name !== 'fingerprint' || ticks >= DEAR_CHECKPOINT)
      .map(([name, unlocks]) => ({ hook: name, unlocks }));
    const notes: Note[] = (this.unmatched ?? []).map((path) => ({
      kind: 'ignore_unmatched',
      message: `The \`ignore\` path "${path}" matched nothing in any state seen. Check its spelling.`,
    }));
    if (changed.state && !changed.fingerprint) {
      notes.push({
        kind: 'fingerprint_constant',
        message:
          'fingerprint() never changed while the state did, so checkpoints cannot place a divergence. ' +
          'Have it cover what moves.',
      });
    }
    if (this.oddBar) {
      const { name, value } = this.oddBar;
      notes.push({
        kind: 'bar_out_of_range',
        message: `agents() gave the bar "${name}" as ${value}. A bar is drawn from 0 to 1, so give a share, such as hp / maxHp.`,
      });
    }
    return { notes: [...notes, ...this.noteOddValues()], missingHooks, checkpoint };
  }

  private *noteOddValues(): Generator<Note> {
    const { jsonLosses, unseen, unseenSites } = this;
    if (jsonLosses.size > 0) {
      // A number that turns into null goes first, since it is the loss that nobody expects.
      const isNumber = ([, what]: [string, string]) => Number(/Infinity|NaN/.test(what));
      const losses = [...jsonLosses].sort((a, b) => isNumber(b) - isNumber(a));
      yield {
        kind: 'json_loss',
        message:
          `JSON would lose ${list(losses.map(atPath))}. Runback's snapshots keep such values, ` +
          "but a save file of the game's own must convert them.",
        paths: losses.map(([path]) => path),
      };
    }
    if (unseen.size + unseenSites.size === 0) return;
    const outside = Array.from(unseenSites, ([site, call]) =>
      call === 'WebAssembly'
        ? `the memory of the WebAssembly that starts at ${site}`
        : `what the ${call} at ${site} holds on the world's objects`,
    );
    yield {
      kind: 'unseen_state',
      message:
        `A state cannot show ${list([...outside, ...Array.from(unseen, atPath)])}. A difference there ` +
        'is missed until it reaches a saved field, so have save() copy out what matters.',
      paths: [...unseen.keys()],
    };
  }
}

function addAll(to: Map<string, string>, values: OddValues): void {
  for (const [path, what] of Object.entries(values)) if (!to.has(path)) to.set(path, what);
}

const atPath = ([path, what]: [string, string]) => (path ? `\`${path}\` (${what})` : what);

function list(items: string[]): string {
  const more = items.length - MOST_LISTED;
  return items.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

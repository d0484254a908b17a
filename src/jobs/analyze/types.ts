import type { SlowTick } from '../../formats/cost.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import type { Symptom } from '../../formats/symptom.js';
import type { MotionSettings } from '../../game/config.js';
import type { Options } from '../../game/contract.js';
import type { Finding } from '../../motion/finding.js';
import type { MapExcerpt } from '../../play/detect.js';
import type { JobOptions } from '../../schedule/job.js';
import type { AnalyzeCheck } from './locate.js';

export interface AnalyzeOptions extends JobOptions {
  /** The target is a snapshot's path or a run's id. */
  target: string;
  /** By default, `target` is a file if it looks like a path or if a file has its name. */
  as?: 'run' | 'file';
  /** Look at the window that ends here, in place of the last. */
  tick?: number;
  /** With false, look only at the captured state. */
  replay?: boolean;
  /** Play one window on from the captured state, in place of the replay. */
  ahead?: boolean;
  /** With `ahead`, the bot gives inputs. */
  bot?: boolean;
  /** Replay a run on today's code. A file always is. */
  current?: boolean;
  allowNewFields?: boolean;
  motion?: Partial<MotionSettings>;
  /** Receives all that is known before the replay, or the play ahead, starts. */
  onCapture?(soFar: AnalyzeResult): void;
  onProgress?(progress: { tick: number; ticks: number }): void;
}

export interface AnalyzeFinding extends Finding {
  source: 'capture' | 'replay' | 'ahead';
  /** A finding is not trusted if its replay had diverged. */
  trusted: boolean;
}

export interface AnalyzeResult {
  replay: AnalyzeCheck;
  /** The play met this fault, whose `reason` has the stack. */
  fault?: Fault;
  reason?: string;
  findings: AnalyzeFinding[];
  /** These are the stored run's, or else the replay's. They are absent if nothing was watched. */
  symptoms?: Symptom[];
  symptomsFrom?: 'record' | 'replay';
  /** The run's `unconfirmed` stretch was played again, and had this slow tick, or none. */
  slowTick?: SlowTick | null;
  /** The map shows the tiles around the first finding. */
  map?: MapExcerpt;
  mode: 'replay' | 'ahead' | 'capture';
  file?: string;
  run?: string;
  game: string;
  ticksPerSecond: number | null;
  /** The game is a one-way program, whose `hooks` say what its reports have. */
  oneWay?: boolean;
  hooks: Record<'load' | 'agents' | 'terrain' | 'bot', boolean>;
  build: string;
  scenario: string;
  seed: number;
  options: Options;
  /** The analysis looked at this tick. */
  tick: number;
  /** The count is null if there is no log, and the bot played the setup again. */
  inputs: number | null;
  liveAgents: number | null;
  /** `blocked` and `cluster` were looked for in this state. */
  stateFrom: 'capture' | 'replay' | null;
  /** Motion was watched over these ticks. */
  window?: { from: number; to: number; full: boolean; bot?: boolean };
  /** A snapshot shorter than a window was played on, and these ticks made a full one. */
  playedOn?: { from: number; to: number };
  recorded: { tick: number; build?: string; node?: string; fault?: Fault };
  /** Only a stored run has an ending. */
  ending?: Pick<RunRecord, 'verdict' | 'reason'>;
  /** Each problem says how `agents` or `terrain` failed. */
  problems: string[];
}

// Where the doctor plays a seed again and again, with one thing changed each time.
import type { Build } from '../../build/build.js';
import { Interrupted } from '../../errors.js';
import type { Setup } from '../../game/contract.js';
import type { Limits } from '../../game/limits.js';
import type { Job } from '../../plans/job.js';
import type { RunRecord } from '../../play/record.js';
import type { InputLog } from '../../play/recording.js';
import type { Exam, ExamNotes } from '../../workers/exam.js';
import type { Played, Player } from '../../workers/player.js';
import type { PlaySpec, RunTicket } from '../../workers/protocol.js';

export interface Subject extends Setup {
  limits: Limits;
}

/** One play, on fresh modules unless `after` says what used them first. */
export interface Trial extends Exam {
  subject: Subject;
  /** Replays these inputs to `stopAt`, whatever the outcome, in place of asking the bot. */
  log?: InputLog;
  from?: PlaySpec['from'];
  after?: Trial[];
}

export interface Result extends ExamNotes {
  record: RunRecord;
}

/** A worker, or a page of Chromium. */
interface Bench {
  playOne(spec: PlaySpec, ticket: RunTicket): Promise<Pick<Played, 'record' | 'notes'>>;
}

/** Two workers, so that the two sides of a check never share a process. */
export class Lab {
  readonly build: Build;
  plays = 0;
  ticks = 0;
  private readonly job: Job;
  private readonly players: [Player, Bench];

  constructor(job: Job, players: [Player, Bench]) {
    this.job = job;
    this.players = players;
    this.build = players[0].build;
  }

  async play(trial: Trial, bench: 0 | 1 = 0): Promise<Result> {
    const earlier = trial.after ?? [];
    for (const [index, before] of earlier.entries()) await this.playOn(bench, before, index === 0);
    return this.playOn(bench, trial, earlier.length === 0);
  }

  playBoth(a: Trial, b: Trial): Promise<[Result, Result]> {
    return Promise.all([this.play(a, 0), this.play(b, 1)]);
  }

  private async playOn(bench: 0 | 1, trial: Trial, isolate: boolean): Promise<Result> {
    const { subject, log, from, after, ...exam } = trial;
    const { seed, ...setup } = subject;
    const spec: PlaySpec = {
      ...setup,
      planId: null,
      // A recording's checkpoints fall by the clock, and would make `save` look like chance.
      keep: 'none',
      skipMetrics: true,
      isolate,
      from,
      replay: log && { log, checkpoints: [] },
      until: log && exam.stopAt,
      exam,
    };
    const { record, notes } = await this.players[bench].playOne(spec, { id: 'trial', seed });
    if (this.job.signal?.aborted) throw new Interrupted();
    this.plays++;
    this.ticks += record.ticks - (from?.tick ?? 0);
    // A run that took its process down leaves no notes.
    const none = { log: { ticks: [], inputs: [] }, hashes: {}, states: {}, saves: {}, hashMs: 0 };
    return { record, ...(notes.exam ?? none) };
  }
}

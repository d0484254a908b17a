// What there is to shrink: a stored run's fault, and inputs that are seen to bring it back.
import { Interrupted, usageError } from '../../errors.js';
import type { InputLog, Recording } from '../../formats/recording.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import { sameFault } from '../../play/faults.js';
import { appendInputs } from '../../play/input-log.js';
import { replayRequest } from '../../replay/replay-request.js';
import type { Json } from '../../state/json.js';
import type { PlayedRun } from '../../workers/batch-progress.js';
import type { ObserverListeners } from '../../workers/observers.js';
import type { PlayRequest } from '../../workers/protocol.js';
import type { WorkerClient } from '../../workers/worker-client.js';

const NUMBER = /-?\d+(\.\d+)?(e[+-]?\d+)?/g;

/** The same invariant, or the same error at the same place, at any tick and with any numbers. */
export function failsAlike(wanted: Fault, met: Fault | undefined): met is Fault {
  if (met?.kind !== wanted.kind || met.hook !== wanted.hook || met.site !== wanted.site)
    return false;
  const words = ({ kind, message }: Fault) =>
    kind === 'error' ? message.replace(NUMBER, '0') : message;
  return words(met) === words(wanted);
}

/** The calls of `tick` that it takes to meet a fault. */
export function callsTo({ hook, tick }: Fault): number {
  return hook === 'tick' ? tick + 1 : tick;
}

export function needShrinkableFault({ id, verdict, fault }: RunRecord): Fault {
  const refuse = (why: string) => usageError(`Cannot shrink ${id}: ${why}`);
  if (!fault) {
    throw refuse(
      `it ended in no fault (${verdict}). Give a run that ended as crashed or invariant_failed, or see why this one ended with \`runback analyze ${id}\`.`,
    );
  }
  if (fault.kind === 'hang' || fault.kind === 'memory') {
    throw refuse(
      `it ${fault.kind === 'hang' ? 'hung' : 'ran out of memory'}, and whether a smaller run does so depends on the machine. \`runback show ${id}\` gives the place. An invariant that breaks first, such as a bound on a list's length, gives a run that shrinks.`,
    );
  }
  if (fault.hook === 'bot' || fault.hook === 'create') {
    const why = fault.hook === 'bot' ? 'which a log of inputs never calls' : 'before any input';
    throw refuse(
      `its fault is in ${fault.hook}(), ${why}. \`runback replay ${id}\` meets it again.`,
    );
  }
  return fault;
}

/** Plays one stored run's setup in many ways, each on fresh modules, and counts the plays. */
export class Subject {
  replays = 0;
  private readonly run: RunRecord;
  private readonly worker: WorkerClient;
  private readonly signal: AbortSignal;

  constructor(run: RunRecord, worker: WorkerClient, signal: AbortSignal) {
    this.run = run;
    this.worker = worker;
    this.signal = signal;
  }

  spec(log: InputLog | undefined): PlayRequest {
    return replayRequest(this.run, log && { log, checkpoints: [] });
  }

  async play(spec: PlayRequest, listeners?: ObserverListeners): Promise<PlayedRun> {
    const played = await this.worker.playOne(
      spec,
      { id: 'shrink', seed: this.run.seed },
      listeners,
    );
    // A play that was stopped says nothing of its inputs.
    if (this.signal.aborted) throw new Interrupted();
    this.replays++;
    return played;
  }

  /** Refuses a run whose fault does not come back. */
  async reproduce(
    log: InputLog | undefined,
    extra: Partial<PlayRequest> = {},
    listeners?: ObserverListeners,
  ): Promise<PlayedRun> {
    const { id, fault, node } = this.run;
    const played = await this.play({ ...this.spec(log), ...extra }, listeners);
    const met = played.record.fault;
    if (sameFault(fault, met)) return played;
    const instead = met
      ? `met another at tick ${met.tick} (${met.message.split('\n')[0]})`
      : `reached tick ${played.record.ticks} with none`;
    const versions =
      node === process.version ? '' : ` It was played on Node ${node}, not ${process.version}.`;
    throw usageError(
      `Cannot shrink ${id}: it does not replay. Its fault came at tick ${fault?.tick}, and playing its ${log ? 'inputs' : 'setup'} again ${instead}.${versions} \`runback doctor\` looks for the cause.`,
    );
  }

  /** For a run with no recording. */
  async inputsFromBot(): Promise<InputLog> {
    const { recordingText } = await this.reproduce(undefined, { keep: 'all' });
    if (recordingText) return (JSON.parse(recordingText) as Recording).log;
    // A process that dies takes its recording with it, so this one sends its inputs as it goes.
    const heard = new Map<number, Json[]>();
    await this.reproduce(
      undefined,
      { observers: { inputs: {} } },
      { inputs: ({ tick, inputs }) => heard.set(tick, inputs) },
    );
    const log: InputLog = { ticks: [], inputs: [] };
    for (const [tick, inputs] of heard) appendInputs(log, tick, inputs);
    return log;
  }
}

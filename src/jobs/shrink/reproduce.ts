// Shrinking needs a stored run's fault, and inputs that are seen to reproduce it.
import { usageError } from '../../errors.js';
import type { InputLog, Recording } from '../../formats/recording.js';
import type { Fault, RunRecord } from '../../formats/run-record.js';
import { sameFault } from '../../play/faults.js';
import { appendInputs } from '../../play/input-log.js';
import type { Replay } from '../../replay/replay.js';
import { isStuck } from '../../replay/verify.js';
import type { Json } from '../../state/json.js';

const NUMBER = /-?\d+(\.\d+)?(e[+-]?\d+)?/g;

/** Two faults are alike if they differ only in their tick and in the numbers of an error's message. */
export function failsAlike(wanted: Fault, met: Fault | undefined): met is Fault {
  if (met?.kind !== wanted.kind || met.hook !== wanted.hook || met.site !== wanted.site)
    return false;
  const words = ({ kind, message }: Fault) =>
    kind === 'error' ? message.replace(NUMBER, '0') : message;
  return words(met) === words(wanted);
}

/** Counts the calls of `tick` that it takes to meet a fault. */
export function callsTo({ hook, tick }: Fault): number {
  return hook === 'tick' ? tick + 1 : tick;
}

export function needShrinkableFault({ id, verdict, fault }: RunRecord): Fault {
  const refuse = (why: string) => usageError(`Cannot shrink ${id}: ${why}`);
  if (!fault) {
    throw refuse(
      `it ended in no fault (${verdict}). Give a run that ended as crashed or invariant_failed, or that has a symptom, or see why this one ended with \`runback analyze ${id}\`.`,
    );
  }
  if (isStuck(fault)) {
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

/** Plays a stored run, and refuses it if its fault does not come back. */
export async function reproduce(replay: Replay, ...args: Parameters<Replay['play']>) {
  const { id, fault, node } = replay.source.run as RunRecord;
  const played = await replay.play(...args);
  const met = played.record.fault;
  if (sameFault(fault, met)) return played;
  const instead = met
    ? `met another at tick ${met.tick} (${met.message.split('\n')[0]})`
    : `reached tick ${played.record.ticks} with none`;
  const versions =
    node === process.version ? '' : ` It was played on Node ${node}, not ${process.version}.`;
  throw usageError(
    `Cannot shrink ${id}: it does not replay. Its fault came at tick ${fault?.tick}, and playing its ${replay.source.log ? 'inputs' : 'setup'} again ${instead}.${versions} \`runback doctor\` looks for the cause.`,
  );
}

/** Gives a run's inputs, from the bot if it has no recording, and counts the plays that this took. */
export async function findInputs(replay: Replay): Promise<{ log: InputLog; plays: number }> {
  if (replay.source.log) return { log: replay.source.log, plays: 0 };
  const { recordingText } = await reproduce(replay, { keep: 'all' });
  if (recordingText) return { log: (JSON.parse(recordingText) as Recording).log, plays: 1 };
  // A process that dies takes its recording with it, so this one sends its inputs as it goes.
  const received = new Map<number, Json[]>();
  await reproduce(
    replay,
    { observers: { inputs: {} } },
    { inputs: ({ tick, inputs }) => received.set(tick, inputs) },
  );
  const log: InputLog = { ticks: [], inputs: [] };
  for (const [tick, inputs] of received) appendInputs(log, tick, inputs);
  return { log, plays: 2 };
}

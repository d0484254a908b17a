import type { SnapshotResult } from '../jobs/snapshot.js';
import { count } from '../views/format-value.js';
import { type Commands, lines, paintVerdict, paragraphs, red } from './text.js';

export function formatSnapshot(result: SnapshotResult, command: Commands): string {
  const { file, tick, run, fault, replay } = result;
  const held = `${count(result.inputs, 'input')}, ${count(result.checkpoints, 'checkpoint')}`;
  return paragraphs(
    lines(
      `Wrote ${file}: tick ${tick}, ${held}, ${count(result.bytes, 'byte')}.`,
      `Run ${run.id}: ${run.scenario} seed=${run.seed}, ${paintVerdict(run.verdict)} after ${count(run.ticks, 'tick')}`,
      result.botRan && 'It has no recording, so its setup was played again, bot and all.',
      fault && `The file carries the fault: ${fault.message.split('\n')[0]}`,
    ),
    replay.result === 'fail' &&
      lines(
        `${red('FAIL')} The replay does not match the record, ${replay.exact ? 'from' : 'by'} tick ${replay.tick}.`,
        "The file holds the replay's state, which may not be the one that the run had.",
        replay.timersNote,
        replay.nodeNote,
        `To see why: ${command('replay', run.id)}`,
      ),
    `Next: ${command('analyze', file)}`,
  );
}

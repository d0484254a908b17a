import type { SampleOptions } from '../game/sample.js';
import type { CliContext } from './context.js';

/** Returns an `onStart` listener that says, once, how to repeat a rolled sample. */
export function rolledSampleNote(cli: CliContext, asked: SampleOptions) {
  let known = asked.sample !== undefined;
  return ({ sample }: SampleOptions): void => {
    if (known || sample === undefined) return;
    known = true;
    cli.note(`Rolled sample ${sample}. To play the same seeds again, add --sample ${sample}`);
  };
}

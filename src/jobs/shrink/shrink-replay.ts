import { Interrupted } from '../../errors.js';
import type { InputLog } from '../../formats/recording.js';
import type { Replay } from '../../replay/replay.js';
import type { Json } from '../../state/json.js';
import type { Aim, Shown } from './aim.js';
import { type Case, Search } from './search.js';

/** A candidate has hung when one call takes this many times as long as the whole run did. */
const HANG_FACTOR = 4;
const MIN_HANG_S = 1;

interface ShrinkRequest {
  /** The whole log showed the aim after this many calls of `tick`, and its replay took `wholeMs`. */
  calls: number;
  wholeMs: number;
  /** Is asked before each replay. False ends the search, as a stopped worker does. */
  onTry(candidate: Case, best: Case, replays: number): boolean;
}

/** Finds a smaller log that still shows the aim. `shown` is missing if no smaller one did. */
export async function shrinkReplay(
  whole: Replay,
  aim: Pick<Aim, 'shownBy'>,
  { calls, wholeMs, onTry }: ShrinkRequest,
) {
  const hurried = withShortHangs(whole, wholeMs);
  let shown: Shown | undefined;
  let replays = 0;
  const inputs = (whole.source.log as InputLog).ticks.map((tick, index) => ({ index, tick }));
  const first = { inputs: inputs.filter(({ tick }) => tick < calls), length: calls };
  const searcher: Search = new Search(first, async (candidate) => {
    if (!onTry(candidate, searcher.best, replays)) throw new Interrupted();
    const met = await aim.shownBy(replayOf(candidate, hurried));
    replays++;
    shown = met ?? shown;
    return met?.calls;
  });
  let finished = true;
  try {
    await searcher.run();
  } catch (error) {
    if (!(error instanceof Interrupted)) throw error;
    finished = false;
  }
  const { best } = searcher;
  return { best, smallest: replayOf(best, whole), shown, replays, finished };
}

function withShortHangs(replay: Replay, wholeMs: number): Replay {
  const { setup } = replay.source;
  const hangS = Math.max(MIN_HANG_S, (HANG_FACTOR * wholeMs) / 1000);
  const hangTimeoutS = Math.min(setup.limits.hangTimeoutS || Infinity, hangS);
  return replay.with({ setup: { ...setup, limits: { ...setup.limits, hangTimeoutS } } });
}

function replayOf({ inputs, length }: Case, whole: Replay): Replay {
  const log = {
    ticks: inputs.map(({ tick }) => tick),
    inputs: inputs.map(({ index }) => whole.source.log?.inputs[index] as Json),
  };
  return whole.with({ log, lastTick: length, fault: undefined });
}

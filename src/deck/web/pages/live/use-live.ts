import { useEffect, useState } from 'preact/hooks';
import type { LiveRun } from '../../../../formats/live-record.js';
import type { LiveEvent } from '../../../launch.js';
import { checkToken } from '../../api.js';
import { showWarning } from '../../warnings.js';

const RETRY_MS = 1500;
/** The Deck sends an event each second at the least. */
const SILENCE_MS = 10_000;
const ENDED_SHOWN = 6;
const LOST =
  'The connection to the Deck is lost, so this is out of date. Trying again… ' +
  'If you have started `runback deck` anew, open the address that it printed.';

/** This map says whether each id has ended, in order of ending. It outlives the page. */
const known = new Map<string, boolean>();

/** Returns the ended ids, newest first, without a sweep's cells or a plan's runs. */
function noteEnded({ plans, runs, launched, interrupted }: LiveEvent): string[] {
  const live = [
    ...plans.filter(({ sweepId }) => !sweepId).map(({ id }) => id),
    ...runs.filter(({ planId }) => planId === null).map(({ id }) => id),
    ...launched.flatMap(({ ids, ended }) => (ended ? [] : ids)),
  ];
  for (const id of live) known.set(id, false);
  for (const id of [...known.keys(), ...launched.flatMap(({ ids }) => ids)]) {
    if (live.includes(id) || known.get(id)) continue;
    known.delete(id);
    known.set(id, true);
  }
  const died = [...interrupted.plans, ...interrupted.runs].map(({ id }) => id);
  const ended = [...known.keys()].filter((id) => known.get(id) && !died.includes(id));
  return ended.slice(-ENDED_SHOWN).reverse();
}

/**
 * A short run is often over before it has reported, and its card would blink between full and
 * empty. So until a new run reports or is seen twice, the last one of its plan keeps the place.
 */
function chooseCards(runs: LiveRun[], before: LiveState['live']): LiveRun[] {
  const among = (list: LiveRun[], { id }: LiveRun) => list.some((other) => other.id === id);
  const hasReported = ({ tick, state }: LiveRun) => tick > 0 || state !== null;
  const over = before?.cards.filter((run) => hasReported(run) && !among(runs, run)) ?? [];
  return runs.map((run) => {
    if (hasReported(run) || run.planId === null || among(before?.runs ?? [], run)) return run;
    const at = over.findIndex(({ planId }) => planId === run.planId);
    return at < 0 ? run : (over.splice(at, 1)[0] as LiveRun);
  });
}

interface LiveState {
  live?: LiveEvent & { ended: string[]; cards: LiveRun[] };
  problem?: string;
}

export function useLive(): LiveState {
  const [liveState, setLiveState] = useState<LiveState>({});
  useEffect(() => {
    let source: EventSource | undefined;
    let timer: number | undefined;
    const after = (ms: number, next: () => void) => {
      clearTimeout(timer);
      timer = window.setTimeout(next, ms);
    };
    const close = () => {
      source?.close();
      clearTimeout(timer);
    };
    // EventSource reconnects by itself, but not after a 401 or on a silent connection.
    const lose = (problem = LOST) => {
      close();
      setLiveState(({ live }) => ({ live, problem }));
      after(RETRY_MS, connect);
    };
    const connect = () => {
      close();
      // Nobody is looking, so the runs need not report their agents.
      if (document.hidden) return;
      let last = '';
      source = new EventSource('/api/live');
      source.onerror = async () => {
        const failed = source;
        close();
        // A stream does not say why it failed. A refused token replaces this page with the reason.
        await checkToken();
        if (source === failed) lose();
      };
      source.addEventListener('problem', ({ data }) => lose(data));
      source.addEventListener('warning', ({ data }) => showWarning(data));
      source.onmessage = ({ data }) => {
        after(SILENCE_MS, lose);
        if (data === last) return;
        last = data;
        const event: LiveEvent = JSON.parse(data);
        const ended = noteEnded(event);
        setLiveState(({ live }) => ({
          live: { ...event, ended, cards: chooseCards(event.runs, live) },
        }));
      };
      after(SILENCE_MS, lose);
    };
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      close();
      source = undefined;
      document.removeEventListener('visibilitychange', connect);
    };
  }, []);
  return liveState;
}

import './live.css';
import { useState } from 'preact/hooks';
import type { StopResult } from '../../../../jobs/live/live.js';
import { count } from '../../../../views/format-value.js';
import { link } from '../../address.js';
import { post } from '../../api.js';
import { PageHead } from '../../components/layout.js';
import { Empty, ErrorNotice, Loading } from '../../components/notices.js';
import { EndedCard, InterruptedCard, Notes } from './ended.js';
import { PlanCard } from './plan-card.js';
import { RunCard } from './run-card.js';
import { useLive } from './use-live.js';

/** Several stops may be under way at once, and a card may go before its answer comes. */
function useStops() {
  const [asked, setAsked] = useState<string[]>([]);
  const [failed, setFailed] = useState<{ target: string; message: string }>();
  const stop = async (target: string) => {
    setAsked((old) => [...old, target]);
    setFailed(undefined);
    const setError = (message: string) => setFailed({ target, message });
    try {
      const { pending } = await post<StopResult>('/stop', { target });
      if (pending.length > 0)
        setError(
          `${pending.join(', ')} did not answer. A suspended process stops once it runs again.`,
        );
    } catch (refusal) {
      setError((refusal as Error).message);
    }
    setAsked((old) => old.filter((it) => it !== target));
  };
  const button = (target: string, label: string) => (
    <button
      type="button"
      class="danger"
      disabled={asked.includes(target)}
      onClick={() => stop(target)}
    >
      {asked.includes(target) ? 'Stopping…' : label}
    </button>
  );
  return { button, failed };
}

export function LivePage() {
  const { live, problem } = useLive();
  const { button, failed } = useStops();
  if (!live) return problem ? <ErrorNotice message={problem} /> : <Loading what="Connecting" />;
  const { runs, cards, estimates, ended, launched, interrupted } = live;
  const plans = live.plans.filter(({ sweepId }) => !sweepId);
  const isQuiet = plans.length + runs.length === 0;
  // A failed stop is not reported if its target has since ended.
  const stillLive = [...plans, ...runs].some(({ id }) =>
    [id, 'all'].includes(failed?.target ?? ''),
  );
  return (
    <>
      <PageHead title="Live" actions={!isQuiet && button('all', 'Stop all')}>
        {isQuiet ? 'What' : `${count(runs.length, 'run')} under way. This is all that`} any process
        is playing into this results folder.
      </PageHead>
      {problem && <ErrorNotice message={problem} />}
      {failed && stillLive && <ErrorNotice message={failed.message} />}
      {launched.map((it) => !it.ended && <Notes key={it.ids[0]} launched={it} />)}
      {isQuiet ? (
        <Empty title="Nothing is live">
          <a href={link('launch')}>Launch something</a>, or start it in a terminal: it appears here.
          Give a run a pace, such as 1, to follow it in real time.
        </Empty>
      ) : (
        <div class={problem ? 'stack live stale' : 'stack live'}>
          {plans.map((plan) => (
            <PlanCard
              key={plan.id}
              plan={plan}
              cell={live.plans.find(({ sweepId }) => sweepId === plan.id)}
              estimates={estimates}
              context={live}
              stop={button(plan.id, `Stop ${plan.kind}`)}
            />
          ))}
          <div class="live-runs">
            {cards.map((run) => (
              <RunCard
                key={run.id}
                run={run}
                context={live}
                stop={
                  runs.includes(run) ? (
                    button(run.id, 'Stop run')
                  ) : (
                    <span class="muted">has ended</span>
                  )
                }
              />
            ))}
          </div>
        </div>
      )}
      {ended.length > 0 && <EndedCard ids={ended} launched={launched} />}
      {interrupted.plans.length + interrupted.runs.length > 0 && (
        <InterruptedCard {...interrupted} context={live} />
      )}
    </>
  );
}

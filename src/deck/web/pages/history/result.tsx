import './result.css';
import { useEffect, useRef } from 'preact/hooks';
import type { ShownResult } from '../../../../jobs/history/history.js';
import type { ResultContext } from '../../../../jobs/history/result-context.js';
import type { Charts, Remark } from '../../../../views/result-view.js';
import type { Result } from '../../../../views/status.js';
import { viewOf } from '../../../../views/view-of.js';
import { type Address, link } from '../../address.js';
import { type Loaded, useApi } from '../../api.js';
import { CommandLine } from '../../components/command.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, WhenLoaded } from '../../components/notices.js';
import { ResultHead } from './result-head.js';
import { ResultSection } from './result-section.js';

/** An interrupted result is followed too, since a command may resume it. */
const FOLLOW_MS = { running: 1000, interrupted: 3000 };
/** A long plan is slow to add up, so the page waits this many times as long as the last answer took. */
const REST_FACTOR = 4;

/** The id decides what is shown, since a run's `planId` may name a comparison. */
export function ResultPage({ id }: Address) {
  const loaded = useApi<ShownResult>(`/result/${encodeURIComponent(id)}`);
  const entry = loaded.data?.entry;
  useFollowing(loaded);
  useEffect(() => {
    if (entry && 'reason' in entry) location.replace(link('run', entry.id));
  }, [entry]);
  return (
    <WhenLoaded loaded={loaded} what="Reading the results">
      {({ entry: found, context }) =>
        !('reason' in found) && <Shown result={found} context={context} />
      }
    </WhenLoaded>
  );
}

function useFollowing({ data, reload }: Loaded<ShownResult>): void {
  const askedAt = useRef(performance.now());
  useEffect(() => {
    if (!data || 'reason' in data.entry) return;
    const followed = data.context.set?.comparisons ?? [data.entry];
    const waits = followed.flatMap(({ state }) => (state === 'completed' ? [] : FOLLOW_MS[state]));
    if (waits.length === 0) return;
    const rest = REST_FACTOR * (performance.now() - askedAt.current);
    const ask = () => {
      askedAt.current = performance.now();
      reload();
    };
    const timer = setTimeout(ask, Math.max(rest, Math.min(...waits)));
    return () => clearTimeout(timer);
  }, [data]);
}

/** The charts load after the figures, and again whenever more runs count. */
function useCharts(result: Result) {
  const id = encodeURIComponent(result.id);
  const counted = 'pairs' in result ? result.pairs : 'finished' in result && result.finished;
  const bins = useApi<Charts['distributions']>(
    'funnel' in result ? `/histograms/${id}` : undefined,
  );
  const trace = useApi<Charts['trace']>('pairs' in result ? `/trace/${id}` : undefined);
  const drawnAt = useRef(counted);
  useEffect(() => {
    if (drawnAt.current === counted) return;
    drawnAt.current = counted;
    for (const chart of [bins, trace]) chart.reload();
  }, [counted]);
  const failed = [bins, trace].find(({ error }) => error !== undefined);
  return { charts: { distributions: bins.data, trace: trace.data }, failed };
}

function Shown({ result, context }: { result: Result; context: ResultContext }) {
  const { charts, failed } = useCharts(result);
  const view = viewOf(result, { ...context, ...charts });
  return (
    <>
      <ResultHead result={result} view={view} />
      {view.sections.map((section) => (
        <ResultSection key={section.title} section={section} />
      ))}
      {failed?.error && <ErrorNotice message={failed.error} onRetry={failed.retry} />}
      {view.steps.length > 0 && (
        <Card title="What next">
          <div class="stack">{view.steps.map(drawStep)}</div>
        </Card>
      )}
      <Card title="What was played">
        <dl class="played-facts">
          {view.facts.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </>
  );
}

function drawStep({ text, words }: Remark) {
  return (
    <div key={text} class="step">
      <p>{words ? `${text}:` : text}</p>
      {words && <CommandLine words={words} />}
    </div>
  );
}

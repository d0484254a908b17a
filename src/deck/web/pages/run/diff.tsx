import { useMemo } from 'preact/hooks';
import type { DiffResult } from '../../../../jobs/diff/diff.js';
import {
  describeBeyond,
  describeDivergence,
  describeSame,
  REPORTS_COMPARED,
  WITHOUT_PRIVATE,
} from '../../../../views/difference-wording.js';
import { count, shorten } from '../../../../views/format-value.js';
import { diffSteps } from '../../../../views/query-commands.js';
import { type Address, link } from '../../address.js';
import { useApi, withQuery } from '../../api.js';
import { Steps } from '../../components/command.js';
import { Badge } from '../../components/indicators.js';
import { Card, PageHead } from '../../components/layout.js';
import { Warnings, WhenLoaded } from '../../components/notices.js';
import { Differences } from './differences.js';
import { useFocus } from './focus.js';
import { type Marker, markersOf } from './markers.js';
import { Metrics } from './metrics.js';
import { diffSetups, RunPicker } from './run-picker.js';
import { OpenRunPlaceholder, useOpenRun } from './use-open-run.js';
import { usePlayback } from './use-playback.js';
import { WorldPanel } from './world-panel.js';

const SIDES: [string, string] = ['A', 'B'];

export function DiffPage({ query }: Address) {
  const { a, b } = query;
  const result = useApi<DiffResult>(a && b ? withQuery('/diff', { a, b }) : undefined);
  if (!a || !b) return <RunPicker id={a || b} />;
  const actions = (
    <>
      <a class="button" href={link('diff', '', { a: b, b: a })}>
        Swap
      </a>
      <a class="button" href={link('diff', '', { a })}>
        Choose another B
      </a>
    </>
  );
  const { data } = result;
  return (
    <>
      <PageHead title="Side by side" actions={actions}>
        {data && (data.same ? `${describeSame(data)}.` : describeDivergence(data))}
        {data?.oneWay && ` ${REPORTS_COMPARED}`}
        {data?.withoutPrivate && ` ${WITHOUT_PRIVATE}`}
        {data?.beyond && ` ${describeBeyond(data.beyond)}`}
      </PageHead>
      <WhenLoaded loaded={result} what="Playing both, to find where they part">
        {(found) => <SideBySide key={`${a} ${b}`} result={found} query={query} />}
      </WhenLoaded>
    </>
  );
}

function SideBySide({ result, query }: { result: DiffResult; query: Address['query'] }) {
  const { a, b, nodeNote } = result;
  const { tick, kind, differences, differenceCount } = result.beyond ?? result;
  const [left, right] = [useOpenRun(a.id), useOpenRun(b.id)];
  const openRuns = useMemo(
    () => (left.data && right.data ? [left.data, right.data] : []),
    [left.data, right.data],
  );
  const playback = usePlayback(openRuns, query, tick ?? 0);
  const [focus, setFocus] = useFocus(query);
  const markers = useMemo(
    (): Marker[] => [
      ...openRuns.flatMap(({ overview }, side) =>
        markersOf(overview?.marks ?? [], overview?.ticks ?? 0).map((one) => ({
          ...one,
          key: `${SIDES[side]}-${one.key}`,
          label: `${SIDES[side]}: ${one.label}`,
        })),
      ),
      ...(tick === undefined
        ? []
        : [{ key: 'divergence', kind: 'divergence' as const, tick, label: 'They part' }]),
    ],
    [openRuns],
  );
  const setups = useMemo(() => diffSetups(a, b), [result]);
  const titles = [a, b].map((run, side) => (
    <>
      <b class={`side side-${side}`}>{SIDES[side]}</b>
      <a href={link('run', run.id, { tick: Math.floor(playback.tick) })} title={run.id}>
        {run.scenario} seed {run.seed}
      </a>
      <Badge word={run.verdict} />
    </>
  ));
  const goThere = tick !== undefined && openRuns.length > 0 && (
    <button type="button" onClick={() => playback.goTo(tick)}>
      Go to tick {tick}
    </button>
  );
  return (
    <>
      <Warnings messages={nodeNote ? [nodeNote] : []} />
      {openRuns.length > 0 ? (
        <WorldPanel
          {...{ openRuns, titles, playback, markers, focus }}
          onFocus={setFocus}
          onChoose={(marker) => {
            playback.goTo(marker.tick);
            setFocus({ ...focus, mark: { key: marker.key } });
          }}
        />
      ) : (
        <OpenRunPlaceholder opening={left.data || right.error ? right : left} />
      )}
      <div class="columns">
        {differences.length > 0 && (
          <Card
            title={`${count(differenceCount, 'difference')} in ${kind === 'reported' ? 'what the game reported' : `the ${kind}`} at tick ${tick}`}
            actions={goThere}
          >
            <Differences differences={differences} total={differenceCount} sides={SIDES} />
            <Steps steps={diffSteps(result)} />
          </Card>
        )}
        <Card title="Setups and endings">
          <div class="stack">
            {setups.count === 0 && <p class="muted">They have the same build and setup.</p>}
            <Differences differences={setups.differences} total={setups.count} sides={SIDES} />
            {[a, b].map((run, side) => (
              <p key={side}>
                <b class={`side side-${side}`}>{SIDES[side]}</b> <Badge word={run.verdict} /> after{' '}
                {count(run.ticks, 'tick')}
                {run.reason && `: ${shorten(run.reason, 200)}`}
              </p>
            ))}
          </div>
        </Card>
      </div>
      {left.data?.overview && right.data?.overview && (
        <Metrics openRuns={openRuns} playback={playback} />
      )}
    </>
  );
}

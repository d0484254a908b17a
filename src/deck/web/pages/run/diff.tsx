// Two runs side by side on one transport, opened at the tick where they part.
import { useMemo, useState } from 'preact/hooks';
import type { Warning } from '../../../../errors.js';
import type { DiffResult } from '../../../../jobs/diff/diff.js';
import {
  describeBeyond,
  describeParting,
  SAME_RUNS,
  WITHOUT_PRIVATE,
} from '../../../../render/difference-words.js';
import { count, shorten } from '../../../../render/spell.js';
import { type Address, link } from '../../address.js';
import { useApi, withQuery } from '../../api.js';
import { Card, PageHead } from '../../parts/layout.js';
import { Badge } from '../../parts/marks.js';
import { When } from '../../parts/states.js';
import { Differences, Warnings } from './differences.js';
import { Metrics } from './metrics.js';
import { type Moment, momentsOf } from './moments.js';
import { ChooseRival, diffSetups } from './rival.js';
import { type Focus, Theatre } from './theatre.js';
import { usePlayer } from './use-player.js';
import { NotOpen, useScreen } from './use-screen.js';

type Result = DiffResult & { warnings: Warning[] };

const SIDES: [string, string] = ['A', 'B'];

export function DiffPage({ query }: Address) {
  const { a, b } = query;
  const result = useApi<Result>(a && b ? withQuery('/diff', { a, b }) : undefined);
  if (!a || !b) return <ChooseRival id={a || b} />;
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
        {data && (data.same ? `${SAME_RUNS}.` : describeParting(data))}
        {data?.withoutPrivate && ` ${WITHOUT_PRIVATE}`}
        {data?.beyond && ` ${describeBeyond(data.beyond)}`}
      </PageHead>
      <When loaded={result} what="Playing both, to find where they part">
        {(found) => <Pair key={`${a} ${b}`} result={found} query={query} />}
      </When>
    </>
  );
}

function Pair({ result, query }: { result: Result; query: Address['query'] }) {
  const { a, b, nodeNote } = result;
  const { tick, kind, differences, differenceCount } = result.beyond ?? result;
  const [left, right] = [useScreen(a.id), useScreen(b.id)];
  const screens = useMemo(
    () => (left.data && right.data ? [left.data, right.data] : []),
    [left.data, right.data],
  );
  const player = usePlayer(screens, query, tick ?? 0);
  const [focus, setFocus] = useState<Focus>({ mode: 'whole' });
  const moments = useMemo(
    (): Moment[] => [
      ...screens.flatMap(({ overview }, side) =>
        momentsOf(overview.marks).map((one) => ({ ...one, label: `${SIDES[side]}: ${one.label}` })),
      ),
      ...(tick === undefined ? [] : [{ kind: 'parting' as const, tick, label: 'They part' }]),
    ],
    [screens],
  );
  const setups = useMemo(() => diffSetups(a, b), [result]);
  const titles = [a, b].map((run, side) => (
    <>
      <b class={`side side-${side}`}>{SIDES[side]}</b>
      <a href={link('run', run.id, { tick: Math.floor(player.tick) })} title={run.id}>
        {run.scenario} seed {run.seed}
      </a>
      <Badge word={run.verdict} />
    </>
  ));
  const goThere = tick !== undefined && screens.length > 0 && (
    <button type="button" onClick={() => player.goTo(tick)}>
      Go to tick {tick}
    </button>
  );
  return (
    <>
      <Warnings warnings={[...result.warnings, ...(nodeNote ? [{ message: nodeNote }] : [])]} />
      {screens.length > 0 ? (
        <Theatre
          {...{ screens, titles, player, moments, focus }}
          onFocus={setFocus}
          onChoose={(moment) => player.goTo(moment.tick)}
        />
      ) : (
        <NotOpen opening={left.data || right.error ? right : left} />
      )}
      <div class="columns">
        {differences.length > 0 && (
          <Card
            title={`${count(differenceCount, 'difference')} in ${kind === 'reported' ? 'what the game reported' : `the ${kind}`} at tick ${tick}`}
            actions={goThere}
          >
            <Differences differences={differences} total={differenceCount} sides={SIDES} />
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
      {screens.length > 0 && <Metrics screens={screens} player={player} />}
    </>
  );
}

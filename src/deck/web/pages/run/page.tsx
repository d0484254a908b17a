// A run or a dropped snapshot: its world at any tick, and its post-mortem.
import './run.css';
import './transport.css';
import './panels.css';
import { useMemo, useState } from 'preact/hooks';
import type { RunRecord } from '../../../../formats/run-record.js';
import { type Address, link } from '../../address.js';
import { useApi } from '../../api.js';
import { Empty, When } from '../../parts/states.js';
import { RunHead, SnapshotHead } from './head.js';
import { Metrics, MetricsTable } from './metrics.js';
import { type Moment, momentsOf } from './moments.js';
import { Panels } from './panels.js';
import { type Analysis, Postmortem } from './postmortem.js';
import { drawsWorld, type Focus, Theatre } from './theatre.js';
import { usePlayer } from './use-player.js';
import { NotOpen, useScreen } from './use-screen.js';

export function RunPage({ id, query }: Address) {
  const record = useApi<RunRecord>(id ? `/show/${encodeURIComponent(id)}` : undefined);
  const noRun = (
    <Empty title="This address names no run">
      <a href={link('history')}>Choose one in the history</a>
    </Empty>
  );
  if (!id || (record.data && !('ticks' in record.data))) return noRun;
  return (
    <When loaded={record} what="Reading the run">
      {(run) => (
        <>
          <RunHead run={run} />
          <Showing id={run.id} run={run} query={query} />
        </>
      )}
    </When>
  );
}

export function SnapshotPage({ id, query }: Address) {
  return (
    <>
      <SnapshotHead name={query.name ?? 'Snapshot'} />
      <Showing id={id} query={query} />
    </>
  );
}

function Showing({ id, run, query }: Pick<Address, 'id' | 'query'> & { run?: RunRecord }) {
  const opening = useScreen(id);
  const screen = opening.data;
  const screens = useMemo(() => (screen ? [screen] : []), [screen]);
  // What went wrong is at the end.
  const player = usePlayer(screens, query, run?.verdict === 'success' ? 0 : Infinity);
  // Meeting these again costs a whole timeout, or all the memory.
  const [checking, setChecking] = useState(!['hang', 'memory'].includes(run?.fault?.kind ?? ''));
  const analysis = useApi<Analysis>(checking ? `/analyze/${encodeURIComponent(id)}` : undefined);
  const [focus, setFocus] = useState<Focus>({ mode: 'whole' });
  const moments = useMemo(
    () => momentsOf(screen?.overview.marks ?? run?.events ?? [], run, analysis.data),
    [screen, analysis.data],
  );
  const choose = ({ tick, finding, agentName }: Pick<Moment, 'tick' | 'finding' | 'agentName'>) => {
    player.goTo(tick);
    // A copy, so that choosing it again aims the camera again.
    if (finding) setFocus({ mode: 'free', finding: { ...finding }, selected: finding.agents[0] });
    else if (agentName) setFocus({ mode: 'follow', agentName });
    document.querySelector('.theatre')?.scrollIntoView({ block: 'nearest' });
  };
  const { replay } = analysis.data ?? {};
  const sameError = analysis.error !== undefined && analysis.error === opening.error;
  if (!run && sameError) return <NotOpen opening={opening} />;
  return (
    <>
      {replay?.result === 'fail' && !screen?.overview.diverged && (
        <p class="notice bad">
          The replay differs from what was recorded, so the world below may not be what happened.
          The post-mortem says where.
        </p>
      )}
      {screen ? (
        <Theatre {...{ screens, player, moments, focus }} onFocus={setFocus} onChoose={choose} />
      ) : (
        <NotOpen opening={opening} />
      )}
      <div class="columns details">
        <Postmortem
          run={run}
          analysis={sameError ? undefined : analysis}
          moments={moments}
          onCheck={checking ? undefined : () => setChecking(true)}
          onChoose={screen && choose}
        />
        <Panels
          run={run}
          screen={screen}
          player={player}
          withState={screen !== undefined && drawsWorld(screen)}
        />
      </div>
      {screen ? <Metrics screens={screens} player={player} /> : run && <MetricsTable run={run} />}
    </>
  );
}

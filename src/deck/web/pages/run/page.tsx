import './run.css';
import './playback-controls.css';
import './panels.css';
import { useMemo, useState } from 'preact/hooks';
import type { RunRecord } from '../../../../formats/run-record.js';
import { type Address, link } from '../../address.js';
import { useApi } from '../../api.js';
import { Empty, WhenLoaded } from '../../components/notices.js';
import { RunHead, SnapshotHead } from './head.js';
import { type Marker, markersOf } from './markers.js';
import { Metrics, MetricsTable } from './metrics.js';
import { Panels } from './panels.js';
import { type AnalyzeReply, Postmortem } from './postmortem.js';
import { OpenRunPlaceholder, useOpenRun } from './use-open-run.js';
import { usePlayback } from './use-playback.js';
import type { Focus } from './world.js';
import { drawsWorld, WorldPanel } from './world-panel.js';

export function RunPage({ id, query }: Address) {
  const record = useApi<RunRecord>(id ? `/show/${encodeURIComponent(id)}` : undefined);
  const noRun = (
    <Empty title="This address names no run">
      <a href={link('history')}>Choose one in the history</a>
    </Empty>
  );
  if (!id || (record.data && !('ticks' in record.data))) return noRun;
  return (
    <WhenLoaded loaded={record} what="Reading the run">
      {(run) => (
        <>
          <RunHead run={run} />
          <RunView id={run.id} run={run} query={query} />
        </>
      )}
    </WhenLoaded>
  );
}

export function SnapshotPage({ id, query }: Address) {
  return (
    <>
      <SnapshotHead name={query.name ?? 'Snapshot'} />
      <RunView id={id} query={query} />
    </>
  );
}

function RunView({ id, run, query }: Pick<Address, 'id' | 'query'> & { run?: RunRecord }) {
  const opening = useOpenRun(id);
  const openRun = opening.data;
  const openRuns = useMemo(() => (openRun ? [openRun] : []), [openRun]);
  // A failed run opens at its end, where it went wrong.
  const playback = usePlayback(openRuns, query, run?.verdict === 'success' ? 0 : Infinity);
  // Replaying these faults costs a whole timeout, or all the memory.
  const [checking, setChecking] = useState(!['hang', 'memory'].includes(run?.fault?.kind ?? ''));
  const analysis = useApi<AnalyzeReply>(
    checking ? `/analyze/${encodeURIComponent(id)}` : undefined,
  );
  const [focus, setFocus] = useState<Focus>({ mode: 'whole' });
  const markers = useMemo(
    () => markersOf(openRun?.overview.marks ?? run?.events ?? [], run, analysis.data),
    [openRun, analysis.data],
  );
  const choose = ({ tick, finding, agentName }: Pick<Marker, 'tick' | 'finding' | 'agentName'>) => {
    playback.goTo(tick);
    // The finding is copied, so that choosing it again aims the camera again.
    if (finding) setFocus({ mode: 'free', finding: { ...finding }, selected: finding.agents[0] });
    else if (agentName) setFocus({ mode: 'follow', agentName });
    document.querySelector('.world-panel')?.scrollIntoView({ block: 'nearest' });
  };
  const { replay } = analysis.data ?? {};
  const sameError = analysis.error !== undefined && analysis.error === opening.error;
  if (!run && sameError) return <OpenRunPlaceholder opening={opening} />;
  return (
    <>
      {replay?.result === 'fail' && !openRun?.overview.diverged && (
        <p class="notice bad">
          The replay differs from what was recorded, so the world below may not be what happened.
          The post-mortem says where.
        </p>
      )}
      {openRun ? (
        <WorldPanel
          {...{ openRuns, playback, markers, focus }}
          onFocus={setFocus}
          onChoose={choose}
        />
      ) : (
        <OpenRunPlaceholder opening={opening} />
      )}
      <div class="columns details">
        <Postmortem
          run={run}
          analysis={sameError ? undefined : analysis}
          markers={markers}
          onCheck={checking ? undefined : () => setChecking(true)}
          onChoose={openRun && choose}
        />
        <Panels
          run={run}
          openRun={openRun}
          playback={playback}
          withState={openRun !== undefined && drawsWorld(openRun)}
        />
      </div>
      {openRun ? (
        <Metrics openRuns={openRuns} playback={playback} />
      ) : (
        run && <MetricsTable run={run} />
      )}
    </>
  );
}

import { StoredPicture } from './picture.js';
import './run.css';
import './playback-controls.css';
import './panels.css';
import './narrow.css';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { isForeign } from '../../../../formats/imported.js';
import type { RunRecord } from '../../../../formats/run-record.js';
import type { AnalyzeResult } from '../../../../jobs/analyze/types.js';
import { type Address, link } from '../../address.js';
import { useApi } from '../../api.js';
import { Empty, WhenLoaded } from '../../components/notices.js';
import { focusOn, toQuery, useFocus } from './focus.js';
import { RunHead, SnapshotHead } from './head.js';
import { type Marker, markersOf, recordedEvents } from './markers.js';
import { Metrics, MetricsTable } from './metrics.js';
import { Panels } from './panels.js';
import { Postmortem } from './postmortem.js';
import { OpenRunPlaceholder, useOpenRun } from './use-open-run.js';
import { usePlayback } from './use-playback.js';
import { drawsWorld, WorldPanel } from './world-panel.js';

export function RunPage({ id, query }: Address) {
  const record = useApi<RunRecord>(id ? `/show/${encodeURIComponent(id)}` : undefined);
  const noRun = (
    <Empty title="This address names no run">
      <a href={link('history')}>Choose one in the history</a>
    </Empty>
  );
  if (!id || (record.data && !('reason' in record.data))) return noRun;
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
  const foreign = run && isForeign(run) ? run.imported : undefined;
  const opening = useOpenRun(id, !foreign);
  const openRun = opening.data;
  const openRuns = useMemo(() => (openRun ? [openRun] : []), [openRun]);
  // A failed run opens at its end, where it went wrong.
  const playback = usePlayback(openRuns, query, run?.verdict === 'success' ? 0 : Infinity);
  // Replaying these faults costs a whole timeout, or all the memory.
  const [checking, setChecking] = useState(!['hang', 'memory'].includes(run?.fault?.kind ?? ''));
  const analysis = useApi<AnalyzeResult>(
    checking && !foreign ? `/analyze/${encodeURIComponent(id)}` : undefined,
  );
  const [focus, setFocus] = useFocus(query);
  const markers = useMemo(() => {
    const { marks = run ? recordedEvents(run) : [], ticks = run?.ticks } = openRun?.overview ?? {};
    return markersOf(marks, ticks ?? Infinity, run, analysis.data);
  }, [openRun, analysis.data]);
  const show = (marker: Marker) => {
    playback.goTo(marker.tick);
    setFocus(focusOn(marker, focus));
  };
  const choose = (marker: Marker) => {
    show(marker);
    document.querySelector('.world-panel')?.scrollIntoView({ block: 'nearest' });
  };
  // A snapshot opens on its first finding, unless the address or the user has gone elsewhere.
  const first = !run && openRun ? markers.find(({ finding }) => finding) : undefined;
  useEffect(() => {
    const isUntouched =
      playback.tick === playback.lastTick &&
      Object.values(toQuery(focus)).every((it) => it === undefined);
    if (first && isUntouched) show(first);
  }, [first?.key]);
  const { replay } = analysis.data ?? {};
  const sameError = analysis.error !== undefined && analysis.error === opening.error;
  if (!run && sameError) return <OpenRunPlaceholder opening={opening} />;
  return (
    <>
      {replay?.result === 'fail' && !openRun?.overview?.diverged && (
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
      ) : foreign ? (
        <p class="notice">
          This run was imported from {foreign.from}, whose log holds no world to replay. Below is
          what was logged.
        </p>
      ) : (
        <>
          <OpenRunPlaceholder opening={opening} />
          {run && run.verdict !== 'success' && <StoredPicture id={id} />}
        </>
      )}
      <div class="columns details">
        <Postmortem
          run={run}
          analysis={sameError || foreign ? undefined : analysis}
          name={query.name}
          markers={markers}
          onCheck={checking ? undefined : () => setChecking(true)}
          onChoose={openRun && choose}
        />
        <Panels
          run={run}
          openRun={openRun}
          playback={playback}
          withState={openRun !== undefined && (drawsWorld(openRun) || openRun.viewed.hasPictures)}
        />
      </div>
      {openRun?.overview ? (
        <Metrics openRuns={openRuns} playback={playback} />
      ) : (
        run && <MetricsTable run={run} />
      )}
    </>
  );
}

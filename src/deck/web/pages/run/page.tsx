// A run or a dropped snapshot: its world at any tick, and its post-mortem.
import './run.css';
import './panels.css';
import { useMemo, useState } from 'preact/hooks';
import type { Finding } from '../../../../motion/finding.js';
import type { RunRecord } from '../../../../play/record.js';
import type { AnalyzeResult } from '../../../../postmortem/analyze.js';
import type { Viewed } from '../../../../postmortem/viewer.js';
import type { Overview } from '../../../../workers/film.js';
import type { Address } from '../../address.js';
import { useApi } from '../../api.js';
import { Loading, When } from '../../parts/states.js';
import { Film } from './film.js';
import { RunHead, SnapshotHead } from './head.js';
import { momentsOf } from './moments.js';
import { Panels } from './panels.js';
import { Postmortem } from './postmortem.js';
import { type Focus, Theatre } from './theatre.js';
import { usePlayer } from './use-player.js';

export function RunPage({ id, query }: Address) {
  const record = useApi<RunRecord>(`/show/${encodeURIComponent(id)}`);
  return (
    <When loaded={record} what="Reading the run">
      {(run) => (
        <>
          <RunHead run={run} />
          <Showing id={run.id} run={run} tick={query.tick} />
        </>
      )}
    </When>
  );
}

export function SnapshotPage({ id, query }: Address) {
  return (
    <>
      <SnapshotHead name={query.name ?? 'Snapshot'} />
      <Showing id={id} tick={query.tick} />
    </>
  );
}

interface ShowingProps {
  id: string;
  run?: RunRecord;
  tick: string | undefined;
}

function Showing(props: ShowingProps) {
  const viewed = useApi<Viewed>(`/view/${encodeURIComponent(props.id)}`);
  return (
    <When loaded={viewed} what="Loading its build">
      {(found) => <Opened {...props} viewed={found} />}
    </When>
  );
}

function Opened({ id, run, tick, viewed }: ShowingProps & { viewed: Viewed }) {
  const ticksPerSecond = viewed.ticksPerSecond ?? 1;
  const lastTick = viewed.lastTick ?? 0;
  const films = useMemo(() => [new Film(id, lastTick, ticksPerSecond)], [id]);
  // What went wrong is at the end.
  const usualTick = run?.verdict === 'success' ? 0 : lastTick;
  const player = usePlayer(
    films,
    ticksPerSecond,
    /^\d+$/.test(tick ?? '') ? Number(tick) : usualTick,
  );
  const overview = useApi<Overview>(`/view/${encodeURIComponent(id)}/overview`);
  const analysis = useApi<AnalyzeResult>(`/analyze/${encodeURIComponent(id)}`);
  const [focus, setFocus] = useState<Focus>({ mode: 'whole' });
  const look = (finding: Finding) =>
    setFocus({ finding, selected: finding.agents[0], mode: 'follow' });
  const moments = useMemo(
    () => momentsOf(run, overview.data, analysis.data, look),
    [overview.data, analysis.data],
  );
  const goTo = (to: number) => {
    player.step(to - Math.floor(player.tick));
    document.querySelector('.theatre')?.scrollIntoView({ block: 'nearest' });
  };
  return (
    <>
      {!overview.data && !overview.error ? (
        <Loading what={`Replaying ${lastTick.toLocaleString('en')} ticks, once`} />
      ) : (
        <Theatre
          screens={[{ film: films[0] as Film, overview: overview.data }]}
          player={player}
          moments={moments}
          timed={viewed.ticksPerSecond !== null}
          focus={focus}
          onFocus={setFocus}
        />
      )}
      <Postmortem
        analysis={analysis}
        run={run}
        onChoose={(finding, at) => {
          look(finding);
          goTo(at);
        }}
      />
      <Panels id={id} run={run} overview={overview} player={player} goTo={goTo} />
    </>
  );
}

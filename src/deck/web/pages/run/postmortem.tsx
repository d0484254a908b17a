import { useMemo } from 'preact/hooks';
import type { Warning } from '../../../../errors.js';
import type { RunRecord } from '../../../../formats/run-record.js';
import type { AnalyzeResult } from '../../../../jobs/analyze/analyze.js';
import { NOT_LOOKED_FOR } from '../../../../motion/finding.js';
import { describePlace as describeDivergence } from '../../../../views/difference-wording.js';
import { describePlace, describeSince, describeTask } from '../../../../views/finding-wording.js';
import { count } from '../../../../views/format-value.js';
import type { Loaded } from '../../api.js';
import { Badge } from '../../components/indicators.js';
import { Card } from '../../components/layout.js';
import { Message, Warnings, WhenLoaded } from '../../components/notices.js';
import { Differences } from './differences.js';
import { Reason } from './head.js';
import { type Marker, SYMBOLS, timeOf } from './markers.js';

export type AnalyzeReply = AnalyzeResult & { warnings: Warning[] };

interface PostmortemProps {
  run: RunRecord | undefined;
  /** There is no analysis of a run that cannot be replayed. */
  analysis: Loaded<AnalyzeReply> | undefined;
  markers: Marker[];
  /** It is set while the replay waits for the user to ask for it. */
  onCheck: (() => void) | undefined;
  /** It is undefined while there is no world to go to. */
  onChoose: ((marker: Marker) => void) | undefined;
}

const LISTED = 200;

const CAUSES = {
  code_changed: 'The code has changed since it was recorded.',
  nondeterministic:
    'The code is the same, so the game is nondeterministic, or a file was edited. `runback doctor` looks for the cause.',
  node_changed: '',
  timers_fired: '',
  unknown:
    'The code has changed, an input is missing from the log, or the game is nondeterministic. `runback doctor` checks the last.',
};

export function Postmortem({ run, analysis, markers, onCheck, onChoose }: PostmortemProps) {
  const result = analysis?.data;
  const ticksPerSecond = run?.ticksPerSecond ?? result?.ticksPerSecond ?? null;
  // The page is drawn for every frame, and these lists are the same for all of them.
  const lists = useMemo(() => {
    const findings = markers.filter(({ finding }) => finding);
    const happenings = markers.filter(({ finding }) => !finding);
    const list = (items: Marker[]) => (
      <ul class="marker-list">
        {items.map((marker, index) => (
          <li key={index}>
            <button type="button" disabled={!onChoose} onClick={() => onChoose?.(marker)}>
              <i class={`mark ${marker.kind}`} aria-hidden="true">
                {SYMBOLS[marker.kind]}
              </i>
              <MarkerText marker={marker} windowStart={result?.window?.from} />
              <time>{timeOf(marker.tick, ticksPerSecond)}</time>
            </button>
          </li>
        ))}
      </ul>
    );
    const heading = (title: string, { length }: Marker[], which: string) => (
      <h3>
        {title}{' '}
        <span class="muted">
          {length > LISTED ? `${which} ${LISTED} of ${length}` : length || ''}
        </span>
      </h3>
    );
    return (
      <>
        {(result || findings.length > 0) && (
          <section aria-label="Findings">
            {heading('Findings', findings, 'first')}
            {findings.length > 0 ? list(findings.slice(0, LISTED)) : <NoFindings result={result} />}
          </section>
        )}
        {happenings.length > 0 && (
          <section aria-label="What happened">
            {heading('What happened', happenings, 'last')}
            {list(happenings.slice(-LISTED))}
          </section>
        )}
      </>
    );
  }, [markers, !onChoose]);
  return (
    <Card title="Post-mortem">
      <div class="stack postmortem">
        {!analysis ? (
          <p class="muted">It cannot be replayed, so this is what its record holds.</p>
        ) : onCheck ? (
          <p class="row">
            <button type="button" onClick={onCheck}>
              Check the replay
            </button>
            <span class="muted">It meets the fault again, which takes a while.</span>
          </p>
        ) : (
          <WhenLoaded loaded={analysis} what="Checking the replay, and looking for stuck agents">
            {(found) => <ReplayStatus result={found} run={run} />}
          </WhenLoaded>
        )}
        {lists}
      </div>
    </Card>
  );
}

function MarkerText({ marker, windowStart }: { marker: Marker; windowStart?: number }) {
  const { finding, label } = marker;
  if (!finding) return <span>{label}</span>;
  const { kind, agents, team, trusted } = finding;
  const facts = [describePlace(finding), team, describeSince(finding, windowStart)];
  return (
    <span>
      <strong>{kind}</strong> {count(agents.length, 'agent')}, {describeTask(finding)}{' '}
      {trusted === false && <Badge word="untrusted" />}
      <small>{facts.filter(Boolean).join(' · ')}</small>
    </span>
  );
}

function NoFindings({ result }: { result: AnalyzeReply | undefined }) {
  const window = result?.window;
  const text = !result?.hooks.agents
    ? 'Nothing was looked for. With an `agents` hook, this says who is stuck, where, and doing what.'
    : window
      ? window.full
        ? `No agent is stuck or piled up in ticks ${window.from} to ${window.to}.`
        : `Nothing was found in ticks ${window.from} to ${window.to}. That is less than a full window, so ${NOT_LOOKED_FOR}.`
      : 'Motion was not judged, since a fault came first.';
  return (
    <p class="muted">
      <Message text={text} />
    </p>
  );
}

function ReplayStatus({ result, run }: { result: AnalyzeReply; run: RunRecord | undefined }) {
  const { replay, reason, fault, recorded } = result;
  const passed = reason
    ? 'meets the same fault again'
    : `reaches the recorded state at tick ${recorded.tick}`;
  const notes = [
    CAUSES[replay.cause ?? 'unknown'],
    recorded.fault && !fault && 'The recorded fault did not happen again.',
    replay.timersNote,
    replay.nodeNote,
  ];
  const { differences, count: total } = replay.first ?? {
    ...replay,
    count: replay.differenceCount,
  };
  const missing = result.problems.map((problem) => `Findings are missing. The game's ${problem}`);
  return (
    <>
      {!run && (
        <p class="muted">
          {result.game} · {result.scenario} · seed {result.seed}
          {result.inputs !== null && ` · ${count(result.inputs, 'input')}`}
        </p>
      )}
      <p>
        <Badge word={replay.result} /> The replay{' '}
        {replay.result === 'pass' ? passed : describeDivergence(replay)}.{' '}
        {replay.result === 'fail' && <Message text={notes.filter(Boolean).join(' ')} />}
      </p>
      <Differences differences={differences} total={total} sides={['recorded', 'replayed']} />
      {reason && !(run && replay.result === 'pass') && (
        <Reason tone="bad" reason={reason} fault={fault} />
      )}
      <Warnings messages={[...result.warnings.map(({ message }) => message), ...missing]} />
    </>
  );
}

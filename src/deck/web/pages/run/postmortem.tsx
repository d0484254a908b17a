import { useMemo } from 'preact/hooks';
import type { RunRecord } from '../../../../formats/run-record.js';
import type { AnalyzeResult } from '../../../../jobs/analyze/types.js';
import { type AnalysisView, analysisView } from '../../../../views/analysis.js';
import { describePlace, describeSince, describeTask } from '../../../../views/finding-wording.js';
import { count } from '../../../../views/format-value.js';
import { analysisSteps, causeSteps } from '../../../../views/query-commands.js';
import { type Shell, spellCommand } from '../../../../views/spell-command.js';
import {
  allowAdvice,
  describeSymptom,
  NOT_WATCHED,
  symptomDetails,
  symptomTick,
} from '../../../../views/symptom-wording.js';
import type { Loaded } from '../../api.js';
import { useApi } from '../../api.js';
import { Steps } from '../../components/command.js';
import { Badge } from '../../components/indicators.js';
import { Card } from '../../components/layout.js';
import { Message, Warnings, WhenLoaded } from '../../components/notices.js';
import { Differences } from './differences.js';
import { Reason } from './head.js';
import { type Marker, SYMBOLS, timeOf } from './markers.js';

interface PostmortemProps {
  run: RunRecord | undefined;
  /** There is no analysis of a run that cannot be replayed. */
  analysis: Loaded<AnalyzeResult> | undefined;
  /** A snapshot's file had this name. */
  name: string | undefined;
  markers: Marker[];
  /** It is set while the replay waits for the user to ask for it. */
  onCheck: (() => void) | undefined;
  /** It is undefined while there is no world to go to. */
  onChoose: ((marker: Marker) => void) | undefined;
}

const LISTED = 200;

export function Postmortem({
  run,
  name = 'FILE',
  analysis,
  markers,
  onCheck,
  onChoose,
}: PostmortemProps) {
  const shell = useApi<Shell>('/shell').data ?? { program: 'runback' };
  const command = (...words: string[]) => spellCommand(shell, words);
  const result = analysis?.data;
  const view = result && analysisView({ ...result, file: result.file && name }, command);
  const ticksPerSecond = run?.ticksPerSecond ?? result?.ticksPerSecond ?? null;
  const steps = result
    ? analysisSteps({ ...result, file: result.file && name })
    : run && analysis
      ? causeSteps(run.id, run)
      : [];
  // The page is drawn for every frame, and these lists are the same for all of them.
  const lists = useMemo(() => {
    const findings = markers.filter(({ finding }) => finding);
    const signs = markers.filter(({ symptom }) => symptom);
    const symptoms = run?.symptoms ?? result?.symptoms;
    const happenings = markers.filter(({ finding, symptom }) => !finding && !symptom);
    const list = (items: Marker[]) => (
      <ul class="marker-list">
        {items.map((marker, index) => (
          <li key={index}>
            <button type="button" disabled={!onChoose} onClick={() => onChoose?.(marker)}>
              <i class={`mark ${marker.kind}`} aria-hidden="true">
                {SYMBOLS[marker.kind]}
              </i>
              <MarkerText
                marker={marker}
                windowStart={(result?.playedOn ?? result?.window)?.from}
              />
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
        {(symptoms || result || !analysis) && (
          <section aria-label="Symptoms">
            {heading('Symptoms', signs, 'first')}
            {list(signs.slice(0, LISTED))}
            <p class="muted">
              {!symptoms ? NOT_WATCHED : symptoms.length > 0 ? allowAdvice(symptoms) : 'None.'}
            </p>
          </section>
        )}
        {(result || findings.length > 0) && (
          <section aria-label="Findings">
            {heading('Findings', findings, 'first')}
            {list(findings.slice(0, LISTED))}
            {view && <LookedAt view={view} />}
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
          <Unreplayed run={run} />
        ) : onCheck ? (
          <p class="row">
            <button type="button" onClick={onCheck}>
              Check the replay
            </button>
            <span class="muted">It meets the fault again, which takes a while.</span>
          </p>
        ) : (
          <WhenLoaded loaded={analysis} what="Checking the replay, and looking for stuck agents">
            {(found) => view && <ReplayStatus result={found} view={view} run={run} />}
          </WhenLoaded>
        )}
        {lists}
        <Steps steps={steps} />
      </div>
    </Card>
  );
}

function MarkerText({ marker, windowStart }: { marker: Marker; windowStart?: number }) {
  const { finding, symptom, label } = marker;
  if (symptom) {
    return (
      <span>
        <strong>{symptom.kind}</strong> {describeSymptom(symptom)}
        <small>{[symptomTick(symptom), symptomDetails(symptom)].filter(Boolean).join(' · ')}</small>
      </span>
    );
  }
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

function Unreplayed({ run }: { run: RunRecord | undefined }) {
  const reached = new Set(run?.milestones.map(({ name }) => name));
  const missed = run?.imported?.milestones.filter((name) => !reached.has(name)) ?? [];
  return (
    <p class="muted">
      It cannot be replayed, so this is what its record holds.
      {missed.length > 0 && ` Not reached: ${missed.join(', ')}.`}
    </p>
  );
}

function LookedAt({ view: { state, motion, gaps } }: { view: AnalysisView }) {
  const parts = [state, motion].flatMap((part) => (part?.notes.length ? [part] : []));
  return [...parts.map(({ title, notes }) => `${title}: ${notes.join(' ')}`), ...gaps].map(
    (text) => (
      <p key={text} class="muted">
        {text}
      </p>
    ),
  );
}

interface ReplayStatusProps {
  result: AnalyzeResult;
  view: AnalysisView;
  run: RunRecord | undefined;
}

function ReplayStatus({ result, view, run }: ReplayStatusProps) {
  const { replay, reason, fault } = result;
  const { differences, count: total } = replay.first ?? {
    ...replay,
    count: replay.differenceCount,
  };
  return (
    <>
      {!run && (
        <p class="muted">
          {result.game} · {result.scenario} · seed {result.seed}
          {result.inputs !== null && ` · ${count(result.inputs, 'input')}`}
        </p>
      )}
      <p>
        <Badge word={replay.result} />{' '}
        <Message text={[view.check, ...view.causes, ...view.trust].join(' ')} />
      </p>
      <Differences differences={differences} total={total} sides={['recorded', 'replayed']} />
      {reason && !(run && replay.result === 'pass') && (
        <Reason tone="bad" reason={reason} fault={fault} />
      )}
      <Warnings messages={view.problems} />
    </>
  );
}

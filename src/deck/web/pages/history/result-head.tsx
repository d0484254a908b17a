import type { ComponentChildren } from 'preact';
import type { Started } from '../../../../formats/plan-record.js';
import { factsOf } from '../../../../render/outline/outline.js';
import { link } from '../../address.js';
import { Command } from '../../components/command.js';
import { Badge } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { Card, PageHead } from '../../components/layout.js';
import { Message } from '../../components/notices.js';
import { RunAgain } from '../../components/run-again.js';

export function localTime(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return '';
  const rest: Intl.DateTimeFormatOptions =
    date.getFullYear() === new Date().getFullYear()
      ? { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' }
      : { year: 'numeric' };
  return date.toLocaleString(undefined, { month: 'short', day: 'numeric', ...rest });
}

interface ResultHeadProps {
  of: Started;
  kind: string;
  /** The outcome replaces the state's badge once the result has completed. */
  outcome?: { word: string; tone?: string };
  /** The progress reads like "3 of 10 runs finished". */
  progress: string;
  /** A playable plan can be launched again. */
  playable?: boolean;
  /** `plan resume` takes this id in place of the result's own. Null means that it cannot resume. */
  resume?: string | null;
  children?: ComponentChildren;
}

export function ResultHead({
  of,
  kind,
  outcome,
  progress,
  playable,
  resume = of.id,
  children,
}: ResultHeadProps) {
  const { id, state, game, warnings } = of;
  return (
    <>
      <PageHead
        title={
          <>
            {playedName(of)} <span class="muted">{kind}</span>{' '}
            {state === 'completed' && outcome ? <Badge {...outcome} /> : <Badge word={state} />}
          </>
        }
        actions={playable && <RunAgain id={id} />}
      >
        {playedName(of) !== game && `${game} · `}
        <code>{id}</code> · {localTime(of.startedAt)}
        {children}
      </PageHead>
      {state === 'running' && (
        <div class="notice accent">
          <p>Still running: {progress}.</p>
          <a class="button primary" href={link('live')}>
            See it live
          </a>
        </div>
      )}
      {state === 'interrupted' && (
        <div class="notice warn">
          <p>
            Interrupted: {progress}.
            {resume && (
              <>
                {' '}
                Play the rest with <Command words={['plan', 'resume', resume]} />
              </>
            )}
          </p>
        </div>
      )}
      {warnings.map(({ code, message }) => (
        <div key={code + message} class="notice warn">
          <p>
            <Message text={String(message)} />
          </p>
          <code class="muted">{code}</code>
        </div>
      ))}
    </>
  );
}

export function Facts({ of, own }: { of: Started; own: Parameters<typeof factsOf>[2] }) {
  return (
    <Card title="What was played">
      <dl class="played-facts">
        {factsOf('Id', of, { ...own, Node: of.node }).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

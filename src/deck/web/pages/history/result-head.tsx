import { isForeign } from '../../../../formats/imported.js';
import type { ResultView } from '../../../../views/result-view.js';
import { rowOf } from '../../../../views/rows.js';
import type { Result } from '../../../../views/status.js';
import { link } from '../../address.js';
import { Command } from '../../components/command.js';
import { Badge, IntervalBar } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { PageHead } from '../../components/layout.js';
import { Message } from '../../components/notices.js';
import { OriginLine } from '../../components/origin.js';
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

export function ResultHead({ result, view }: { result: Result; view: ResultView }) {
  const { id, game, state } = result;
  const { status, progress, origin, gauge } = view;
  const { kind } = rowOf(result);
  return (
    <>
      <PageHead
        title={
          <>
            {playedName(result)} <span class="muted">{kind}</span>{' '}
            <Badge word={status.text} tone={status.tone} />
          </>
        }
        actions={'funnel' in result && !isForeign(result) && <RunAgain id={id} />}
      >
        {playedName(result) !== game && `${game} · `}
        <code>{id}</code> · {localTime(result.startedAt)}
        <br />
        {origin && <OriginLine origin={origin} />}
      </PageHead>
      <div class={`notice conclusion ${status.tone}`}>
        <h2>{view.headline}</h2>
        {view.details.map((detail) => (
          <p key={detail}>{detail}</p>
        ))}
        {gauge && gauge.margin === undefined && (
          <figure>
            <IntervalBar interval={gauge.interval} estimate={gauge.value} />
            <figcaption>{gauge.caption}</figcaption>
          </figure>
        )}
      </div>
      {progress && (
        <div class={`notice progress ${state === 'running' ? 'accent' : 'warn'}`}>
          <p>
            {progress.text}
            {progress.words && ': '}
            {progress.words && <Command words={progress.words} />}
          </p>
          {state === 'running' && (
            <a class="button primary" href={link('live')}>
              See it live
            </a>
          )}
        </div>
      )}
      {view.warnings.map(({ code, message }) => (
        <div key={code + message} class="notice progress warn">
          <p>
            <Message text={String(message)} />
          </p>
          <code class="muted">{code}</code>
        </div>
      ))}
    </>
  );
}

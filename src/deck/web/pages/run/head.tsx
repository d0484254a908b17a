import { isForeign } from '../../../../formats/imported.js';
import type { Fault, RunRecord } from '../../../../formats/run-record.js';
import { ticksAndTime } from '../../../../views/format-value.js';
import { link } from '../../address.js';
import { Badge, toneOf } from '../../components/indicators.js';
import { playedName } from '../../components/labels.js';
import { PageHead } from '../../components/layout.js';
import { StoredOrigin } from '../../components/origin.js';
import { RunAgain } from '../../components/run-again.js';

export function RunHead({ run }: { run: RunRecord }) {
  const { id, verdict, reason, fault } = run;
  const actions = !isForeign(run) && (
    <>
      <a class="button" href={link('diff', '', { a: id })}>
        Side by side…
      </a>
      <RunAgain id={id} />
    </>
  );
  return (
    <>
      <PageHead
        actions={actions}
        title={
          <>
            {playedName(run)} {run.seed > 0 && <span class="muted">seed {run.seed}</span>}{' '}
            <Badge word={verdict} />
          </>
        }
      >
        {playedName(run) !== run.game && `${run.game} · `}
        {ticksAndTime(run.ticks, run.ticksPerSecond)} · <code>{id}</code>
        <br />
        <StoredOrigin of={run} />
      </PageHead>
      {reason && <Reason tone={toneOf(verdict)} reason={reason} fault={fault} />}
    </>
  );
}

export function Reason({ tone, reason, fault }: { tone: string; reason: string; fault?: Fault }) {
  const [first, ...stack] = reason.split('\n');
  return (
    <div class={`notice run-reason ${tone}`}>
      <p>{first}</p>
      {fault?.site && (
        <p class="muted">
          In <code>{fault.hook}</code>, at <code>{fault.site}</code>
        </p>
      )}
      {stack.length > 0 && (
        <details>
          <summary>{fault ? 'Stack' : 'More'}</summary>
          <pre>{stack.join('\n')}</pre>
        </details>
      )}
    </div>
  );
}

export function SnapshotHead({ name }: { name: string }) {
  const another = (
    <a class="button" href={link('analyze')}>
      Open another
    </a>
  );
  return (
    <PageHead title={name} actions={another}>
      A snapshot, replayed from its seed on today's code.
    </PageHead>
  );
}

import type { RunRecord } from '../../../../play/record.js';
import { ticksAndTime } from '../../../../report/spell.js';
import { link } from '../../address.js';
import { PageHead } from '../../parts/layout.js';
import { Badge, toneOf } from '../../parts/marks.js';

export function RunHead({ run }: { run: RunRecord }) {
  const { id, planId, verdict, reason } = run;
  return (
    <>
      <PageHead
        title={
          <>
            {run.scenario} <span class="muted">seed {run.seed}</span> <Badge word={verdict} />
          </>
        }
      >
        {run.game} · {ticksAndTime(run.ticks, run.ticksPerSecond)} · run <code>{id}</code>
        {planId && (
          <>
            {' '}
            of <a href={link('plan', planId)}>{planId}</a>
          </>
        )}
      </PageHead>
      {reason && <p class={`notice ${toneOf(verdict)}`}>{reason}</p>}
    </>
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

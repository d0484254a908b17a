import { isForeign } from '../../../../formats/imported.js';
import type { RunRecord } from '../../../../formats/run-record.js';
import type { History } from '../../../../jobs/history/history.js';
import { type Diff, diff } from '../../../../state/diff.js';
import type { Json } from '../../../../state/json.js';
import { differenceCells } from '../../../../views/difference-wording.js';
import { shorten } from '../../../../views/format-value.js';
import { go, link } from '../../address.js';
import { useApi, withQuery } from '../../api.js';
import { Badge } from '../../components/indicators.js';
import { Card, PageHead } from '../../components/layout.js';
import { Empty, WhenLoaded } from '../../components/notices.js';
import { PlainTable } from '../../components/table.js';

type RunSetup = Pick<RunRecord, 'scenario' | 'seed' | 'build' | 'options'>;

const SEARCHED = 200;
const LISTED = 30;

export function diffSetups(a: RunSetup, b: RunSetup): Diff {
  const pick = ({ scenario, seed, build, options }: RunSetup) => ({
    scenario,
    seed,
    build,
    options,
  });
  return diff(pick(a) as Json, pick(b) as Json);
}

export function RunPicker({ id }: { id: string | undefined }) {
  const record = useApi<RunRecord>((id && `/show/${encodeURIComponent(id)}`) || undefined);
  return (
    <>
      <PageHead title="Side by side">
        Two runs on one transport, opened at the tick where they part.
      </PageHead>
      <form
        class="card row"
        onSubmit={(event) => {
          event.preventDefault();
          const typed = new FormData(event.currentTarget);
          go(link('diff', '', { a: `${typed.get('a')}`.trim(), b: `${typed.get('b')}`.trim() }));
        }}
      >
        {['a', 'b'].map((name) => (
          <label key={name} class="row">
            Run {name.toUpperCase()}
            <input
              name={name}
              required
              placeholder="An id, or its start"
              defaultValue={name === 'a' ? id : ''}
            />
          </label>
        ))}
        <button type="submit" class="primary">
          Open both
        </button>
      </form>
      {id && (
        <WhenLoaded loaded={record} what="Reading the run">
          {(run) => <OtherRuns run={run} />}
        </WhenLoaded>
      )}
    </>
  );
}

function OtherRuns({ run }: { run: RunRecord }) {
  const { id, scenario, seed } = run;
  const history = useApi<History>(
    withQuery('/history', { kind: 'runs', scenario, limit: SEARCHED }),
  );
  const table = ({ runs }: History) => {
    // Runs on different seeds diverge at once, which says little, so they come last.
    const others = runs
      .filter((other) => other.id !== id && !isForeign(other) && other.game === run.game)
      .toSorted((a, b) => Number(b.seed === seed) - Number(a.seed === seed));
    if (others.length === 0) {
      return (
        <Empty title={`There is no other run of ${scenario}`}>
          Change the game or an option, and play seed {seed} again.
        </Empty>
      );
    }
    const open = (other: RunRecord) => (
      <>
        <a href={link('diff', '', { a: id, b: other.id })}>
          <code>{other.id}</code>
        </a>{' '}
        {other.seed === seed && <span class="badge accent">same seed</span>}
      </>
    );
    return (
      <PlainTable
        rows={others.slice(0, LISTED)}
        columns={[
          ['run', open],
          ['verdict', ({ verdict }) => <Badge word={verdict} />],
          ['ticks', ({ ticks }) => ticks, 'number'],
          ['how it differs from A', (other) => describeChanges(run, other)],
        ]}
      />
    );
  };
  return (
    <Card title={`Recent runs to put beside ${scenario} seed ${seed}`}>
      <WhenLoaded loaded={history} what="Reading the history">
        {table}
      </WhenLoaded>
    </Card>
  );
}

function describeChanges(a: RunSetup, b: RunSetup): string {
  const words = diffSetups(a, b)
    .differences.map(differenceCells)
    .map(([path, , value]) => `${path?.replace('options.', '')}=${value}`);
  return shorten(words.join(' '), 100) || 'the same build and setup';
}

import { useRef } from 'preact/hooks';
import { MAX_SNAPSHOT_MB } from '../../../../formats/snapshot.js';
import { CommandLine } from '../../components/command.js';
import { Card, PageHead } from '../../components/layout.js';
import { useOpenFiles } from './snapshot-drop.js';

export function AnalyzePage() {
  const input = useRef<HTMLInputElement>(null);
  const open = useOpenFiles();
  return (
    <>
      <PageHead title="Analyze">
        Replay a snapshot on today's code, and find the agents that are stuck in it.
      </PageHead>
      <section class="drop">
        <svg viewBox="0 0 24 24" width="44" height="44" aria-hidden="true">
          <path d="M12 3v12m-5-5 5 5 5-5M4 16v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3" />
        </svg>
        <h2>Drop a snapshot here, or on any page</h2>
        <p class="muted">
          JSON or gzipped JSON, up to {MAX_SNAPSHOT_MB} MB. It is kept only while the Deck runs.
        </p>
        <button type="button" class="primary" onClick={() => input.current?.click()}>
          Choose a file
        </button>
        <input
          ref={input}
          type="file"
          hidden
          onChange={({ currentTarget }) => {
            if (currentTarget.files?.length) open(currentTarget.files);
            // Clearing the input lets the user choose the same file again.
            currentTarget.value = '';
          }}
        />
      </section>
      <Card title="Where snapshots come from">
        <div class="stack">
          <p>
            A shipped game writes them with <code>createRecorder</code>, or in its own format with a{' '}
            <code>readSnapshot</code> hook. Any stored run gives one too:
          </p>
          <CommandLine words={['snapshot', 'last', '--out', 'snapshot.json']} />
        </div>
      </Card>
    </>
  );
}

import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../errors.js';
import { MAX_SNAPSHOT_MB } from '../../../../formats/snapshot.js';
import { go, link } from '../../address.js';
import { call } from '../../api.js';
import { CommandLine } from '../../components/command.js';
import { Card, PageHead } from '../../components/layout.js';
import { ErrorNotice, Loading } from '../../components/notices.js';

async function upload(files: File[], signal: AbortSignal): Promise<string> {
  const [file] = files;
  if (!file || files.length > 1) throw new Error('Drop one snapshot file.');
  try {
    if (file.size > MAX_SNAPSHOT_MB * 2 ** 20) {
      throw new Error(
        `It is over the size limit of ${MAX_SNAPSHOT_MB} MB. Take a snapshot at an earlier tick, or save less state.`,
      );
    }
    // Sending a folder would fail as if the Deck were gone.
    const body = await file.arrayBuffer().catch(() => {
      throw new Error('It cannot be read. If it is a folder, drop the file in it.');
    });
    const { id } = await call<{ id: string }>('/snapshots', { method: 'POST', body, signal });
    return link('snapshot', id, { name: file.name });
  } catch (error) {
    throw new Error(`${file.name} cannot be opened. ${messageOf(error)}`);
  }
}

export function AnalyzePage() {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const [hovering, setHovering] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const request = useRef<AbortController>(null);
  const take = (files: FileList | null | undefined) => {
    request.current?.abort();
    request.current = new AbortController();
    const { signal } = request.current;
    setState({ busy: true });
    upload([...(files ?? [])], signal).then(
      go,
      (error) => signal.aborted || setState({ error: error.message }),
    );
  };
  // The whole page takes a drop, or a near miss would make the browser open the file.
  useEffect(() => {
    const leaving = new AbortController();
    const onDrag = (event: DragEvent) => {
      event.preventDefault();
      setHovering(event.type === 'dragover');
      if (event.type === 'drop') take(event.dataTransfer?.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: leaving.signal });
    return () => {
      leaving.abort();
      request.current?.abort();
    };
  }, []);
  return (
    <>
      <PageHead title="Analyze">
        Replay a snapshot on today's code, and find the agents that are stuck in it.
      </PageHead>
      {state.error && <ErrorNotice message={state.error} />}
      <section class={hovering ? 'drop hovering' : 'drop'}>
        <svg viewBox="0 0 24 24" width="44" height="44" aria-hidden="true">
          <path d="M12 3v12m-5-5 5 5 5-5M4 16v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3" />
        </svg>
        <h2>Drop a snapshot here</h2>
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
            if (currentTarget.files?.length) take(currentTarget.files);
            // Clearing the input lets the user choose the same file again.
            currentTarget.value = '';
          }}
        />
        {state.busy && <Loading what="Reading the snapshot" />}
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

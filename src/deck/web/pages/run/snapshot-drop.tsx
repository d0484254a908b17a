// Every page takes a dropped snapshot, which the browser would otherwise open in the Deck's place.
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../../errors.js';
import { MAX_SNAPSHOT_MB } from '../../../../formats/snapshot.js';
import { go, link } from '../../address.js';
import { call, withQuery } from '../../api.js';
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
    const { id } = await call<{ id: string }>(withQuery('/snapshots', { name: file.name }), {
      method: 'POST',
      body,
      signal,
    });
    return link('snapshot', id, { name: file.name });
  } catch (error) {
    throw new Error(`${file.name} cannot be opened. ${messageOf(error)}`);
  }
}

const OpenFiles = createContext((_files: FileList) => {});

export const useOpenFiles = () => useContext(OpenFiles);

export function SnapshotDrop({ children }: { children: ComponentChildren }) {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const [hovering, setHovering] = useState(false);
  const request = useRef<AbortController>(null);
  const open = (files: FileList) => {
    request.current?.abort();
    request.current = new AbortController();
    const { signal } = request.current;
    setState({ busy: true });
    scrollTo(0, 0);
    upload([...files], signal).then(
      go,
      (error) => signal.aborted || setState({ error: error.message }),
    );
  };
  useEffect(() => {
    const leaving = new AbortController();
    const onDrag = (event: DragEvent) => {
      // Text is still dragged into a field.
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setHovering(event.type === 'dragover');
      if (event.type === 'drop') open(event.dataTransfer.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: leaving.signal });
    return () => {
      leaving.abort();
      request.current?.abort();
    };
  }, []);
  return (
    <OpenFiles.Provider value={open}>
      {state.busy && <Loading what="Reading the snapshot" />}
      {state.error && <ErrorNotice message={state.error} onClose={() => setState({})} />}
      {children}
      {hovering && <p class="drop-hint">Drop a snapshot to open it</p>}
    </OpenFiles.Provider>
  );
}

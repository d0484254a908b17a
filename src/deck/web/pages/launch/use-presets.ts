import { useState } from 'preact/hooks';
import type { Launch, Preset } from '../../../launch.js';
import { call, post, useApi } from '../../api.js';
import { useAction } from '../../use-action.js';
import { isSameLaunch } from './form.js';

/** A preset that was new has no `before`, and one that was deleted has no `after`. */
export interface PresetChange {
  name: string;
  before?: Launch;
  after?: Launch;
}

const MAX_CHANGES = 20;

/** The changes can be undone, latest first, for as long as the tab is open. */
export function usePresets(game: string) {
  const loaded = useApi<Preset[]>('/presets');
  const { error, act } = useAction();
  const key = `preset changes ${game}`;
  const [changes, setChanges] = useState<PresetChange[]>(() =>
    JSON.parse(sessionStorage.getItem(key) ?? '[]'),
  );
  const remember = (next: PresetChange[]) => {
    sessionStorage.setItem(key, JSON.stringify(next.slice(-MAX_CHANGES)));
    setChanges(next);
  };
  const write = async (name: string, after: Launch | undefined): Promise<PresetChange> => {
    // Another tab may have saved under this name since the list was loaded.
    const stored = await call<Preset[]>('/presets');
    const before = stored.find((it) => it.game === game && it.name === name)?.launch;
    await post(after ? '/presets' : '/presets/delete', { game, name, launch: after });
    loaded.reload();
    return { name, before, after };
  };
  const last = changes.at(-1);
  return {
    ...{ loaded, error, last },
    own: loaded.data?.filter((preset) => preset.game === game) ?? [],
    /** Saves the launch under the name, or deletes the preset if there is no launch. */
    set: (name: string, launch?: Launch) =>
      act(async () => remember([...changes, await write(name, launch)])),
    undo: () =>
      act(async () => {
        if (!last) return;
        const undone = await write(last.name, last.before);
        const wasAnothers =
          undone.before && !(last.after && isSameLaunch(undone.before, last.after));
        remember([...changes.slice(0, -1), ...(wasAnothers ? [undone] : [])]);
      }),
  };
}

import { useState } from 'preact/hooks';
import type { Launch, Preset } from '../../../launch.js';
import { post, useApi } from '../../api.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, WhenLoaded } from '../../components/notices.js';
import { useAction } from '../../use-action.js';

interface PresetsProps {
  game: string;
  launch: Launch;
  onLoad(launch: Launch): void;
}

export function Presets({ game, launch, onLoad }: PresetsProps) {
  const loaded = useApi<Preset[]>('/presets');
  const { error, act } = useAction();
  const [name, setName] = useState('');
  const own = loaded.data?.filter((preset) => preset.game === game) ?? [];
  const exists = own.some((preset) => preset.name === name.trim());
  const send = (path: string, body: object) =>
    act(() => post(path, { game, name, ...body }).then(loaded.reload));
  return (
    <Card title="Presets">
      <WhenLoaded loaded={loaded} what="Reading the presets">
        {() => (
          <form
            class="stack presets"
            onSubmit={(event) => {
              event.preventDefault();
              send('/presets', { launch });
            }}
          >
            {own.length === 0 && <p class="muted">Save the form under a name, to load it later.</p>}
            <div class="chips">
              {own.map((preset) => (
                <button
                  type="button"
                  key={preset.name}
                  aria-pressed={preset.name === name.trim()}
                  onClick={() => {
                    setName(preset.name);
                    onLoad(preset.launch);
                  }}
                >
                  {preset.name}
                </button>
              ))}
            </div>
            <div class="row">
              <input
                aria-label="Preset name"
                placeholder="Name"
                maxLength={80}
                value={name}
                onInput={({ currentTarget }) => setName(currentTarget.value)}
              />
              {exists && (
                <button type="button" class="danger" onClick={() => send('/presets/delete', {})}>
                  Delete
                </button>
              )}
              <button type="submit" disabled={name.trim() === ''}>
                {exists ? 'Replace' : 'Save'}
              </button>
            </div>
            {error && <ErrorNotice message={error} />}
          </form>
        )}
      </WhenLoaded>
    </Card>
  );
}

import { useEffect, useRef, useState } from 'preact/hooks';
import type { Launch } from '../../../launch.js';
import { Card } from '../../components/layout.js';
import { ErrorNotice, WhenLoaded } from '../../components/notices.js';
import { isSameLaunch } from './form.js';
import { type PresetChange, usePresets } from './use-presets.js';

interface PresetsProps {
  game: string;
  launch: Launch;
  onLoad(launch: Launch): void;
}

const describeChange = ({ name, before, after }: PresetChange) =>
  `${after ? (before ? 'Replaced' : 'Saved') : 'Deleted'} "${name}".`;

export function Presets({ game, launch, onLoad }: PresetsProps) {
  const { loaded, own, error, last, set, undo } = usePresets(game);
  const [typed, setTyped] = useState('');
  const name = typed.trim();
  const named = own.find((preset) => preset.name === name);
  const isSaved = named !== undefined && isSameLaunch(named.launch, launch);
  // The card may end below the fold, where Undo would go unseen.
  const undoRow = useRef<HTMLDivElement>(null);
  useEffect(() => {
    undoRow.current?.scrollIntoView({ block: 'nearest' });
  }, [last]);
  return (
    <Card title="Presets">
      <WhenLoaded loaded={loaded} what="Reading the presets">
        {() => (
          <form
            class="stack presets"
            onSubmit={(event) => {
              event.preventDefault();
              set(name, launch);
            }}
          >
            {own.length === 0 && <p class="muted">Save the form under a name, to load it later.</p>}
            <div class="chips">
              {own.map((preset) => (
                <button
                  type="button"
                  key={preset.name}
                  aria-pressed={isSameLaunch(preset.launch, launch)}
                  onClick={() => {
                    setTyped(preset.name);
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
                value={typed}
                onInput={({ currentTarget }) => setTyped(currentTarget.value)}
              />
              {named && (
                <button type="button" class="danger" onClick={() => set(name)}>
                  Delete
                </button>
              )}
              <button type="submit" disabled={name === '' || isSaved}>
                {named ? 'Replace' : 'Save'}
              </button>
            </div>
            {named && !isSaved && <p class="muted">The form differs from "{name}".</p>}
            {last && (
              <div ref={undoRow} class="row undo" role="status">
                <p>{describeChange(last)}</p>
                <button type="button" onClick={undo}>
                  Undo
                </button>
              </div>
            )}
            {error && <ErrorNotice message={error} />}
          </form>
        )}
      </WhenLoaded>
    </Card>
  );
}

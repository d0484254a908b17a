import './launch.css';
import { useEffect, useState } from 'preact/hooks';
import type { Catalogue } from '../../../../game/catalogue.js';
import { type Launch, wordsOf } from '../../../launch.js';
import { link } from '../../address.js';
import { useApi } from '../../api.js';
import { CommandLine } from '../../components/command.js';
import { PageHead } from '../../components/layout.js';
import { ErrorNotice, WhenLoaded } from '../../components/notices.js';
import {
  FIRST_LAUNCH,
  type Form,
  fieldAtFault,
  formFromText,
  formOf,
  formToText,
  launchOf,
} from './form.js';
import { BaseFields, KindFields, MoreFlags, VaryFields } from './kind-fields.js';
import { Presets } from './presets.js';
import { Refusal, useReveal } from './refusal.js';
import { GameOptions, LimitFields, MissingScenario, Scenarios } from './setup-fields.js';
import { useLaunch } from './use-launch.js';

export function LaunchPage() {
  const loaded = useApi<Catalogue>('/catalogue');
  // A user who comes back from an editor may have changed the game's scenarios or options.
  useEffect(() => {
    addEventListener('focus', loaded.reload);
    return () => removeEventListener('focus', loaded.reload);
  }, []);
  return (
    <WhenLoaded loaded={loaded} what="Building the game">
      {(catalogue) => (
        <LaunchForm key={catalogue.game} catalogue={catalogue} reload={loaded.reload} />
      )}
    </WhenLoaded>
  );
}

/** The form survives a launch, a visit to another page, a reload and a game that does not build. */
function useForm({ game, scenarios }: Catalogue) {
  const key = `launch form ${game}`;
  const [typed, setForm] = useState(() => {
    const kept = sessionStorage.getItem(key);
    return kept === null ? formOf(FIRST_LAUNCH) : formFromText(kept);
  });
  const form = { ...typed, scenario: typed.scenario || scenarios[0]?.name || '' };
  sessionStorage.setItem(key, formToText(form));
  return { form, launch: launchOf(form), setForm };
}

function LaunchForm({ catalogue, reload }: { catalogue: Catalogue; reload(): void }) {
  const { form, launch, setForm } = useForm(catalogue);
  const { busy, refusal, started, start, dismiss } = useLaunch();
  useReveal(refusal);
  // The game may have lost the refused scenario or option since the form was drawn.
  useEffect(() => {
    if (refusal?.field !== undefined) reload();
  }, [refusal]);
  const change = (changes: Partial<Form>) => {
    dismiss();
    setForm((old) => ({ ...old, ...changes }));
  };
  const load = (preset: Launch) => change(formOf(preset));
  const scenario = catalogue.scenarios.find(({ name }) => name === form.scenario);
  const props = { catalogue, scenario, form, change };
  const submit = (event: Event) => {
    event.preventDefault();
    start(launch);
  };
  return (
    <Refusal.Provider value={refusal && { ...refusal, field: fieldAtFault(form, refusal.field) }}>
      <PageHead
        title={`Launch ${catalogue.game}`}
        actions={
          <button type="button" class="quiet" onClick={() => load(FIRST_LAUNCH)}>
            Reset the form
          </button>
        }
      >
        Each launch builds the game as it is on disk at that moment.
      </PageHead>
      <div class="launch">
        <form class="stack" onSubmit={submit}>
          <MissingScenario {...props} />
          <Scenarios {...props} />
          {form.kind === 'comparison' && <BaseFields {...props} />}
          {form.kind === 'sweep' && <VaryFields {...props} />}
          <GameOptions {...props} />
          <LimitFields {...props} />
          <MoreFlags {...props} />
          {/* Lets Enter in a field launch. */}
          <input type="submit" hidden />
        </form>
        <aside class="stack">
          <form class="card stack launch-summary" aria-label="Launch" onSubmit={submit}>
            <KindFields {...props} />
            <button type="submit" class="primary" aria-busy={busy}>
              {busy ? 'Starting…' : `Launch the ${form.kind}`}
            </button>
            {refusal && (
              <div class="launch-error">
                <ErrorNotice message={refusal.message} />
              </div>
            )}
            {started && (
              <p role="status">
                It has started. <a href={link('live')}>Follow it in Live</a>
              </p>
            )}
            <CommandLine words={wordsOf(launch)} />
          </form>
          <Presets game={catalogue.game} launch={launch} onLoad={load} />
        </aside>
      </div>
    </Refusal.Provider>
  );
}

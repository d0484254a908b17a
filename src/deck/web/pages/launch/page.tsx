import './launch.css';
import { useEffect, useState } from 'preact/hooks';
import type { Catalogue } from '../../../../game/catalogue.js';
import { type Launch, wordsOf } from '../../../launch.js';
import { go, link } from '../../address.js';
import { post, useApi } from '../../api.js';
import { CommandLine } from '../../components/command.js';
import { PageHead } from '../../components/layout.js';
import { ErrorNotice, WhenLoaded } from '../../components/notices.js';
import { useAction } from '../../use-action.js';
import { FIRST_LAUNCH, type Form, formOf, launchOf } from './form.js';
import { BaseFields, KindFields, MoreFlags, VaryFields } from './kind-fields.js';
import { Presets } from './presets.js';
import { GameOptions, LimitFields, Scenarios } from './setup-fields.js';

export function LaunchPage() {
  const loaded = useApi<Catalogue>('/catalogue');
  // A user who comes back from an editor may have changed the game's scenarios or options.
  useEffect(() => {
    addEventListener('focus', loaded.reload);
    return () => removeEventListener('focus', loaded.reload);
  }, []);
  return (
    <WhenLoaded loaded={loaded} what="Building the game">
      {(catalogue) => <LaunchForm key={catalogue.game} catalogue={catalogue} />}
    </WhenLoaded>
  );
}

/** The form survives a launch, a reload and a game that does not build for a while. */
function useForm({ game, scenarios }: Catalogue) {
  const key = `launch ${game}`;
  const [typed, setForm] = useState(() =>
    formOf(JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? FIRST_LAUNCH),
  );
  const named = (form: Form) => ({ ...form, scenario: form.scenario || scenarios[0]?.name || '' });
  const form = named(typed);
  const launch = launchOf(form);
  sessionStorage.setItem(key, JSON.stringify(launch));
  return { form, launch, setForm };
}

function LaunchForm({ catalogue }: { catalogue: Catalogue }) {
  const { form, launch, setForm } = useForm(catalogue);
  const { busy, error, act, dismiss } = useAction();
  const change = (changes: Partial<Form>) => {
    dismiss();
    setForm((old) => ({ ...old, ...changes }));
  };
  const load = (preset: Launch) => change(formOf(preset));
  const scenario = catalogue.scenarios.find(({ name }) => name === form.scenario);
  const props = { catalogue, scenario, form, change };
  const submit = (event: Event) => {
    event.preventDefault();
    act(() => post('/launch', launch).then(() => go(link('live'))));
  };
  return (
    <>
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
            {error && <ErrorNotice message={error} />}
            <CommandLine words={wordsOf(launch)} />
          </form>
          <Presets game={catalogue.game} launch={launch} onLoad={load} />
        </aside>
      </div>
    </>
  );
}

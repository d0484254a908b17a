import { useEffect, useState } from 'preact/hooks';
import type { Catalogue, MenuResult } from '../../../../game/catalogue.js';
import { wordValue } from '../../../../views/format-value.js';
import { post } from '../../api.js';
import { Message } from '../../components/notices.js';
import { type FormProps, toWords, withText } from './form.js';
import { refusalIn } from './refusal.js';

/** Each request for a menu starts a worker, so it waits for a pause in the typing. */
const PAUSE_MS = 300;

function describeProblem(error: unknown): string {
  return `The choices cannot be listed. ${refusalIn(error).message}`;
}

export function Menu({
  menu: { name, option, title },
  catalogue,
  form,
  change,
}: FormProps & { menu: Catalogue['menus'][number]; catalogue: Catalogue }) {
  const [found, setFound] = useState<{ choices?: MenuResult['choices']; error?: string }>({});
  const options = [...form.words].filter(([given]) => Object.hasOwn(catalogue.options, given));
  const words = [form.scenario, ...toWords(options)];
  useEffect(() => {
    const request = new AbortController();
    const look = () =>
      post<MenuResult>('/menu', { name, words }, request.signal).then(
        setFound,
        (error) =>
          request.signal.aborted ||
          setFound(({ choices }) => ({ choices, error: describeProblem(error) })),
      );
    const timer = setTimeout(look, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [catalogue, JSON.stringify(words)]);

  return (
    <fieldset class="menu">
      <legend>{title}</legend>
      <div class="chips">
        {found.choices?.map(({ value, label }) => {
          const text = wordValue(value);
          const chosen = form.words.get(option) === text;
          const words = withText(form.words, option, chosen ? undefined : text);
          return (
            <button
              type="button"
              key={label}
              aria-pressed={chosen}
              disabled={!chosen && found.error !== undefined}
              onClick={() => change({ words })}
            >
              {label !== text && text.length <= 12 && <b>{text}</b>} {label}
            </button>
          );
        })}
      </div>
      <small>
        {found.error ? (
          <Message text={found.error} />
        ) : (
          !found.choices?.length && (found.choices ? 'Nothing to choose from.' : 'Loading…')
        )}
      </small>
    </fieldset>
  );
}

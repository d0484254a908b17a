import type { Catalogue, ScenarioEntry } from '../../../../game/catalogue.js';
import { LIMIT_NAMES, type Limits } from '../../../../game/limits.js';
import { COUNT_WORDS } from '../../../../game/words.js';
import { Card } from '../../components/layout.js';
import { Field, OptionField, RemoveButton } from './fields.js';
import { type FormProps, isVaried, withText } from './form.js';
import { Menu } from './menu.js';
import { FieldError } from './refusal.js';

export interface SetupProps extends FormProps {
  catalogue: Catalogue;
  /** The scenario is undefined where a preset names one that the game no longer has. */
  scenario: ScenarioEntry | undefined;
}

const LIMIT_HINTS: Record<keyof Limits, string> = {
  memoryMb: 'Memory of the process',
  hangTimeoutS: 'Wall-clock seconds for one call',
  wipeGraceS: 'Game seconds wiped',
  pauseGraceS: 'Game seconds paused',
  stallGraceS: 'Game seconds stalled',
  noProgressS: 'Game seconds with no progress',
  overallTimeoutS: 'Game seconds in all',
};

export const NO_SUCH_OPTION = 'The game has no such option now.';

/** Ties a field to one word of the form. */
export function wordField({ form, change }: FormProps, name: string) {
  return {
    name: isVaried(form, name) ? undefined : name,
    label: name,
    disabled: isVaried(form, name),
    text: isVaried(form, name) ? undefined : form.words.get(name),
    onText: (text: string | undefined) => change({ words: withText(form.words, name, text) }),
  };
}

export function defaultOf(scenario: ScenarioEntry | undefined, name: string): unknown {
  return new Map(Object.entries({ ...scenario?.defaults, ...scenario?.limits })).get(name);
}

/** Says that the form's scenario is gone, and offers the first that the game has. */
export function MissingScenario({ catalogue, scenario, form, change }: SetupProps) {
  if (scenario) return null;
  const first = catalogue.scenarios[0]?.name;
  return (
    <div class="notice bad missing-scenario">
      <FieldError message={`${catalogue.game} has no scenario "${form.scenario}" now.`} />
      <button type="button" onClick={() => change({ scenario: first })}>
        {first === 'default' ? 'Clear it' : `Use ${first}`}
      </button>
    </div>
  );
}

export function Scenarios({ catalogue, form, change }: SetupProps) {
  if (catalogue.scenarios.every(({ name }) => name === 'default')) return null;
  return (
    <div class="scenarios" role="radiogroup" aria-label="Scenario">
      {catalogue.scenarios.map(({ name, title, info }) => (
        <label key={name} class="card">
          <input
            type="radio"
            name="scenario"
            checked={name === form.scenario}
            onChange={() => change({ scenario: name })}
          />
          <strong>{title ?? name}</strong>
          {title && <code>{name}</code>}
          <small class="muted">
            {Object.entries(info)
              .map((pair) => pair.join('\u00a0'))
              .join(' · ')}
          </small>
        </label>
      ))}
    </div>
  );
}

export function GameOptions(props: SetupProps) {
  const { catalogue, form, scenario } = props;
  const known = [...Object.keys(catalogue.options), ...LIMIT_NAMES, ...COUNT_WORDS];
  const gone = [...form.words.keys()].filter((name) => !known.includes(name));
  const options = Object.entries(catalogue.options);
  return (
    <Card title="Options">
      {options.length === 0 && (
        <p class="muted">
          This game has no options. Give it a zod object as <code>options</code>, and they appear
          here.
        </p>
      )}
      <div class="fields">
        {options.map(([name, schema]) => (
          <OptionField
            key={name}
            schema={schema}
            fallback={defaultOf(scenario, name)}
            {...wordField(props, name)}
          >
            {isVaried(form, name) ? (
              <small>The sweep varies it.</small>
            ) : (
              catalogue.menus
                .filter(({ option }) => option === name)
                .map((menu) => <Menu key={menu.name} menu={menu} {...props} />)
            )}
          </OptionField>
        ))}
        {gone.map((name) => (
          <Field key={name} hint={NO_SUCH_OPTION} {...wordField(props, name)}>
            <RemoveButton label={name} onClick={() => wordField(props, name).onText(undefined)} />
          </Field>
        ))}
      </div>
    </Card>
  );
}

export function LimitFields(props: SetupProps) {
  const set = LIMIT_NAMES.filter((name) => props.form.words.has(name));
  return (
    <details class="card">
      <summary>
        Limits <span class="muted">{set.length > 0 ? set.join(', ') : '0 switches one off'}</span>
      </summary>
      <div class="fields">
        {LIMIT_NAMES.map((name) => (
          <Field
            key={name}
            hint={LIMIT_HINTS[name]}
            fallback={props.scenario?.limits[name].toString()}
            {...wordField(props, name)}
          />
        ))}
      </div>
    </details>
  );
}

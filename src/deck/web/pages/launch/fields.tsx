import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { splitList } from '../../../../game/words.js';
import { isObject, type Json, type JsonObject } from '../../../../state/json.js';
import { wordValue } from '../../../../views/format-value.js';
import { describeSchema } from '../../../../views/schema-wording.js';
import { OptionList } from '../../components/layout.js';
import { FieldError, useFieldError } from './refusal.js';

interface FieldProps {
  /** A refusal names its field by this. */
  name: string | undefined;
  label: string;
  hint?: string;
  text: string | undefined;
  onText(text: string | undefined): void;
  /** An empty field stands for this value, and shows it. */
  fallback?: string;
  disabled?: boolean;
  /** With choices, the field is a select. */
  choices?: string[];
  suggestions?: string[];
  lines?: boolean;
  children?: ComponentChildren;
}

export function Field(props: FieldProps) {
  const { label, hint, text, onText, fallback, disabled, choices, suggestions = [] } = props;
  const id = useId();
  const error = useFieldError(props.name);
  const control = {
    id,
    disabled,
    value: text ?? '',
    'aria-describedby': `${id}-error ${id}-hint`,
    'aria-invalid': error !== undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onText(currentTarget.value || undefined),
  };
  const typed = { ...control, placeholder: fallback, spellcheck: false, autocomplete: 'off' };
  return (
    <div class={text === undefined ? 'field' : 'field given'}>
      <label for={id}>{label}</label>
      {choices ? (
        <select {...control}>
          <option value="">{fallback ? `default (${fallback})` : 'default'}</option>
          <OptionList values={[...choices, text ?? ''].filter(Boolean)} />
        </select>
      ) : props.lines ? (
        <textarea {...typed} rows={3} />
      ) : (
        <input {...typed} list={suggestions.length > 0 ? `${id}-list` : undefined} />
      )}
      <datalist id={`${id}-list`}>
        <OptionList values={suggestions} />
      </datalist>
      <FieldError id={`${id}-error`} message={error} />
      <small id={`${id}-hint`}>{hint}</small>
      {props.children}
    </div>
  );
}

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }) {
  return (
    <button type="button" class="quiet remove" aria-label={`Remove ${label}`} onClick={onClick}>
      Remove
    </button>
  );
}

interface SwitchProps
  extends Pick<FieldProps, 'name' | 'label' | 'hint' | 'disabled' | 'children'> {
  on: boolean;
  onSwitch(on: boolean): void;
}

export function Switch({ name, label, hint, on, onSwitch, disabled, children }: SwitchProps) {
  const error = useFieldError(name);
  return (
    <div class="field">
      <label class="switch">
        <input
          type="checkbox"
          checked={on}
          disabled={disabled}
          aria-invalid={error !== undefined}
          onChange={() => onSwitch(!on)}
        />
        {label}
      </label>
      <FieldError message={error} />
      <small>{hint}</small>
      {children}
    </div>
  );
}

const membersOf = (schema: Json | undefined): JsonObject[] => {
  if (!isObject(schema)) return [{}];
  const members = schema.anyOf ?? schema.oneOf;
  return Array.isArray(members) ? members.flatMap(membersOf) : [schema];
};

function namedValues(member: JsonObject): Json[] | undefined {
  if (Array.isArray(member.enum)) return member.enum;
  if ('const' in member) return [member.const as Json];
  return member.type === 'boolean' ? [false, true] : member.type === 'null' ? [null] : undefined;
}

/** Returns the values that a schema names, and whether it takes no others. */
export function valuesOf(schema: Json | undefined) {
  const named = membersOf(schema).map(namedValues);
  return { values: named.flatMap((it) => it ?? []).map(wordValue), closed: named.every(Boolean) };
}

const needsJson = (schema: Json | undefined): boolean =>
  membersOf(schema).some(
    ({ type, items }) => type === 'object' || (type === 'array' && needsJson(items)),
  );

interface OptionProps
  extends Pick<FieldProps, 'name' | 'label' | 'text' | 'onText' | 'disabled' | 'children'> {
  schema: JsonObject;
  fallback: unknown;
}

export function OptionField({ schema, fallback, children, ...field }: OptionProps) {
  const { text, onText } = field;
  const about = typeof schema.description === 'string' ? schema.description : '';
  const { values, closed } = valuesOf(schema);
  if (
    schema.type === 'boolean' &&
    typeof fallback === 'boolean' &&
    values.includes(text ?? 'true')
  ) {
    return (
      <Switch
        {...field}
        hint={about}
        on={text === undefined ? fallback : text === 'true'}
        onSwitch={(on) => onText(on === fallback ? undefined : String(on))}
      >
        {children}
      </Switch>
    );
  }
  const items = schema.type === 'array' ? valuesOf(schema.items).values : [];
  const commas = schema.type === 'array' && !needsJson(schema) ? ', with commas between' : '';
  const takes = closed ? '' : `Takes: ${describeSchema(schema)}${commas}`;
  return (
    <Field
      {...field}
      hint={[about, takes].filter(Boolean).join('\n')}
      fallback={fallback === undefined ? undefined : wordValue(fallback)}
      choices={closed ? values : undefined}
      suggestions={values}
      lines={needsJson(schema)}
    >
      <div class="chips">
        {items.map((item) => (
          <button
            type="button"
            key={item}
            disabled={field.disabled}
            onClick={() => onText([...splitList(text ?? ''), item].join(','))}
          >
            + {item}
          </button>
        ))}
      </div>
      {children}
    </Field>
  );
}

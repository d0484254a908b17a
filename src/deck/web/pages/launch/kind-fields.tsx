import type { ComponentChildren } from 'preact';
import { STOP_AT } from '../../../../formats/exploration-record.js';
import { KEEP_CHOICES } from '../../../../formats/plan-record.js';
import { LIMIT_NAMES } from '../../../../game/limits.js';
import { wordValue } from '../../../../views/format-value.js';
import { type Kind, type TextFlag, takesFlag } from '../../../launch.js';
import { Card } from '../../components/layout.js';
import { Field, RemoveButton, Switch, valuesOf } from './fields.js';
import { type FormProps, withText } from './form.js';
import { FieldError, useFieldError } from './refusal.js';
import { defaultOf, NO_SUCH_OPTION, type SetupProps, wordField } from './setup-fields.js';

const KIND_TEXTS: Record<Kind, { title: string; about: string; total?: string }> = {
  run: { title: 'Run', about: 'One seed, played once.' },
  plan: { title: 'Plan', about: 'Many seeds, summed up as a success rate.', total: 'Runs' },
  comparison: {
    title: 'Comparison',
    about: 'The same seeds on A and B, until it is clear whether B is better.',
    total: 'Pairs at most',
  },
  sweep: {
    title: 'Sweep',
    about: 'A plan for each combination of values, on the same seeds.',
    total: 'Runs in each cell',
  },
  exploration: { title: 'Explore', about: 'A search for faults and a win, with no bot.' },
};

function flagField({ form, change }: FormProps, name: TextFlag) {
  return {
    name: `--${name}`,
    label: name,
    text: form.flags[name],
    onText: (text: string | undefined) => change({ flags: { ...form.flags, [name]: text } }),
  };
}

export function KindFields(props: FormProps) {
  const { form, change } = props;
  const { about, total } = KIND_TEXTS[form.kind];
  const isMany = form.kind !== 'run';
  return (
    <>
      <div class="kinds" role="radiogroup" aria-label="Kind">
        {Object.entries(KIND_TEXTS).map(([kind, { title }]) => (
          <label key={kind}>
            <input
              type="radio"
              name="kind"
              checked={kind === form.kind}
              onChange={() => change({ kind: kind as Kind })}
            />
            {title}
          </label>
        ))}
      </div>
      <p class="muted">{about}</p>
      <div class="fields">
        {total && (
          <Field
            hint={total}
            fallback={form.kind === 'comparison' ? '500' : undefined}
            {...wordField(props, 'total')}
          />
        )}
        {form.kind === 'exploration' && <SearchFields {...props} />}
        {isMany && (
          <Field
            hint="A fixed set of scattered seeds"
            fallback={form.words.has('seed') ? undefined : 'a fresh one'}
            {...flagField(props, 'sample')}
          />
        )}
        <Field
          hint={
            total ? 'Or the first of seeds in a row' : isMany ? 'Or one seed to stay on' : undefined
          }
          fallback={isMany ? undefined : 'a fresh one'}
          {...wordField(props, 'seed')}
        />
        {isMany && (
          <Field hint="Runs at a time" fallback="one a core" {...wordField(props, 'concurrent')} />
        )}
        {takesFlag(form.kind, 'by') && (
          <Field
            hint="rate, ticks, tickMs, a metric, verdict, finding or symptom; may end in :higher or :lower"
            fallback="the score, or rate"
            {...flagField(props, 'by')}
          />
        )}
        {takesFlag(form.kind, 'pace') && (
          <Field hint="Times real time" fallback="full speed" {...flagField(props, 'pace')} />
        )}
      </div>
    </>
  );
}

function SearchFields(props: FormProps) {
  const budget = props.form.flags.ticks ? 'no limit' : '60';
  return (
    <>
      <Field hint="Seconds to search" fallback={budget} {...flagField(props, 'budget')} />
      <Field hint="Ticks to search" fallback="no limit" {...flagField(props, 'ticks')} />
      <Field
        hint="End at the first one"
        choices={[...STOP_AT]}
        fallback="none"
        {...flagField(props, 'stop-at')}
      />
    </>
  );
}

const SWITCHES = {
  motion: 'Look for stuck agents all through every run',
  fixed: 'Play every pair and test once, metrics too',
  isolate: 'Give every run fresh modules, even if the game declares isolate: false',
} as const;

export function MoreFlags(props: FormProps) {
  const { form, change } = props;
  const { kind, flags } = form;
  const offered = ['keep', 'require', 'alpha', 'margin', ...Object.keys(SWITCHES)];
  const names = offered.filter((name) => takesFlag(kind, name));
  if (names.length === 0) return null;
  return (
    <details class="card">
      <summary>
        More <span class="muted">{names.join(', ')}</span>
      </summary>
      <div class="fields">
        <Field
          hint="Which runs keep their recording"
          choices={[...KEEP_CHOICES]}
          fallback={kind === 'run' ? 'all' : 'failures'}
          {...flagField(props, 'keep')}
        />
        {names.includes('require') && (
          <Field
            name="--require"
            label="require"
            hint="Gates, with commas between: rate>=0.8, crashed<=0"
            text={flags.require?.join(',')}
            onText={(text) => change({ flags: { ...flags, require: text?.split(',') } })}
          />
        )}
        {names.includes('alpha') && (
          <>
            <Field
              hint="The chance of a false better or worse"
              fallback="0.05"
              {...flagField(props, 'alpha')}
            />
            <Field
              hint="A smaller change in a rate, or as a share of A's mean, is equivalent"
              fallback="0.05"
              {...flagField(props, 'margin')}
            />
          </>
        )}
        {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[])
          .filter((name) => names.includes(name))
          .map((name) => (
            <Switch
              key={name}
              name={`--${name}`}
              label={name}
              hint={SWITCHES[name]}
              on={flags[name] ?? false}
              onSwitch={(on) => change({ flags: { ...flags, [name]: on } })}
            />
          ))}
      </div>
    </details>
  );
}

interface PickedFieldsProps extends SetupProps {
  part: 'base' | 'vary';
  /** This text labels the list to pick from. */
  add: string;
  labelOf(name: string): string;
  firstText(name: string): string;
  children?: ComponentChildren;
}

function PickedFields({
  catalogue,
  form,
  change,
  part,
  add,
  labelOf,
  firstText,
  children,
}: PickedFieldsProps) {
  const set = (name: string, text?: string) => change({ [part]: withText(form[part], name, text) });
  const known = [...Object.keys(catalogue.options), ...LIMIT_NAMES];
  const free = known.filter((it) => !form[part].has(it));
  const error = useFieldError(part === 'vary' ? '--vary' : undefined);
  return (
    <div class="fields">
      {children}
      {Array.from(form[part], ([name, text]) => (
        <Field
          key={name}
          name={part === 'base' ? `base.${name}` : name}
          label={labelOf(name)}
          hint={known.includes(name) ? undefined : NO_SUCH_OPTION}
          text={text}
          onText={(next = '') => set(name, next)}
        >
          <RemoveButton label={labelOf(name)} onClick={() => set(name)} />
        </Field>
      ))}
      <div class="field picker">
        <span>{add}</span>
        <FieldError message={error} />
        <div class="chips">
          {free.map((name) => (
            <button
              type="button"
              key={name}
              aria-label={`${add}: ${name}`}
              onClick={() => set(name, firstText(name))}
            >
              + {name}
            </button>
          ))}
        </div>
      </div>
    </div>
  );
}

export function BaseFields(props: SetupProps) {
  const { form, scenario } = props;
  return (
    <Card title="Side A">
      <p class="muted lead">
        B is the working tree. A is the code of <code>base</code>, with B's options but for those
        set here.
      </p>
      <PickedFields
        {...props}
        part="base"
        add="Set for A alone"
        labelOf={(name) => `base.${name}`}
        firstText={(name) => form.words.get(name) ?? wordValue(defaultOf(scenario, name) ?? '')}
      >
        <Field
          hint="A git branch, tag or commit"
          fallback={form.base.size > 0 ? 'the working tree' : 'HEAD'}
          {...flagField(props, 'base')}
        />
      </PickedFields>
    </Card>
  );
}

export function VaryFields(props: SetupProps) {
  const { menus, options } = props.catalogue;
  const firstText = (name: string) => {
    const menu = menus.find(({ option }) => option === name);
    return menu ? `@${menu.name}` : valuesOf(options[name]).values.join(',');
  };
  return (
    <Card title="What to vary">
      <p class="muted lead">
        Each takes a list, <code>18,20,22</code>, a range, <code>18..24:2</code>, or a menu,{' '}
        <code>@{menus[0]?.name ?? 'name'}</code>.
      </p>
      <PickedFields
        {...props}
        part="vary"
        add="Vary"
        labelOf={(name) => `Values of ${name}`}
        firstText={firstText}
      />
    </Card>
  );
}

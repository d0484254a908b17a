// A refused launch is explained beside the field at fault, or else under the launch button.
import { createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { type FormRefusal, messageOf, RunbackError } from '../../../../errors.js';
import { Message } from '../../components/notices.js';

export const Refusal = createContext<FormRefusal | undefined>(undefined);

export function refusalIn(error: unknown): FormRefusal {
  return (error instanceof RunbackError && error.form) || { message: messageOf(error) };
}

/** Gives the refusal's message if it is about this field. */
export function useFieldError(name: string | undefined): string | undefined {
  const refusal = useContext(Refusal);
  return name !== undefined && refusal?.field === name ? refusal.message : undefined;
}

export function FieldError({ id, message }: { id?: string; message: string | undefined }) {
  if (message === undefined) return null;
  return (
    <p id={id} class="field-error" role="alert">
      <Message text={message} />
    </p>
  );
}

/** A refusal may be far from what was pressed, or in a closed section, so it is brought into view. */
export function useReveal(refusal: FormRefusal | undefined): void {
  useEffect(() => {
    if (!refusal) return;
    const find = (selector: string) => document.querySelector(selector);
    const scenario = refusal.field === 'scenario' ? find('.missing-scenario') : null;
    const shown = scenario ?? find('.field .field-error') ?? find('.launch-error');
    shown?.closest('details')?.setAttribute('open', '');
    const control = shown?.closest('.field')?.querySelector<HTMLElement>('[aria-invalid=true]');
    control?.focus({ preventScroll: true });
    shown?.scrollIntoView({ block: 'center' });
  }, [refusal]);
}

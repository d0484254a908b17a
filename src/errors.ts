/** A `usage` error exits 2, and a `file` error exits 3. */
export type ErrorKind = 'usage' | 'file';

/** This is a refusal as a form words it, with no flags, words or shell. */
export interface FormRefusal {
  /** The field at fault is a word's name, `base.NAME`, a flag such as `--pace`, or `scenario`. */
  field?: string;
  message: string;
}

/** The user can mend this mistake, so it is printed with no stack. */
export class RunbackError extends Error {
  override readonly name = 'RunbackError';
  readonly kind: ErrorKind;
  /** `plan resume` takes this id to finish what the error cut short. */
  resumable?: string;
  /** A `file` error may pass once the user has mended a file. A permanent one will not. */
  permanent?: boolean;
  /** Where this is absent, `message` suits a form too. */
  form?: FormRefusal;

  constructor(kind: ErrorKind, message: string, form?: FormRefusal) {
    super(message);
    this.kind = kind;
    this.form = form;
  }

  /** Gives this error with `prefix` before both of its wordings. */
  prefixed(prefix: string, field = this.form?.field): RunbackError {
    const message = prefix + (this.form ?? this).message;
    return new RunbackError(this.kind, prefix + this.message, { field, message });
  }
}

/** `inForm` is for a message that speaks of flags or words, which a form does not have. */
export function usageError(message: string, field?: string, inForm?: string): RunbackError {
  const form = (field ?? inForm) === undefined ? undefined : { field, message: inForm ?? message };
  return new RunbackError('usage', message, form);
}

export function fileError(message: string): RunbackError {
  return new RunbackError('file', message);
}

export function permanentFileError(message: string): RunbackError {
  return Object.assign(fileError(message), { permanent: true });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Warning {
  code: string;
  message: string;
}

/** The job was stopped before it had a result. */
export class Interrupted extends Error {
  override readonly name = 'Interrupted';

  constructor() {
    super('Interrupted.');
  }
}

/** A `usage` error exits 2, and a `file` error exits 3. */
export type ErrorKind = 'usage' | 'file';

/** The user can mend this mistake, so it is printed with no stack. */
export class RunbackError extends Error {
  override readonly name = 'RunbackError';
  readonly kind: ErrorKind;
  /** `plan resume` takes this id to finish what the error cut short. */
  resumable?: string;
  /** A `file` error may pass once the user has mended a file. A permanent one will not. */
  permanent?: boolean;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

export function usageError(message: string): RunbackError {
  return new RunbackError('usage', message);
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

/** `usage` exits 2, and `file` exits 3. */
export type ErrorKind = 'usage' | 'file';

/** A mistake that the user can mend. It is printed as its message alone, with no stack. */
export class RunbackError extends Error {
  override readonly name = 'RunbackError';
  readonly kind: ErrorKind;
  /** The id of what it cut short, which `plan resume` goes on with. */
  resumable?: string;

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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Something doubtful that did not stop the job. */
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

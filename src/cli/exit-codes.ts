export const EXIT = { done: 0, failed: 1, usage: 2, file: 3, bug: 70, interrupted: 130 } as const;

export type ExitKind = keyof typeof EXIT;

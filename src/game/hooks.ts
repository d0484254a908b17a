// A fault names the call into the game by one of these.

/** A hook's position feeds its virtual randomness: append, and never reorder. */
export const HOOKS = [
  'idle',
  'module',
  'create',
  'bot',
  'tick',
  'status',
  'invariants',
  'metrics',
  'save',
  'fingerprint',
  'diagnostics',
  'dispose',
  'background',
  'load',
  'agents',
  'terrain',
  'zones',
  'readSnapshot',
] as const;

export type Hook = (typeof HOOKS)[number];

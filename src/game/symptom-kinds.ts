export const SYMPTOM_KINDS = ['nan', 'logged_error', 'growth', 'frozen'] as const;

/** `windows` is for cmd.exe and PowerShell at once, since a process cannot tell which one started it. */
export type Quoting = 'posix' | 'windows';

interface Host {
  platform: string;
  env: Record<string, string | undefined>;
}

/** Git Bash sets MSYSTEM. A browser has no process, so the Deck's pages ask their server. */
export function quotingOf(host = (globalThis as { process?: Host }).process): Quoting {
  return host?.platform === 'win32' && !host.env.MSYSTEM ? 'windows' : 'posix';
}

export function shellQuote(word: string, quoting = quotingOf()): string {
  if (quoting === 'windows') return quoteForWindows(word);
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function quoteForWindows(word: string): string {
  // PowerShell reads a bare comma as a list, and a leading @ as a variable.
  if (/^(?!@)[\w@+=:./\\-]+$/.test(word)) return word;
  // No spelling of these suits both shells. PowerShell would act on them between double quotes.
  if (/[$`“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
  // A program reads the backslashes before a quote in pairs.
  return `"${word.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`;
}

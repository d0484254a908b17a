// PowerShell reads a bare `a,b` as a list. A package's launcher script then passes it on as two
// arguments, or as one with a space.

const NUMBER_OR_RANGE = /^-?\.?\d[\d.:-]*$/;

/** Puts back the commas of each `--vary`, where they can have meant nothing else. */
export function restoreCommas(args: string[], platform = process.platform): string[] {
  if (platform !== 'win32') return args;
  const restored: string[] = [];
  for (const arg of args) {
    const values = restored.at(-2) === '--vary' && restored.at(-1)?.split('=')[1]?.split(',');
    if (values && [...values, arg].every((it) => NUMBER_OR_RANGE.test(it))) {
      restored[restored.length - 1] += `,${arg}`;
    } else if (restored.at(-1) === '--vary' && /^[^=\s]+=[^,[{"]+$/.test(arg)) {
      // Nobody varies an option over one value.
      restored.push(arg.trim().replace(/ +/g, ','));
    } else restored.push(arg);
  }
  return restored;
}

/** Gives advice to add to a refusal, if the arguments look like a list that has lost its commas. */
export function lostCommasAdvice(args: string[], platform = process.platform): string {
  const isBare = (arg = '') => /^\w[\w.]*$/.test(arg);
  const isSuspect = (arg: string, at: number) =>
    /^(\w[\w.]*=)?[\w.]+( [\w.]+)+$/.test(arg) ||
    (/^[\w.]+=[^,]+$/.test(arg) && isBare(args[at + 1]));
  return platform === 'win32' && args.some(isSuspect)
    ? '\nPowerShell drops the commas of a list, unless it is in quotes: "party=A,B,C".'
    : '';
}

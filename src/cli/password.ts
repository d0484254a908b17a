// Errors repeat what was typed, so a queue's password must never reach the code that words them.
import { usageError } from '../errors.js';

const WITH_PASSWORD = /(redis|valkey)s?:\/\/.*(@|password=)/is;

/** Refuses an address with a password anywhere but after `--queue`, and splits `--queue=URL`. */
export function guardPassword(args: string[]): string[] {
  const split = args.flatMap((arg) => /^(--queue)=(.*)$/s.exec(arg)?.slice(1) ?? arg);
  if (split.some((arg, at) => WITH_PASSWORD.test(arg) && split[at - 1] !== '--queue')) {
    throw usageError(
      'A Redis address goes right after the flag --queue, and this one does not. It has a password, so it is not repeated here.',
    );
  }
  return split;
}

/** An error may still quote an address, as when another flag took `--queue` for its value. */
export function hidePassword(message: string): string {
  return message.replace(/(rediss?:\/\/)(?!\[user:)\S*@/gi, '$1…@');
}

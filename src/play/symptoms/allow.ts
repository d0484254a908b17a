// The adapter's `allow` lists the symptoms that are by design.
import { messagePattern, type SymptomKind } from '../../formats/symptom.js';

/** Says whether `allow` quiets a symptom. The subject is its path or its message. */
export function isAllowed(allow: readonly string[], kind: SymptomKind, subject = ''): boolean {
  return allow.some((line) => {
    if (!line.startsWith(`${kind}:`)) return line === kind;
    const pattern = line.slice(kind.length + 1);
    return kind === 'logged_error'
      ? matches(pattern, subject) || pattern === messagePattern(subject)
      : covers(pattern, subject);
  });
}

/** A pattern covers its own path, and all that lies under it. */
function covers(pattern: string, path: string): boolean {
  const keys = path.split('.');
  return pattern.split('.').every((step, at) => at < keys.length && matches(step, keys[at] ?? ''));
}

/** A `*` is any text. A regular expression with many of them would backtrack for too long. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...middle] = pattern.split('*');
  const last = middle.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : Infinity;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    at = found < 0 ? Infinity : found + part.length;
  }
  return at <= text.length - last.length && text.endsWith(last);
}

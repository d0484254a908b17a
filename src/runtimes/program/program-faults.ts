// Says why a program did not start, or why it ended before its run did.
import { fileError, type RunbackError } from '../../errors.js';
import { describeEmergency, type Limits } from '../../game/limits.js';
import { SessionFault } from '../../play/faults.js';
import type { LogEntry } from '../remote/protocol.js';
import { MAX_LINE_MB, type ProgramEnd, RUN_ROOT, type Source } from './program-link.js';

const SHOWN_CHARS = 200;
/** Programs print all sorts of things as error output, so only a line that calls itself an error is one. */
const ERROR_LINE = /(?:[Ee]rror|Exception|[Ff]atal|panic)(?::|\])|\b(?:ERROR|FATAL)\b/;
/** Addresses, times and process ids differ between two plays of one crash. */
const VARYING = /0x[\da-f]+|\d+(?::\d\d)+(?:[.,]\d+)?|\d{3,}/gi;
const BUFFERING =
  'It seems to buffer its output, so Runback may not have seen its last reports. Flush after each one, as fflush(stdout) does, or begin the command with "stdbuf", "-oL".';

/** A fault of a program's process. `advice` is shown with it, and may differ between two plays. */
export class ProgramFault extends SessionFault {
  readonly advice: string | undefined;

  constructor(kind: SessionFault['kind'], message: string, advice?: string) {
    super(kind, message);
    this.advice = advice || undefined;
  }
}

/** Shows the start of a line, with no character that a terminal would act on. */
export function showLine(text: string): string {
  return printable(text.length > SHOWN_CHARS ? `${text.slice(0, SHOWN_CHARS)}…` : text);
}

function printable(text: string): string {
  return text.replace(/\p{Cc}\[[\d;]*m/gu, '').replace(/(?!\t)\p{Cc}/gu, '\uFFFD');
}

export function logEntryOf(source: Source, text: string): LogEntry {
  if (source !== 'stderr') return { log: text };
  const isError = ERROR_LINE.test(text.slice(0, SHOWN_CHARS));
  return { log: text, level: 'error', error: isError ? { message: text, stack: '' } : undefined };
}

interface EndContext {
  limits: Pick<Limits, 'hangTimeoutS' | 'memoryMb'>;
  errorTail: string[];
  /** These finish the sentences "the program exited with code 1 ..." and "the program ... for 10 s". */
  wording: { exit: string; hang: string };
  /** This is the next step for a program that exits with code 0. */
  cleanExitAdvice?: string;
}

export function faultOfEnd(end: ProgramEnd, context: EndContext): ProgramFault {
  const { limits, errorTail, wording, cleanExitAdvice } = context;
  if (end.end === 'memory')
    return new ProgramFault('memory', `the program ${describeEmergency('memory', limits)}`);
  if (end.end === 'long_line') {
    const message = `the program wrote a line of over ${MAX_LINE_MB} MB, which is the limit. Write less in one line: ${showLine(end.start)}`;
    return new ProgramFault('error', message);
  }
  const mayHaveLost = end.seemsBuffered && (end.end === 'hang' || end.signal !== null);
  const advice = [
    ...(mayHaveLost ? [BUFFERING] : []),
    ...(cleanExitAdvice && end.end !== 'hang' && end.code === 0 ? [cleanExitAdvice] : []),
    ...(errorTail.length > 0 ? ['Its error output ends:'] : []),
    ...errorTail.map((line) => `    ${printable(line)}`),
  ].join('\n');
  if (end.end === 'hang') {
    const message = `the program ${wording.hang} for ${limits.hangTimeoutS} s (hangTimeoutS)`;
    return new ProgramFault('hang', message, advice);
  }
  const how = end.signal
    ? `was killed by ${end.signal}`
    : `exited with code ${end.code} ${wording.exit}`;
  const error = errorTail.findLast((line) => ERROR_LINE.test(line));
  const cause = error ? ` (${showLine(error.trim()).replace(VARYING, '#')})` : '';
  return new ProgramFault('exit', `the program ${how}${cause}`, advice);
}

export function cannotStart(
  command: string[],
  { failed, code, exists }: { failed: string; code?: string; exists?: boolean },
): RunbackError {
  const shown = command.map((it) => it.replaceAll(RUN_ROOT, '.'));
  const [program = ''] = shown;
  const isPath = /[\\/]/.test(program);
  const causes: Record<string, string> = {
    ENOENT: !isPath
      ? `${program} is not on PATH. ${exists ? `For the file beside the adapter, write "./${program}".` : 'Install it, or give its path.'}`
      : exists
        ? `the interpreter that ${program} names is missing. Check its #! line, which must not end in CRLF.`
        : `${program} does not exist. Check its path from the adapter's folder, and compile it first, as \`prepare\` in runback.config.ts can.`,
    EACCES: `${program} cannot be executed. Run \`chmod +x\` on it, or put its interpreter first in the command.`,
    E2BIG: 'its arguments or options are too long for this system. Pass less, or use `files`.',
  };
  return fileError(
    `The program does not start: ${causes[code ?? ''] ?? `${failed}.`}\nIts command: ${showLine(JSON.stringify(shown))}`,
  );
}

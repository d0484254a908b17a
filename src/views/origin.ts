// Says what tells a run, plan, comparison or sweep from others of its scenario.
import { isForeign } from '../formats/imported.js';
import type { BuildStanding, Origin, OriginContext } from '../formats/origin.js';
import type { Options } from '../game/contract.js';
import { DEFAULT_LIMITS, type Limits } from '../game/limits.js';
import { localMinute, optionWords } from './format-value.js';

interface Played {
  build?: string;
  options?: Options;
  limits?: Partial<Limits>;
  origin?: Partial<Origin>;
  imported?: { from: string; scenarios?: string[] } | boolean;
}

/** Every stored or live run, plan, comparison and sweep fits this. */
export interface HasOrigin extends Played {
  id: string;
  planId?: string | null;
  sweepId?: string;
  a?: Played & { planId?: string };
  b?: Played & { planId?: string };
}

export interface OriginPart {
  text: string;
  /** The text goes on with this id. */
  of?: { kind: 'run' | 'plan' | 'comparison' | 'sweep' | 'exploration'; id: string };
}

export interface OriginView {
  parts: OriginPart[];
  /** This is all the parts on one line. */
  text: string;
}

/** With no `context`, a build goes by its hash alone, which stays true in a file that is kept. */
export function originOf(entry: HasOrigin, context?: OriginContext): OriginView {
  const { a, b } = entry;
  const parts = a && b ? sideParts(a, b, context) : ownParts(entry, context);
  const text = parts.map(({ text, of }) => (of ? `${text} ${of.id}` : text)).join(' · ');
  return { parts, text };
}

function buildName(hash: string, standing?: BuildStanding): string {
  const short = hash.slice(0, 7);
  if (standing?.today) return "today's build";
  if (standing?.revision) return `revision ${standing.revision.slice(0, 7)}`;
  if (!standing) return `build ${short}`;
  if (!standing.builtAt) return `build ${short} (not kept here)`;
  const older = standing.today === false ? 'older ' : '';
  return `${older}build ${short} of ${localMinute(standing.builtAt)}`;
}

function ownParts(entry: HasOrigin, context?: OriginContext): OriginPart[] {
  const { id, planId } = entry;
  const whole = context && Object.hasOwn(context.partOf, id) ? context.partOf[id] : undefined;
  const origin = entry.origin ?? whole?.origin;
  const { repeats, side, cell } = origin ?? {};
  const sweep = cell?.sweep ?? entry.sweepId;
  const words = [codeOf(entry, context), settingsOf({ ...entry, origin }, cell?.values)];
  const parts: (OriginPart | false | '' | null | undefined)[] = [
    ...words.map((text) => text !== '' && { text }),
    sweep && {
      text: cell ? `cell ${optionWords(cell.values)} of sweep` : 'a cell of sweep',
      of: { kind: 'sweep', id: sweep },
    },
    planId &&
      (side || whole?.kind === 'comparison'
        ? {
            text: `${side ? `side ${side} of` : 'in'} comparison`,
            of: { kind: 'comparison', id: planId },
          }
        : whole?.kind === 'exploration'
          ? { text: 'found by exploration', of: { kind: 'exploration', id: planId } }
          : { text: 'in', of: { kind: 'plan', id: planId } }),
    repeats && {
      text: `${repeats.how === 'retry' ? 'retry of' : 'repeats'} ${repeats.kind}`,
      of: { kind: repeats.kind, id: repeats.id },
    },
  ];
  return parts.filter((part): part is OriginPart => Boolean(part));
}

function sideParts(...[a, b, context]: [Played, Played, OriginContext?]): OriginPart[] {
  return [a, b].map((side: NonNullable<HasOrigin['a']>, at) => {
    // A value at its default is named too where the other side has another.
    const unlike = differing(valuesOf(side), valuesOf(at === 0 ? b : a));
    const origin = side.origin?.changed && { changed: { ...side.origin.changed, ...unlike } };
    const words = [codeOf(side, context), settingsOf({ ...side, origin }), side.planId && 'plan'];
    return {
      text: `${at === 0 ? 'A' : 'B'}: ${words.filter(Boolean).join(', ')}`,
      ...(side.planId && { of: { kind: 'plan', id: side.planId } }),
    };
  });
}

function codeOf(played: Played, context?: OriginContext): string {
  const { build, imported } = played;
  const from = typeof imported === 'object' ? imported.from : 'another harness';
  if (isForeign({ imported })) return `imported from ${from}`;
  const name = build ? buildName(build, context?.builds[build]) : '';
  return imported ? `imported, ${name}` : name;
}

/** `shown` are the values that another part names already. */
function settingsOf({ origin, options, limits, imported }: Played, shown: Options = {}): string {
  if (origin?.changed) return optionWords(differing(origin.changed, shown));
  if (isForeign({ imported })) return optionWords(options ?? {});
  const all = optionWords({ ...options, ...differing({ ...limits }, { ...DEFAULT_LIMITS }) });
  return all ? `${all} (defaults not recorded)` : 'defaults not recorded';
}

const valuesOf = ({ options, limits }: Played): Options => ({ ...options, ...limits });

function differing(values: Options, others: Options): Options {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(others[name]);
  return Object.fromEntries(Object.entries(values).filter(differs));
}

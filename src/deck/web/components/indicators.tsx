import { isFault } from '../../../formats/run-record.js';
import type { Interval } from '../../../stats/wilson.js';
import { percent } from '../../../views/format-value.js';

const TONES: Record<string, string> = {
  success: 'good',
  better: 'good',
  pass: 'good',
  worse: 'bad',
  fail: 'bad',
  running: 'accent',
  completed: 'plain',
  aborted: 'plain',
  equivalent: 'plain',
  draw: 'plain',
};

/** A tone is both a CSS variable, such as `--good`, and a badge's class. */
export const toneOf = (word: string) =>
  Object.hasOwn(TONES, word) ? (TONES[word] as string) : isFault(word) ? 'bad' : 'warn';

export function Badge({ word, tone = toneOf(word) }: { word: string; tone?: string }) {
  return <span class={`badge ${tone}`}>{word}</span>;
}

/** `share` is from 0 to 1, and `tone` names a colour. */
export function Meter(props: { share: number; label: string; tone?: string }) {
  const { share, label, tone = 'accent' } = props;
  const text = `${label}: ${percent(share)}`;
  return (
    <span class="meter" role="img" aria-label={text} title={text}>
      <i
        style={{
          width: `${100 * Math.max(0, Math.min(1, share))}%`,
          background: `var(--${tone}, var(--accent))`,
        }}
      />
    </span>
  );
}

/** The scale is 0 to 1 for a rate, and -1 to 1 for a `signed` difference. */
export function IntervalBar({
  interval,
  estimate,
  signed,
}: {
  interval: Interval;
  estimate: number | null;
  signed?: boolean;
}) {
  const at = (value: number) => 100 * (signed ? (value + 1) / 2 : value);
  const [low, high] = interval;
  return (
    <span
      class={signed ? 'interval signed' : 'interval'}
      role="img"
      aria-label={`${percent(low)} to ${percent(high)}`}
    >
      <i style={{ left: `${at(low)}%`, width: `${at(high) - at(low)}%` }} />
      {estimate !== null && <b style={{ left: `${at(estimate)}%` }} />}
    </span>
  );
}

/** A bar that is named like a CSS variable of ours, such as `health`, takes that colour. */
export function AgentBars({ bars = {} }: { bars?: Record<string, number> }) {
  return (
    <>
      {Object.entries(bars).map(([name, share]) => (
        <Meter
          key={name}
          label={name}
          share={share}
          tone={/^[a-z]+$/.test(name) ? name : 'accent'}
        />
      ))}
    </>
  );
}

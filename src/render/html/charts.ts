// Positions are percentages, so that a chart fills any width while its text keeps its size.
import { html } from 'hono/html';
import { isNumeric } from '../../formats/measure.js';
import type { Interval } from '../../stats/wilson.js';
import { amount } from '../../views/measure-wording.js';
import type { Bin, Gauge, Trace } from '../../views/result-view.js';
import type { Tone } from '../../views/status.js';

const at = (share: number) => `${(100 * share).toFixed(2)}%`;
const REACHES = [0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1];
const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

/** Returns a scale around zero, with round ends, that has room for `needed`. */
function around(needed: number, numeric = false) {
  const unit = numeric && needed > 0 ? 10 ** Math.ceil(Math.log10(needed)) : 1;
  const reach = unit * (REACHES.find((it) => it * unit >= needed) ?? 1);
  return {
    tickLabel: (tick: number) =>
      (tick > 0 ? '+' : '') + amount(numeric ? tick : Math.round(100 * tick)),
    place: (value: number) => Math.min(1, Math.max(0, (value + reach) / (2 * reach))),
    ticks: QUARTERS.map((share) => (2 * share - 1) * reach),
  };
}

export function drawGauge(
  { value, interval, margin, numeric, text, range, caption }: Gauge,
  tone: Tone,
) {
  const [low, high] = interval;
  const { place, ticks, tickLabel } =
    margin === undefined
      ? {
          place: (share: number) => share,
          ticks: QUARTERS,
          tickLabel: (tick: number) => `${100 * tick}%`,
        }
      : around(1.1 * Math.max(-low, high, margin), numeric);
  const band =
    margin !== undefined &&
    html`<rect class="margin" x="${at(place(-margin))}" width="${at(place(margin) - place(-margin))}" y="24" height="40"/>
<line class="zero" x1="50%" x2="50%" y1="24" y2="64"/>`;
  const axis = ticks.map((tick) => {
    const x = at(place(tick));
    const label = tickLabel(tick);
    return html`<line class="grid" x1="${x}" x2="${x}" y1="24" y2="64"/><text x="${x}" y="82">${label}</text>`;
  });
  const x = at(place(value));
  return html`<figure class="${margin === undefined ? 'plain' : tone}">
<svg height="88" role="img" aria-label="${text}, interval ${range}">${axis}${band}
<line class="interval" x1="${at(place(low))}" x2="${at(place(high))}" y1="44" y2="44" stroke-width="14"/>
<circle cx="${x}" cy="44" r="7"/><text class="value" x="${x}" y="15">${text}</text></svg>
<figcaption>${caption}</figcaption></figure>`;
}

export function drawTrace({ points: looks, margin, label, measure }: Trace, tone: Tone) {
  const last = looks.at(-1)?.pairs ?? 1;
  // The first intervals are very wide, and would squeeze the rest flat.
  const later = looks.filter(({ pairs }) => pairs >= last / 5);
  const { place, ticks, tickLabel } = around(
    Math.max(margin, ...later.flatMap((it) => it.interval.map(Math.abs))),
    isNumeric(measure),
  );
  const down = (value: number) => 1 - place(value);
  const edge = (end: 0 | 1) =>
    looks.map(
      ({ pairs, interval }) => `${(pairs / last).toFixed(4)},${down(interval[end]).toFixed(4)}`,
    );
  const rules = ticks.map((tick) => {
    const y = at(down(tick));
    return html`<line class="${tick === 0 ? 'zero' : 'grid'}" x2="100%" y1="${y}" y2="${y}"/><text class="side" x="-8" y="${y}" dy="4">${tickLabel(tick)}</text>`;
  });
  const marks = [...new Set(QUARTERS.map((share) => Math.round(share * last)))].map(
    (pairs) => html`<text x="${at(pairs / last)}" y="100%" dy="18">${pairs}</text>`,
  );
  return html`<figure class="trace ${tone}"><svg height="200" role="img" aria-label="${label}">
<rect class="margin" width="100%" y="${at(down(margin))}" height="${at(down(-margin) - down(margin))}"/>${rules}${marks}
<svg viewBox="0 0 1 1" preserveAspectRatio="none"><polygon points="${[...edge(1), ...edge(0).reverse()].join(' ')}"/></svg>
<text x="50%" y="100%" dy="36">pairs</text></svg></figure>`;
}

export function drawBar(share: number, tone: Tone) {
  return html`<svg class="${tone}" height="10" aria-hidden="true"><rect class="track" width="100%" height="10" rx="3"/><rect width="${at(share)}" height="10" rx="3"/></svg>`;
}

export function drawRange(value: number, [low, high]: Interval) {
  return html`<svg class="plain" height="14" aria-hidden="true"><line class="grid" x2="100%" y1="7" y2="7"/><line class="interval" x1="${at(low)}" x2="${at(high)}" y1="7" y2="7" stroke-width="8"/><circle cx="${at(value)}" cy="7" r="5"/></svg>`;
}

export function drawHistogram(bins: Bin[]) {
  const slot = 1 / bins.length;
  const width = Math.min(0.88 * slot, 0.12);
  const bars = bins.map(({ height: share, label }, bin) => {
    const height = Math.max(share, 0.05);
    return (
      share > 0 &&
      html`<rect x="${at((bin + 0.5) * slot - width / 2)}" width="${at(width)}" y="${at(1 - height)}" height="${at(height)}"><title>${label}</title></rect>`
    );
  });
  return html`<svg class="plain" height="36" role="img" aria-label="Histogram"><line class="grid" x2="100%" y1="100%" y2="100%"/>${bars}</svg>`;
}

// `html` escapes every value that is not itself a template.
import { html, raw } from 'hono/html';
import { VERSION } from '../../version.js';
import type {
  OutlineCell,
  OutlineTable,
  ReportOutline,
  Section,
  Tone,
} from '../outline/outline.js';
import { drawBar, drawGauge, drawHistogram, drawRange, drawTrace } from './charts.js';
import { STYLE } from './style.js';

export function drawPage(outline: ReportOutline): string {
  const { title, status, lead, cautions, gauge, sections, facts } = outline;
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}: ${status.text} · Runback</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
<header class="${status.tone}">
<h1>${drawContent({ kind: 'tag', ...status })} ${title}</h1>
<p class="lead">${lead}</p>
${cautions.map((caution) => html`<p class="caution">${caution}</p>`)}
${gauge && drawGauge(gauge, status.tone)}
<dl>${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
</header>
${sections.map((section) => drawSection(section, status.tone))}
<footer>Runback ${VERSION}</footer>
</main>
</body>
</html>
`);
}

function drawSection({ title, note, table, trace }: Section, tone: Tone) {
  return html`<section>
<h2>${title}</h2>
${note && html`<p class="note">${note}</p>`}
${trace && drawTrace(trace, tone)}${table && drawTable(table)}
</section>
`;
}

function drawTable({ head, right, rows, more = 0 }: OutlineTable) {
  const align = (column: number) => (right.includes(column) ? 'right' : '');
  const drawCell = (entry: OutlineCell, column: number) => {
    if (typeof entry === 'string') return html`<td class="text ${align(column)}">${entry}</td>`;
    if (entry.kind === 'tag') return html`<td>${drawContent(entry)}</td>`;
    const heat = entry.kind === 'heat' && html` style="--share: ${entry.share.toFixed(3)}"`;
    return html`<td class="${entry.kind} ${align(column)}"${heat}>${drawContent(entry)}</td>`;
  };
  return html`<div class="scroll"><table>
<thead><tr>${head.map((name, column) => html`<th class="${align(column)}">${name}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(drawCell)}</tr>\n`)}</tbody>
</table></div>
${more > 0 && html`<p class="note">${more} more not shown.</p>`}`;
}

function drawContent(entry: Exclude<OutlineCell, string>) {
  switch (entry.kind) {
    case 'tag':
      return html`<span class="tag ${entry.tone}">${entry.text}</span>`;
    case 'command':
      // A line may break between words, but not at the dashes of a flag.
      return html`<code>${entry.text.split(' ').map((word, index) => html`${index > 0 && ' '}<span>${word}</span>`)}</code>`;
    case 'heat':
      return entry.text;
    case 'bar':
      return drawBar(entry.share, entry.tone);
    case 'range':
      return drawRange(entry.value, entry.interval);
    case 'histogram':
      return drawHistogram(entry.distribution);
  }
}

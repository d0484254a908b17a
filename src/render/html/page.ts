// `html` escapes every value that is not itself a template.
import { html, raw } from 'hono/html';
import { VERSION } from '../../version.js';
import {
  type Cell,
  type Grid,
  isChart,
  isLong,
  type MapDrawing,
  type Part,
  type Picture,
  partsOf,
  type Remark,
  type ResultView,
  type Section,
  type Table,
  widthOf,
} from '../../views/result-view.js';
import type { Tone } from '../../views/status.js';
import type { Commands } from '../text.js';
import { drawBar, drawGauge, drawHistogram, drawRange, drawTrace } from './charts.js';
import { STYLE } from './style.js';

/** A table that the terminal cuts short is cut on the page too, at this many rows. */
const FIRST_ROWS = 50;

export function drawPage(view: ResultView, command: Commands): string {
  const views = [view, ...(view.parts ?? [])];
  const hasPictures = views.some(({ sections }) => sections.some((it) => it.pictures));
  return String(html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; ${hasPictures && html`img-src data:; `}style-src 'unsafe-inline'">
<title>${view.title}: ${view.status.text} · Runback</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<main>
${views.map((it) => drawResult(it, command))}
<footer>Runback ${VERSION}</footer>
</main>
</body>
</html>
`);
}

function drawResult(view: ResultView, command: Commands) {
  const { title, status, progress, warnings, origin, gauge, steps, facts } = view;
  return html`<header class="${status.tone}">
<h1>${drawPart({ kind: 'tag', ...status }, command)} ${title}</h1>
<p class="lead">${view.headline}</p>
${view.details.map((detail) => html`<p class="detail">${detail}</p>`)}
${origin && html`<p class="origin">${origin.text}</p>`}
${progress && html`<p class="caution">${drawRemark(progress, command)}</p>`}
${warnings.map(({ code, message }) => html`<p class="caution">Warning (${code}): ${message}</p>`)}
${gauge && drawGauge(gauge, status.tone)}
${facts.length > 0 && html`<dl>${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`}
</header>
${view.sections.map((section) => drawSection(section, status.tone, command))}
${steps.length > 0 && html`<section><h2>What next</h2>${steps.map((step) => html`<p class="step">${drawRemark(step, command)}</p>\n`)}</section>`}
`;
}

function drawRemark({ text, words }: Remark, command: Commands) {
  return html`${text}${words && html`: ${drawPart({ kind: 'command', words }, command)}`}`;
}

function drawSection(section: Section, tone: Tone, command: Commands) {
  const { title, note, code, table, grid, trace, pictures, maps } = section;
  return html`<section>
<h2>${title}</h2>
${note && html`<p class="note">${note}${code && html` <code>${code}</code>`}</p>`}
${trace && drawTrace(trace, tone)}${grid && drawGrid(grid, command)}${table && drawTable(table, command)}${maps && html`<div class="pictures">${maps.map(drawMap)}</div>`}${pictures && html`<div class="pictures">${pictures.map((it) => drawPicture(it, command))}</div>`}
</section>
`;
}

function drawPicture({ jpeg, text, caption }: Picture, command: Commands) {
  const image = jpeg
    ? html`<img src="data:image/jpeg;base64,${jpeg}" alt="${text}">`
    : html`<p class="note">${text}</p>`;
  return html`<figure>${image}<figcaption>${drawCell(caption, command)}</figcaption></figure>\n`;
}

function drawMap({ title, width, height, layers }: MapDrawing) {
  const paths = layers.map(({ color, path }) => html`<path d="${path}" fill="${color}"/>`);
  const legend = layers.map(
    ({ color, label }) => html` <span style="color: ${color}">■</span> ${label}`,
  );
  return html`<figure><svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${title}" shape-rendering="crispEdges" style="max-height: 420px">${paths}</svg><figcaption>${title}:${legend}</figcaption></figure>\n`;
}

function drawGrid({ columns, rows }: Grid, command: Commands) {
  return rows.map(({ label, tiles }) => {
    const drawn = tiles.map(({ text, share, note, tags }, at) => {
      const heat = share !== undefined && html` style="--share: ${share.toFixed(3)}"`;
      return html`<div class="tile"${heat}><small>${columns[at]}</small> <b>${text}</b> ${note && html`<small>(${note})</small>`} ${drawCell(tags, command)}</div>\n`;
    });
    return html`${label && html`<h3>${label}</h3>`}<div class="tiles">${drawn}</div>`;
  });
}

function drawTable(table: Table, command: Commands) {
  const { columns, first, more = 0 } = table;
  const rows = table.rows.slice(0, first && FIRST_ROWS);
  const hidden = more + table.rows.length - rows.length;
  const drawData = (cell: Cell, at: number) => {
    const { head, figure } = columns[at] ?? {};
    const kind = figure ? 'figure' : isChart(cell) ? 'chart' : isLong(cell) ? 'long' : '';
    return html`<td class="${kind}"${figure && html` data-head="${head}"`}>${drawCell(cell, command)}</td>`;
  };
  return html`<div class="fit" style="--characters: ${widthOf(table)}"><table>
<thead><tr>${columns.map(({ head, figure }) => html`<th class="${figure && 'figure'}">${head}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map(drawData)}</tr>\n`)}</tbody>
</table></div>
${hidden > 0 && html`<p class="note">${hidden} more not shown.</p>`}`;
}

function drawCell(cell: Cell, command: Commands) {
  return partsOf(cell).map((part, at) => html`${at > 0 && ' '}${drawPart(part, command)}`);
}

function drawPart(part: Part, command: Commands) {
  if (typeof part === 'string') return part;
  switch (part.kind) {
    case 'tag':
      return html`<span class="tag ${part.tone}">${part.text}</span>`;
    case 'text':
      return part.muted ? html`<span class="muted">${part.text}</span>` : part.text;
    case 'aside':
      return html`<small>${part.text}</small>`;
    case 'count':
      return part.text;
    case 'command': {
      // A line may break between words, but not at the dashes of a flag.
      const words = command(...part.words).split(' ');
      return html`<code>${words.map((word, at) => html`${at > 0 && ' '}<span>${word}</span>`)}</code>`;
    }
    case 'bar':
      return drawBar(part.share, part.tone);
    case 'range':
      return drawRange(part.value, part.interval);
    case 'histogram':
      return drawHistogram(part.bins);
  }
}

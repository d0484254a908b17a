export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1a2030; --soft: #5b6475;
  --rule: #e1e4ea; --plain: #3561d1; --good: #15773f; --bad: #c22b35; --warn: #955c00; }
@media screen and (prefers-color-scheme: dark) {
  :root { --page: #11141a; --card: #1a1f28; --ink: #e6e9ef; --soft: #9ba5b6;
    --rule: #2e3542; --plain: #7da2fa; --good: #55c987; --bad: #fa8085; --warn: #e6b04f; }
}
* { box-sizing: border-box; print-color-adjust: exact; }
.plain { --tone: var(--plain); } .good { --tone: var(--good); }
.bad { --tone: var(--bad); } .warn { --tone: var(--warn); }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; }
main { max-width: 980px; margin: auto; padding: 32px 16px; }
header, section { margin-bottom: 16px; padding: 20px 24px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 10px; }
header { border-top: 4px solid var(--tone); }
h1, h2, p, figure, dl, dd { margin: 0; overflow-wrap: anywhere; }
h1 { font-size: 16px; color: var(--soft); font-weight: 600; }
h1 .tag { margin-right: 8px; font-size: 14px; }
h2 { font-size: 16px; break-after: avoid; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 16px; margin-top: 12px; }
.pictures img { max-width: 100%; border: 1px solid var(--rule); } .pictures small { display: block; }
.lead { margin-top: 12px; font-size: 23px; line-height: 1.3; font-weight: 600; }
.caution { margin-top: 12px; padding: 6px 12px; border-left: 3px solid var(--warn);
  background: color-mix(in srgb, var(--warn) 10%, transparent); }
.note, figcaption, dt, footer { color: var(--soft); font-size: 13px; }
footer, figcaption { text-align: center; }
dl { display: flex; flex-wrap: wrap; gap: 8px 32px; margin-top: 18px; padding-top: 14px;
  border-top: 1px solid var(--rule); font-size: 14px; }
.tag { padding: 2px 9px; border-radius: 99px; color: var(--tone); font-size: 13px; font-weight: 600;
  display: inline-block; background: color-mix(in srgb, var(--tone) 12%, transparent); }
code { font: 12px/1.5 ui-monospace, monospace; user-select: all; } code span { display: inline-block; overflow-wrap: anywhere; }
.muted, small { color: var(--soft); } small { display: block; font-size: 13px; }
.detail, .origin { margin-top: 8px; } .origin { color: var(--soft); font-size: 14px; }
.step + .step { margin-top: 10px; } h2 + .step { margin-top: 8px; }
p > code { display: block; white-space: pre-wrap; overflow-wrap: anywhere; margin-top: 4px; padding: 8px 10px; border-radius: 6px; background: var(--page); }
/* A table's holder has the width that the table needs as its font size, which makes that 1em below. */
.fit { margin-top: 8px; container-type: inline-size; font-size: calc(var(--characters) * 8px); }
table { width: 100%; border-collapse: collapse; font-size: 15px; font-variant-numeric: tabular-nums; }
th { color: var(--soft); font-size: 12px; font-weight: 600; }
th, td { padding: 6px 10px; text-align: left; }
td { border-top: 1px solid var(--rule); overflow-wrap: break-word; }
td.long { overflow-wrap: anywhere; min-width: 8em; }
tr > :first-child { padding-left: 0; }
.figure { text-align: right; } td.figure { white-space: nowrap; }
td.chart { width: 24%; min-width: 80px; } tr:has(.long, :nth-child(7)) .chart { width: 12%; }
@container (width < 1em) {
  thead, td:empty { display: none; } table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 12px; padding: 8px 0; border-top: 1px solid var(--rule); }
  td, td.long { min-width: 0; padding: 0; border: 0; }
  td[data-head]::before { content: attr(data-head) " "; color: var(--soft); font-size: 12px; }
  td.chart, tr:has(.long, :nth-child(7)) .chart { flex: 1 0 100%; order: 1; }
}
h3 { margin: 12px 0 0; font-size: 13px; overflow-wrap: anywhere; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 4px; margin: 4px 0 8px; }
.tile { display: grid; place-content: center; justify-items: center; gap: 2px; padding: 8px 4px; text-align: center;
  border: 1px dashed var(--soft); border-radius: 6px; overflow-wrap: anywhere; }
.tile[style] { border-color: transparent; background: color-mix(in srgb, var(--plain) calc(4% + var(--share) * 40%), transparent); }
.tile small { color: inherit; } .tile b { font-size: 17px; } .tile .tag { background: var(--card); }
figure { margin: 20px 18px 0; } .trace { margin: 22px 14px 40px 40px; }
svg { display: block; width: 100%; overflow: visible; fill: var(--tone); }
text { fill: var(--soft); font-size: 12px; text-anchor: middle; }
text.side { text-anchor: end; } text.value { fill: var(--ink); font-size: 15px; font-weight: 700; }
.grid { stroke: var(--rule); } .zero { stroke: var(--soft); } .track { fill: var(--rule); }
.margin { fill: var(--soft); opacity: .16; } .interval { stroke: var(--tone); opacity: .4; }
circle { stroke: var(--card); stroke-width: 2; }
polygon { fill-opacity: .22; stroke: var(--tone); stroke-width: 1.5; vector-effect: non-scaling-stroke; }
@media (max-width: 600px) { header, section { padding: 14px; } .lead { font-size: 19px; } }
@media print {
  body { background: none; font-size: 12px; } main { padding: 0; }
  header, section, tr { break-inside: avoid; }
}
`;

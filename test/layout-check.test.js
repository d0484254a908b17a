import { expect } from 'vitest';
import { browserTest, openPage } from './support/browser.js';
import { expectLayout, layoutFaults } from './support/layout.js';

const CUT = 'width: 30px; white-space: nowrap; overflow';
const table = (style) =>
  `<table style="table-layout: fixed; width: 100%"><tr>
    <td style="width: 10%; white-space: nowrap; ${style}">a long reason</td><td>mines</td>
  </tr></table>`;

browserTest('the layout check names each kind of fault, and passes a sound page', async () => {
  const page = await openPage();
  const faultsOf = async (html) => {
    await page.setContent(`<!doctype html><body style="font: 16px monospace">${html}`);
    return layoutFaults(page);
  };
  expect(await faultsOf('<main><p class="wide" style="width: 500px">x</p></main>')).toEqual([
    'At 390 px, the page scrolls sideways, to 508 px: main > p.wide "x"',
  ]);
  await expect(expectLayout(page)).rejects.toThrow();
  expect(await faultsOf(table(''))).toEqual(
    [390, 760].map((width) => expect.stringMatching(`${width} px.*reason" overlaps .*td "mines"`)),
  );
  const cut = await faultsOf(`
    <p style="${CUT}: hidden">100.0%</p>
    <p style="${CUT}: hidden; text-overflow: ellipsis">rate 66.7%</p>
    <div style="${CUT}: auto"><b>12,345</b></div>
    <p style="height: 4px; overflow: hidden">17</p>
    <svg width="30" height="30"><text x="20" y="20">250</text></svg>
    <input style="width: 20px" value="98765">`);
  expect(cut.filter((fault) => fault.startsWith('At 760 px'))).toEqual(
    ['100.0%', '66.7%', '12,345', '17', '250', '98765'].map((it) => expect.stringContaining(it)),
  );
  const sound = `${table('overflow: hidden')}
    <p style="${CUT}: hidden">7 long words</p>
    <div style="height: 20px; overflow: auto">1<br>2<br>3</div>
    <details><summary>More</summary><p style="${CUT}: hidden">100.0%</p></details>`;
  expect(await faultsOf(sound)).toEqual([]);
});

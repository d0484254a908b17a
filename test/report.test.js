import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { report } from '../dist/node.js';
import { drawMarkdown } from '../src/render/markdown.ts';
import { browserTest, openPage } from './support/browser.js';
import { game, project } from './support/project.js';
import { check } from './support/seeded.js';

const MARKUP =
  '=SUM(A;B) <script>x</script><img src=x> ![i](u) [l](u) **b** _e_ `c` a|b\\|c &amp; "q" ]]> @team #one www.a.test https://a.test a@b.test';
const HOSTILE = `${MARKUP}\x1b[m\x00\x9b\uffff\n</details>\n# heading`;

/** It wins where the seed is a multiple of `every`. Seed 5 crashes. */
const SOURCE = game(
  `name: ${JSON.stringify(MARKUP)},
  scenarios: { cave: { milestones: [TEXT] } },
  options: z.object({ every: z.number().default(2), note: z.string().default(TEXT) }),
  create: ({ seed, options }) => ({ seed, every: options.every, count: 0 }),
  tick: (world, _, { emit }) => {
    if (world.seed === 5) throw new Error(TEXT);
    if (++world.count === 2) emit('milestone', { name: TEXT });
  },
  status: ({ seed, every, count }) =>
    count < 3 ? {} : seed % every === 0 ? { outcome: 'won' } : { outcome: 'lost', reason: ' ' + TEXT },
  metrics: ({ seed }) => ({ debt: -seed, [TEXT]: 1 }),`,
  `import * as z from 'zod'; const TEXT = ${JSON.stringify(HOSTILE)};`,
);

/** The last result in each format, with the two that machines read parsed back. */
async function reports({ dir }) {
  const all = {};
  for (const format of ['html', 'markdown', 'junit', 'csv']) {
    all[format] = (await report({ cwd: dir, id: 'last', format })).text;
    expect(all[format]).not.toMatch(/(?![\n\t])\p{Cc}/u);
  }
  expect(XMLValidator.validate(all.junit)).toBe(true);
  expect(all.junit).not.toContain('\uffff');
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    isArray: (name) => name === 'testcase',
  });
  for (const field of parse(all.csv).flat()) expect(field).not.toMatch(/^\s*([=+@]|-\D)/);
  const { testsuite: suite } = parser.parse(all.junit).testsuites;
  return { ...all, suite, rows: parse(all.csv, { columns: true }) };
}

const resultOf = (it) => ['failure', 'error', 'skipped'].find((kind) => kind in it) ?? 'passed';

/** Both documents show the game's text, and hold no element that it made. Ends on the page. */
async function expectInert(page, { html, markdown, junit }) {
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  const parseError = (xml) =>
    new DOMParser().parseFromString(xml, 'text/xml').querySelector('parsererror')?.textContent;
  expect(await page.evaluate(parseError, junit)).toBeUndefined();
  expect(markdown).not.toMatch(/(?<!&)[@#]\w/);
  for (const source of [marked.parse(markdown), html]) {
    await page.setContent(source);
    expect(await page.locator('script, img, a, em').count()).toBe(0);
    expect((await page.textContent('body')).replaceAll('\u2060', '')).toContain(MARKUP);
  }
  expect(requests).toEqual([]);
}

browserTest('a plan, in each format', async () => {
  const folder = project(SOURCE);
  await folder.run('plan start total=6 seed=1 concurrent=1 --require rate>=0.9 --require debt<=0');
  const all = await reports(folder);

  expect(all.rows.map((row) => [row.seed, row.verdict, row['metric.debt']])).toEqual(
    ['lost', 'success', 'lost', 'success', 'crashed', 'success'].map((verdict, index) => [
      `${index + 1}`,
      verdict,
      `-${index + 1}`,
    ]),
  );
  expect(all.rows[0].reason).toContain(`'${MARKUP}\\x1b[m`);

  expect(all.suite).toMatchObject({ tests: '8', failures: '3', errors: '1', skipped: '0' });
  expect(Object.fromEntries(all.suite.testcase.map((it) => [it.name, resultOf(it)]))).toEqual({
    'gate rate>=0.9': 'failure',
    'gate debt<=0': 'passed',
    'seed 1': 'failure',
    'seed 2': 'passed',
    'seed 3': 'failure',
    'seed 4': 'passed',
    'seed 5': 'error',
    'seed 6': 'passed',
  });
  expect(all.suite.testcase[2].failure['#text']).toContain(MARKUP);

  expect(all.markdown).toMatch(/^### ❌ Runback: 1 gate missed, 1 fault .*\n\n\*\*3 of 6 runs/);
  const page = await openPage();
  await expectInert(page, all);
  expect(await page.getAttribute('header svg', 'aria-label')).toBe(
    '50.0%, interval 18.8% to 81.2%',
  );
  expect(await page.locator('tr:has-text("debt") .chart title').allTextContents()).toEqual(
    [-6, -5, -4, -3, -2, -1].map((value) => `${value}: 1 run`),
  );

  expect(await folder.run('report last')).toMatchObject({ code: 0, stdout: all.markdown });
  expect((await folder.run('report last --format csv')).stdout).toBe(all.csv);
  await folder.run('report last --out new/Report.HTML');
  expect(folder.read('new/Report.HTML')).toBe(all.html);

  const [{ id, planId }] = folder.records();
  const refusal = await folder.run(`report ${id}`);
  expect(refusal).toMatchObject({ code: 2, stdout: '' });
  expect(refusal.stderr).toContain(`runback report ${planId}`);
  const asking = (options) => expect(report({ cwd: folder.dir, id: 'last', ...options })).rejects;
  await asking({ format: 'htlm' }).toThrow('Did you mean "html"?');
  await asking({ out: 'new' }).toMatchObject({ kind: 'file' });
  await asking({ out: '.runback/runs.jsonl' }).toMatchObject({ kind: 'usage' });
  expect(folder.records()).toHaveLength(6);
});

browserTest('a comparison', async () => {
  const folder = project(SOURCE);
  const { json } = await folder.json('compare total=40 seed=1 concurrent=1 base.every=1 every=3');
  expect(json).toMatchObject({ verdict: 'worse', regressions: [], faults: 1 });
  const all = await reports(folder);

  const seeds = Array.from({ length: json.pairs }, (_, index) => index + 1);
  expect(all.rows.map((row) => [Number(row.seed), row.change])).toEqual(
    seeds.map((seed) => [seed, seed % 3 === 0 || seed === 5 ? 'same' : 'broke']),
  );
  expect(all.rows[0]).toMatchObject({ 'a.id': json.broke[0].a.id, 'b.id': json.broke[0].b.id });
  expect(all.suite.testcase.map(resultOf)).toEqual(['failure', 'error']);
  expect(all.markdown).toContain(`\`runback diff ${json.broke[0].a.id} ${json.broke[0].b.id}\``);

  const page = await openPage();
  await expectInert(page, all);
  const [interval, zero] = ['.interval', '.zero'].map((part) => page.locator(`header ${part}`));
  expect(Number.parseFloat(await interval.getAttribute('x2'))).toBeLessThan(
    Number.parseFloat(await zero.getAttribute('x1')),
  );
  const corners = (await page.getAttribute('.trace polygon', 'points')).split(' ');
  expect(corners).toHaveLength(2 * json.trace.length);
});

browserTest('a sweep, and two of its plans compared', async () => {
  const folder = project(SOURCE);
  const { json } = await folder.json(
    'sweep total=4 seed=1 concurrent=1 --vary every=1,2 --vary note=a,=b',
  );
  const all = await reports(folder);
  expect(all.rows.map((row) => [row['option.every'], row['option.note'], row.rate])).toEqual([
    ['1', 'a', '1'],
    ['1', "'=b", '1'],
    ['2', 'a', '0.5'],
    ['2', "'=b", '0.5'],
  ]);
  expect(all.suite.testcase.map(resultOf)).toEqual(Array(4).fill('passed'));
  const page = await openPage();
  await expectInert(page, all);
  expect(await page.locator('.tile b').allTextContents()).toEqual([
    '100.0%',
    '100.0%',
    '50.0%',
    '50.0%',
  ]);

  await folder.run(`compare --plans ${json.cells[2].planId} ${json.cells[0].planId}`);
  const { rows } = await reports(folder);
  expect(rows.map(({ change }) => change)).toEqual(['fixed', 'same', 'fixed', 'same']);
});

const markdownOf = (rows, tables = 1) => {
  const table = { columns: [{ head: 'a' }, { head: 'b' }], rows };
  return drawMarkdown({
    ...{ title: 'game', status: { text: 'completed', tone: 'plain' }, headline: 'Lead.' },
    ...{ details: [], warnings: [], steps: [], facts: [] },
    sections: Array(tables).fill({ title: 'Rows', table }),
  });
};

test('any text is one cell of plain text in Markdown', () => {
  const unit = fc.constantFrom(
    ...'\\|`*_~[]()<>!&#@:$-. \na1',
    'www.',
    'http://',
    'a.test',
    '&lt;',
  );
  check(
    fc.property(fc.string({ unit, maxLength: 30, size: 'max' }), (text) => {
      const tokens = marked.lexer(markdownOf([[`x${text}`, 'end']]));
      const [[cell, last]] = tokens.find(({ type }) => type === 'table').rows;
      expect(last.text).toBe('end');
      expect(cell.tokens.filter(({ type }) => type !== 'text' && type !== 'escape')).toEqual([]);
      const shown = cell.tokens
        .map((token) => token.text)
        .join('')
        .replaceAll('&amp;', '&');
      expect(shown.replaceAll('\u2060', '')).toBe(`x${text}`.replace(/\s+/g, ' ').trim());
    }),
  );
});

test('Markdown drops rows to fit a comment, and says how many', () => {
  const markdown = markdownOf(Array(500).fill(['<'.repeat(5000), '語'.repeat(5000)]), 6);
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  const tables = marked.lexer(markdown).filter(({ type }) => type === 'table');
  expect(tables).toHaveLength(6);
  expect(markdown).toContain(`${500 - tables[0].rows.length} more not shown.`);
});

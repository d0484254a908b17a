// Every medium must tell a result in the same words, in each of its states.
import { execSync } from 'node:child_process';
import { parse } from 'csv-parse/sync';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { history, report, show } from '../dist/node.js';
import { partsOf } from '../src/views/result-view.ts';
import { viewOf } from '../src/views/view-of.ts';
import { browserTest } from './support/browser.js';
import { startDeck } from './support/deck.js';
import { holdFrom, mixed, storedRuns } from './support/held.js';
import { expectLayout } from './support/layout.js';
import { BIN, project, USER_ENV } from './support/project.js';
import { repository } from './support/repository.js';
import { eventually } from './support/runs.js';
import { skilled } from './support/skilled.js';

const CRASHING = mixed(`invariants: { 'stays up': ({ seed }) => seed !== 2 },`);
const COMMANDS = {
  plan: 'plan start cave total=30 skill=7 --require rate>=10%',
  comparison: 'compare cave total=30 skill=7 base.skill=5',
  sweep: 'sweep cave total=30 --vary skill=3,7 --vary noProgressS=50,60',
};

const squeeze = (text) => text.replace(/[\s\u2060]+/g, '');
const withoutTags = (html) =>
  html
    .replace(/<[^>]*>/g, '')
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/&(gt|lt|quot|amp);/g, (_, name) => ({ gt: '>', lt: '<', quot: '"', amp: '&' })[name]);
const textOf = (cell) =>
  partsOf(cell)
    .map((part) => part.text ?? (typeof part === 'string' ? part : ''))
    .join('');

/** Lists what every medium with room for tables must say. */
function figuresOf({ sections, details, steps }) {
  const ofTable = ({ columns, rows, first }) =>
    rows.slice(0, first).flatMap((row) => row.filter((_, at) => !columns[at].extra).map(textOf));
  const ofGrid = ({ rows }) =>
    rows.flatMap(({ tiles }) =>
      tiles.flatMap(({ text, note, tags }) => [text, note, textOf(tags)]),
    );
  const shown = sections.filter(({ weight }) => weight !== 'extra');
  return [
    ...details,
    ...steps.map(({ text }) => text),
    ...shown.flatMap(({ title, note = '', table, grid }) => [
      title,
      note,
      ...(table ? ofTable(table) : grid ? ofGrid(grid) : []),
    ]),
  ];
}

browserTest(
  'each medium says the same of each kind of result, in each state',
  async () => {
    const folder = project(CRASHING);
    const cwd = folder.dir;
    const hold = holdFrom(folder, 21);
    const deck = await startDeck(folder);
    const page = await deck.open('#/history');
    const paper = await page.context().browser().newPage();
    const runsOf = (...ids) =>
      storedRuns(folder).filter((run) => ids.includes(run.planId) && run.verdict !== 'aborted');

    /** The page is never loaded again, so it has to follow the result. */
    async function expectAgreement(id, state) {
      let [result, view] = [];
      await eventually(async () => {
        result = await show({ cwd, id });
        view = viewOf(result);
        expect(result.state).toBe(state);
        const said = squeeze(await page.locator('main').innerText());
        for (const text of [view.headline, view.status.text]) expect(said).toContain(squeeze(text));
        expect(said.includes('Stillrunning')).toBe(state === 'running');
      });
      const document = async (format) => (await report({ cwd, id, format })).text;
      const html = await document('html');
      const media = {
        terminal: (await folder.run(`show ${id}`)).stdout,
        markdown: withoutTags(marked.parse(await document('markdown'))),
        html: withoutTags(html),
        deck: await page.locator('main').innerText(),
        junit: withoutTags(
          (await document('junit')).replace(/<property [^>]*value="([^"]*)"\/>/g, '$1'),
        ),
      };
      const head = [view.headline, view.status.text, view.progress?.text ?? ''];
      for (const [medium, text] of Object.entries(media)) {
        const wanted = medium === 'junit' ? head : [...head, ...figuresOf(view)];
        const lacking = wanted.filter((it) => !squeeze(text).includes(squeeze(it)));
        expect({ medium, state, lacking }).toEqual({ medium, state, lacking: [] });
      }
      if (state !== 'interrupted') {
        await paper.setContent(html);
        for (const it of [paper, page]) await expectLayout(it);
      }
      const everywhere = (words) => {
        for (const text of Object.values(media)) expect(squeeze(text)).toContain(squeeze(words));
      };
      return { result, view, everywhere };
    }

    /** These figures come from the log, and not from the view. */
    const CHECKS = {
      plan({ result: { id, state }, view, everywhere }) {
        const runs = runsOf(id);
        const won = runs.filter(({ verdict }) => verdict === 'success').length;
        everywhere(`${won} of ${runs.length} runs succeeded`);
        const actual = Number(((100 * won) / runs.length).toPrecision(4));
        everywhere(`${state === 'completed' ? '' : 'not '}passed rate>=10% actual ${actual}%`);
        expect(view.status).toMatchObject({ text: expect.stringMatching(/1 fault$/), tone: 'bad' });
      },
      async comparison({ result: { id, state, verdict, pairs }, everywhere }) {
        const seeds = runsOf(id).map(({ seed }) => seed);
        let whole = 0;
        while (seeds.filter((seed) => seed === whole + 1).length === 2) whole++;
        expect([pairs, verdict]).toEqual([whole, 'inconclusive']);
        expect((await history({ cwd })).comparisons[0]).toMatchObject({ pairs, state });
        if (state === 'completed') return;
        everywhere(`${whole} of 30 pairs counted`);
        everywhere('No verdict yet');
      },
      sweep({ result: { state, cells }, everywhere }) {
        const stored = runsOf(...cells.map(({ planId }) => planId)).length;
        everywhere('1 fault');
        if (state === 'completed') return everywhere('Over 4 cells');
        everywhere(`${stored} of 120 runs finished`);
        everywhere(`only ${stored} of 30 runs`);
      },
    };

    for (const [kind, words] of Object.entries(COMMANDS)) {
      // Both sides of a comparison need a worker, or the held one would hold up the other.
      const sides = kind === 'comparison' ? 2 : 1;
      const playUntilHeld = async (command) => {
        const { env } = holdFrom(folder, 21);
        const playing = folder.launch(`${command} concurrent=${sides}`, { env });
        await eventually(() => expect(folder.read('hold.reached')).toBe('local\n'.repeat(sides)));
        return playing;
      };
      const first = await playUntilHeld(`${words} seed=1 hangTimeoutS=0`);
      const { id } = (await history({ cwd }))[`${kind}s`][0];
      await page.goto(`${deck.origin}/#/${kind}/${id}`);
      await CHECKS[kind](await expectAgreement(id, 'running'));

      first.child.kill('SIGKILL');
      await first.done;
      await CHECKS[kind](await expectAgreement(id, 'interrupted'));

      const second = await playUntilHeld(`plan resume ${id}`);
      second.child.kill('SIGINT');
      await second.done;
      await CHECKS[kind](await expectAgreement(id, 'interrupted'));

      hold.release();
      await folder.run(`plan resume ${id}`);
      await CHECKS[kind](await expectAgreement(id, 'completed'));
    }
  },
  240_000,
);

function paste({ dir }, command) {
  const line = `${command.replace(/^runback/, `"${process.execPath}" "${BIN}"`)} --json || true`;
  return JSON.parse(execSync(line, { cwd: dir, env: USER_ENV, stdio: 'pipe' }));
}

/** Two plays of one command differ only in ids, times and where a revision was named. */
const played = (result) =>
  JSON.parse(
    JSON.stringify(result, (key, value) =>
      /^(id|planId|set|sweep|pid|startedAt|durationMs|cost|played|asked|label)$/.test(key)
        ? undefined
        : value,
    ),
  );

browserTest("a page's command repeats its result, whatever game the Deck has", async () => {
  const source = mixed('isolate: false, agents: () => [{ id: 1, x: 0, y: 0 }],');
  const folder = repository({ 'my games/cave.ts': source, 'other.ts': skilled() });
  folder.commit();
  const where = ['--game', 'my games/cave.ts', '--results', 'elsewhere'];
  const results = [];
  for (const words of [
    'plan start cave total=4 skill=7 noProgressS=77 --require rate>=10% --window 3 --keep all --isolate',
    'compare cave,mine total=4 skill=7 base.skill=2 --base HEAD --fixed --alpha 0.1 --margin 0.2',
    'sweep mine total=2 stallGraceS=9 --vary skill=1..3:2 --keep none',
  ])
    results.push((await folder.json([...words.split(' '), 'concurrent=1', ...where])).json);

  // HEAD moves on to a game that plays otherwise, and the working tree goes back.
  folder.write({ 'my games/cave.ts': source.replace('roll < skill', 'false') });
  folder.commit();
  folder.write({ 'my games/cave.ts': source });

  const deck = await startDeck(folder, '--game other.ts --results elsewhere');
  const page = await deck.open();
  for (const result of results) {
    const { id, sample } = result.comparisons?.[1] ?? result;
    await page.goto(`${deck.origin}/#/plan/${id}`);
    const command = await page
      .locator(`.step:has-text("--sample ${sample}") code`)
      .last()
      .innerText();
    const again = paste(folder, command);
    expect(played(again)).toEqual(played(result));
    expect(again.asked?.isolate).toBe(result.asked?.isolate);
  }
  const [plan] = results;
  expect(plan.asked.isolate).toBe(true);
  const { stdout } = await folder.run(['report', plan.id, '--results', 'elsewhere']);
  expect(played(paste(folder, /^runback plan start .*/m.exec(stdout)[0]))).toEqual(played(plan));
});

test('the report of a comparison over several scenarios covers them all', async () => {
  const folder = project(skilled());
  const { json } = await folder.json('compare all seed=1 total=16 skill=9 base.skill=5 --fixed');
  const [easy, hard] = json.comparisons;
  const document = async (format) => (await report({ cwd: folder.dir, id: 'last', format })).text;
  for (const format of ['markdown', 'html']) {
    const text = await document(format);
    expect(text).toContain('Against A, B is inconclusive on easy, hard.');
    for (const it of [easy, hard]) expect(text).toContain(viewOf(it).details[0].slice(-30));
  }
  expect((await document('junit')).match(/(?<=<testsuite name=")[^"]*/g)).toEqual([
    'counter.easy',
    'counter.hard',
  ]);
  const rows = parse(await document('csv'), { columns: true });
  expect(rows.map(({ scenario }) => scenario)).toEqual(
    ['easy', 'hard'].flatMap((name) => Array(16).fill(name)),
  );

  // Six wins pass alone, and not as one of two tests. A kill before the second must not change that.
  const file = '.runback/comparisons.jsonl';
  folder.write({ [file]: `${folder.read(file).split('\n').slice(0, 3).join('\n')}\n` });
  expect(await document('markdown')).toContain(
    'B is inconclusive on easy; not yet judged on hard.',
  );
});

test('an aborted run is in no share, and a site stands apart from its message', async () => {
  const folder = project(mixed(`tick() { throw new Error('fell in'); },`));
  const { json: plan } = await folder.json('plan start cave total=2 seed=1');
  const { text } = await report({ cwd: folder.dir, id: 'last' });
  expect(text).toMatch(/fell in <br>at runback\.game\.ts/);

  const verdicts = { success: 2, aborted: 1 };
  const { sections } = viewOf({ ...plan, successes: 2, rate: 1, verdicts });
  const { rows } = sections.find(({ title }) => title === 'Verdicts').table;
  expect(rows.map((row) => row.slice(0, 3).map(textOf))).toEqual([
    ['success', '2', '100.0%'],
    ['aborted', '1', ''],
  ]);
});

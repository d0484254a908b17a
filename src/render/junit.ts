import { html as xml } from 'hono/html';
import type { Started } from '../formats/plan-record.js';
import { shorten } from '../views/format-value.js';
import type { ResultView } from '../views/result-view.js';
import type { TestCase } from '../views/test-cases.js';
import { type Commands, lines, printable, remarkText } from './text.js';

export interface Suite {
  entry: Started;
  view: ResultView;
  /** The totals come first, so the cases are read twice. */
  cases(): Iterable<TestCase>;
}

export function* drawJunit(suites: Suite[], command: Commands): Generator<string> {
  const none = () => ({ tests: 0, failure: 0, error: 0, skipped: 0, ms: 0 });
  const all = none();
  const counted = suites.map((suite) => {
    const own = none();
    for (const totals of [own, all]) totals.ms += suite.entry.durationMs;
    for (const { result } of suite.cases()) {
      for (const totals of [own, all]) {
        totals.tests++;
        if (result) totals[result]++;
      }
    }
    return { ...suite, own };
  });
  const sums = ({ tests, failure, error, ms }: typeof all) =>
    xml`tests="${tests}" failures="${failure}" errors="${error}" time="${seconds(ms)}"`;
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="runback" ${sums(all)}>\n`;
  for (const { entry, view, cases, own } of counted) {
    const suite = allowed(`${entry.game}.${entry.scenario}`);
    const properties = Object.entries({
      id: entry.id,
      state: entry.state,
      status: view.status.text,
      headline: view.headline,
      ...(view.progress && { progress: remarkText(view.progress, command) }),
    }).map(([name, value]) => xml`      <property name="${name}" value="${allowed(value)}"/>\n`);
    yield String(xml`  <testsuite name="${suite}" ${sums(own)} skipped="${own.skipped}" timestamp="${allowed(entry.startedAt.slice(0, 19))}">
    <properties>
${properties}    </properties>
`);
    for (const it of cases()) {
      yield `    ${xml`<testcase classname="${suite}" name="${allowed(it.name)}" time="${seconds(it.durationMs)}">${drawResult(it, command)}</testcase>`}\n`;
    }
    yield '  </testsuite>\n';
  }
  yield '</testsuites>\n';
}

function drawResult({ result, type = '', lines: said }: TestCase, command: Commands) {
  const text = lines(...said.map((it) => (typeof it === 'string' ? it : remarkText(it, command))));
  const message = allowed(shorten(text, 300));
  if (result === 'skipped') return xml`<skipped message="${message}"/>`;
  if (result) {
    return xml`<${result} type="${allowed(type)}" message="${message}">${allowed(text)}</${result}>`;
  }
  // Jenkins and GitLab take [[ATTACHMENT|path]] in a case's output for a file to show.
  return text && xml`<system-out>${allowed(text).replaceAll('[[', '[ [')}</system-out>`;
}

const seconds = (ms = 0) => (ms / 1000).toFixed(3);

/** XML has no way to write some characters, not even as references. */
const allowed = (text: string) => printable(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');

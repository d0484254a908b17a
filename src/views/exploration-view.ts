import type { ExplorationRecord } from '../formats/exploration-record.js';
import { allowPatternOf } from '../formats/symptom.js';
import { muted, openRun, tableOf, tag, verdictTag, withContent } from './cells.js';
import {
  budgetFact,
  coverageSentence,
  describeExploration,
  describeFoundFault,
  describeSize,
  explorationLead,
  furthestPoint,
  grouped,
  reachSentences,
  whyUnconfirmed,
} from './exploration-wording.js';
import { optionWords, shorten } from './format-value.js';
import { causeSteps } from './query-commands.js';
import { reachedSection } from './reached-section.js';
import { frameOf, onItsGame, playedIn, repeatStep, type ViewContext } from './result-frame.js';
import type { Part, Remark, ResultView, Section } from './result-view.js';
import { allowLine, describeSymptom, HOW_TO_ALLOW, symptomDetails } from './symptom-wording.js';

const LOAD_DISAGREED =
  'A loaded state played otherwise than a replayed one, so the search went back to states by replay, which is slower.';

const PROGRESS = {
  running: { text: 'Still searching.' },
  interrupted: { text: 'Interrupted. What it had found is kept.' },
  completed: undefined,
};

export function explorationView(record: ExplorationRecord, context: ViewContext): ResultView {
  const { returns, ticks } = record;
  return {
    ...frameOf('Exploration', record, context, {
      Budget: budgetFact(record),
      'Went back': `${grouped(returns.load)} times by load, ${grouped(returns.replay)} by replay`,
      Build: record.build,
      Options: optionWords(record.options),
      Limits: optionWords({ ...record.limits }),
    }),
    headline: explorationLead(record),
    details: [
      ...reachSentences(record),
      ...(ticks > 0 ? [coverageSentence(record)] : []),
      ...(record.loadDisagreed ? [LOAD_DISAGREED] : []),
    ],
    progress: PROGRESS[record.state],
    about: describeExploration(record) + playedIn(record),
    sections: withContent([
      faults(record),
      symptoms(record),
      unconfirmed(record),
      bestRun(record),
      reachedSection(record.maps),
    ]),
    steps: [...steps(record, context), ...repeatStep(record, context)],
  };
}

const asides = (...texts: (string | null)[]): Part[] =>
  texts.flatMap((text) => (text ? { kind: 'aside', text } : []));

function faults(record: ExplorationRecord): Section {
  return {
    title: 'Faults',
    weight: 'main',
    table: tableOf(record.faults, [
      ['Verdict', ({ verdict }) => verdictTag(verdict)],
      [
        'Fault',
        (it) => [
          shorten(describeFoundFault(it), 300),
          ...asides(it.site && `at ${it.site}`, `seed ${it.seed}, ${describeSize(it)}`, it.file),
        ],
      ],
      ['', ({ run }) => openRun({}, run, 'show')],
    ]),
  };
}

function symptoms(record: ExplorationRecord): Section {
  return {
    title: 'Symptoms',
    weight: 'main',
    note: HOW_TO_ALLOW,
    code: allowLine(record.symptoms.map(allowPatternOf)),
    table: tableOf(record.symptoms, [
      ['Kind', ({ kind }) => tag(kind, 'warn')],
      [
        'Symptom',
        (it) => [
          describeSymptom(it),
          ...asides(symptomDetails(it), `seed ${it.seed}, ${describeSize(it)}`),
        ],
      ],
      ['', ({ run }) => openRun({}, run, 'show')],
    ]),
  };
}

function unconfirmed(record: ExplorationRecord): Section {
  return {
    title: 'Not confirmed',
    weight: 'main',
    note: whyUnconfirmed(record.unconfirmed),
    table: tableOf(record.unconfirmed, [
      ['Kind', ({ kind }) => tag(kind, 'warn')],
      ['What the search met', ({ message, site }) => [message, ...asides(site && `at ${site}`)]],
      ['Where', ({ seed, ticks }) => muted(`seed ${seed}, tick ${ticks}`)],
    ]),
  };
}

function bestRun(record: ExplorationRecord): Section | undefined {
  const { won, furthest } = record;
  const best = won ?? furthest;
  const run = best?.run;
  if (!best || !run) return undefined;
  return {
    title: won ? 'The win' : furthestPoint(record) ? 'The furthest run' : 'One of its runs',
    weight: 'main',
    table: tableOf(
      [best],
      [
        ['Run', ({ seed, ticks }) => `seed ${seed}, to tick ${ticks}`],
        ['', () => openRun({}, run, 'show')],
      ],
    ),
  };
}

function steps(record: ExplorationRecord, context: ViewContext): Remark[] {
  const { id, faults: found, out, scenario, loadDisagreed } = record;
  const cases = found.some(({ file }) => file) ? out : undefined;
  const partly = found.find(({ shrunk }) => shrunk === 'partly');
  const said: (Remark | false | undefined)[] = [
    ...found
      .filter(({ kind }) => kind === 'invariant')
      .slice(0, 1)
      .flatMap((fault) => causeSteps(fault.run, { fault })),
    ...record.symptoms
      .filter(({ kind }) => kind === 'nan')
      .slice(0, 1)
      .flatMap((nan) => causeSteps(nan.run, { symptoms: [nan] })),
    partly && { text: 'Shrink further', words: ['shrink', partly.run, '--out', 'shrunk.json'] },
    found.length + record.symptoms.length > 0 && {
      text: 'After a fix, play them again',
      words: onItsGame(['retry', cases ?? id], context),
    },
    (loadDisagreed || record.unconfirmed.some(({ hook }) => hook !== 'bot')) && {
      text: 'Find out why a replay differs',
      words: onItsGame(['doctor', scenario], context),
    },
  ];
  return said.filter((step) => !!step);
}

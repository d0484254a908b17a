// What is said of an exploration, while it plays and when it has ended.
import type { ExplorationRecord, FoundRun, Unconfirmed } from '../formats/exploration-record.js';
import type { Fault } from '../formats/run-record.js';
import { count, decimal, duration, optionWords, shorten } from './format-value.js';

export const grouped = (amount: number) => amount.toLocaleString('en-US');

const many = (amount: number, noun: string) => count(amount, noun).replace(/^\d+/, grouped(amount));

export function describeExploration(record: ExplorationRecord): string {
  const { id, game, scenario, options, sample, seed } = record;
  const setup = `${game} ${scenario} ${optionWords(options)}`.trim();
  return `Exploration ${id}: ${setup}, ${sample === undefined ? `seed ${seed}` : `seeds of sample ${sample}`}`;
}

export function announceExploration(record: ExplorationRecord): string {
  const { seconds, ticks } = record.budget;
  const limits = [seconds && `${seconds} s`, ticks && many(ticks, 'tick')].filter(Boolean);
  const length = limits.length > 0 ? `for ${limits.join(' or ')}` : 'until it is stopped';
  return `${describeExploration(record)}, ${length} on ${count(record.concurrent, 'worker')}. Ctrl-C keeps what it has found.`;
}

/** Gives nothing for a game that has no milestones, progress or score. */
export function furthestPoint({
  furthest,
  scoreMetric = 'score',
}: Pick<ExplorationRecord, 'furthest' | 'scoreMetric'>): string {
  if (!furthest) return '';
  const { milestones, progress, score } = furthest;
  const last = milestones.at(-1);
  return [
    last !== undefined && `milestone "${shorten(last, 60)}"`,
    progress !== null && `progress ${decimal(progress)}`,
    score !== null && `${scoreMetric} ${decimal(score)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function soFarOf(record: ExplorationRecord): string {
  const { states, faults, symptoms, won } = record;
  const furthest = furthestPoint(record);
  return [
    many(states, 'new state'),
    won ? 'won' : furthest && `furthest: ${furthest}`,
    count(faults.length, 'fault'),
    symptoms.length > 0 && count(symptoms.length, 'symptom'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function explorationLead(record: ExplorationRecord): string {
  const { faults, symptoms, won, unconfirmed, ticks, state } = record;
  if (ticks === 0 && faults.length === 0) return 'No tick has been played.';
  const doubted = unconfirmed.some(({ kind }) => kind === 'fault');
  const found = [
    faults.length > 0 ? count(faults.length, 'fault') : `no ${doubted ? 'confirmed ' : ''}fault`,
    symptoms.length > 0 ? count(symptoms.length, 'symptom') : '',
    won ? 'a win' : '',
  ].filter(Boolean);
  const list = new Intl.ListFormat('en-GB').format(found);
  return `Found ${list} in ${many(ticks, 'tick')}${state === 'running' ? ' so far' : ''}.`;
}

export function describeSize({ inputs, ticks, shrunk }: FoundRun): string {
  const notes = { minimal: '', partly: ', partly shrunk', not: ', not shrunk' };
  return `${many(inputs, 'input')} in ${many(ticks, 'tick')}${notes[shrunk]}`;
}

export function describeFoundFault({ kind, message, hook }: Fault): string {
  if (kind === 'invariant') return `invariant "${message}" is false`;
  return kind === 'error' ? message : `${hook}(): ${message}`;
}

/** A search that found no win has not shown that there is none. */
export function reachSentences(record: ExplorationRecord): string[] {
  const { won, endless, furthest, milestones, ticks } = record;
  if (won) return [`The game can be won: seed ${won.seed}, with ${describeSize(won)}.`];
  if (!furthest) return [];
  const point = furthestPoint(record);
  const next = milestones.find((name) => !furthest.milestones.includes(name));
  const during = furthest.state ? `, while ${shorten(furthest.state, 60)}` : '';
  const found = record.unconfirmed.some(({ kind }) => kind === 'win') ? 'confirmed' : 'found';
  return [
    endless ? '' : `No win was ${found}, which does not show that there is none.`,
    point &&
      `It got as far as ${point} (seed ${furthest.seed}, tick ${furthest.ticks}${during}), and no further in the last ${many(ticks - furthest.foundAt, 'tick')}.`,
    next === undefined ? '' : `That run did not reach the milestone "${next}".`,
    point || endless ? '' : 'The game has no progress, score or milestones to say how far it got.',
  ].filter(Boolean);
}

export function coverageSentence(record: ExplorationRecord): string {
  const { states, seeds, ticks, lastNewAt, stillFinding, endedBy, state } = record;
  const seen = `It saw ${many(states, 'new state')} on ${count(seeds.length, 'seed')}`;
  if (endedBy === 'fault' || endedBy === 'win')
    return `${seen}, and stopped at the first ${endedBy}.`;
  if (endedBy === 'exhausted') return `${seen}, and had no state left to play on from.`;
  if (state === 'running') return `${seen} so far.`;
  return stillFinding
    ? `${seen}, and was still finding more at the end, so a longer search may find more.`
    : `${seen}, and none in the last ${many(ticks - lastNewAt, 'tick')}.`;
}

export function budgetFact({ budget: { seconds, ticks } }: ExplorationRecord): string {
  const limits = [seconds && duration(seconds * 1000), ticks && many(ticks, 'tick')];
  return limits.filter(Boolean).join(' or ') || 'none';
}

export function whyUnconfirmed(unconfirmed: Unconfirmed[]): string {
  const inMoves = unconfirmed.filter(({ hook }) => hook === 'bot').length;
  return [
    'The search met these, and a replay of their inputs from the seed did not.',
    inMoves > 0 &&
      'Only the search calls place(), or moves() beside a bot, so no replay meets a fault there.',
    inMoves < unconfirmed.length &&
      'The usual causes are state that save() leaves out, and a game that does not repeat.',
  ]
    .filter(Boolean)
    .join(' ');
}

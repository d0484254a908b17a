import type { Fault, Verdict } from '../formats/run-record.js';
import type { Symptom } from '../formats/symptom.js';
import type { ShrinkResult, ShrinkSize } from '../jobs/shrink/shrink.js';
import { count, shorten } from '../views/format-value.js';
import { describeSymptom, symptomDetails, symptomTick } from '../views/symptom-wording.js';
import {
  bold,
  type Commands,
  dim,
  lines,
  paintVerdict,
  paragraphs,
  printable,
  red,
  section,
  table,
} from './text.js';

const SHOWN_INPUTS = 50;

export function formatShrink(result: ShrinkResult, command: Commands): string {
  const { run, before, after, file } = result;
  const same = before.inputs === after.inputs && before.ticks === after.ticks;
  const change = same ? `Still ${size(after)}` : `Shrunk from ${size(before)} to ${size(after)}`;
  return paragraphs(
    lines(
      `${bold(change)}, after ${count(result.replays, 'replay')}.`,
      ending(result),
      dim(`Run ${run.id}: ${run.game} ${run.scenario} seed=${run.seed}`),
      result.botRan && dim('It has no recording, so its setup was played again, bot and all.'),
    ),
    inputsLeft(result),
    result.fault && fault(result.fault, run.verdict),
    result.symptom && symptom(result.symptom),
    !result.confirmed &&
      lines(
        `${red('FAIL')} These inputs met the ${aimOf(result)} once, but not when they were played for the file.`,
        `The game is not deterministic. To see why: ${command('doctor', run.scenario)}`,
      ),
    lines(`Wrote ${file}, ${count(result.bytes, 'byte')}.`, `Next: ${command('analyze', file)}`),
  );
}

function size({ inputs, ticks }: ShrinkSize): string {
  return `${count(inputs, 'input')} in ${count(ticks, 'tick')}`;
}

const aimOf = ({ fault }: ShrinkResult) => (fault ? 'fault' : 'symptom');

function ending(result: ShrinkResult): string {
  const { ended, budget, after } = result;
  if (ended === 'interrupted') return 'Interrupted. This is the best so far.';
  if (ended === 'budget')
    return `The budget of ${budget} s ran out. This is the best so far: a larger --budget may find less.`;
  return after.inputs === 0
    ? `The ${aimOf(result)} needs no input at all.`
    : 'Take away any one input or idle tick, and it no longer fails in this way.';
}

function inputsLeft({ inputs, file }: ShrinkResult): string {
  if (inputs.length === 0) return '';
  const rows = inputs
    .slice(0, SHOWN_INPUTS)
    .map(({ tick, input }) => [`tick ${tick}`, shorten(JSON.stringify(input), 160)]);
  const more = inputs.length - rows.length;
  return section('Inputs left', lines(table(rows), more > 0 && dim(`and ${more} more in ${file}`)));
}

function fault({ kind, hook, tick, site, message }: Fault, verdict: Verdict): string {
  const call = hook === 'background' ? 'a callback' : `${hook}()`;
  const what = kind === 'invariant' ? `: "${message}" is false` : ` in ${call}: ${message}`;
  return section(
    'Fault',
    lines(`${paintVerdict(verdict)} at tick ${tick}${what}`, site !== null && dim(`at ${site}`)),
  );
}

function symptom(shown: Symptom): string {
  const details = symptomDetails(shown);
  const what = `${shown.kind}, ${symptomTick(shown)}: ${describeSymptom(shown)}`;
  return section('Symptom', lines(printable(what), details !== '' && dim(printable(details))));
}

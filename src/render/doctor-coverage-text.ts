// Puts into words what the doctor reached and did not reach.
import type { BrowserResult } from '../jobs/doctor/browser-check.js';
import type { CheckCoverage, RunCoverage } from '../jobs/doctor/coverage.js';
import type { DoctorResult } from '../jobs/doctor/doctor.js';
import { count, decimal, percent } from '../views/format-value.js';
import { green, lines, red } from './text.js';

type Coverage = DoctorResult['coverage'];

const isWhole = (run: RunCoverage | null) => run?.ended && run.ticks === run.runTicks;

const named = ({ checks }: Coverage, wanted: CheckCoverage['status']) =>
  checks.filter(({ status }) => status === wanted).map(({ check }) => check);

export function formatFurthest({ furthest }: Coverage): string {
  return furthest && isWhole(furthest)
    ? `The longest run that was checked to its end has ${count(furthest.ticks, 'tick')} (seed ${furthest.seed}).`
    : '';
}

export function listUnchecked({ notes, coverage }: DoctorResult): (string | false)[] {
  const { furthest, cutShort } = coverage;
  const [late, blocked] = [named(coverage, 'out_of_time'), named(coverage, 'blocked')];
  return [
    ...notes.filter(({ kind }) => kind === 'not_checked').map(({ message }) => message),
    blocked.length > 0 && `These checks, until the faults above are mended: ${blocked.join(', ')}.`,
    late.length > 0 && `These checks, since time ran out: ${late.join(', ')}.`,
    cutShort > 0 &&
      late.length + blocked.length === 0 &&
      (isWhole(furthest)
        ? `The end of ${cutShort === 1 ? 'one other run' : `each of ${cutShort} other runs`}.`
        : `The end of any run. ${describeStops(furthest as RunCoverage)}`),
  ];
}

/** Checks that share a reason share a line. */
export function listInapplicable({ checks }: Coverage): string[] {
  const reasons = new Set(checks.flatMap(({ reason }) => reason ?? []));
  return Array.from(reasons, (reason) => {
    const names = checks.filter((it) => it.reason === reason).map(({ check }) => check);
    return `${names.join(', ')}: ${reason}`;
  });
}

function describeStops({ seed, runTicks, stoppedAt }: RunCoverage): string {
  const byTick = new Map<number, string[]>();
  for (const [check, tick] of Object.entries(stoppedAt))
    byTick.set(tick, [...(byTick.get(tick) ?? []), check]);
  const stops = [...byTick]
    .sort(([a], [b]) => b - a)
    .map(([tick, checks]) => `  stopped at tick ${tick}: ${checks.join(', ')}`);
  return lines(`Seed ${seed} was played to tick ${runTicks}.`, ...stops);
}

function describeShare({ ticks, runTicks, ended, limitTicks, share }: RunCoverage): string {
  if (ended) return `${ticks} of a run's ${runTicks} ticks (${percent(share ?? 0)})`;
  const limit =
    share === null ? '' : ` (${percent(share)} of the ${limitTicks} that overallTimeoutS allows)`;
  return `${count(ticks, 'tick')}${limit} of a run that was still going at tick ${runTicks}`;
}

/** The last lines claim no more than was looked at. */
export function formatConclusion(result: DoctorResult): string {
  const { faults, warnings, coverage, outOfTime } = result;
  const { checks, furthest } = coverage;
  const isClean = faults.length + warnings.length === 0;
  const tally = `${count(faults.length, 'fault')}, ${count(warnings.length, 'warning')}.`;
  const ran = named(coverage, 'ran').length;
  const partly = furthest !== null && !isWhole(furthest) && describeShare(furthest);
  if (outOfTime) {
    const late = named(coverage, 'out_of_time').length;
    return lines(
      !isClean && tally,
      `${red('NOT CHECKED')}: time ran out before ${late} of ${late + ran} checks had run once. Raise --budget.`,
      partly && `Checked in full: ${partly}.`,
    );
  }
  if (faults.length > 0) return tally;
  const which =
    ran < checks.length ? `the ${ran} of ${checks.length} checks that ran` : `all ${ran} checks`;
  const found = isClean
    ? 'No faults and no warnings'
    : `No faults and ${count(warnings.length, 'warning')}`;
  if (partly)
    return `${found} in ${which}, but only as far as ${partly}. A larger --budget may go further.`;
  return isClean ? green(`${found} in ${which}.`) : `${found} in ${which}.`;
}

export function formatIsolation({ isolation, faults }: DoctorResult): string {
  if (!isolation) return '';
  const { optedOut, seeds, wholeRuns, leak, cost, optOutAdvised } = isolation;
  if (leak) {
    // For a game that has opted out, it is a fault, which has been shown.
    const where = leak.path ? `, first in \`${leak.path}\`` : '';
    return optedOut
      ? ''
      : `The game needs them, so do not declare \`isolate: false\`: seed ${leak.seed} plays differently after other runs${where}.`;
  }
  const costs =
    cost &&
    `A run takes ${decimal(cost.freshMs)} ms of processor time on fresh modules, and ${decimal(cost.usedMs)} ms on used ones.`;
  const seen = `No leak showed in ${count(seeds, 'seed')} in a row on used modules${wholeRuns ? '' : ', each played only in part'}.`;
  if (optedOut) return lines(`The game declares \`isolate: false\`. ${seen}`, costs ?? '');
  if (!cost) return 'Too few runs fitted in the time to say what `isolate: false` would save.';
  const saving = 1 - cost.usedMs / cost.freshMs;
  const saves = `\`isolate: false\` would save ${saving > 0 ? `${Math.round(saving * 100)}%` : 'nothing'}.`;
  const advice = optOutAdvised
    ? 'Declare it if you know that no run changes a module, since a rarer leak would skew rates.'
    : saving > 0.1 &&
      faults.length === 0 &&
      'That is too little to advise it. A larger --budget tries more.';
  return lines(`${costs} ${saves}`, advice && `${seen} ${advice}`);
}

export function formatClient({ client }: DoctorResult): string {
  if (!client) return '';
  const skipped = client.filter(({ status }) => status === 'skipped');
  const passed = client.filter(({ status }) => status === 'passed').length;
  const reasons = Array.from(new Set(skipped.map(({ message }) => message)), (reason) => {
    const names = skipped.filter(({ message }) => message === reason).map(({ check }) => check);
    return `Skipped ${names.join(', ')}: ${reason}`;
  });
  return lines(`It passes ${passed} of the ${client.length} checks of the protocol.`, ...reasons);
}

export function formatBrowser(browser: BrowserResult): string {
  const { version, seeds, agreed, ticks, scenarios, reason } = browser;
  const tally = `${agreed} of ${count(seeds, 'seed')} agreed with Node, in ${count(scenarios.length, 'scenario')}, up to tick ${ticks}.`;
  if (reason === undefined) return `Chromium ${version}: ${tally}`;
  return lines(
    `${red('NOT CHECKED')} in Chromium ${version}. ${reason}`,
    seeds > 0 && `Before that, ${tally}`,
  );
}

// This file reads `--by`. Only a run shows which metrics a game has, so a name may take a few to check.
import { usageError } from '../../errors.js';
import { type Measure, RATE, scoreMeasure } from '../../formats/measure.js';
import { VERDICTS } from '../../formats/run-record.js';
import { SYMPTOM_KINDS } from '../../formats/symptom.js';
import { didYouMean, matchName } from '../../game/nearest.js';
import { FINDING_KINDS } from '../../motion/finding.js';
import type { RunRequest } from '../../play/run.js';
import type { WorkerClient } from '../../workers/worker-client.js';

export interface MeasureOptions {
  /** It takes `NAME`, `NAME:higher` or `NAME:lower`. Default: the game's `score`, or else `rate`. */
  by?: string;
}

/** This is what must be known of a game to read a measure's name. */
export interface Measurable {
  score?: Measure;
  isEndless(): boolean;
  /** Gives the names of the metrics, or undefined if faults hid them. It looks hardest for `wanted`. */
  metrics(wanted?: string): Promise<string[] | undefined>;
}

const OWN_NAMES: Record<string, readonly string[]> = {
  run: ['rate', 'ticks', 'tickMs'],
  verdict: VERDICTS.filter((verdict) => verdict !== 'aborted'),
  finding: FINDING_KINDS,
  symptom: SYMPTOM_KINDS,
};
const TYPED = /^(?:(run|verdict|finding|symptom|metric)\.)?(.*?)(?::(higher|lower))?$/is;
const TAKES = 'It takes rate, ticks, tickMs, a metric, a verdict, or a kind of finding or symptom.';
/** A setup plays this many runs, at most, to show a metric that it lacks at tick 0. */
const TRIAL_RUNS = 5;

const refusal = (problem: string) => usageError(problem, '--by', problem.replaceAll('--by ', ''));

export async function chooseMeasure(typed: string | undefined, game: Measurable): Promise<Measure> {
  const { score } = game;
  if (typed === undefined) return score ? needScore(score, game) : RATE;
  const [, prefix, name = '', direction] = TYPED.exec(typed.trim()) as RegExpExecArray;
  const group = prefix?.toLowerCase();
  const asked = direction?.toLowerCase() as Measure['better'] | undefined;
  const metric = (found: string): Measure => ({
    kind: 'metric',
    name: found,
    better: asked ?? (found === score?.name ? score.better : 'higher'),
  });
  if (name === '') throw refusal(`--by needs a name. ${TAKES}`);
  if (group === 'metric') return metric(name);
  const groups = Object.entries(OWN_NAMES).filter(([it]) => group === undefined || it === group);
  const [own] = groups.flatMap(([it, names]) => {
    const found = matchName(name, names);
    return found === undefined ? [] : { group: it, name: found };
  });
  const metrics = group ? [] : await game.metrics(own ? undefined : name);
  const reported = matchName(name, metrics ?? []);
  if (own && reported !== undefined) {
    throw refusal(
      `"${name}" is ambiguous, since the game has a metric of that name. ` +
        `Give --by metric.${reported} for the game's, or --by ${own.group}.${own.name} for Runback's.`,
    );
  }
  if (own) return ownMeasure(own.group, own.name, asked, game);
  if (reported !== undefined) return metric(reported);
  if (score && name.toLowerCase() === 'score') return needScore(metric(score.name), game);
  if (!metrics) return metric(name);
  const advice = name.includes(':')
    ? 'A direction is :higher or :lower.'
    : didYouMean(name, [...metrics, ...groups.flatMap(([, names]) => names)]);
  throw refusal(
    `--by ${typed} names nothing to judge by. ${advice} ${TAKES} ${group ? '' : listed(metrics, name)}`.trim(),
  );
}

function listed(metrics: string[], name: string): string {
  if (metrics.length === 0) return 'The game reported no metric.';
  return `The metrics are ${metrics.slice(0, 20).join(', ')}. For one that few runs report, give --by metric.${name}.`;
}

async function needScore(score: Measure, game: Measurable): Promise<Measure> {
  const metrics = await game.metrics(score.name);
  if (!metrics || metrics.includes(score.name)) return score;
  throw refusal(
    `The game's score is "${score.name}", and its runs gave that metric no value. Mend score.metric in the adapter. ${listed(metrics, score.name)}`,
  );
}

function ownMeasure(
  group: string,
  name: string,
  asked: Measure['better'] | undefined,
  game: Measurable,
): Measure {
  if (name === 'rate')
    return asked === 'lower' ? { kind: 'verdict', name: 'success', better: asked } : RATE;
  const isGood = name === 'success' || (name === 'ticks' && game.isEndless());
  const kind = (group === 'run' ? name : group) as Measure['kind'];
  return { kind, name, better: asked ?? (isGood ? 'higher' : 'lower') };
}

/** Learns the metrics from trial runs, which are not stored. The first trial's game gives the score. */
export function measurableBy(
  trials: { worker: WorkerClient; setup: RunRequest['setup'] }[],
): Measurable {
  const { game } = (trials[0] as (typeof trials)[number]).worker;
  return {
    score: game.score && scoreMeasure(game.score),
    isEndless: () => trials.every(({ setup }) => game.endless.includes(setup.scenario)),
    async metrics(wanted) {
      const names = new Set<string>();
      const reporting = trials.filter(({ worker }) => worker.game.hooks.includes('metrics'));
      for (let round = 0; round <= (wanted === undefined ? 0 : TRIAL_RUNS); round++) {
        for (const { worker, setup } of reporting) {
          const { scenario, options, limits } = setup;
          const stop = round === 0 ? { atTick: 0 } : undefined;
          const request = { setup: { scenario, options, limits }, stop };
          const { record } = await worker.playOne(request, { id: 'trial', seed: round || 1 });
          for (const name of Object.keys(record.metrics)) names.add(name);
          if (wanted !== undefined && matchName(wanted, [...names]) !== undefined)
            return [...names];
          // The fault is for the real runs to report, and each further hang would take its whole limit.
          if (record.fault && (names.size === 0 || record.verdict === 'hung')) return undefined;
        }
      }
      return [...names];
    },
  };
}

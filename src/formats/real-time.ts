// The features of a browser that keep time of their own, and what becomes of each in a run.

/** A game used this feature. The site is a `file:line:column`, where its stack shows one. */
export interface RealTimeUse {
  feature: string;
  site?: string;
}

const ON_A_THREAD = 'runs on a thread of its own, in real time and with unseeded randomness';
const WHEN_PAINTING = 'reports when the browser paints, at no fixed tick';
const IN_REAL_TIME = 'answers in real time, at no fixed tick';

/** A run cannot hold these still, so one that depends on them may not repeat. */
const UNHELD = {
  Worker: ON_A_THREAD,
  SharedWorker: ON_A_THREAD,
  Worklet: ON_A_THREAD,
  ResizeObserver: WHEN_PAINTING,
  IntersectionObserver: WHEN_PAINTING,
  'A scroll event': WHEN_PAINTING,
  requestVideoFrameCallback: WHEN_PAINTING,
  PerformanceObserver: 'reports real times',
  BroadcastChannel: IN_REAL_TIME,
  speechSynthesis: IN_REAL_TIME,
  'navigator.locks': IN_REAL_TIME,
  'navigator.geolocation': IN_REAL_TIME,
  getUserMedia: IN_REAL_TIME,
  'A frame of another origin': 'runs in real time, with unseeded randomness',
};

/** A run simulates these. It repeats, but may differ from what a player gets. */
const SIMULATED = {
  'A CSS transition or animation':
    'moves on game time. Only its start and end events are sent, and one in a shadow tree never ends',
  'A Web Animation': 'moves on game time, and one in a shadow tree never ends',
  'A video': 'plays on game time, and shows only its first picture',
  'A service worker': 'never registers',
};

export type RealTimeFeature = keyof typeof UNHELD | keyof typeof SIMULATED;

const EFFECTS: Record<string, string> = { ...UNHELD, ...SIMULATED };
const SHOWN = 4;

export const isUnheld = ({ feature }: RealTimeUse): boolean => !(feature in SIMULATED);

export const nameUse = ({ feature, site }: RealTimeUse): string =>
  site ? `${feature} (${site})` : feature;

export const describeUse = (use: RealTimeUse): string =>
  `${nameUse(use)} ${EFFECTS[use.feature] ?? IN_REAL_TIME}.`;

/** `names` come from `nameUse`. */
export function describeUnheld(names: string[]): string {
  const listed = names.slice(0, SHOWN).join(', ') + (names.length > SHOWN ? ', and more' : '');
  return `The page uses what Runback cannot hold still, so a run may not replay exactly: ${listed}. \`runback doctor\` checks whether runs repeat.`;
}

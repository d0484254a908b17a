// Says which checks cannot be run on a game, since its runtime lacks what they need.
import type { Capability, GameInfo } from '../../play/session.js';
import type { CheckName } from './coverage.js';

const NEEDED_BY: Record<Capability, CheckName[]> = {
  reuse: ['module_state'],
  inputs: ['bot_changes_world'],
  reading: ['hook_failed', 'observer_changes_world'],
  loading: ['save_incomplete'],
  interception: [
    'ambient_random',
    'ambient_clock',
    'ambient_locale',
    'ambient_time_zone',
    'engine_dependent',
  ],
};

/** Each check that does not apply maps to the reason. */
export function inapplicableChecks({ lacks = {} }: GameInfo): Map<CheckName, string> {
  return new Map(
    Object.entries(lacks).flatMap(([capability, reason]) =>
      NEEDED_BY[capability as Capability].map((check) => [check, reason] as const),
    ),
  );
}

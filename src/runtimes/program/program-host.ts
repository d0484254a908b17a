import type { Setup } from '../../game/contract.js';
import type { ProgramGame } from '../../game/program-contract.js';
import type { FaultSource, GameInfo } from '../../play/session.js';
import type { RuntimeHost } from '../runtime.js';
import type { ProgramProcess } from './program-process.js';

/** What a program's session needs of its runtime. */
export interface ProgramHost extends FaultSource {
  readonly info: GameInfo;
  readonly adapter: ProgramGame;
  readonly host: RuntimeHost;
  /** Starts the program on this setup, under the limits of the run. */
  launch(setup: Setup): ProgramProcess;
  /** Gives the adapter's reader of lines for one run, if it has one. */
  readerFor(setup: Setup): ((line: string) => unknown) | undefined;
}

// What a worker's search is told, and what it reports.
import type { Candidate, Furthest, ReachedTiles, Route } from '../../formats/search.js';
import type { Json } from '../../state/json.js';
import type { RunRequest } from '../run.js';
import type { Standing } from './routes.js';

/** The input before a process ended, which later plays avoid. */
export interface FatalMove {
  route: Route;
  input: Json;
  /** The move had been harmless many times, so it is avoided only in that state. */
  isLocal: boolean;
}

export interface SearchStart {
  setup: RunRequest['setup'];
  /** The first is searched in depth, and the others take turns beside it. */
  seeds: number[];
  /** This tells apart the choices of workers on one seed, and of a worker's processes. */
  label: string;
  /** The worker's earlier processes played this many ticks. */
  ticksBefore: number;
  distrustsLoad: boolean;
  fatalMoves: FatalMove[];
}

/** A round ends after the play that passes `ticks` or finds something, and at once at `mostTicks`. */
export interface SearchRound {
  /** The first round of a process has this. */
  start?: SearchStart;
  ticks: number;
  mostTicks: number | null;
  /** Another process has found these worth playing on from. */
  routes: Route[];
  /** Every tick is announced. It is slow, but places a death that leaves no word. */
  announces: boolean;
}

/** A report has what has happened since the last one. */
export interface SearchReport {
  ticks: number;
  states: number;
  /** The report had this many ticks at its last new state. */
  lastNewAt: number | null;
  returns: { load: number; replay: number };
  loadDisagreed: boolean;
  causes: Record<string, number>;
  candidates: Candidate[];
  furthest?: Furthest & Standing & { gain: number };
  reached: ReachedTiles[];
  seeds: number[];
  /** The end of a round gives the routes worth keeping, with the best first, and the seeds that are left. */
  memory?: { routes: Route[]; seeds: number[] };
  fatalMove?: FatalMove;
}

/** An announcement is the route to a play's start, or a tick of that play and its inputs. */
export type SearchMessage =
  { report: SearchReport } | { route: Route } | { tick: number; inputs: Json[] };

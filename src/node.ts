// Each command's job, as a function that returns the command's JSON result.

export { type Deck, type DeckOptions, deck } from './deck/server.js';
export { type ErrorKind, Interrupted, RunbackError, type Warning } from './errors.js';
export type { Catalogue, MenuResult, ScenarioEntry } from './game/catalogue.js';
export { type AgainOptions, again } from './plans/again.js';
export { type ListOptions, list, type MenuOptions, menu } from './plans/catalogue.js';
export { type CleanOptions, type CleanResult, clean } from './plans/clean.js';
export { type CompareOptions, type ComparisonSet, compare } from './plans/compare/compare.js';
export { type ComparePlansOptions, comparePlans } from './plans/compare/compare-plans.js';
export {
  type History,
  type HistoryOptions,
  history,
  type ShowOptions,
  show,
} from './plans/history/history.js';
export { type ImportOptions, type ImportResult, importRecords } from './plans/import/import.js';
export { type InitOptions, type InitResult, init } from './plans/init.js';
export type { JobOptions, LiveOptions } from './plans/job.js';
export {
  type PlanStatus,
  planStatus,
  planStop,
  type StopOptions,
  type StopResult,
  status,
  stop,
} from './plans/live/live.js';
export { type PlanOptions, type Progress, planStart } from './plans/plan/plan-start.js';
export { planResume, type Resumed, type ResumeOptions } from './plans/resume.js';
export { type RetryOptions, type RetryResult, retry } from './plans/retry.js';
export { type StartOptions, start } from './plans/start.js';
export { type SweepOptions, sweep } from './plans/sweep/sweep.js';
export { type WorkerOptions, type WorkerResult, worker } from './plans/worker.js';
export type { Fault, RunRecord, Verdict } from './play/record.js';
export {
  type AnalyzeFinding,
  type AnalyzeOptions,
  type AnalyzeResult,
  analyze,
} from './postmortem/analyze.js';
export { type DiffOptions, type DiffResult, diff } from './postmortem/diff-runs.js';
export type { Diagnosis } from './postmortem/doctor/diagnose.js';
export { type DoctorOptions, type DoctorResult, doctor } from './postmortem/doctor/doctor.js';
export {
  type ReplayOptions,
  type ReplayResult,
  replay,
} from './postmortem/replay.js';
export type { ReplayCheck } from './postmortem/replay-check.js';
export { type ShrinkOptions, type ShrinkResult, shrink } from './postmortem/shrink.js';
export { type SnapshotOptions, type SnapshotResult, snapshot } from './postmortem/snapshot.js';
export { openViewer, type Viewer, type ViewerOptions } from './postmortem/viewer.js';
export { type SteerResult, steerWatcher } from './postmortem/watch.js';
export type { ReportFormat } from './report/formats.js';
export { type ReportOptions, type ReportResult, report } from './report/report.js';
export type { Difference } from './state/diff.js';
export type { ComparisonRecord } from './store/comparison-record.js';
export type { Live, LivePlan, LiveRun } from './store/live-record.js';
export type { Gate, PlanRecord, PlanSet } from './store/plan-record.js';
export type { SweepRecord } from './store/sweep-record.js';

// The entry point for adapters. It is safe in a browser.
export { type Config, defineConfig } from './game/config.js';
export {
  type Agent,
  type Async,
  defineGame,
  type Game,
  type Menu,
  type Scenario,
  type Score,
  type Setup,
  type Status,
  type Terrain,
  type TickContext,
} from './game/contract.js';
export type { Limits } from './game/limits.js';
export {
  definePage,
  type PageGame,
  type PageInput,
  type PageSettings,
} from './game/page-contract.js';
export {
  defineProgram,
  type ProgramGame,
  type ProgramSettings,
  type Report,
} from './game/program-contract.js';
export { type BotRandom, createRandom, type Random, type RandomState } from './game/random.js';
export { createRecorder, type Recorder } from './play/recorder.js';
export type { Json } from './state/json.js';

// Every frame of a run, packed small. Without a `load` that works, it is the only quick way back.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Agent } from '../../game/contract.js';
import { type Frame, type TerrainImage, toTrail } from '../../play/frames.js';
import type { FrameBatch, FrameRequest } from './protocol.js';

/** Ticks in a row, which can be read without any others. Both texts are deflated, in base 64. */
export interface FrameChunk {
  from: number;
  script: string;
  /** 16-bit pairs, one for each agent of each frame: its step in hundredths of a tile. */
  steps: string;
}

interface Script {
  frames: [Frame['state'], Frame['progress'], agents: number, terrain: number, drawn: 0 | 1][];
  /** In turn, for each pair of steps that starts with `ENTERS`. */
  entrances: Agent[];
  terrain: Frame['terrain'][];
  images: Record<string, TerrainImage>;
}

/** The agent at this place in the list differs from the last frame's by more than a step. */
const ENTERS = -32768;
const STRETCH = { ticks: 1000, agents: 40_000 };
const MAX_CHARS = 1 << 27;

const pack = (data: string | Int16Array) => deflateRawSync(data, { level: 1 }).toString('base64');
const unpack = (text: string) => inflateRawSync(Buffer.from(text, 'base64'));
const stepOf = (from: number, to: number) => Math.round((to - from) * 100);
const stepped = (from: number, step: number) => (Math.round(from * 100) + step) / 100;

function onlyMoved(was: Agent, now: Agent): boolean {
  return (
    was.id === now.id &&
    was.task === now.task &&
    was.work === now.work &&
    was.zone === now.zone &&
    was.team === now.team &&
    was.name === now.name &&
    was.still === now.still &&
    Math.abs(now.x - was.x) + Math.abs(now.y - was.y) < 300 &&
    sameBars(was.bars, now.bars)
  );
}

function sameBars(was: Agent['bars'], now: Agent['bars']): boolean {
  if (!was || !now) return was === now;
  const names = Object.keys(now);
  return names.length === Object.keys(was).length && names.every((name) => was[name] === now[name]);
}

export class FrameCacheWriter {
  private readonly stretches: FrameChunk[] = [];
  private script: Script = { frames: [], entrances: [], terrain: [], images: {} };
  private steps: number[] = [];
  private before: Agent[] = [];
  private drawn: Pick<FrameBatch, 'terrains'> & Pick<Frame, 'terrain'> = {
    terrain: {},
    terrains: {},
  };
  private from = 0;
  private chars = 0;

  get isFull(): boolean {
    return this.chars > MAX_CHARS;
  }

  /** Takes every tick from 0, in order. With no `drawn`, the frame gets the last terrain. */
  add(
    { state, progress, agents }: Omit<Frame, 'terrain'>,
    drawn?: FrameCacheWriter['drawn'],
  ): void {
    const { script, steps, before } = this;
    this.drawn = drawn ?? this.drawn;
    if (drawn || script.frames.length === 0) {
      script.terrain.push(this.drawn.terrain);
      Object.assign(script.images, this.drawn.terrains);
    }
    script.frames.push([state, progress, agents.length, script.terrain.length - 1, drawn ? 1 : 0]);
    for (let index = 0; index < agents.length; index++) {
      const was = before[index];
      const now = agents[index] as Agent;
      if (was && onlyMoved(was, now)) steps.push(stepOf(was.x, now.x), stepOf(was.y, now.y));
      else {
        steps.push(ENTERS, 0);
        script.entrances.push(now);
      }
    }
    this.before = agents;
    if (script.frames.length >= STRETCH.ticks || steps.length >= 2 * STRETCH.agents) this.cut();
  }

  finish(): FrameChunk[] {
    if (this.script.frames.length > 0) this.cut();
    return this.stretches;
  }

  private cut(): void {
    const [script, steps] = [pack(JSON.stringify(this.script)), pack(new Int16Array(this.steps))];
    this.stretches.push({ from: this.from, script, steps });
    this.chars += script.length + steps.length;
    this.from += this.script.frames.length;
    this.script = { frames: [], entrances: [], terrain: [], images: {} };
    this.steps = [];
    this.before = [];
  }
}

export function readFrameCache(
  tape: FrameChunk[],
  lastTick: number,
  request: FrameRequest,
): FrameBatch {
  const { from, count, stride = 1 } = request;
  const wanted = new Set(
    Array.from({ length: count }, (_, index) => Math.min(lastTick, from + index * stride)),
  );
  const stretches = new Set(
    Array.from(wanted, (tick) => tape.findLast((stretch) => stretch.from <= tick) as FrameChunk),
  );
  const footage: FrameBatch = { frames: [], terrains: {} };
  for (const stretch of stretches) readStretch(stretch, wanted, footage);
  if (!request.trail) return footage;
  const { frames } = footage;
  return { ...footage, frames: [...frames.slice(0, -1).map(toTrail), ...frames.slice(-1)] };
}

function readStretch(stretch: FrameChunk, wanted: Set<number>, footage: FrameBatch): void {
  const script: Script = JSON.parse(unpack(stretch.script).toString());
  const steps = new Int16Array(new Uint8Array(unpack(stretch.steps)).buffer);
  const cast: Agent[] = [];
  let [at, entered] = [0, 0];
  for (const [offset, [state, progress, size, terrainIndex, drawn]] of script.frames.entries()) {
    for (let index = 0; index < size; index++, at += 2) {
      const agent = cast[index] as Agent;
      if (steps[at] === ENTERS) cast[index] = script.entrances[entered++] as Agent;
      else {
        agent.x = stepped(agent.x, steps[at] as number);
        agent.y = stepped(agent.y, steps[at + 1] as number);
      }
    }
    const tick = stretch.from + offset;
    if (!wanted.has(tick)) continue;
    const terrain = script.terrain[terrainIndex] as Frame['terrain'];
    for (const key of Object.values(terrain))
      footage.terrains[key] = script.images[key] as TerrainImage;
    const agents = cast.slice(0, size).map((agent) => ({ ...agent }));
    footage.frames.push({ tick, state, progress, agents, terrain, ...(!drawn && { rough: true }) });
  }
}

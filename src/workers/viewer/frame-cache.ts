// A frame cache packs every frame of a run. Without a working `load`, it is the only quick way back.
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Agent } from '../../game/contract.js';
import { type Frame, type TerrainImage, toTrail } from '../../play/frames.js';
import type { FrameBatch, FrameChunk, FrameRequest } from './protocol.js';

interface ChunkHeader {
  frames: [Frame['state'], Frame['progress'], agents: number, terrain: number, drawn: 0 | 1][];
  /** Each pair of steps that starts with `REPLACED` takes the next of these agents. */
  replacements: Agent[];
  terrain: Frame['terrain'][];
  images: Record<string, TerrainImage>;
}

/** This step marks an agent that differs from the last frame's by more than its position. */
const REPLACED = -32768;
const CHUNK = { ticks: 1000, agents: 40_000 };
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
  private readonly chunks: FrameChunk[] = [];
  private header: ChunkHeader = { frames: [], replacements: [], terrain: [], images: {} };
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
    const { header, steps, before } = this;
    this.drawn = drawn ?? this.drawn;
    if (drawn || header.frames.length === 0) {
      header.terrain.push(this.drawn.terrain);
      Object.assign(header.images, this.drawn.terrains);
    }
    header.frames.push([state, progress, agents.length, header.terrain.length - 1, drawn ? 1 : 0]);
    for (let index = 0; index < agents.length; index++) {
      const was = before[index];
      const now = agents[index] as Agent;
      if (was && onlyMoved(was, now)) steps.push(stepOf(was.x, now.x), stepOf(was.y, now.y));
      else {
        steps.push(REPLACED, 0);
        header.replacements.push(now);
      }
    }
    this.before = agents;
    if (header.frames.length >= CHUNK.ticks || steps.length >= 2 * CHUNK.agents) this.closeChunk();
  }

  /** Hands over the frames that were added since the last call. */
  flush(): FrameChunk[] {
    if (this.header.frames.length > 0) this.closeChunk();
    return this.chunks.splice(0);
  }

  private closeChunk(): void {
    const [header, steps] = [pack(JSON.stringify(this.header)), pack(new Int16Array(this.steps))];
    const to = this.from + this.header.frames.length - 1;
    this.chunks.push({ from: this.from, to, header, steps });
    this.chars += header.length + steps.length;
    this.from = to + 1;
    this.header = { frames: [], replacements: [], terrain: [], images: {} };
    this.steps = [];
    this.before = [];
  }
}

export function readFrameCache(
  cache: FrameChunk[],
  lastTick: number,
  request: FrameRequest,
): FrameBatch {
  const { from, count, stride = 1 } = request;
  const wanted = new Set(
    Array.from({ length: count }, (_, index) => Math.min(lastTick, from + index * stride)),
  );
  const needed = new Set(
    Array.from(wanted, (tick) => cache.findLast((chunk) => chunk.from <= tick) as FrameChunk),
  );
  const batch: FrameBatch = { frames: [], terrains: {} };
  for (const chunk of needed) readChunk(chunk, wanted, batch);
  if (!request.trail) return batch;
  const { frames } = batch;
  return { ...batch, frames: [...frames.slice(0, -1).map(toTrail), ...frames.slice(-1)] };
}

function readChunk(chunk: FrameChunk, wanted: Set<number>, batch: FrameBatch): void {
  const header: ChunkHeader = JSON.parse(unpack(chunk.header).toString());
  const steps = new Int16Array(new Uint8Array(unpack(chunk.steps)).buffer);
  const current: Agent[] = [];
  let [at, replaced] = [0, 0];
  for (const [offset, [state, progress, size, terrainIndex, drawn]] of header.frames.entries()) {
    for (let index = 0; index < size; index++, at += 2) {
      const agent = current[index] as Agent;
      if (steps[at] === REPLACED) current[index] = header.replacements[replaced++] as Agent;
      else {
        agent.x = stepped(agent.x, steps[at] as number);
        agent.y = stepped(agent.y, steps[at + 1] as number);
      }
    }
    const tick = chunk.from + offset;
    if (!wanted.has(tick)) continue;
    const terrain = header.terrain[terrainIndex] as Frame['terrain'];
    for (const key of Object.values(terrain))
      batch.terrains[key] = header.images[key] as TerrainImage;
    const agents = current.slice(0, size).map((agent) => ({ ...agent }));
    batch.frames.push({ tick, state, progress, agents, terrain, ...(!drawn && { rough: true }) });
  }
}

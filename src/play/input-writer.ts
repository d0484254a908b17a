import type { Json } from '../state/json.js';

const CHUNK_CHARS = 1 << 16;
/** A recording is one line of text, and an engine's longest string is about twice this. */
const MAX_BYTES = 2 ** 28;

/** One JSON array, written as it grows. Text takes a fraction of the memory that objects would. */
class JsonArrayWriter {
  private readonly chunks: Uint8Array[] = [];
  private tail: string[] = [];
  private tailChars = 0;

  /** Gives the number of bytes that this call set aside. */
  add(json: string): number {
    this.tail.push(json);
    this.tailChars += json.length;
    if (this.tailChars < CHUNK_CHARS) return 0;
    const chunk = new TextEncoder().encode(this.tail.join(','));
    this.chunks.push(chunk);
    [this.tail, this.tailChars] = [[], 0];
    return chunk.length;
  }

  toString(): string {
    const decoded = this.chunks.map((chunk) => new TextDecoder().decode(chunk));
    return `[${decoded.concat(this.tail).join(',')}]`;
  }
}

/** Writes a run's inputs as the JSON text of an `InputLog`. */
export class InputWriter {
  private columns: { ticks: JsonArrayWriter; inputs: JsonArrayWriter } | undefined = {
    ticks: new JsonArrayWriter(),
    inputs: new JsonArrayWriter(),
  };
  private bytes = 0;
  private readonly onGrowth: (bytes: number) => void;

  /** `onGrowth` hears of the memory that the log takes, which is not the game's. */
  constructor(onGrowth: (bytes: number) => void) {
    this.onGrowth = onGrowth;
  }

  readonly add = (tick: number, inputs: Json[]): void => {
    const { columns } = this;
    if (!columns || inputs.length === 0) return;
    const bytes =
      columns.ticks.add(`${tick},`.repeat(inputs.length - 1) + tick) +
      columns.inputs.add(JSON.stringify(inputs).slice(1, -1));
    if (bytes === 0) return;
    this.onGrowth(bytes);
    this.bytes += bytes;
    if (this.bytes > MAX_BYTES) this.columns = undefined;
  };

  /** The text is undefined if the log grew too long to keep. */
  text(): string | undefined {
    return this.columns && `{"ticks":${this.columns.ticks},"inputs":${this.columns.inputs}}`;
  }
}

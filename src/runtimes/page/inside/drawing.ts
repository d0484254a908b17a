// Drawing costs most of a frame, so what nobody would see is skipped. A canvas that is in no document
// is drawn on, since games read their sprites, text and collision maps back from those.

import type { Untyped } from '../../../game/contract.js';
import { type Win, wrap, wrapSetter } from './patch.js';
import { WebGlFrames } from './webgl-frames.js';

const PAINTS_2D =
  'clearRect fillRect strokeRect fill stroke fillText strokeText drawImage putImageData';
const SHAPES_2D =
  'moveTo lineTo rect roundRect arc arcTo ellipse bezierCurveTo quadraticCurveTo translate rotate scale transform setTransform';
const PAINTS_GL =
  'clear drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements blitFramebuffer';
const UPLOADS_GL =
  'bufferData bufferSubData uniform1f uniform2f uniform3f uniform4f uniform2fv uniform3fv uniform4fv uniformMatrix3fv uniformMatrix4fv';
const MAX_CALLS = 2000;
/** A longer upload is hashed by this many words, spread evenly. */
const MAX_HASHED_WORDS = 4096;

export class Drawing {
  /** Visible canvases are drawn on too. */
  isOn = false;
  /** A picture will be taken, so all that could last until then is drawn. */
  isWatched = false;
  private readonly webGlFrames = new WebGlFrames();
  private hasCopiedStale = false;
  /** These are the calls of the latest frame that had any, if they are being noted. */
  lastCalls: unknown[][] = [];
  private calls: unknown[][] | undefined;
  /** Each of these canvases and patterns lacks something that was drawn on it. */
  private readonly stale = new WeakSet<object>();
  private readonly onStaleRead: () => void;

  constructor(onStaleRead: () => void) {
    this.onStaleRead = onStaleRead;
  }

  /** Only the default state needs the calls. */
  noteCalls(): void {
    this.calls = [];
  }

  /** A picture would lack something that was skipped. */
  get isLacking(): boolean {
    return this.hasCopiedStale || this.webGlFrames.isBehind;
  }

  readonly endFrame = (): false => {
    this.webGlFrames.endFrame();
    if (this.calls?.length) [this.lastCalls, this.calls] = [this.calls, []];
    return false;
  };

  install(win: Win): void {
    const { stale } = this;
    const note = (name: string, args: unknown[]) => {
      if (this.calls && this.calls.length < MAX_CALLS)
        this.calls.push([name, ...args.map(summarize)]);
    };
    const noteStaleCopy = () => {
      this.hasCopiedStale = true;
    };
    const paints = (owner: object, names: string, isSkipped: (context: Untyped) => boolean) =>
      wrap(
        owner,
        names,
        (native, name) =>
          function (...args) {
            const { canvas } = this;
            note(name, args);
            const skips = isSkipped(this);
            if (!skips && stale.has(args[0])) noteStaleCopy();
            if (skips || stale.has(args[0])) stale.add(canvas);
            // The browser throws for an image that is missing or broken, which is the game's fault.
            if (skips && name === 'drawImage' && !isDrawable(args[0])) native.apply(this, args);
            else if (!skips) native.apply(this, args);
          },
      );
    const reads = (
      owner: object,
      names: string,
      sourceOf: (target: Untyped, args: Untyped[]) => object,
    ) =>
      wrap(owner, names, (native) => {
        const check = (source: object) => stale.has(source) && this.onStaleRead();
        return function (...args) {
          check(sourceOf(this, args));
          return native.apply(this, args);
        };
      });

    for (const { prototype } of [
      win.CanvasRenderingContext2D,
      win.OffscreenCanvasRenderingContext2D,
    ]) {
      paints(
        prototype,
        PAINTS_2D,
        ({ canvas }) => !this.isOn && !this.isWatched && canvas.isConnected === true,
      );
      reads(prototype, 'getImageData', ({ canvas }) => canvas);
      reads(prototype, 'createPattern', (_, [source]) => source);
    }
    const webGl = [win.WebGLRenderingContext, win.WebGL2RenderingContext].map((it) => it.prototype);
    for (const prototype of webGl) {
      paints(
        prototype,
        PAINTS_GL,
        (gl) => !this.isWatched || this.webGlFrames.skips(gl, !this.isOn),
      );
      reads(prototype, 'readPixels', ({ canvas }) => canvas);
      wrap(
        prototype,
        'texImage2D texSubImage2D',
        (native) =>
          function (...args) {
            if (stale.has(args.at(-1))) {
              stale.add(this.canvas);
              noteStaleCopy();
            }
            return native.apply(this, args);
          },
      );
    }
    reads(win.HTMLCanvasElement.prototype, 'toDataURL toBlob', (canvas) => canvas);
    reads(win.OffscreenCanvas.prototype, 'convertToBlob transferToImageBitmap', (canvas) => canvas);
    reads(win, 'createImageBitmap', (_, [source]) => source);
    if (!this.calls) return;

    const noted = (owner: object, names: string) =>
      wrap(
        owner,
        names,
        (native, name) =>
          function (...args) {
            note(name, args);
            return native.apply(this, args);
          },
      );
    noted(win.CanvasRenderingContext2D.prototype, SHAPES_2D);
    for (const prototype of webGl) noted(prototype, UPLOADS_GL);
    for (const name of ['fillStyle', 'strokeStyle', 'globalAlpha']) {
      wrapSetter(win.CanvasRenderingContext2D.prototype, name, (_, value, set) => {
        note(name, [value]);
        set();
      });
    }
  }
}

function isDrawable(source: Untyped): boolean {
  return (source?.naturalWidth ?? source?.width) > 0;
}

/** An image is noted by its file, and a list of numbers by its hash. */
function summarize(value: Untyped): unknown {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'function' ? null : value;
  if (Array.isArray(value)) return value.map(Number);
  if (ArrayBuffer.isView(value)) return hashWords(value);
  const source = value.getAttribute?.('src');
  // An object URL is random.
  return source && !source.startsWith('blob:')
    ? source.slice(-60)
    : (value.constructor?.name ?? null);
}

function hashWords({ buffer, byteOffset, byteLength }: ArrayBufferView): string {
  const view = new DataView(buffer, byteOffset, byteLength);
  const stride = 4 * Math.ceil(byteLength / 4 / MAX_HASHED_WORDS);
  let hash = byteLength;
  for (let at = 0; at + 4 <= byteLength; at += stride) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  // Text keeps a search for frozen states from taking it for a random generator.
  return (hash >>> 0).toString(16);
}

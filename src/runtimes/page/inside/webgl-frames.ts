// WebGL is drawn in software, at about real time. On the way to a picture, the frames that a later one
// will replace are skipped.

type Gl = WebGLRenderingContext;

/** A canvas that was drawn in this many frames in a row is expected to be drawn in the next. */
const STEADY_FRAMES = 10;

export class WebGlFrames {
  private frame = 0;
  private readonly drawn = new WeakMap<Gl, { frame: number; streak: number }>();
  /** The latest frame of each of these was skipped. */
  private readonly behind = new Set<Gl>();

  endFrame(): void {
    this.frame++;
  }

  get isBehind(): boolean {
    return [...this.behind].some(({ canvas }) => (canvas as Node).isConnected);
  }

  /** Says whether to skip a call that paints, and readies the canvas if not. */
  skips(gl: Gl, maySkip: boolean): boolean {
    const lasts = gl.getContextAttributes()?.preserveDrawingBuffer !== false;
    if (lasts || gl.getParameter(gl.FRAMEBUFFER_BINDING)) return false;
    const { frame } = this;
    const last = this.drawn.get(gl);
    if (last?.frame === frame) return this.behind.has(gl);
    const streak = last?.frame === frame - 1 ? last.streak + 1 : 0;
    this.drawn.set(gl, { frame, streak });
    if (maySkip && streak >= STEADY_FRAMES && (gl.canvas as Node).isConnected) {
      this.behind.add(gl);
      return true;
    }
    this.behind.delete(gl);
    wipe(gl);
    return false;
  }
}

const { clear } = WebGLRenderingContext.prototype;
const { clear: clear2 } = WebGL2RenderingContext.prototype;

/** A browser clears the canvas after each frame that it shows, and here it shows few of them. */
function wipe(gl: Gl): void {
  type Four<T> = [T, T, T, T];
  const color: Four<number> = gl.getParameter(gl.COLOR_CLEAR_VALUE);
  const scissors = gl.isEnabled(gl.SCISSOR_TEST);
  gl.disable(gl.SCISSOR_TEST);
  gl.clearColor(0, 0, 0, 0);
  const bits = gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT;
  ('texImage3D' in gl ? clear2 : clear).call(gl, bits);
  gl.clearColor(...color);
  if (scissors) gl.enable(gl.SCISSOR_TEST);
}

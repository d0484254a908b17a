type BuiltInFunction = (...args: unknown[]) => unknown;

/** Answers a call in place of `real`. For a call with `new`, `real` constructs. */
type Interceptor = (real: BuiltInFunction, self: unknown, args: unknown[]) => unknown;

/** Holds changes to built-ins, which are undone after one trial. */
export class Patches {
  private readonly undos: (() => void)[] = [];

  wrap(owner: object, name: string, intercept: Interceptor): void {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    const target: unknown = Reflect.get(owner, name);
    // Node's versions differ in the built-ins that they have.
    if (typeof target !== 'function') return;
    // A proxy keeps what hangs on the function, such as `hrtime.bigint`.
    const value = new Proxy(target as BuiltInFunction, {
      apply: intercept,
      construct: (real, args, newTarget) =>
        intercept(
          (...given) => Reflect.construct(real, given, newTarget),
          undefined,
          args,
        ) as object,
    });
    const { enumerable = false } = before ?? {};
    Object.defineProperty(owner, name, { value, enumerable, writable: true, configurable: true });
    this.onUndo(() =>
      before ? Reflect.defineProperty(owner, name, before) : Reflect.deleteProperty(owner, name),
    );
  }

  onUndo(undo: () => void): void {
    this.undos.push(undo);
  }

  /** The latest change goes first, since a function may have been wrapped twice. */
  undo(): void {
    for (const undo of this.undos.splice(0).reverse()) undo();
  }
}

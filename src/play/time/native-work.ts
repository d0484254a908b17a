// Work that the engine does on other threads, for which no event loop lists a request.
const WEB_ASSEMBLY = ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming'];
const SUBTLE_CRYPTO = ['digest', 'encrypt', 'decrypt', 'sign', 'verify', 'deriveBits', 'deriveKey'];

type Methods = Record<string, ((...args: unknown[]) => Promise<unknown>) | undefined>;

/** Watches those calls from now on. The result is the set of their promises that are unsettled. */
export function watchNativeWork(): Set<Promise<unknown>> {
  const underWay = new Set<Promise<unknown>>();
  const watch = (owner: Methods | undefined, names: string[]) => {
    for (const name of names) {
      const method = owner?.[name];
      if (!method) continue;
      owner[name] = function (...args) {
        const work = method.apply(this, args).finally(() => underWay.delete(work));
        underWay.add(work);
        return work;
      };
    }
  };
  const engine = globalThis as unknown as {
    WebAssembly?: Methods;
    SubtleCrypto?: { prototype: object };
  };
  watch(engine.WebAssembly, WEB_ASSEMBLY);
  watch(engine.SubtleCrypto?.prototype as Methods, SUBTLE_CRYPTO);
  return underWay;
}

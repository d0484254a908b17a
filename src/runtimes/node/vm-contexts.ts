// A `node:vm` context has built-ins of its own, which would give real randomness and the real time.
import vm from 'node:vm';
import type { VirtualGlobals } from '../../play/time/virtual-globals.js';

/** From now on, a context gets the virtual ones before any code runs in it. */
export function virtualizeContexts(globals: VirtualGlobals): void {
  const { runInContext } = vm.Script.prototype;
  const { compileFunction } = vm;
  const readGlobal = new vm.Script('this');
  const prepared = new WeakSet<vm.Context>();
  const prepare = (context: vm.Context | undefined) => {
    if (!context || prepared.has(context)) return;
    globals.installIn(runInContext.call(readGlobal, context));
    prepared.add(context);
  };
  // Every other way to run a script in a context calls this one.
  vm.Script.prototype.runInContext = function (context, options) {
    prepare(context);
    return runInContext.call(this, context, options);
  };
  vm.compileFunction = (code, parameters, options) => {
    prepare(options?.parsingContext);
    return compileFunction(code, parameters, options);
  };
}

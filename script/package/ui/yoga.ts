/** Loads Yoga, once for all scripts. */
import { loadYoga } from "yoga-layout/load";
import type { Yoga } from "yoga-layout/load";
import { desk } from "./desk";

interface Assembler {
  instantiate: (bytes: unknown, imports: unknown) => Promise<unknown>;
  Module: new (bytes: unknown) => unknown;
  Instance: new (module: unknown, imports: unknown) => unknown;
}
declare const WebAssembly: Assembler;

/** JavaScriptCore ends an asynchronous compilation on a run loop, which scripts do not have. This
 * way Yoga is ready within the frame. */
async function load(): Promise<Yoga> {
  const original = WebAssembly.instantiate;
  WebAssembly.instantiate = (bytes, imports) => {
    const module = new WebAssembly.Module(bytes);
    return Promise.resolve({ module, instance: new WebAssembly.Instance(module, imports) });
  };
  try {
    return await loadYoga();
  } finally {
    WebAssembly.instantiate = original;
  }
}

export function sharedYoga(): Promise<Yoga> {
  return (desk.yoga ??= load());
}

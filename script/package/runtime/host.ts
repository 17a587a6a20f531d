/** What script/host/engine.c gives the runtime. Scripts never see it. */
export interface Host {
  /** Arguments and results: 16 bytes for each, as `vela_script_value`. */
  readonly slots: ArrayBuffer;
  readonly invoke: (...objects: unknown[]) => unknown;
  readonly describe: (index: number) => Description | undefined;
  readonly nextRun: () => [count: number, ...columns: (ArrayBuffer | null)[]] | undefined;
  readonly runPromises: () => void;
  readonly run: (code: string, name: string) => unknown;
}

export type Description = [
  module: string,
  declaration: string,
  byMessage: boolean,
  result: number,
  ...parameters: number[],
];

function take(from: object, name: string): unknown {
  const value: unknown = Reflect.get(from, name);
  Reflect.deleteProperty(from, name);
  return value;
}

export const host = take(globalThis, "velaHost") as Host;

/** Only the host may detach a buffer: script/host/views.c says why. */
export const detach = take(ArrayBuffer.prototype, "transfer");
take(ArrayBuffer.prototype, "transferToFixedLength");
if (!detach) throw new Error("JavaScriptCore 2.44 or later is needed");

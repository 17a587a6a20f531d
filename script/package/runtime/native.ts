/** Calls to C: script/host/calls.c is the other side. */
import type { Vec4 } from "../api/math";
import { type Handle, handles } from "./handles";
import { host } from "./host";

const enum Type {
  Nothing,
  Number,
  Boolean,
  Node,
  Asset,
  Vec3,
  Vec4,
  Text,
  Json,
  Bytes,
}
const EXPECTED = [
  "",
  "a number",
  "a boolean",
  "a node",
  "an asset",
  "{x, y, z} of finite numbers",
  "{x, y, z, w} of finite numbers",
  "a string",
  "a value that JSON can hold",
  "a typed array",
];
const FUNCTION_SLOT = 12;

export const doubles = new Float64Array(host.slots);
const floats = new Float32Array(host.slots);
const words = new Int32Array(host.slots);

/** As UTF-8 that ends with a zero can hold it. */
function cleanText(text: string): string {
  return (text.includes("\0") ? text.replaceAll("\0", "\ufffd") : text).toWellFormed();
}

function putFloat(at: number, value: unknown): boolean {
  if (typeof value !== "number") return false;
  floats[at] = value;
  return Number.isFinite(floats[at]);
}

function putHandle(slot: number, value: unknown, kind: "node" | "asset"): boolean {
  if (value !== null && !(value instanceof handles[kind].type)) return false;
  words[4 * slot] = value?.index ?? 0;
  words[4 * slot + 1] = value?.generation ?? 0;
  return true;
}

function putVector(slot: number, vector: Partial<Vec4> | null | undefined): boolean {
  return (
    putFloat(4 * slot, vector?.x) &&
    putFloat(4 * slot + 1, vector?.y) &&
    putFloat(4 * slot + 2, vector?.z)
  );
}

/** For each type, puts a value in its slot and says whether it was of that type. */
const put: Record<number, (slot: number, value: never) => boolean> = {
  [Type.Number]: (slot, value: unknown) =>
    typeof value === "number" && ((doubles[2 * slot] = value), true),
  [Type.Boolean]: (slot, value: unknown) =>
    typeof value === "boolean" && ((doubles[2 * slot] = +value), true),
  [Type.Node]: (slot, value) => putHandle(slot, value, "node"),
  [Type.Asset]: (slot, value) => putHandle(slot, value, "asset"),
  [Type.Vec3]: putVector,
  [Type.Vec4]: (slot, value: Vec4) => putVector(slot, value) && putFloat(4 * slot + 3, value.w),
};

/** For the other types, the value that C is given; `undefined` if it was not of that type. */
const convert: Record<number, (value: unknown) => unknown> = {
  [Type.Text]: (value) => (typeof value === "string" ? cleanText(value) : undefined),
  [Type.Json]: (value) => JSON.stringify(value ?? null),
  [Type.Bytes]: (value) => (ArrayBuffer.isView(value) ? value : undefined),
};

/** Vectors are frozen, so that `node.position.x = 1` throws rather than doing nothing. */
const take: Record<number, (returned: unknown) => unknown> = {
  [Type.Nothing]: () => undefined,
  [Type.Number]: () => doubles[0],
  [Type.Boolean]: () => doubles[0] !== 0,
  [Type.Node]: () => handles.node.get(words[0]!, words[1]!),
  [Type.Asset]: () => handles.asset.get(words[0]!, words[1]!),
  [Type.Vec3]: () => Object.freeze({ x: floats[0], y: floats[1], z: floats[2] }),
  [Type.Vec4]: () => Object.freeze({ x: floats[0], y: floats[1], z: floats[2], w: floats[3] }),
  [Type.Text]: (returned) => returned,
  [Type.Json]: (returned) =>
    returned === null ? null : (JSON.parse(returned as string) as unknown),
  [Type.Bytes]: (returned) => returned,
};

interface Waiting {
  resolve(returned: unknown): void;
  reject(message: string): void;
}
const waiting = new Map<number, Waiting>();
let lastTicket = 0;

function send(name: string, result: Type, start: () => unknown): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const ticket = ++lastTicket;
    const error = new Error(); // Made now, so that its stack is the caller's.
    doubles[2 * FUNCTION_SLOT + 1] = ticket;
    start();
    waiting.set(ticket, {
      resolve(returned) {
        try {
          resolve(take[result]!(returned));
        } catch (cause) {
          this.reject(String(cause));
        }
      },
      reject: (message) => reject(Object.assign(error, { message: `${name}: ${message}` })),
    });
  });
}

export function settle(ticket: number, done: boolean, value: unknown): void {
  const call = waiting.get(ticket);
  waiting.delete(ticket);
  if (done) call?.resolve(value);
  else call?.reject(value as string);
}

/** Set by calls that may have changed which scripts run. */
export const changes = { possible: false };

/**
 * Each function is compiled for its own types, so that the JIT sees no loop and no list of
 * arguments. Only numbers go into the code.
 */
function bind(
  index: number,
  name: string,
  byMessage: boolean,
  result: Type,
  parameters: Type[],
): unknown {
  const values = parameters.map((_, i) => `a${i}`);
  const objects = values.filter((_, i) => parameters[i]! >= Type.Text);
  // Converting may run a script's own code, so it comes before anything is put in a slot.
  const converted = parameters.map((type, i) =>
    type >= Type.Text ? `if ((a${i} = convert[${type}](a${i})) === undefined) refuse(${i});` : "",
  );
  const placed = parameters.map((type, i) =>
    type < Type.Text ? `if (!put${i}(${i}, a${i})) refuse(${i});` : "",
  );
  const call = `(doubles[${2 * FUNCTION_SLOT}] = ${index}, invoke(${objects.join()}))`;
  const code = `(function (convert, refuse, doubles, invoke, finish, ${parameters.map((_, i) => `put${i}`).join()}) {
    return (${values.join()}) => { ${converted.join("")} ${placed.join("")} return finish(${byMessage ? "() => " : ""}${call}); };
  })`;
  const refuse = (position: number): never => {
    throw new TypeError(`${name}: expected ${EXPECTED[parameters[position]!]!}`);
  };
  const finish = byMessage ? (start: () => unknown) => send(name, result, start) : take[result];
  const make = host.run(code, "vela:runtime") as (...parts: unknown[]) => unknown;
  return make(
    convert,
    refuse,
    doubles,
    host.invoke,
    finish,
    ...parameters.map((type) => put[type]),
  );
}

const modules = new Map<string, Record<string, unknown>>();
let described = 0;

function describeNew(): void {
  for (let found; (found = host.describe(described)); described++) {
    const [moduleName, declaration, byMessage, result, ...parameters] = found;
    const name = /^\w+/.exec(declaration)![0];
    const module = modules.get(moduleName) ?? {};
    modules.set(moduleName, module);
    const bound = bind(described, name, byMessage, result, parameters) as (
      ...values: unknown[]
    ) => unknown;
    module[name] = moduleName.startsWith("vela/")
      ? bound
      : (...values: unknown[]) => {
          changes.possible = true;
          return bound(...values);
        };
  }
}

/** One of the engine's own modules, which the API wraps. */
export function engineModule<T>(name: string): T {
  describeNew();
  return modules.get(`vela/${name}`) as T;
}

/** The functions that C added with `vela_scripts_add_module`. `T` says what their types are. */
export function nativeModule<T>(name: string): T {
  describeNew();
  const module = name.startsWith("vela/") ? undefined : modules.get(name);
  if (!module) throw new Error(`there is no native module '${name}'`);
  return module as T;
}

export const runtime = engineModule<{
  log(level: number, text: string): void;
  showErrors(text: string): void;
  answer(text: string): void;
  milliseconds(): number;
  scriptText(script: Handle, part: number): string;
  wantSteps(wanted: boolean): void;
  quit(): void;
}>("runtime");

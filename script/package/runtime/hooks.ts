/** Events, and what outlasts or undoes a version of a script. */
import { report } from "./errors";
import { enqueue, type Owner, runAs, running } from "./owner";

interface Listener extends Owner {
  readonly run: (value: never) => unknown;
}

const listeners = new Map<string | symbol, Set<Listener>>();
const FRAME_END = Symbol();

/** One that throws is taken away. */
function listen(name: string | symbol, run: Listener["run"]): () => void {
  const group = listeners.get(name) ?? new Set();
  const remove = () => {
    if (group.delete(listener) && !group.size) listeners.delete(name);
  };
  const listener: Listener = {
    run,
    fail(error) {
      remove();
      report(error);
    },
  };
  listeners.set(name, group.add(listener));
  running.cleanUps?.push(remove);
  return remove;
}

function dispatch(name: string | symbol, value: unknown, how: typeof runAs): void {
  const group = listeners.get(name);
  if (!group?.size) return;
  for (const listener of Array.from(group))
    how(listener, () => group.has(listener) && listener.run(value as never));
}

/**
 * Hears of `emit`, and of C's `vela_scripts_emit`, until the function that it returns is called.
 * At a script's top level, it also ends with that version of the script.
 */
export function on<T = unknown>(name: string, handler: (value: T) => unknown): () => void {
  return listen(name, handler);
}

/** Calls the handlers of an event at once, in every script. */
export function emit(name: string, value?: unknown): void {
  dispatch(name, value, runAs);
}

export function queueEvent(name: string, value: unknown): void {
  dispatch(name, value, enqueue);
}

/** As `on`, for the end of each frame's updates. */
export function onFrameEnd(handler: () => unknown): () => void {
  return listen(FRAME_END, handler);
}

export function queueFrameEnd(): void {
  dispatch(FRAME_END, undefined, enqueue);
}

/** At a script's top level: runs when this version is replaced, or no node has the script. */
export function onDispose(cleanUp: () => void): void {
  if (!running.cleanUps) throw new Error("onDispose is for the top level of a script");
  running.cleanUps.push(cleanUp);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype
  );
}

/** Gives old state the members that a new version declares, and keeps the values that it has. */
export function carryOver(old: unknown, declared: unknown): unknown {
  const isOptional =
    old === null || old === undefined || declared === null || declared === undefined;
  if (!isOptional && typeof old !== typeof declared) return declared;
  if (isRecord(old) && isRecord(declared))
    for (const [key, value] of Object.entries(declared))
      old[key] = key in old ? carryOver(old[key], value) : value;
  return old;
}

const kept = new Map<string, unknown>();

/** One value for all scripts, made the first time that it is asked for, which survives reloads. */
export function keep<T>(key: string, make: () => T): T {
  if (!kept.has(key)) kept.set(key, make());
  return kept.get(key) as T;
}

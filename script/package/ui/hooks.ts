/** State that comes from outside React. */
import { createContext, useCallback, useContext, useLayoutEffect, useState } from "react";
import { useSyncExternalStore } from "react";
import type { Dispatch, SetStateAction } from "react";
import { keep } from "vela";
import type { Surface, Viewport } from "./surface";

export const SurfaceContext = createContext<Surface | null>(null);

/** The picture's size in the UI's units. */
export function useWindowDimensions(): Viewport {
  const surface = useContext(SurfaceContext);
  if (!surface) throw new Error("useWindowDimensions needs a UI");
  const subscribe = useCallback(
    (listener: () => void) => {
      surface.resizeListeners.add(listener);
      return () => surface.resizeListeners.delete(listener);
    },
    [surface],
  );
  return useSyncExternalStore(subscribe, () => surface.viewport);
}

/** useState, but a component that mounts with the same key, as after a reload, starts from the
 * last value. */
export function useKeptState<Value>(
  key: string,
  initial: Value,
): [Value, Dispatch<SetStateAction<Value>>] {
  const kept = keep(`vela/ui/state/${key}`, () => ({ value: initial }));
  const [value, setValue] = useState(kept.value);
  useLayoutEffect(() => {
    kept.value = value;
  }, [kept, value]);
  return [value, setValue];
}

/** Values that a game sets and its UI shows. */
export interface Store<State> {
  readonly state: Readonly<State>;
  /** Does nothing if they are the same as before, so a game may call it in every frame. */
  set(changes: Partial<State>): void;
  subscribe(listener: () => void): () => void;
}

/** Every script that gives the same key gets the same store, which survives reloads. */
export function createStore<State extends object>(key: string, initial: State): Store<State> {
  const kept = keep(`vela/ui/store/${key}`, () => ({
    state: initial,
    listeners: new Set<() => void>(),
  }));
  kept.state = { ...initial, ...kept.state };
  return {
    get state() {
      return kept.state;
    },
    set(changes) {
      for (const name in changes) {
        if (Object.is(changes[name], kept.state[name])) continue;
        kept.state = { ...kept.state, ...changes };
        for (const listener of kept.listeners) listener();
        return;
      }
    },
    subscribe(listener) {
      kept.listeners.add(listener);
      return () => kept.listeners.delete(listener);
    },
  };
}

/** Renders again when the part that `select` returns is another, so it must not build an object. */
export function useStore<State, Part>(
  store: Store<State>,
  select: (state: Readonly<State>) => Part,
): Part {
  const subscribe = useCallback((listener: () => void) => store.subscribe(listener), [store]);
  return useSyncExternalStore(subscribe, () => select(store.state));
}

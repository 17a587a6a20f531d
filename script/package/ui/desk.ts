/** What every UI shares, whichever script or version of it made them: there is one mouse, and one
 * focus. Each script holds its own copy of these classes, so nothing may rely on `instanceof`. */
import { keep, reportError } from "vela";
import type { Yoga } from "yoga-layout/load";
import type { Element } from "./element";
import type { Snapshot } from "./reload";
import type { Surface } from "./surface";

interface Desk {
  yoga?: Promise<Yoga>;
  /** The topmost is last. */
  readonly surfaces: Surface[];
  focused: Element | null;
  /** Where the focus goes back to, the latest last. */
  focusHistory: Element[];
  /** The focus has a ring unless the mouse was used last. */
  focusShows: boolean;
  hovered: Element[];
  /** What the mouse went down on, or else a key. */
  held: { readonly element: Element; readonly byPointer: boolean; readonly grip: number } | null;
  readonly snapshots: Map<string, Snapshot>;
}

export const desk = keep<Desk>("vela/ui", () => ({
  surfaces: [],
  focused: null,
  focusHistory: [],
  focusShows: true,
  hovered: [],
  held: null,
  snapshots: new Map(),
}));

/** Calls a game's handler, whose error must not leave the UI half changed. */
export function notify<Arguments extends unknown[], Result>(
  handler: ((...values: Arguments) => Result) | undefined,
  ...values: Arguments
): Result | undefined {
  try {
    return handler?.(...values);
  } catch (error) {
    reportError(error);
    return undefined;
  }
}

/** Carries the focus, scroll offsets and typed text from a UI to the one of the same name that a
 * reload puts in its place. Elements are matched by their kinds and places in the tree. */
import { time } from "vela";
import { desk } from "./desk";
import type { EditState } from "./editor";
import type { Element } from "./element";
import { offsetOf, scrollTo } from "./scroll";
import type { Surface } from "./surface";

interface Saved {
  readonly focused: boolean;
  readonly offset: number;
  readonly edit: EditState | undefined;
}

export interface Snapshot {
  readonly frame: number;
  readonly elements: ReadonlyMap<string, Saved>;
}

/** Only the kinds that have state are counted, so that adding a label or a view loses nothing. */
function visit(surface: Surface, action: (element: Element, place: string) => void): void {
  const counts = new Map<string, number>();
  const walk = (element: Element): void => {
    if (element.kind === "Pressable" || element.alwaysClips) {
      const count = counts.get(element.kind) ?? 0;
      counts.set(element.kind, count + 1);
      action(element, `${element.kind} ${count}`);
    }
    for (const child of element.children) walk(child);
  };
  walk(surface.root);
}

export function restoreAfterReload(surface: Surface): void {
  const snapshot = desk.snapshots.get(surface.name);
  desk.snapshots.delete(surface.name);
  if (snapshot?.frame !== surface.firstFrame) return;
  visit(surface, (element, place) => {
    const saved = snapshot.elements.get(place);
    if (!saved) return;
    if (saved.focused) element.focus();
    if (element.kind === "ScrollView") scrollTo(element, saved.offset);
    if (element.editor && saved.edit) element.editor.state = saved.edit;
    element.showContent();
  });
  surface.flush();
}

/** A script is disposed of before the UI of its next version first commits. */
export function saveForReload(surface: Surface): void {
  const elements = new Map<string, Saved>();
  visit(surface, (element, place) => {
    const [focused, offset] = [element.isFocused(), offsetOf(element)];
    elements.set(place, { focused, offset, edit: element.editor?.state });
  });
  desk.snapshots.set(surface.name, { frame: time.frame, elements });
}

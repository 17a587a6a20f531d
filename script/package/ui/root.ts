/** Mounting a UI. */
import { createElement } from "react";
import type { ReactNode } from "react";
import { ConcurrentRoot } from "react-reconciler/constants";
import { on, onDispose, reportError } from "vela";
import { desk } from "./desk";
import { deliverEvents } from "./events";
import { SurfaceContext } from "./hooks";
import { MODULE_NAME, native } from "./native";
import { elementAt } from "./pointer";
import { reconciler } from "./reconciler";
import { saveForReload } from "./reload";
import { Surface } from "./surface";
import type { RootOptions } from "./surface";
import { sharedYoga } from "./yoga";

export interface Root {
  /** Shows this in place of what it had, before the frame is drawn. */
  render(children: ReactNode): void;
  /** A reload does this too. */
  unmount(): void;
  /** How often React has committed, and Yoga has laid out. */
  readonly statistics: { readonly commits: number; readonly layouts: number };
}

const mounted = new Map<Root, Surface>();

on(MODULE_NAME, deliverEvents);
onDispose(() => {
  for (const [root, surface] of mounted) {
    saveForReload(surface);
    root.unmount();
  }
});

function flushReact(): void {
  reconciler.flushSyncWork();
}

function ignore(): void {
  /* There is no browser's spinner to show. */
}

/** Shows a UI over the picture, until the script is reloaded or the root is unmounted. */
export function render(children: ReactNode, options: RootOptions = {}): Root {
  const surface = new Surface(options, flushReact);
  const container: unknown = reconciler.createContainer(
    surface,
    ConcurrentRoot,
    null,
    false,
    null,
    "",
    reportError,
    reportError,
    reportError,
    ignore,
    null,
  );
  let latest = children;
  const show = (tree: ReactNode): void => {
    if (surface.root.attached) reconciler.updateContainerSync(tree, container);
  };
  const root: Root = {
    statistics: surface.statistics,
    render(next) {
      if (!mounted.has(root)) throw new Error("the UI has been unmounted");
      latest = next;
      show(createElement(SurfaceContext, { value: surface }, next));
    },
    unmount() {
      if (!mounted.delete(root)) return;
      show(null);
      /* From within an effect, React commits only once that has returned. */
      queueMicrotask(() => {
        flushReact();
        surface.close();
      });
    },
  };
  mounted.set(root, surface);
  const start = async (): Promise<void> => {
    const yoga = await sharedYoga();
    if (!mounted.has(root)) return;
    surface.start(yoga);
    root.render(latest);
  };
  start().catch(reportError);
  return root;
}

/** What the UIs are using, for a game to leave alone. */
export const ui = {
  /** The mouse is over something, or is dragging it. */
  get hasPointer(): boolean {
    const pointer = native.pointer();
    return desk.held?.byPointer === true || (pointer.z > 0 && elementAt(pointer) !== null);
  },
  /** The arrows, Enter, Space and a gamepad act on an element. */
  get hasFocus(): boolean {
    return desk.focused !== null;
  },
  /** Every key goes to a text field. */
  get isTyping(): boolean {
    return desk.focused?.kind === "TextInput";
  },
};

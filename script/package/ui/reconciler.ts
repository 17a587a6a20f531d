/** Tells React how to make and change elements. */
import { createContext } from "react";
import createReconciler from "react-reconciler";
import { DiscreteEventPriority, NoEventPriority } from "react-reconciler/constants";
import { Element, plainText } from "./element";
import type { Kind } from "./element";
import type { HostProps } from "./props";
import type { Surface } from "./surface";

/** Yoga recurses on a small stack, and a canvas has a limit to its groups. */
const DEEPEST = 100;
const KINDS = new Set(["View", "Text", "Image", "Pressable", "ScrollView", "TextInput"]);

/** What React passes down the tree. */
interface Place {
  readonly depth: number;
  readonly parent: Kind;
}

const places: Partial<Record<Kind, Place>>[] = [];

/** React does less when the same place is the same object. */
function placeAt(depth: number, parent: Kind): Place {
  return ((places[depth] ??= {})[parent] ??= { depth, parent });
}

function check(kind: Kind, { depth, parent }: Place): void {
  if (!KINDS.has(kind)) throw new TypeError(`<${kind}> is not a component of "vela/ui"`);
  if (depth >= DEEPEST) throw new RangeError(`elements may be nested ${DEEPEST} deep`);
  if (parent === "Image" || parent === "TextInput" || (parent === "Text" && kind !== "Text")) {
    throw new TypeError(`a <${kind}> cannot be within <${parent}>`);
  }
}

function suspend(element: Element, suspended: boolean): void {
  element.suspended = suspended;
  element.setHidden(suspended || element.style.display === "none");
}

function nothing(): void {
  /* React calls it for what only a browser needs. */
}

const no = (): boolean => false;
const none = (): null => null;
let priority: number = NoEventPriority;

const host = {
  rendererPackageName: "vela/ui",
  rendererVersion: "1",
  supportsMutation: true,
  supportsPersistence: false,
  supportsHydration: false,
  isPrimaryRenderer: true,

  getRootHostContext: (): Place => placeAt(0, "View"),
  getChildHostContext: (place: Place, kind: Kind): Place => placeAt(place.depth + 1, kind),
  createInstance(kind: Kind, props: HostProps, surface: Surface, place: Place): Element {
    check(kind, place);
    return new Element(place.parent === "Text" ? "Span" : kind, props, surface);
  },
  createTextInstance(text: string, surface: Surface, place: Place): Element {
    if (place.parent !== "Text") throw new TypeError(`the text "${text}" must be within a <Text>`);
    return new Element("Span", { children: text }, surface);
  },
  shouldSetTextContent: (kind: Kind, props: HostProps): boolean =>
    kind === "Text" && plainText(props.children) !== undefined,
  getPublicInstance: (element: Element): Element => element,
  finalizeInitialChildren: no,

  appendInitialChild: (parent: Element, child: Element): void => parent.insert(child, null),
  appendChild: (parent: Element, child: Element): void => parent.insert(child, null),
  insertBefore: (parent: Element, child: Element, next: Element): void =>
    parent.insert(child, next),
  removeChild: (parent: Element, child: Element): void => parent.remove(child),
  appendChildToContainer: ({ root }: Surface, child: Element): void => root.insert(child, null),
  insertInContainerBefore: ({ root }: Surface, child: Element, next: Element): void =>
    root.insert(child, next),
  removeChildFromContainer: ({ root }: Surface, child: Element): void => root.remove(child),
  commitUpdate: (element: Element, _kind: Kind, _old: HostProps, props: HostProps): void =>
    element.update(props),
  commitTextUpdate: (span: Element, _old: string, text: string): void =>
    span.update({ children: text }),
  hideInstance: (element: Element): void => suspend(element, true),
  hideTextInstance: (element: Element): void => suspend(element, true),
  unhideInstance: (element: Element): void => suspend(element, false),
  unhideTextInstance: (element: Element): void => suspend(element, false),
  prepareForCommit: none,
  resetAfterCommit: (surface: Surface): void => surface.committed(),

  /* All but transitions are committed in a microtask, and so show in the frame that made them. */
  resolveUpdatePriority: (): number =>
    priority === NoEventPriority ? DiscreteEventPriority : priority,
  getCurrentUpdatePriority: (): number => priority,
  setCurrentUpdatePriority(next: number): void {
    priority = next;
  },
  supportsMicrotasks: true,
  scheduleMicrotask: queueMicrotask,
  scheduleTimeout: setTimeout,
  cancelTimeout: clearTimeout,
  noTimeout: -1,

  resetTextContent: nothing,
  clearContainer: nothing,
  detachDeletedInstance: nothing,
  preparePortalMount: nothing,
  resetFormInstance: nothing,
  trackSchedulerEvent: nothing,
  requestPostPaintCallback: nothing,
  suspendInstance: nothing,
  suspendOnActiveViewTransition: nothing,
  startSuspendingCommit: none,
  waitForCommitToBeReady: none,
  resolveEventType: none,
  resolveEventTimeStamp: (): number => performance.now(),
  shouldAttemptEagerTransition: no,
  maySuspendCommit: no,
  maySuspendCommitOnUpdate: no,
  maySuspendCommitInSyncRender: no,
  preloadInstance: (): boolean => true,
  NotPendingTransition: null,
  HostTransitionContext: createContext(null),
};

// The declared type also asks for what serves hydration, scopes and React's own tools.
// oxlint-disable-next-line typescript/no-unsafe-type-assertion
export const reconciler = createReconciler(
  host as unknown as Parameters<typeof createReconciler>[0],
);

/** Hands the frame's events to the UIs of every script. C wakes this only when there are some. */
import { desk, notify } from "./desk";
import type { Element } from "./element";
import { focusNext, focusToward, reachable, setFocus, showFocus, topModal } from "./focus";
import { lineage } from "./geometry";
import { EVENT_SIZE, EventKind, Key, Modifier, native } from "./native";
import { beginPress, endPress, pointerDown, pointerMove, wheel } from "./pointer";
import type { Direction, Point } from "./props";
import { roomOf, scrollAny, scrollViewsAround } from "./scroll";

const LINE = 40;
const PAGE = 0.9;
const ARROWS = new Map<Key, readonly [Direction, Point]>([
  [Key.Left, ["left", { x: -LINE, y: 0 }]],
  [Key.Right, ["right", { x: LINE, y: 0 }]],
  [Key.Up, ["up", { x: 0, y: -LINE }]],
  [Key.Down, ["down", { x: 0, y: LINE }]],
]);

/** Those around the focus, or else any that can be reached. */
function activeScrollViews(): Element[] {
  const around = scrollViewsAround(desk.focused);
  if (around.length > 0) return around;
  return (desk.focused ?? topModal()) ? reachable((element) => element.kind === "ScrollView") : [];
}

function arrow(key: Key): void {
  const found = ARROWS.get(key);
  if (!found) return;
  const [direction, step] = found;
  const { focused } = desk;
  showFocus(true);
  if (notify(focused?.props.onDirection, direction) === true) return;
  if (focused?.kind === "ScrollView" && scrollAny([focused], step)) return;
  if (!focusToward(direction)) scrollAny(scrollViewsAround(focused), step);
}

function press(key: Key, letter: string, modifiers: number): void {
  const editor = desk.focused?.editor;
  if (editor && (editor.composing || editor.key(key, letter, modifiers))) return;
  if (key === Key.Tab) {
    showFocus(true);
    if ((modifiers & ~Modifier.Shift) === 0) focusNext(modifiers !== 0);
  } else if (key === Key.PageUp || key === Key.PageDown) {
    const pages = key === Key.PageUp ? -PAGE : PAGE;
    activeScrollViews().some((view) => {
      const amount = pages * roomOf(view);
      return scrollAny([view], { x: amount, y: amount });
    });
  } else {
    arrow(key);
  }
}

function accept(down: boolean): void {
  const { focused } = desk;
  if (!down) endPress(null);
  else if (focused?.editor) focused.editor.submit();
  else if (focused) beginPress(focused, null);
}

function cancel(): void {
  const { focused } = desk;
  if (focused?.editor?.composing === true) return;
  const handlers = reachable((element) => element.props.onCancel !== undefined);
  const handler = focused ? lineage(focused).find((at) => handlers.includes(at)) : handlers.at(-1);
  if (handler) notify(handler.props.onCancel);
  else if (!lineage(focused).some((at) => at.props.modal === true)) setFocus(null);
}

function deliver(event: Float32Array, index: number): void {
  const [number = 0, code = 0, modifiers = 0, letter = 0, x = 0, y = 0, across = 0, down = 0] =
    event;
  const kind: EventKind = number;
  switch (kind) {
    case EventKind.PointerMove:
      pointerMove({ x, y }, code > 0);
      break;
    case EventKind.PointerButton:
      if (code > 0) {
        pointerDown({ x, y }, (modifiers & Modifier.Shift) !== 0);
      } else {
        pointerMove({ x, y }, true);
        endPress({ x, y });
      }
      break;
    case EventKind.Wheel:
      wheel({ x, y }, { x: across, y: down });
      break;
    case EventKind.Key:
      press(code, String.fromCodePoint(letter), modifiers);
      break;
    case EventKind.Typed:
      desk.focused?.editor?.type(native.eventText(index));
      break;
    case EventKind.Composed:
      desk.focused?.editor?.compose(native.eventText(index), code);
      break;
    case EventKind.Direction:
      arrow(code);
      break;
    case EventKind.Accept:
      accept(code > 0);
      break;
    case EventKind.Cancel:
      cancel();
      break;
    case EventKind.StickScroll:
      scrollAny(activeScrollViews(), { x: across, y: down });
      break;
    case EventKind.Resized:
      for (const surface of desk.surfaces) surface.resize();
      break;
    case EventKind.AssetsChanged:
      for (const surface of desk.surfaces) surface.assets.refresh();
      break;
  }
}

/** Each event finds the UI as the one before left it, however many a frame has. */
export function deliverEvents(): void {
  const events = new Float32Array(native.takeEvents().slice().buffer);
  for (let index = 0; index * EVENT_SIZE < events.length; index++) {
    notify(deliver, events.subarray(index * EVENT_SIZE, (index + 1) * EVENT_SIZE), index);
    for (const surface of desk.surfaces.slice()) {
      surface.flushReact();
      surface.flush();
      surface.settle();
      surface.flushReact();
    }
  }
}

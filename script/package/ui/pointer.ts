/** The mouse, and presses by any means. Positions are in pixels. */
import { desk, notify } from "./desk";
import type { Element } from "./element";
import { canFocus, setFocus, showFocus, topModal } from "./focus";
import { fromPixels, intoElement, isHidden, isInside, lineage, localRect } from "./geometry";
import { Field, Flag } from "./native";
import type { Point, PressEvent } from "./props";
import { dragThumb, gripOn, isOnBar, scrollAny, scrollViewsAround } from "./scroll";

/** A view that only lays out its children lets the mouse through, to the game in the end. */
function isSolid(element: Element): boolean {
  if (element.props.pointerEvents === "box-none") return false;
  return element.kind !== "View" || (element.records.word(element.id, Field.Background) & 0xff) > 0;
}

function hitWithin(element: Element, point: Point): Element | null {
  if (isHidden(element) || element.props.pointerEvents === "none") return null;
  const inside = isInside(element, point);
  if (!inside && element.records.has(element.id, Flag.Clips)) return null;
  if (element.kind === "ScrollView" && isOnBar(element, point)) return element;
  for (let index = element.stacked.length - 1; index >= 0; index--) {
    const child = element.stacked[index];
    const hit = child && hitWithin(child, intoElement(child, point));
    if (hit) return hit;
  }
  return inside && isSolid(element) ? element : null;
}

/** A modal view takes all that misses its children. */
export function elementAt(pixel: Point): Element | null {
  const modal = topModal();
  if (modal) return hitWithin(modal, fromPixels(modal, pixel)) ?? modal;
  for (const { root } of desk.surfaces.toReversed()) {
    const hit = hitWithin(root, fromPixels(root, pixel));
    if (hit) return hit;
  }
  return null;
}

/** What is under the mouse, and that which holds it, as far as a modal view. */
function stackAt(pixel: Point): Element[] {
  const around = lineage(elementAt(pixel));
  const modal = around.findIndex((element) => element.props.modal === true);
  return modal < 0 ? around : around.slice(0, modal + 1);
}

function isEnabled(element: Element): boolean {
  return element.attached && element.kind === "Pressable" && element.props.disabled !== true;
}

function pressEvent(element: Element, pixel: Point | null): PressEvent {
  const { width, height } = localRect(element);
  const { x, y } = pixel ? fromPixels(element, pixel) : { x: width / 2, y: height / 2 };
  return { nativeEvent: { locationX: x, locationY: y } };
}

/** `pixel` is null for a key or a gamepad. */
export function beginPress(element: Element, pixel: Point | null): void {
  if (desk.held || !isEnabled(element)) return;
  desk.held = { element, byPointer: pixel !== null, grip: 0 };
  notify(element.props.onPressIn, pressEvent(element, pixel));
}

/** It counts only if the mouse or the focus is still there. */
export function endPress(pixel: Point | null): void {
  const { held } = desk;
  if (held?.byPointer !== (pixel !== null)) return;
  desk.held = null;
  const { element } = held;
  if (!element.attached || element.kind !== "Pressable") return;
  const stayed = pixel ? stackAt(pixel).includes(element) : element.isFocused();
  const event = pressEvent(element, pixel);
  notify(element.props.onPressOut, event);
  if (stayed && isEnabled(element)) notify(element.props.onPress, event);
}

export function pointerDown(pixel: Point, extendsSelection: boolean): void {
  const stack = stackAt(pixel);
  const [hit] = stack;
  if (hit) showFocus(false);
  if (hit?.editor && canFocus(hit)) {
    setFocus(hit);
    desk.held ??= { element: hit, byPointer: true, grip: 0 };
    hit.editor.press(fromPixels(hit, pixel), extendsSelection);
    return;
  }
  if (hit?.kind === "ScrollView" && isOnBar(hit, fromPixels(hit, pixel))) {
    desk.held ??= { element: hit, byPointer: true, grip: gripOn(hit, fromPixels(hit, pixel)) };
    drag(pixel);
    return;
  }
  if (desk.focused?.editor) setFocus(null);
  const target = stack.find((element) => element.kind === "Pressable");
  if (!target) return;
  /* A button of a HUD must not take the focus, and with it the game's space bar. */
  if ((desk.focused ?? topModal()) && canFocus(target)) setFocus(target);
  beginPress(target, pixel);
}

function drag(pixel: Point): void {
  if (desk.held?.byPointer !== true || !desk.held.element.attached) return;
  const { element, grip } = desk.held;
  if (element.editor) element.editor.drag(fromPixels(element, pixel));
  else if (element.kind === "ScrollView") dragThumb(element, fromPixels(element, pixel), grip);
  else notify(element.props.onPressMove, pressEvent(element, pixel));
}

export function pointerMove(pixel: Point, moved: boolean): void {
  if (moved) drag(pixel);
  const old = desk.hovered;
  const now = (desk.hovered = stackAt(pixel).filter((element) => isEnabled(element)));
  for (const element of old) {
    if (element.attached && !now.includes(element)) notify(element.props.onHoverOut);
  }
  for (const element of now) if (!old.includes(element)) notify(element.props.onHoverIn);
}

/** A plain wheel also moves a horizontal view, where there is no other. */
export function wheel(pixel: Point, amount: Point): void {
  const views = scrollViewsAround(elementAt(pixel));
  const sideways = views.every((view) => view.props.horizontal === true);
  scrollAny(views, sideways ? { x: amount.x + amount.y, y: 0 } : amount);
}

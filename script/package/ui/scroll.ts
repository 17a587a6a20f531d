/** Scroll views. Each moves along one axis, and scrolling runs no layout. */
import { clamp } from "./color";
import { notify } from "./desk";
import type { Element } from "./element";
import { lineage, screenRect } from "./geometry";
import { Field } from "./native";
import type { Point } from "./props";

const BAR_WIDTH = 6;
const BAR_MARGIN = 2;
const BAR_REACH = 14;
const SHORTEST_THUMB = 24;

/** What to add to a field for x, to get the one for the view's axis. */
function axisOf(view: Element): 0 | 1 {
  return view.props.horizontal === true ? 0 : 1;
}

function along(view: Element, point: Point): number {
  return axisOf(view) === 0 ? point.x : point.y;
}

export function offsetOf(view: Element): number {
  return view.at(Field.Scroll + axisOf(view));
}

export function roomOf(view: Element): number {
  return view.at(Field.Rect + 2 + axisOf(view));
}

/** How far it can scroll. Its one child is the content, with as much space after it as before. */
function rangeOf(view: Element): number {
  const [content] = view.children;
  if (!content) return 0;
  const start = content.at(Field.Rect + axisOf(view));
  return Math.max(2 * start + content.at(Field.Rect + 2 + axisOf(view)) - roomOf(view), 0);
}

function thumbOf(view: Element): { length: number; travel: number } {
  const [room, track] = [roomOf(view), roomOf(view) - 2 * BAR_MARGIN];
  const length = Math.min(Math.max((track * room) / (room + rangeOf(view)), SHORTEST_THUMB), track);
  return { length, travel: track - length };
}

function placeThumb(view: Element): void {
  const { records, id } = view;
  const range = rangeOf(view);
  if (range < 1 || view.props.showsScrollIndicator === false) {
    records.setFour(id, Field.Thumb, 0, 0, 0, 0);
    return;
  }
  const { length, travel } = thumbOf(view);
  const start = BAR_MARGIN + (travel * offsetOf(view)) / range;
  const side = view.at(Field.Rect + 3 - axisOf(view)) - BAR_MARGIN - BAR_WIDTH;
  if (axisOf(view) === 0) records.setFour(id, Field.Thumb, start, side, length, BAR_WIDTH);
  else records.setFour(id, Field.Thumb, side, start, BAR_WIDTH, length);
}

/** NaN keeps the offset, if the content still allows it. Returns whether it moved. */
export function scrollTo(view: Element, wanted: number): boolean {
  const old = offsetOf(view);
  const offset = Math.fround(clamp(Number.isNaN(wanted) ? old : wanted, 0, rangeOf(view)));
  view.records.setNumber(view.id, Field.Scroll + axisOf(view), offset);
  view.records.setNumber(view.id, Field.Scroll + 1 - axisOf(view), 0);
  placeThumb(view);
  if (offset === old) return false;
  view.records.send();
  const contentOffset = { x: view.at(Field.Scroll), y: view.at(Field.Scroll + 1) };
  queueMicrotask(() => notify(view.props.onScroll, { nativeEvent: { contentOffset } }));
  return true;
}

export function scrollViewsAround(element: Element | null): Element[] {
  return lineage(element).filter((at) => at.kind === "ScrollView");
}

/** Moves the first that can go that way, by an amount in points. */
export function scrollAny(views: readonly Element[], amount: Point): boolean {
  return views.some((view) => scrollTo(view, offsetOf(view) + along(view, amount)));
}

export function scrollIntoView(element: Element): void {
  for (const view of scrollViewsAround(element.parent)) {
    const rect = screenRect(element, view);
    const start = along(view, rect);
    const end = start + (axisOf(view) === 0 ? rect.width : rect.height);
    scrollTo(view, offsetOf(view) + Math.min(Math.max(end - roomOf(view), 0), start));
  }
}

export function isOnBar(view: Element, point: Point): boolean {
  const across = axisOf(view) === 0 ? point.y : point.x;
  return (
    view.at(Field.Thumb + 2) > 0 && across >= view.at(Field.Rect + 3 - axisOf(view)) - BAR_REACH
  );
}

/** Where on the thumb a press takes hold: one beside it brings its middle there. */
export function gripOn(view: Element, point: Point): number {
  const grip = along(view, point) - view.at(Field.Thumb + axisOf(view));
  const { length } = thumbOf(view);
  return grip >= 0 && grip <= length ? grip : length / 2;
}

export function dragThumb(view: Element, point: Point, grip: number): void {
  scrollTo(view, ((along(view, point) - grip - BAR_MARGIN) / thumbOf(view).travel) * rangeOf(view));
}

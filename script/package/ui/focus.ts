/** Which element the keys and gamepads act on, and how that moves. */
import { desk, notify } from "./desk";
import type { Element } from "./element";
import { collect, isHidden, lineage, screenRect } from "./geometry";
import { Flag } from "./native";
import type { Direction } from "./props";
import { scrollIntoView } from "./scroll";

const HISTORY_LENGTH = 64;
/** How much further an element counts for being off to the side. */
const SIDEWAYS_COST = 4;

export function topModal(): Element | undefined {
  const roots = desk.surfaces.filter(({ modals }) => modals.size > 0).map(({ root }) => root);
  return collect(roots, (element) => element.props.modal === true).at(-1);
}

/** Those within the topmost modal view, or all if there is none. */
export function reachable(test: (element: Element) => boolean): Element[] {
  const modal = topModal();
  return collect(modal ? [modal] : desk.surfaces.map(({ root }) => root), test);
}

function isFocusable({ kind, props }: Element): boolean {
  if (kind === "TextInput") return props.editable !== false;
  if (kind === "ScrollView") return props.focusable === true;
  return kind === "Pressable" && props.disabled !== true && props.focusable !== false;
}

export function canFocus(element: Element, modal = topModal()): boolean {
  if (!element.attached || !isFocusable(element)) return false;
  const around = lineage(element);
  return !around.some((at) => isHidden(at)) && (!modal || around.includes(modal));
}

function show(element: Element | null): void {
  if (element?.attached !== true) return;
  const ringed = element.isFocused() && (desk.focusShows || element.editor !== null);
  element.records.setFlag(element.id, Flag.Outlined, ringed);
  element.showContent();
  element.surface.flush();
}

export function showFocus(shows: boolean): void {
  if (desk.focusShows === shows) return;
  desk.focusShows = shows;
  show(desk.focused);
}

function moveFocus(element: Element | null): void {
  const old = desk.focused;
  if (element === old) return;
  desk.focused = element;
  old?.editor?.endComposition();
  show(old);
  show(element);
  if (element) scrollIntoView(element);
  if (old?.attached === true) notify(old.props.onBlur);
  notify(element?.props.onFocus);
}

/** Null also forgets where the focus has been, so that it stays away. */
export function setFocus(element: Element | null): void {
  const earlier = desk.focusHistory.filter((other) => other !== element && other.attached);
  desk.focusHistory = element ? [...earlier.slice(-HISTORY_LENGTH), element] : [];
  moveFocus(element);
}

/** After a commit. A focus that is lost goes back to where it was before, or into a modal view. */
export function settleFocus(wanted: Element | null): void {
  const modal = topModal();
  const candidates = [...desk.focusHistory, ...(wanted ? [wanted] : [])];
  const next =
    candidates.findLast((element) => canFocus(element, modal)) ??
    (modal ? collect([modal], isFocusable)[0] : undefined);
  if (next) setFocus(next);
  else moveFocus(null);
}

export function focusNext(backwards: boolean): void {
  const all = reachable(isFocusable);
  const index = desk.focused ? all.indexOf(desk.focused) : -1;
  const next = all.at(backwards ? Math.max(index, 0) - 1 : (index + 1) % all.length);
  if (next) setFocus(next);
}

/** In pixels, turned so that the direction is that of `start` to `end`. */
function spanOf(element: Element, direction: Direction) {
  const rect = screenRect(element);
  const { scale } = element.surface.viewport;
  const across = [rect.x * scale, (rect.x + rect.width) * scale] as const;
  const down = [rect.y * scale, (rect.y + rect.height) * scale] as const;
  const [[first, last], [low, high]] =
    direction === "left" || direction === "right" ? [across, down] : [down, across];
  const forward = direction === "right" || direction === "down";
  return { start: forward ? first : -last, end: forward ? last : -first, low, high };
}

/** The nearest that lies that way, and those in line first. */
function nearest(from: Element, candidates: readonly Element[], direction: Direction) {
  const origin = spanOf(from, direction);
  let best: Element | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const { start, end, low, high } = spanOf(candidate, direction);
    if (start < (origin.start + origin.end) / 2 || end <= origin.end) continue;
    const aside = Math.max(low - origin.high, origin.low - high, 0);
    const offCenter = Math.abs(low + high - origin.low - origin.high) / 2;
    const cost = Math.max(start - origin.end, 0) + SIDEWAYS_COST * aside + offCenter / 16;
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** It leaves a scroll view only past its last element. Returns whether it moved. */
export function focusToward(direction: Direction): boolean {
  const from = desk.focused;
  if (!from) {
    settleFocus(null);
    return desk.focused !== null;
  }
  const all = reachable(isFocusable).filter((element) => element !== from);
  for (const view of lineage(from.parent)) {
    if (view.kind !== "ScrollView" && view.parent) continue;
    const inside = view.parent ? all.filter((element) => lineage(element).includes(view)) : all;
    const next = nearest(from, inside, direction);
    if (next) {
      setFocus(next);
      return true;
    }
  }
  return false;
}

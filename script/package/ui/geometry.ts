/** Where elements are, as script/ui/paint.c draws them. */
import type { Element } from "./element";
import { Field, Flag } from "./native";
import type { Point, Rect } from "./props";

export function localRect(element: Element, field = Field.Rect): Rect {
  return {
    x: element.at(field),
    y: element.at(field + 1),
    width: element.at(field + 2),
    height: element.at(field + 3),
  };
}

function turned(x: number, y: number, scale: number, rotation: number): Point {
  const [cosine, sine] = [scale * Math.cos(rotation), scale * Math.sin(rotation)];
  return { x: x * cosine - y * sine, y: x * sine + y * cosine };
}

function isTransformed(element: Element): boolean {
  return element.records.has(element.id, Flag.Transformed);
}

/** From its parent's corner to its own. */
export function intoElement(element: Element, point: Point): Point {
  const x = point.x + (element.parent?.at(Field.Scroll) ?? 0) - element.at(Field.Rect);
  const y = point.y + (element.parent?.at(Field.Scroll + 1) ?? 0) - element.at(Field.Rect + 1);
  if (!isTransformed(element)) return { x, y };
  const { width, height } = localRect(element);
  const fromMiddle = turned(
    x - width / 2 - element.at(Field.Translation),
    y - height / 2 - element.at(Field.Translation + 1),
    1 / element.at(Field.Scale),
    -element.at(Field.Rotation),
  );
  return { x: fromMiddle.x + width / 2, y: fromMiddle.y + height / 2 };
}

export function fromPixels(element: Element, pixel: Point): Point {
  if (element.parent) return intoElement(element, fromPixels(element.parent, pixel));
  const { scale } = element.surface.viewport;
  return { x: pixel.x / scale, y: pixel.y / scale };
}

/** From the corner of an ancestor, or else of the screen. */
export function screenRect(element: Element, ancestor: Element | null = null): Rect {
  const { width, height } = localRect(element);
  let [x, y, scale] = [width / 2, height / 2, 1];
  for (let at = element; at.parent && at !== ancestor; at = at.parent) {
    const rect = localRect(at);
    if (isTransformed(at)) {
      const own = at.at(Field.Scale);
      const point = turned(x - rect.width / 2, y - rect.height / 2, own, at.at(Field.Rotation));
      x = point.x + rect.width / 2 + at.at(Field.Translation);
      y = point.y + rect.height / 2 + at.at(Field.Translation + 1);
      scale *= Math.abs(own);
    }
    x += rect.x - at.parent.at(Field.Scroll);
    y += rect.y - at.parent.at(Field.Scroll + 1);
  }
  const [across, down] = [scale * width, scale * height];
  return { x: x - across / 2, y: y - down / 2, width: across, height: down };
}

export function isInside(element: Element, { x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < element.at(Field.Rect + 2) && y < element.at(Field.Rect + 3);
}

export function isHidden(element: Element): boolean {
  return element.records.has(element.id, Flag.Hidden);
}

/** The element, then each that holds it. */
export function lineage(element: Element | null): Element[] {
  const all = [];
  for (let at = element; at; at = at.parent) all.push(at);
  return all;
}

/** Those that show and pass the test, in the tree's order. */
export function collect(
  roots: readonly Element[],
  test: (element: Element) => boolean,
  found: Element[] = [],
): Element[] {
  for (const element of roots) {
    if (!element.attached || isHidden(element)) continue;
    if (test(element)) found.push(element);
    collect(element.children, test, found);
  }
  return found;
}

/** The sizes that Yoga asks of text and images. */
import { MeasureMode } from "yoga-layout/load";
import type { MeasureFunction } from "yoga-layout/load";
import type { Element } from "./element";
import { Field, Flag, native } from "./native";

/** A field does not grow as it is typed in. */
const FIELD_WIDTH = 160;

function within(size: number, room: number, mode: MeasureMode): number {
  if (mode === MeasureMode.Undefined) return size;
  return mode === MeasureMode.Exactly ? room : Math.min(size, room);
}

function textMeasurer(element: Element): MeasureFunction {
  return (room, mode) => {
    const { id, records, surface } = element;
    const natural = element.at(Field.NaturalSize);
    const width = within(element.editor ? FIELD_WIDTH : Math.ceil(natural), room, mode);
    if (natural <= width || records.has(id, Flag.OneLine)) {
      return { width, height: Math.ceil(element.at(Field.NaturalSize + 1)) };
    }
    element.wraps = true;
    const wrapped = native.measure(surface.handle, id, width);
    const tight = element.editor ? width : Math.min(Math.ceil(wrapped.x), width);
    return { width: tight, height: Math.ceil(wrapped.y) };
  };
}

/** With one side given, the other follows the image's shape. */
function imageMeasurer(element: Element): MeasureFunction {
  return (across, acrossMode, down, downMode) => {
    const size = element.surface.assets.sizeOf(element.assetPath);
    if (size.width === 0) return { width: 0, height: 0 };
    const wanted =
      downMode === MeasureMode.Exactly ? (down * size.width) / size.height : size.width;
    const width = within(wanted, across, acrossMode);
    return { width, height: (width * size.height) / size.width };
  };
}

export function measurerOf(element: Element): MeasureFunction {
  return element.hasText ? textMeasurer(element) : imageMeasurer(element);
}

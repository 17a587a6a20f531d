/** What each property of a style does, to Yoga's node or to the record. A rule gets `undefined`
 * when its property is taken away, and throws on a value that it does not know. */
import { Align, Edge, FlexDirection, Gutter, Justify, PositionType, Wrap } from "yoga-layout/load";
import type { Node } from "yoga-layout/load";
import { clamp, colorCode } from "./color";
import type { Element } from "./element";
import { Field, Flag } from "./native";
import type { Length, Style } from "./style";

type Rule = (element: Element, value: unknown) => void;

function refuse(expected: string): never {
  throw new TypeError(`it must be ${expected}`);
}

function isNumber(value: unknown): value is number {
  return typeof value === "number" && Number.isFinite(value);
}

function number<Usual>(value: unknown, usual: Usual): number | Usual {
  if (value === undefined) return usual;
  return isNumber(value) ? value : refuse("a finite number");
}

function isPercentage(value: unknown): value is `${number}%` {
  return typeof value === "string" && /^-?[\d.]+(?:e-?\d+)?%$/u.test(value);
}

function length(value: unknown): Length | undefined {
  if (value === undefined || isNumber(value) || isPercentage(value)) return value;
  return refuse('a finite number, or a percentage such as "50%"');
}

function lengthOrAuto(value: unknown): Length | "auto" | undefined {
  return value === "auto" ? value : length(value);
}

export function color(value: unknown, usual: number): number {
  const code = value === undefined ? usual : colorCode(value);
  return Number.isNaN(code) ? refuse('a colour, such as "#ff8000"') : code;
}

/** The first is the default. */
function choice<Value>(options: Record<string, Value>): (value: unknown) => Value {
  const table = new Map<unknown, Value>(Object.entries(options));
  const names = Object.keys(options);
  return (value) => table.get(value ?? names[0]) ?? refuse(`one of ${names.join(", ")}`);
}

const ENDS = { "flex-start": Align.FlexStart, "flex-end": Align.FlexEnd, center: Align.Center };
const alignItems = choice({ stretch: Align.Stretch, ...ENDS });
const alignSelf = choice({ auto: Align.Auto, stretch: Align.Stretch, ...ENDS });
const alignContent = choice({
  ...ENDS,
  stretch: Align.Stretch,
  "space-between": Align.SpaceBetween,
  "space-around": Align.SpaceAround,
  "space-evenly": Align.SpaceEvenly,
});
const justify = choice({
  "flex-start": Justify.FlexStart,
  "flex-end": Justify.FlexEnd,
  center: Justify.Center,
  "space-between": Justify.SpaceBetween,
  "space-around": Justify.SpaceAround,
  "space-evenly": Justify.SpaceEvenly,
});
const direction = choice({
  column: FlexDirection.Column,
  row: FlexDirection.Row,
  "column-reverse": FlexDirection.ColumnReverse,
  "row-reverse": FlexDirection.RowReverse,
});
const wrap = choice({ nowrap: Wrap.NoWrap, wrap: Wrap.Wrap, "wrap-reverse": Wrap.WrapReverse });
const position = choice({
  relative: PositionType.Relative,
  absolute: PositionType.Absolute,
  static: PositionType.Static,
});
const isNone = choice({ flex: false, none: true });
const isClipped = choice({ visible: false, hidden: true });
const isPixelated = choice({ auto: false, pixelated: true });
const textAlign = choice({ left: 0, center: 1, right: 2 });
export const fit = choice({ cover: 0, contain: 1, stretch: 2, center: 3 });

function layout(set: (node: Node, value: unknown) => unknown): Rule {
  return (element, value) => {
    set(element.node, value);
    element.surface.needsLayout = true;
  };
}

function paint(field: Field, usual: number): Rule {
  return (element, value) => {
    element.records.setWord(element.id, field, color(value, usual));
  };
}

function typeset(field: Field, usual: number): Rule {
  return (element, value) => {
    element.records.setNumber(element.id, field, number(value, usual));
    element.surface.queueText(element);
  };
}

function radii({ records, id, style }: Element, value: unknown): void {
  number(value, 0);
  const all = style.borderRadius ?? 0;
  records.setFour(
    id,
    Field.Radii,
    style.borderTopLeftRadius ?? all,
    style.borderTopRightRadius ?? all,
    style.borderBottomRightRadius ?? all,
    style.borderBottomLeftRadius ?? all,
  );
}

function border(edge: Edge): Rule {
  return (element, value) => {
    element.node.setBorder(edge, number(value, NaN));
    element.surface.needsLayout = element.hasInsets = true;
    const { style } = element;
    const all = style.borderWidth ?? 0;
    element.records.setFour(
      element.id,
      Field.Borders,
      style.borderLeftWidth ?? all,
      style.borderTopWidth ?? all,
      style.borderRightWidth ?? all,
      style.borderBottomWidth ?? all,
    );
  };
}

function shadowColor({ records, id, style }: Element): void {
  const code = color(style.shadowColor, 0);
  const alpha = Math.round((code & 0xff) * clamp(number(style.shadowOpacity, 1), 0, 1));
  records.setWord(id, Field.ShadowColor, code - (code & 0xff) + alpha);
}

function radians(angle: string): number {
  const unit = /(?:deg|rad)$/u.exec(angle)?.[0] ?? refuse('an angle, such as "45deg"');
  return number(Number(angle.slice(0, -3)), 0) * (unit === "deg" ? Math.PI / 180 : 1);
}

/** As in CSS, each step acts within those before it. */
function transform({ records, id, style }: Element): void {
  let [x, y, scale, rotation] = [0, 0, 1, 0];
  for (const step of style.transform ?? []) {
    if ("scale" in step) {
      scale *= number(step.scale, 1);
    } else if ("rotate" in step) {
      rotation += radians(step.rotate);
    } else {
      if (!("translateX" in step || "translateY" in step)) {
        refuse("a list of translateX, translateY, scale and rotate");
      }
      const across = "translateX" in step ? scale * number(step.translateX, 0) : 0;
      const down = "translateY" in step ? scale * number(step.translateY, 0) : 0;
      x += across * Math.cos(rotation) - down * Math.sin(rotation);
      y += across * Math.sin(rotation) + down * Math.cos(rotation);
    }
  }
  records.setFour(id, Field.Translation, x, y, scale, rotation);
  records.setFlag(id, Flag.Transformed, x !== 0 || y !== 0 || scale !== 1 || rotation !== 0);
}

const content: Rule = () => {
  /* The element reads these together with its props, after its style. */
};

export const DEFAULT_FONT_SIZE = 16;
export const DEFAULT_BORDER_COLOR = 0xff;
export const DEFAULT_OUTLINE_COLOR = 0x6c_b4_ff_ff;

const NAMED: Partial<Record<keyof Style, Rule>> = {
  width: layout((node, value) => node.setWidth(lengthOrAuto(value) ?? "auto")),
  height: layout((node, value) => node.setHeight(lengthOrAuto(value) ?? "auto")),
  flexBasis: layout((node, value) => node.setFlexBasis(lengthOrAuto(value) ?? "auto")),
  minWidth: layout((node, value) => node.setMinWidth(length(value))),
  minHeight: layout((node, value) => node.setMinHeight(length(value))),
  maxWidth: layout((node, value) => node.setMaxWidth(length(value))),
  maxHeight: layout((node, value) => node.setMaxHeight(length(value))),
  flex: layout((node, value) => node.setFlex(number(value, NaN))),
  flexGrow: layout((node, value) => node.setFlexGrow(number(value, NaN))),
  flexShrink: layout((node, value) => node.setFlexShrink(number(value, NaN))),
  aspectRatio: layout((node, value) => node.setAspectRatio(number(value, NaN))),
  flexDirection: layout((node, value) => node.setFlexDirection(direction(value))),
  flexWrap: layout((node, value) => node.setFlexWrap(wrap(value))),
  justifyContent: layout((node, value) => node.setJustifyContent(justify(value))),
  alignItems: layout((node, value) => node.setAlignItems(alignItems(value))),
  alignSelf: layout((node, value) => node.setAlignSelf(alignSelf(value))),
  alignContent: layout((node, value) => node.setAlignContent(alignContent(value))),
  position: layout((node, value) => node.setPositionType(position(value))),
  inset: layout((node, value) => node.setPosition(Edge.All, length(value))),
  gap: layout((node, value) => node.setGap(Gutter.All, length(value))),
  rowGap: layout((node, value) => node.setGap(Gutter.Row, length(value))),
  columnGap: layout((node, value) => node.setGap(Gutter.Column, length(value))),
  display: (element, value) => {
    element.setHidden(element.suspended || isNone(value));
  },
  overflow: (element, value) => {
    element.records.setFlag(element.id, Flag.Clips, isClipped(value) || element.alwaysClips);
  },

  backgroundColor: paint(Field.Background, 0),
  borderColor: paint(Field.BorderColor, DEFAULT_BORDER_COLOR),
  outlineColor: paint(Field.OutlineColor, DEFAULT_OUTLINE_COLOR),
  borderRadius: radii,
  borderTopLeftRadius: radii,
  borderTopRightRadius: radii,
  borderBottomRightRadius: radii,
  borderBottomLeftRadius: radii,
  shadowColor,
  shadowOpacity: shadowColor,
  shadowRadius: ({ records, id }, value) => {
    records.setNumber(id, Field.ShadowRadius, number(value, 0));
  },
  shadowOffset: ({ records, id, style }) => {
    records.setNumber(id, Field.ShadowOffset, number(style.shadowOffset?.width, 0));
    records.setNumber(id, Field.ShadowOffset + 1, number(style.shadowOffset?.height, 0));
  },
  opacity: ({ records, id }, value) => {
    records.setNumber(id, Field.Fade, 1 - clamp(number(value, 1), 0, 1));
  },
  zIndex: (element, value) => {
    element.zIndex = number(value, 0);
    if (element.parent) element.surface.queueLinks(element.parent);
  },
  transform,

  color: content,
  tintColor: content,
  fontFamily: content,
  resizeMode: content,
  fontSize: typeset(Field.FontSize, DEFAULT_FONT_SIZE),
  lineHeight: typeset(Field.LineHeight, 0),
  letterSpacing: typeset(Field.LetterSpacing, 0),
  textAlign: ({ records, id }, value) => {
    records.setWord(id, Field.Align, textAlign(value));
  },
  imageRendering: ({ records, id }, value) => {
    records.setFlag(id, Flag.Pixelated, isPixelated(value));
  },
};

export const RULES = new Map<string, Rule>(Object.entries(NAMED));

const SIDES = { Left: Edge.Left, Top: Edge.Top, Right: Edge.Right, Bottom: Edge.Bottom };
const AXES = { Horizontal: Edge.Horizontal, Vertical: Edge.Vertical };

for (const [name, edge] of Object.entries(SIDES)) {
  RULES.set(
    name.toLowerCase(),
    layout((node, value) => node.setPosition(edge, length(value))),
  );
}
for (const [name, edge] of Object.entries({ "": Edge.All, ...SIDES })) {
  RULES.set(`border${name}Width`, border(edge));
}
for (const [name, edge] of Object.entries({ "": Edge.All, ...SIDES, ...AXES })) {
  RULES.set(
    `margin${name}`,
    layout((node, value) => node.setMargin(edge, lengthOrAuto(value))),
  );
  RULES.set(`padding${name}`, (element, value) => {
    element.node.setPadding(edge, length(value));
    element.surface.needsLayout = element.hasInsets = true;
  });
}

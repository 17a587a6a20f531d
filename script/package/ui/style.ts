/** Styles, in React Native's vocabulary. */

/** A CSS colour, or the number 0xRRGGBBAA. */
export type Color = string | number;
export type Length = number | `${number}%`;
export type Alignment = "flex-start" | "flex-end" | "center" | "stretch";
export type Spacing = "space-between" | "space-around" | "space-evenly";
export type ResizeMode = "cover" | "contain" | "stretch" | "center";
export type Transform =
  | { readonly translateX: number }
  | { readonly translateY: number }
  | { readonly scale: number }
  | { readonly rotate: `${number}deg` | `${number}rad` };

type Side = "Left" | "Top" | "Right" | "Bottom";
type Sides = "" | Side | "Horizontal" | "Vertical";
type Corner = "" | "TopLeft" | "TopRight" | "BottomRight" | "BottomLeft";

/** Every property may be left out or undefined. */
export type Optional<T> = { readonly [Key in keyof T]?: T[Key] | undefined };

interface Named {
  display: "flex" | "none";
  position: "relative" | "absolute" | "static";
  overflow: "visible" | "hidden";
  flexDirection: "row" | "column" | "row-reverse" | "column-reverse";
  flexWrap: "nowrap" | "wrap" | "wrap-reverse";
  justifyContent: Exclude<Alignment, "stretch"> | Spacing;
  alignItems: Alignment;
  alignSelf: Alignment | "auto";
  alignContent: Alignment | Spacing;
  flex: number;
  flexGrow: number;
  flexShrink: number;
  aspectRatio: number;

  opacity: number;
  zIndex: number;
  transform: readonly Transform[];
  shadowOffset: { readonly width: number; readonly height: number };
  shadowRadius: number;
  shadowOpacity: number;

  /** The path of a font asset. */
  fontFamily: string;
  fontSize: number;
  lineHeight: number;
  letterSpacing: number;
  textAlign: "left" | "center" | "right";

  resizeMode: ResizeMode;
  imageRendering: "auto" | "pixelated";
}

export type Style = Optional<
  Named &
    Record<"width" | "height" | "flexBasis" | `margin${Sides}`, Length | "auto"> &
    Record<`${"min" | "max"}${"Width" | "Height"}` | `padding${Sides}`, Length> &
    Record<Lowercase<Side> | "inset" | "gap" | "rowGap" | "columnGap", Length> &
    Record<`border${"" | Side}Width` | `border${Corner}Radius`, number> &
    Record<"color" | `${"background" | "border" | "shadow" | "outline" | "tint"}Color`, Color>
>;

/** In a list, later ones win. */
export type StyleProp = Style | false | null | undefined | readonly StyleProp[];

export const NO_STYLE: Style = {};

function isList(style: StyleProp): style is readonly StyleProp[] {
  return Array.isArray(style);
}

export function flatten(style: StyleProp): Style {
  if (style === false || style === null || style === undefined) return NO_STYLE;
  if (!isList(style)) return style;
  const whole = {};
  for (const part of style) Object.assign(whole, flatten(part));
  return whole;
}

export const StyleSheet = {
  /** Only checks their types. A style that is the same object as before is not compared. */
  create: <Styles extends Record<string, Style>>(styles: Styles): Styles => styles,
  flatten,
  absoluteFill: { position: "absolute", inset: 0 } satisfies Style,
} as const;

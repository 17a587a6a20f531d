/** The C half of the UI, and what the two share word for word (script/ui/record.h). */
import { nativeModule } from "vela";

interface Triple {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

interface Native {
  open(order: number, designWidth: number, designHeight: number): number;
  close(surface: number): void;
  /** Width, height, and pixels to a unit. */
  viewport(surface: number): Triple;
  hear(surface: number, hears: boolean): void;
  writeRecords(surface: number, records: Float32Array, first: number, end: number): void;
  /** Each text is an element, a length and UTF-8. It writes their natural sizes to `records`. */
  writeTexts(surface: number, records: Float32Array, texts: Uint8Array, size: number): void;
  measure(surface: number, element: number, width: number): Triple;
  offsetAt(surface: number, element: number, x: number, y: number): number;
  /** Its top within the element, and its height. */
  caret(surface: number, element: number, offset: number): Triple;
  holdAsset(surface: number, path: string): number;
  releaseAsset(surface: number, slot: number): void;
  /** An image's width and height; whether it is a font; whether it has loaded. */
  describeAsset(surface: number, slot: number): Triple & { readonly w: number };
  /** The first caller in a frame gets them all. */
  takeEvents(): Uint8Array;
  eventText(index: number): string;
  /** In pixels, and whether the mouse has been used. */
  pointer(): Triple;
  copy(text: string): void;
  wakeCaret(): void;
}

export const MODULE_NAME = "vela-ui";
export const native = nativeModule<Native>(MODULE_NAME);

export const RECORD_SIZE = 52;
export const MAX_ELEMENTS = 1 << 18;
export const MAX_TEXT = 1 << 20;

/** Where each field of a record starts. */
export const enum Field {
  Flags = 0,
  FirstChild = 1,
  NextSibling = 2,
  Rect = 3,
  Scroll = 7,
  Thumb = 9,
  Translation = 13,
  Scale = 15,
  Rotation = 16,
  Fade = 17,
  Background = 18,
  BorderColor = 19,
  ShadowColor = 20,
  OutlineColor = 21,
  Radii = 22,
  Borders = 26,
  ShadowOffset = 30,
  ShadowRadius = 32,
  Insets = 33,
  Color = 37,
  Asset = 38,
  Fit = 39,
  Frame = 40,
  FontSize = 41,
  LineHeight = 42,
  LetterSpacing = 43,
  Align = 44,
  MaxLines = 45,
  Anchor = 46,
  Caret = 47,
  ComposedStart = 48,
  ComposedEnd = 49,
  NaturalSize = 50,
}

export const enum Flag {
  Hidden = 1,
  Clips = 2,
  Transformed = 4,
  Text = 8,
  Image = 16,
  OneLine = 32,
  Edited = 64,
  Outlined = 128,
  Pixelated = 256,
}

export const EVENT_SIZE = 8;

export const enum EventKind {
  PointerMove,
  PointerButton,
  Wheel,
  Key,
  Typed,
  Composed,
  Direction,
  Accept,
  Cancel,
  StickScroll,
  Resized,
  AssetsChanged,
}

export const enum Key {
  Enter = 40,
  Backspace = 42,
  Tab = 43,
  Insert = 73,
  Home = 74,
  PageUp = 75,
  Delete = 76,
  End = 77,
  PageDown = 78,
  Right = 79,
  Left = 80,
  Down = 81,
  Up = 82,
  PadEnter = 88,
}

export const enum Modifier {
  Control = 1,
  Shift = 2,
}

/** What the components take, and what their refs give. */
import type { ReactNode, Ref } from "react";
import type { Color, Optional, ResizeMode, StyleProp } from "./style";

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Rect extends Point {
  readonly width: number;
  readonly height: number;
}

export type Direction = "left" | "right" | "up" | "down";

export interface Handle {
  /** Where it is on the screen, in the UI's units: after scrolling and scaling, but not turning. */
  measure(): Rect;
  focus(): void;
  blur(): void;
  isFocused(): boolean;
  /** These two are for a ScrollView. */
  scrollTo(offset: Optional<Point>): void;
  scrollToEnd(): void;
}

interface Common {
  ref: Ref<Handle>;
  style: StyleProp;
  /** "none" lets the mouse through it and its children, and "box-none" through it alone. */
  pointerEvents: "auto" | "none" | "box-none";
  /** With its place in its parent, when that changes. */
  onLayout: (event: { readonly nativeEvent: { readonly layout: Rect } }) => void;
}

interface Container extends Common {
  children: ReactNode;
  /** While it shows, only what is within it gets the mouse and the focus. */
  modal: boolean;
  /** Escape, or a gamepad's east button, while the focus is within it or nowhere. */
  onCancel: () => void;
}

interface Focusable {
  autoFocus: boolean;
  onFocus: () => void;
  onBlur: () => void;
}

/** From the element's corner. A press by key or gamepad is in its middle. */
export interface PressEvent {
  readonly nativeEvent: { readonly locationX: number; readonly locationY: number };
}

export interface Pressing extends Focusable {
  disabled: boolean;
  /** False leaves it to the mouse. */
  focusable: boolean;
  onPress: (event: PressEvent) => void;
  onPressIn: (event: PressEvent) => void;
  /** The mouse has moved, anywhere, since it pressed this. */
  onPressMove: (event: PressEvent) => void;
  onPressOut: (event: PressEvent) => void;
  onHoverIn: () => void;
  onHoverOut: () => void;
  /** An arrow, while it has the focus. Return true to use it up, as a slider would. */
  onDirection: (direction: Direction) => boolean;
}

export interface PressState {
  readonly pressed: boolean;
  readonly hovered: boolean;
  readonly focused: boolean;
}

interface Scrolling {
  horizontal: boolean;
  showsScrollIndicator: boolean;
  /** True lets the keys scroll one that holds nothing to focus. */
  focusable: boolean;
  onScroll: (event: { readonly nativeEvent: { readonly contentOffset: Point } }) => void;
}

interface Editing extends Focusable {
  /** If given, the field shows this, whatever is typed. */
  value: string;
  defaultValue: string;
  placeholder: string;
  placeholderTextColor: Color;
  editable: boolean;
  multiline: boolean;
  secureTextEntry: boolean;
  /** In UTF-16 units. */
  maxLength: number;
  onChangeText: (text: string) => void;
  onSubmitEditing: (event: { readonly nativeEvent: { readonly text: string } }) => void;
}

interface Showing {
  /** The path of a texture, or of an image of an atlas. */
  source: string | { readonly uri: string };
  resizeMode: ResizeMode;
  frame: number;
}

export type ViewProps = Optional<Container>;
export type TextProps = Optional<Common & { children: ReactNode; numberOfLines: number }>;
export type ImageProps = Optional<Common & Showing>;
export type ImageBackgroundProps = Optional<Container & Showing & { imageStyle: StyleProp }>;
export type ScrollViewProps = Optional<
  Container & Scrolling & Focusable & { contentContainerStyle: StyleProp }
>;
export type TextInputProps = Optional<Common & Editing>;
export type PressableProps = Optional<
  Omit<Container, "style" | "children"> &
    Pressing & {
      style: StyleProp | ((state: PressState) => StyleProp);
      children: ReactNode | ((state: PressState) => ReactNode);
      /** In place of onPress, after `delayLongPress` milliseconds (default: 500). */
      onLongPress: (event: PressEvent) => void;
      delayLongPress: number;
    }
>;

/** All that any element reads. */
export type HostProps = Optional<
  Container & Pressing & Scrolling & Editing & Showing & { numberOfLines: number }
>;

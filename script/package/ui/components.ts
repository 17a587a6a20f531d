/** The components. Those that need no state of React's are its host types themselves. */
import { createElement, useEffect, useRef, useState } from "react";
import type { FunctionComponent, ReactNode } from "react";
import type { Kind } from "./element";
import type { HostProps, ImageBackgroundProps, ImageProps, PressEvent, PressState } from "./props";
import type {
  PressableProps,
  ScrollViewProps,
  TextInputProps,
  TextProps,
  ViewProps,
} from "./props";
import { StyleSheet } from "./style";
import type { Style } from "./style";

function hostType<Props>(kind: Kind): FunctionComponent<Props> {
  // JSX takes a string at run time, but can check the props only of a function.
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  return kind as unknown as FunctionComponent<Props>;
}

export const View = hostType<ViewProps>("View");
export const Text = hostType<TextProps>("Text");
export const Image = hostType<ImageProps>("Image");
export const TextInput = hostType<TextInputProps>("TextInput");
const HostPressable = hostType<HostProps>("Pressable");
const HostScrollView = hostType<HostProps>("ScrollView");

/** A view with an image behind its children, stretched by default as a nine-slice should be. */
export function ImageBackground(props: ImageBackgroundProps): ReactNode {
  const { source, frame, resizeMode = "stretch", imageStyle, children, ...view } = props;
  const style = [StyleSheet.absoluteFill, imageStyle];
  const image = createElement(Image, { source, frame, resizeMode, style });
  return createElement(View, view, image, children);
}

const COLUMN: Style = { flexShrink: 1 };
const ROW: Style = { flexShrink: 1, flexDirection: "row" };
const ROW_CONTENT: Style = { flexDirection: "row" };

export function ScrollView({
  contentContainerStyle,
  children,
  ...props
}: ScrollViewProps): ReactNode {
  const row = props.horizontal === true;
  return createElement(
    HostScrollView,
    { ...props, style: [row ? ROW : COLUMN, props.style] },
    createElement(View, { style: [row && ROW_CONTENT, contentContainerStyle] }, children),
  );
}

const AT_REST: PressState = { pressed: false, hovered: false, focused: false };
const LONG_PRESS_MILLISECONDS = 500;

export function Pressable(props: PressableProps): ReactNode {
  const { style, children, onLongPress, delayLongPress, ...host } = props;
  const [state, setState] = useState(AT_REST);
  const hold = useRef<{ timer?: ReturnType<typeof setTimeout>; long: boolean }>({
    long: false,
  }).current;
  const stopTimer = (): void => {
    if (hold.timer !== undefined) clearTimeout(hold.timer);
  };
  useEffect(() => stopTimer, []);

  const setting =
    <Values extends unknown[]>(change: Partial<PressState>, then?: (...values: Values) => void) =>
    (...values: Values): void => {
      setState((old) => ({ ...old, ...change }));
      then?.(...values);
    };
  const pressIn = (event: PressEvent): void => {
    hold.long = false;
    if (onLongPress) {
      hold.timer = setTimeout(() => {
        hold.long = true;
        onLongPress(event);
      }, delayLongPress ?? LONG_PRESS_MILLISECONDS);
    }
    props.onPressIn?.(event);
  };
  const pressOut = (event: PressEvent): void => {
    stopTimer();
    props.onPressOut?.(event);
  };
  return createElement(HostPressable, {
    ...host,
    style: typeof style === "function" ? style(state) : style,
    children: typeof children === "function" ? children(state) : children,
    onPress: (event) => {
      if (!hold.long) props.onPress?.(event);
    },
    onPressIn: setting({ pressed: true }, pressIn),
    onPressOut: setting({ pressed: false }, pressOut),
    onHoverIn: setting({ hovered: true }, props.onHoverIn),
    onHoverOut: setting({ hovered: false }, props.onHoverOut),
    onFocus: setting({ focused: true }, props.onFocus),
    onBlur: setting({ focused: false }, props.onBlur),
  });
}

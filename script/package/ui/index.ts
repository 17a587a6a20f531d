/** React user interfaces, in React Native's vocabulary (docs/ui.md). */
export { Image, ImageBackground, Pressable, ScrollView, Text, TextInput, View } from "./components";
export { createStore, useKeptState, useStore, useWindowDimensions } from "./hooks";
export type { Store } from "./hooks";
export type { Direction, Handle, Point, PressEvent, PressState, Rect } from "./props";
export type { ImageBackgroundProps, ImageProps, PressableProps, ScrollViewProps } from "./props";
export type { TextInputProps, TextProps, ViewProps } from "./props";
export { render, ui } from "./root";
export type { Root } from "./root";
export { StyleSheet } from "./style";
export type { Color, Length, Style, StyleProp, Transform } from "./style";
export type { RootOptions, Viewport } from "./surface";

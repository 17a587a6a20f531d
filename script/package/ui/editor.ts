/** Editing a TextInput. Indices are in UTF-16 units. C draws the caret, and keeps it in view. */
import { time } from "vela";
import { desk, notify } from "./desk";
import type { Element } from "./element";
import { Field, Flag, Key, Modifier, native } from "./native";
import type { Point } from "./props";
import { byteOffsetOf, indexOfByte, segmentAt, stepFrom } from "./unicode";

const DOUBLE_CLICK_SECONDS = 0.4;
const UNDO_STEPS = 100;
const FAR = 1e6;

export interface EditState {
  readonly text: string;
  readonly anchor: number;
  readonly caret: number;
}

export class Editor {
  state: EditState;
  private composition = "";
  private compositionCaret = 0;
  private readonly undone: EditState[] = [];
  private readonly done: EditState[] = [];
  /** The result of the last letter typed. Letters that follow it are undone with it. */
  private lastTyped: EditState | null = null;
  private lastPress = { time: -Infinity, index: -1 };

  constructor(private readonly element: Element) {
    const text = element.props.value ?? element.props.defaultValue ?? "";
    this.state = { text, anchor: text.length, caret: text.length };
  }

  private get multiline(): boolean {
    return this.element.props.multiline === true;
  }

  private get secret(): boolean {
    return this.element.props.secureTextEntry === true;
  }

  private get selection(): [start: number, end: number] {
    const { anchor, caret } = this.state;
    return anchor < caret ? [anchor, caret] : [caret, anchor];
  }

  /** Takes over the `value`, writes the selection to the record, and returns the text to draw. */
  show(): string {
    const { records, id, props } = this.element;
    if (props.value !== undefined && props.value !== this.state.text) this.adopt(props.value);
    const { text, anchor, caret } = this.state;
    const [start, end] = this.composition === "" ? [0, 0] : this.selection;
    const whole = text.slice(0, start) + this.composition + text.slice(end);
    const shown = this.secret ? "•".repeat(whole.length) : whole;
    const composing = this.composition === "" ? undefined : start + this.compositionCaret;
    records.setWord(id, Field.Anchor, byteOffsetOf(shown, composing ?? anchor));
    records.setWord(id, Field.Caret, byteOffsetOf(shown, composing ?? caret));
    records.setWord(id, Field.ComposedStart, byteOffsetOf(shown, start));
    records.setWord(id, Field.ComposedEnd, byteOffsetOf(shown, start + this.composition.length));
    records.setFlag(id, Flag.Edited, desk.focused === this.element);
    records.setFlag(id, Flag.OneLine, !this.multiline);
    return this.multiline ? shown : shown.replaceAll(/[\r\n]/gu, " ");
  }

  /** The caret keeps its distance from the end, which is right where an edit was filtered. */
  private adopt(text: string): void {
    const caret = Math.max(text.length - (this.state.text.length - this.state.caret), 0);
    this.state = { text, anchor: caret, caret };
  }

  /** The game's answer to a change is committed first, so that a field never shows a refused one. */
  private change(state: EditState): void {
    const { element } = this;
    const edited = state.text !== this.state.text;
    this.state = state;
    if (edited) {
      notify(element.props.onChangeText, state.text);
      element.surface.flushReact();
    }
    native.wakeCaret();
    element.showContent();
    element.surface.flush();
  }

  private select(caret: number, extend: boolean): void {
    this.change({ text: this.state.text, anchor: extend ? this.state.anchor : caret, caret });
  }

  private replace([start, end]: readonly [number, number], piece: string, joins = false): void {
    if (start === end && piece === "") return;
    if (!joins || this.lastTyped !== this.state) this.done.push(this.state);
    if (this.done.length > UNDO_STEPS) this.done.shift();
    this.undone.length = 0;
    const { text } = this.state;
    const caret = start + piece.length;
    this.change({ text: text.slice(0, start) + piece + text.slice(end), anchor: caret, caret });
    this.lastTyped = joins ? this.state : null;
  }

  private travel(from: EditState[], to: EditState[]): void {
    const state = from.pop();
    if (!state) return;
    to.push(this.state);
    this.change(state);
  }

  /** What does not fit is cut off between characters. */
  type(typed: string): void {
    this.composition = "";
    const [start, end] = this.selection;
    const most = this.element.props.maxLength ?? Infinity;
    const room = Math.max(most - (this.state.text.length - (end - start)), 0);
    let piece = typed.replaceAll(/\r\n?|\n/gu, this.multiline ? "\n" : " ");
    if (piece.length > room) piece = piece.slice(0, segmentAt(piece, room, "grapheme")?.index);
    if (piece === "") this.change(this.state);
    else this.replace([start, end], piece, /^\S$/u.test(piece));
  }

  /** `caret` counts code points. */
  compose(text: string, caret: number): void {
    this.composition = text;
    this.compositionCaret = Array.from(text).slice(0, caret).join("").length;
    this.change(this.state);
  }

  endComposition(): void {
    this.composition = "";
  }

  /** The keys are then the input method's. */
  get composing(): boolean {
    return this.composition !== "";
  }

  submit(): void {
    notify(this.element.props.onSubmitEditing, { nativeEvent: { text: this.state.text } });
  }

  private indexAt(x: number, y: number): number {
    const { surface, id, text } = this.element;
    const index = indexOfByte(text, native.offsetAt(surface.handle, id, x, y));
    return segmentAt(this.state.text, index, "grapheme")?.index ?? this.state.text.length;
  }

  /** The place that is some lines below the caret, and at `x` or else straight below it. */
  private indexNearCaret(lines: number, x?: number): number {
    const { surface, id, text } = this.element;
    const caret = native.caret(surface.handle, id, byteOffsetOf(text, this.state.caret));
    return this.indexAt(x ?? caret.x, caret.y + (lines + 0.5) * caret.z);
  }

  press(point: Point, extend: boolean): void {
    if (this.composing) return;
    const index = this.indexAt(point.x, point.y);
    const { text } = this.state;
    const again =
      time.now - this.lastPress.time < DOUBLE_CLICK_SECONDS && index === this.lastPress.index;
    const word = again && !this.secret && segmentAt(text, Math.min(index, text.length - 1), "word");
    this.lastPress = { time: time.now, index };
    if (word === false || word === undefined) this.select(index, extend);
    else this.change({ text, anchor: word.index, caret: word.index + word.segment.length });
  }

  drag(point: Point): void {
    const index = this.indexAt(point.x, point.y);
    if (this.composing || index === this.lastPress.index) return;
    this.lastPress.index = -1;
    this.select(index, true);
  }

  private copy(cut: boolean): void {
    const [start, end] = this.selection;
    if (start === end || this.secret) return;
    native.copy(this.state.text.slice(start, end));
    if (cut) this.replace([start, end], "");
  }

  private shortcut(letter: string, shift: boolean): void {
    const { text } = this.state;
    if (letter === "a") this.change({ text, anchor: 0, caret: text.length });
    else if (letter === "c" || letter === "x") this.copy(letter === "x");
    else if (letter === "z" && !shift) this.travel(this.done, this.undone);
    else if (letter === "z" || letter === "y") this.travel(this.undone, this.done);
  }

  /** The words of a secret are not given away. */
  private step(forward: boolean, byWord: boolean): number {
    const { text, caret } = this.state;
    if (byWord && this.secret) return forward ? text.length : 0;
    return stepFrom(text, caret, forward, byWord ? "word" : "grapheme");
  }

  /** Returns false for a key that should move the focus instead. */
  key(key: Key, letter: string, modifiers: number): boolean {
    const shift = (modifiers & Modifier.Shift) !== 0;
    const control = (modifiers & ~Modifier.Shift) === (Modifier.Control as number);
    const { text, caret } = this.state;
    const [start, end] = this.selection;
    if (key === Key.Left || key === Key.Right) {
      const edge = key === Key.Left ? start : end;
      this.select(start < end && !shift ? edge : this.step(key === Key.Right, control), shift);
    } else if (key === Key.Up || key === Key.Down) {
      const index = this.multiline ? this.indexNearCaret(key === Key.Up ? -1 : 1) : caret;
      if (index === caret) return false;
      this.select(index, shift);
    } else if (key === Key.Home || key === Key.End) {
      const far = key === Key.Home ? 0 : text.length;
      const inLine = this.multiline && !control;
      this.select(inLine ? this.indexNearCaret(0, key === Key.Home ? -FAR : FAR) : far, shift);
    } else if (key === Key.Backspace) {
      this.replace(start < end ? [start, end] : [this.step(false, control), caret], "");
    } else if (key === Key.Delete) {
      this.replace(start < end ? [start, end] : [caret, this.step(true, control)], "");
    } else if (key === Key.Enter || key === Key.PadEnter) {
      if (this.multiline && !control) this.type("\n");
      else this.submit();
    } else if (control) {
      this.shortcut(letter, shift);
    }
    return key !== Key.Tab && key !== Key.PageUp && key !== Key.PageDown;
  }
}

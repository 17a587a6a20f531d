/** One of React's host instances. React may make one and then drop it, so it has a record and a
 * Yoga node only while it is attached. */
import { Display, Overflow } from "yoga-layout/load";
import type { Node } from "yoga-layout/load";
import { desk } from "./desk";
import { Editor } from "./editor";
import { setFocus } from "./focus";
import { screenRect } from "./geometry";
import { measurerOf } from "./measure";
import { Field, Flag } from "./native";
import type { Handle, HostProps, Point, Rect } from "./props";
import type { Records } from "./records";
import { DEFAULT_BORDER_COLOR, DEFAULT_FONT_SIZE, DEFAULT_OUTLINE_COLOR } from "./rules";
import { RULES, color, fit } from "./rules";
import { scrollTo } from "./scroll";
import { NO_STYLE, flatten } from "./style";
import type { Optional, Style } from "./style";
import type { Surface } from "./surface";

/** A span is a string, or a Text, within a Text. */
export type Kind = "View" | "Text" | "Image" | "Pressable" | "ScrollView" | "TextInput" | "Span";

const WHITE = 0xff_ff_ff_ff;
const PLACEHOLDER_COLOR = 0x90_90_90_ff;
const NO_CHILDREN: readonly Element[] = [];

function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** Children that are only strings and numbers need no instances of their own. */
export function plainText(children: unknown): string | undefined {
  if (typeof children === "string") return children;
  if (typeof children === "number") return String(children);
  if (!isList(children)) return undefined;
  let whole = "";
  for (const child of children) {
    const part = plainText(child);
    if (part === undefined) return undefined;
    whole += part;
  }
  return whole;
}

export class Element implements Handle {
  readonly records: Records;
  parent: Element | null = null;
  readonly children: Element[] = [];
  /** The children from the lowest to the topmost. */
  stacked = NO_CHILDREN;
  /** That of its record, or -1. */
  id = -1;
  private yoga: Node | null = null;
  style = NO_STYLE;
  zIndex = 0;
  suspended = false;
  hasInsets = false;
  /** Whether the surface has yet to deal with these. */
  textQueued = false;
  linksQueued = false;
  /** Its size may have changed, even if its text's natural size has not. */
  wraps = false;
  text = "";
  assetPath: string | undefined = undefined;
  editor: Editor | null = null;
  private hears = false;

  constructor(
    readonly kind: Kind,
    public props: HostProps,
    readonly surface: Surface,
  ) {
    this.records = surface.records;
  }

  get node(): Node {
    if (!this.yoga) throw new Error(`the ${this.kind} is not mounted`);
    return this.yoga;
  }

  get attached(): boolean {
    return this.id >= 0;
  }

  get hasText(): boolean {
    return this.kind === "Text" || this.kind === "TextInput";
  }

  get alwaysClips(): boolean {
    return this.kind === "ScrollView" || this.kind === "TextInput";
  }

  /** The number at a field of its record. */
  at(field: number): number {
    return this.records.number(this.id, field);
  }

  insert(child: Element, before: Element | null): void {
    const moves = child.parent === this;
    if (moves) this.unlink(child);
    const index = before ? this.children.lastIndexOf(before) : this.children.length;
    if (before) this.children.splice(index, 0, child);
    else this.children.push(child);
    child.parent = this;
    if (child.kind === "Span") {
      this.showContent();
    } else if (this.attached) {
      if (!moves) child.attach();
      this.node.insertChild(child.node, index);
      this.surface.queueLinks(this);
      this.surface.needsLayout = true;
    }
  }

  remove(child: Element): void {
    this.unlink(child);
    child.parent = null;
    child.detach();
    if (child.kind === "Span") this.showContent();
  }

  private unlink(child: Element): void {
    this.children.splice(this.children.indexOf(child), 1);
    if (!child.attached) return;
    this.node.removeChild(child.node);
    this.surface.queueLinks(this);
    this.surface.needsLayout = true;
  }

  attach(): void {
    const { records, kind, surface } = this;
    const id = (this.id = records.add());
    const node = (this.yoga = surface.createNode());
    records.setWord(id, Field.BorderColor, DEFAULT_BORDER_COLOR);
    records.setWord(id, Field.OutlineColor, DEFAULT_OUTLINE_COLOR);
    records.setNumber(id, Field.FontSize, DEFAULT_FONT_SIZE);
    records.setFlag(id, Flag.Text, this.hasText);
    records.setFlag(id, Flag.Image, kind === "Image");
    records.setFlag(id, Flag.Clips, this.alwaysClips);
    if (kind === "ScrollView") {
      node.setOverflow(Overflow.Scroll);
      surface.scrollViews.add(this);
    }
    if (kind === "TextInput") this.editor = new Editor(this);
    if (this.hasText || kind === "Image") node.setMeasureFunc(measurerOf(this));
    surface.queueText(this);
    this.restyle(flatten(this.props.style));
    this.followProps({});
    if (this.suspended) this.setHidden(true);
    if (this.props.autoFocus === true) surface.wantsFocus = this;
    if (this.hasText) return;
    this.children.forEach((child, index) => {
      child.attach();
      node.insertChild(child.node, index);
    });
    if (this.children.length > 0) surface.queueLinks(this);
  }

  detach(): void {
    if (!this.attached) return;
    const { surface } = this;
    if (this.assetPath !== undefined) surface.assets.release(this.assetPath, this);
    this.setHears(false);
    surface.scrollViews.delete(this);
    surface.modals.delete(this);
    surface.reportedLayouts.delete(this);
    this.node.free();
    this.records.remove(this.id);
    this.yoga = null;
    this.id = -1;
    for (const child of this.children) child.detach();
  }

  update(props: HostProps): void {
    const old = this.props;
    this.props = props;
    if (!this.attached) {
      this.showContent();
      return;
    }
    if (props.style !== old.style) this.restyle(flatten(props.style));
    this.followProps(old);
  }

  private followProps(old: HostProps): void {
    const { props, kind, surface } = this;
    if (props.onLayout && !old.onLayout) surface.reportedLayouts.set(this, null);
    else if (old.onLayout && !props.onLayout) surface.reportedLayouts.delete(this);
    if (kind === "ScrollView") surface.scrollsStale = true;
    else if (kind !== "View" && kind !== "Pressable") this.showContent();
    if (kind === "Text" || kind === "Image") return;
    if (props.modal === true) surface.modals.add(this);
    else if (old.modal === true) surface.modals.delete(this);
    this.setHears(kind !== "View" || props.modal === true || props.onCancel !== undefined);
    surface.focusStale ||=
      props.modal !== old.modal ||
      props.disabled !== old.disabled ||
      props.editable !== old.editable ||
      props.focusable !== old.focusable;
  }

  private setHears(hears: boolean): void {
    if (hears === this.hears) return;
    this.hears = hears;
    this.surface.hearerCount += hears ? 1 : -1;
    this.surface.focusStale = true;
  }

  private restyle(style: Style): void {
    const old: Readonly<Record<string, unknown>> = this.style;
    const fresh: Readonly<Record<string, unknown>> = style;
    this.style = style;
    for (const name in old) if (fresh[name] === undefined) this.apply(name, undefined);
    for (const name in fresh) {
      const value = fresh[name];
      if (value !== old[name] && value !== undefined) this.apply(name, value);
    }
  }

  private apply(name: string, value: unknown): void {
    try {
      const rule = RULES.get(name);
      if (!rule) throw new TypeError("there is no such property");
      rule(this, value ?? undefined);
    } catch (error) {
      const shown = typeof value === "number" ? value : JSON.stringify(value);
      if (value !== undefined) this.complain(`the style ${name}: ${shown}`, error);
    }
  }

  private complain(what: string, error: unknown): void {
    const cause = error instanceof Error ? error.message : String(error);
    this.surface.complain(`a ${this.kind} cannot have ${what}: ${cause}`);
  }

  setHidden(hidden: boolean): void {
    if (!this.attached) {
      this.showContent();
      return;
    }
    this.node.setDisplay(hidden ? Display.None : Display.Flex);
    this.records.setFlag(this.id, Flag.Hidden, hidden);
    this.surface.needsLayout = this.surface.focusStale = true;
  }

  /** Brings its text or image up to date. */
  showContent(): void {
    if (this.kind === "Span") this.parent?.showContent();
    else if (this.attached && this.kind === "Image") this.showImage();
    else if (this.attached && this.hasText) this.showText();
  }

  private setColor(value: unknown, usual: number): void {
    try {
      this.records.setWord(this.id, Field.Color, color(value ?? undefined, usual));
    } catch (error) {
      this.records.setWord(this.id, Field.Color, usual);
      this.complain(`the colour ${JSON.stringify(value)}`, error);
    }
  }

  private showImage(): void {
    const { records, id, props, style } = this;
    this.setAsset(typeof props.source === "string" ? props.source : props.source?.uri);
    this.setColor(style.tintColor, WHITE);
    records.setWord(id, Field.Frame, (props.frame ?? 0) >>> 0);
    const mode = props.resizeMode ?? style.resizeMode;
    try {
      records.setWord(id, Field.Fit, fit(mode));
    } catch (error) {
      this.complain(`the resizeMode ${mode}`, error);
    }
  }

  private ownText(): string {
    let text = plainText(this.props.children);
    if (text !== undefined) return text;
    text = "";
    for (const child of this.children) if (!child.suspended) text += child.ownText();
    return text;
  }

  private showText(): void {
    const { records, id, props, style, editor } = this;
    const shown = editor ? editor.show() : this.ownText();
    const placeholder = shown === "" ? props.placeholder : undefined;
    if (placeholder === undefined) this.setColor(style.color, WHITE);
    else this.setColor(props.placeholderTextColor, PLACEHOLDER_COLOR);
    this.setAsset(style.fontFamily);
    const text = placeholder ?? shown;
    const lines = (props.numberOfLines ?? 0) >>> 0;
    if (text === this.text && lines === records.word(id, Field.MaxLines)) return;
    this.text = text;
    records.setWord(id, Field.MaxLines, lines);
    this.surface.queueText(this);
  }

  private setAsset(path: string | undefined): void {
    if (path === this.assetPath) return;
    const { assets } = this.surface;
    const old = this.assetPath;
    this.assetPath = path;
    this.records.setWord(this.id, Field.Asset, path === undefined ? 0 : assets.hold(path, this));
    if (old !== undefined) assets.release(old, this);
    this.assetChanged();
  }

  /** Its font or image is another, or has loaded. */
  assetChanged(): void {
    this.surface.queueText(this);
    if (this.kind !== "Image") return;
    this.node.markDirty();
    this.surface.needsLayout = true;
  }

  measure(): Rect {
    return this.attached ? screenRect(this) : { x: 0, y: 0, width: 0, height: 0 };
  }

  focus(): void {
    this.surface.wantsFocus = this;
    this.surface.settleSoon();
  }

  blur(): void {
    if (this.isFocused()) setFocus(null);
  }

  isFocused(): boolean {
    return desk.focused === this;
  }

  scrollTo(offset: Optional<Point>): void {
    if (this.attached && this.kind === "ScrollView") {
      scrollTo(this, (this.props.horizontal === true ? offset.x : offset.y) ?? NaN);
    }
  }

  scrollToEnd(): void {
    this.scrollTo({ x: Infinity, y: Infinity });
  }
}

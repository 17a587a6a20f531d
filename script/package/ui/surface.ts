/** One root: it gathers what a commit changes, then lays that out and hands it to C. */
import { reportError, time } from "vela";
import { Edge } from "yoga-layout/load";
import type { Config, Node, Yoga } from "yoga-layout/load";
import { HeldAssets } from "./assets";
import { desk, notify } from "./desk";
import { Element } from "./element";
import { settleFocus } from "./focus";
import { localRect } from "./geometry";
import { Field, MAX_TEXT, native } from "./native";
import type { Rect } from "./props";
import { Records } from "./records";
import { restoreAfterReload } from "./reload";
import { scrollTo } from "./scroll";
import type { Optional } from "./style";

export type RootOptions = Optional<{
  /** Tells a script's UIs apart over a reload. */
  name: string;
  /** Higher ones lie over lower, and newer over older. The renderer's own canvas has zero. */
  order: number;
  /** Units are points, unless the UI is scaled so that this size just fits the picture. */
  designSize: { readonly width: number; readonly height: number };
}>;

export interface Viewport {
  readonly width: number;
  readonly height: number;
  /** Pixels to a unit. */
  readonly scale: number;
}

const MOST_COMPLAINTS = 16;

function insetOf(node: Node, edge: Edge): number {
  return node.getComputedPadding(edge) + node.getComputedBorder(edge);
}

export class Surface {
  readonly name: string;
  readonly order: number;
  readonly handle: number;
  readonly firstFrame = time.frame;
  readonly records: Records;
  readonly assets = new HeldAssets(this);
  readonly root: Element;
  readonly scrollViews = new Set<Element>();
  readonly modals = new Set<Element>();
  readonly reportedLayouts = new Map<Element, Rect | null>();
  readonly resizeListeners = new Set<() => void>();
  readonly statistics = { commits: 0, layouts: 0 };
  viewport: Viewport;
  hearerCount = 0;
  wantsFocus: Element | null = null;
  needsLayout = true;
  scrollsStale = false;
  assetsStale = false;
  focusStale = false;

  private engine: { readonly yoga: Yoga; readonly config: Config } | null = null;
  private readonly texts: Element[] = [];
  private readonly links: Element[] = [];
  private readonly oldSizes: number[] = [];
  private readonly complaints = new Set<string>();
  private hears = false;
  private settling = false;

  /** `flushReact` commits the updates that are waiting. */
  constructor(
    options: RootOptions,
    readonly flushReact: () => void,
  ) {
    this.name = options.name ?? "";
    this.order = options.order ?? 0;
    const { width, height } = options.designSize ?? { width: 0, height: 0 };
    this.handle = native.open(this.order, width, height);
    this.records = new Records(this.handle);
    this.root = new Element("View", {}, this);
    this.viewport = this.readViewport();
  }

  start(yoga: Yoga): void {
    const config = yoga.Config.create();
    /* Yoga's rounding visits every node at each layout. C rounds as it draws. */
    config.setPointScaleFactor(0);
    this.engine = { yoga, config };
    this.root.attach();
    this.resize();
    desk.surfaces.push(this);
    desk.surfaces.sort((a, b) => a.order - b.order);
  }

  close(): void {
    native.close(this.handle);
    if (!this.engine) return;
    desk.surfaces.splice(desk.surfaces.indexOf(this), 1);
    this.root.detach();
    this.engine.yoga.Config.destroy(this.engine.config);
    this.engine = null;
    settleFocus(null);
  }

  createNode(): Node {
    if (!this.engine) throw new Error("the UI is not mounted");
    return this.engine.yoga.Node.createWithConfig(this.engine.config);
  }

  /** Reports a mistake once, which the UI then does without. */
  complain(message: string): void {
    if (this.complaints.has(message) || this.complaints.size === MOST_COMPLAINTS) return;
    this.complaints.add(message);
    reportError(new TypeError(message));
  }

  queueText(element: Element): void {
    if (element.textQueued || !element.hasText) return;
    element.textQueued = true;
    this.texts.push(element);
  }

  queueLinks(element: Element): void {
    if (element.linksQueued) return;
    element.linksQueued = true;
    this.links.push(element);
  }

  resize(): void {
    this.viewport = this.readViewport();
    this.needsLayout = true;
    for (const listener of this.resizeListeners) listener();
  }

  committed(): void {
    this.statistics.commits++;
    this.flush();
    if (this.statistics.commits === 1) restoreAfterReload(this);
  }

  flush(): void {
    if (!this.engine) return;
    if (this.links.length > 0) this.link();
    if (this.texts.length > 0) this.sendTexts();
    if (this.needsLayout) this.layOut();
    if (this.scrollsStale) for (const view of this.scrollViews) scrollTo(view, NaN);
    if (this.assetsStale) this.assets.dropUnused();
    this.scrollsStale = this.assetsStale = false;
    this.records.send();
    if (this.hears !== this.hearerCount > 0) {
      this.hears = !this.hears;
      native.hear(this.handle, this.hears);
    }
    if (this.focusStale || this.wantsFocus || this.reportedLayouts.size > 0) this.settleSoon();
  }

  /** Handlers wait until React has finished the commit, and set its refs. */
  settleSoon(): void {
    if (this.settling) return;
    this.settling = true;
    queueMicrotask(() => {
      this.settle();
    });
  }

  settle(): void {
    if (!this.settling) return;
    this.settling = false;
    const wanted = this.wantsFocus;
    if (this.focusStale || wanted) {
      this.focusStale = false;
      this.wantsFocus = null;
      settleFocus(wanted);
    }
    for (const [element, old] of this.reportedLayouts) {
      const layout = localRect(element);
      const moved = !old || old.x !== layout.x || old.y !== layout.y;
      if (!moved && old.width === layout.width && old.height === layout.height) continue;
      this.reportedLayouts.set(element, layout);
      notify(element.props.onLayout, { nativeEvent: { layout } });
    }
  }

  private readViewport(): Viewport {
    const { x, y, z } = native.viewport(this.handle);
    return { width: x, height: y, scale: z };
  }

  private link(): void {
    const { records } = this;
    for (const parent of this.links) {
      parent.linksQueued = false;
      if (!parent.attached) continue;
      const { children } = parent;
      parent.stacked = children.some((child) => child.zIndex !== 0)
        ? children.toSorted((a, b) => a.zIndex - b.zIndex)
        : children;
      let [id, field] = [parent.id, Field.FirstChild];
      for (const child of parent.stacked) {
        records.setWord(id, field, child.id);
        [id, field] = [child.id, Field.NextSibling];
      }
      records.setWord(id, field, 0);
    }
    this.links.length = 0;
  }

  /** A text that is as large as before, such as a counter's, needs no layout. */
  private sendTexts(): void {
    const { texts, oldSizes, records } = this;
    for (const element of texts) {
      element.textQueued = false;
      if (!element.attached) continue;
      oldSizes.push(element.at(Field.NaturalSize), element.at(Field.NaturalSize + 1));
      if (!records.queueText(element.id, element.text)) {
        this.complain(`a text may have ${MAX_TEXT} bytes`);
      }
    }
    records.sendTexts();
    let next = 0;
    for (const element of texts) {
      if (!element.attached) continue;
      const sameWidth = oldSizes[next++] === element.at(Field.NaturalSize);
      const sameHeight = oldSizes[next++] === element.at(Field.NaturalSize + 1);
      if (sameWidth && sameHeight && !element.wraps) continue;
      element.wraps = false;
      element.node.markDirty();
      this.needsLayout = true;
    }
    texts.length = oldSizes.length = 0;
  }

  private layOut(): void {
    this.needsLayout = false;
    this.scrollsStale = true;
    this.statistics.layouts++;
    this.root.node.calculateLayout(this.viewport.width, this.viewport.height);
    this.readLayout(this.root, false);
  }

  /** Returns whether it was new. A call into Yoga is dear, so a leaf is not asked if a sibling was:
   * they are laid out together. */
  private readLayout(element: Element, siblingWasNew: boolean): boolean {
    const { node, id, children } = element;
    if (!siblingWasNew || children.length > 0) {
      if (!node.hasNewLayout()) return false;
      node.markLayoutSeen();
    }
    this.records.setFour(
      id,
      Field.Rect,
      node.getComputedLeft(),
      node.getComputedTop(),
      node.getComputedWidth(),
      node.getComputedHeight(),
    );
    if (!element.hasText && element.kind !== "Image") {
      let wasNew = false;
      for (const child of children) wasNew = this.readLayout(child, wasNew);
    } else if (element.hasInsets) {
      this.records.setFour(
        id,
        Field.Insets,
        insetOf(node, Edge.Left),
        insetOf(node, Edge.Top),
        insetOf(node, Edge.Right),
        insetOf(node, Edge.Bottom),
      );
    }
    return true;
  }
}

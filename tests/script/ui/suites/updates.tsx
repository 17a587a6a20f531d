import { Suspense, startTransition, use, useState } from "react";
import type { ReactNode } from "react";
import { on } from "vela";
import { Pressable, Text, View, createStore, useStore } from "vela/ui";
import type { Rect, Style } from "vela/ui";
import { check, driver, frames, ink, mouse, same, show, suite, tap } from "./driver";

let seed = 9;

function below(limit: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}

function pick<Item>(...items: readonly [Item, ...Item[]]): Item {
  return items[below(items.length)] ?? items[0];
}

const PARTS: readonly [() => Style, ...(() => Style)[]] = [
  () => ({ width: pick<Style["width"]>(10 + below(60), "50%", "auto") }),
  () => ({ minHeight: below(30) }),
  () => ({ flexDirection: pick("row", "row-reverse", "column") }),
  () => ({
    alignItems: pick("center", "flex-end"),
    justifyContent: pick("center", "space-between"),
  }),
  () => ({ padding: below(6), paddingLeft: below(9) }),
  () => ({ margin: below(4), gap: below(4) }),
  () => ({ borderWidth: below(3), borderTopWidth: below(3), borderColor: "white" }),
  () => ({ backgroundColor: below(0xff_ff_ff) * 256 + 255, borderRadius: below(8) }),
  () => ({ backgroundColor: "navy", zIndex: below(3) - 1, top: below(9) }),
  () => ({ color: "gold", fontSize: 8 + below(8), textAlign: pick("center", "right") }),
  () => ({ overflow: "hidden", opacity: 0.75 }),
  () => ({ transform: [{ scale: 0.5 }, { translateY: below(9) }] }),
  () => ({ display: pick("none", "flex", "flex") }),
];

interface Model {
  readonly key: number;
  style: Style;
  text: string | null;
  readonly children: Model[];
}

function randomStyle(): Style {
  return { ...pick(...PARTS)(), ...pick(...PARTS)(), ...pick(...PARTS)() };
}

function everyNode(model: Model): Model[] {
  return [model, ...model.children.flatMap((child) => everyNode(child))];
}

function mutate(top: Model): void {
  const all = everyNode(top);
  const node = all[below(all.length)] ?? top;
  const { children } = node;
  const action = below(all.length < 25 ? 9 : 5);
  if (action < 2 && node !== top) node.style = randomStyle();
  else if (node.text !== null) node.text = pick("", "12", "21", "two words", "a few more words");
  else if (action === 2) children.splice(below(children.length + 1), 1);
  else if (action === 3) children.unshift(...children.splice(below(children.length + 1)));
  else {
    const child = { key: seed, style: randomStyle(), text: pick(null, null, "new"), children: [] };
    children.splice(below(children.length + 1), 0, child);
  }
}

/** A text is sometimes one string and sometimes spans, which must look the same. */
function draw({ key, style, text, children }: Model): ReactNode {
  if (text === null)
    return (
      <View key={key} style={style}>
        {children.map((child) => draw(child))}
      </View>
    );
  const spans = (
    <>
      {text.slice(0, 1)}
      <Text>{text.slice(1)}</Text>
    </>
  );
  return (
    <Text key={key} style={style}>
      {pick<ReactNode>(text, spans)}
    </Text>
  );
}

const counter = createStore("counter", { count: 10, other: 0 });

function Counter() {
  return <Text>{useStore(counter, (state) => state.count)}</Text>;
}

function Box({ width }: { readonly width: Promise<number> | number }) {
  const size = typeof width === "number" ? width : use(width);
  return <View style={{ width: size, height: 10, backgroundColor: "red" }} />;
}

suite({
  async "a tree that has been changed at random looks like one that is mounted afresh"() {
    const top: Model = {
      key: 0,
      style: { flex: 1, backgroundColor: "black" },
      text: null,
      children: [],
    };
    const changed = await show(null);
    const pictures = new Set<number>();
    const round = async (left: number): Promise<void> => {
      for (let count = 0; count < 12; count++) mutate(top);
      changed.render(draw(top));
      await frames(1);
      const picture = driver.picture();
      pictures.add(picture.reduce((sum, value) => sum + value, 0));
      const fresh = await show(draw(top), { order: 1 });
      const expected = driver.picture();
      fresh.unmount();
      check(
        picture.every((value, at) => value === expected[at]),
        `they differ, ${left} from the end`,
      );
      if (left > 0) await round(left - 1);
    };
    await round(40);
    check(pictures.size > 20, `only ${pictures.size} different pictures`);
  },

  async "what has not changed costs nothing"() {
    let wakings = 0;
    const stop = on("vela-ui", () => wakings++);
    const root = await show(<Counter />);
    counter.set({ count: 10, other: 1 });
    mouse(5, 5, true, false);
    tap("Space");
    await frames(4);
    same([wakings, root.statistics], [0, { commits: 1, layouts: 1 }]);

    counter.set({ count: 11 });
    await frames(1);
    same(root.statistics, { commits: 2, layouts: 1 });
    counter.set({ count: 100 });
    await frames(1);
    same(root.statistics, { commits: 3, layouts: 2 });

    root.render(<Pressable style={{ height: 20 }} />);
    await frames(4);
    const before = [wakings, { ...root.statistics }];
    await frames(4);
    same([wakings, root.statistics], before);
    check(wakings > 0, "a button does not wake the script");
    stop();
  },

  async "onLayout hears of each change once"() {
    const heard: Rect[] = [];
    const tree = (height: number, color: string) => (
      <View
        style={{ margin: 4, height, backgroundColor: color }}
        onLayout={(event) => heard.push(event.nativeEvent.layout)}
      />
    );
    const root = await show(tree(10, "red"));
    root.render(tree(10, "blue"));
    await frames(1);
    root.render(tree(30, "blue"));
    await frames(1);
    same(
      heard,
      [10, 30].map((height) => ({ x: 4, y: 4, width: 232, height })),
    );
  },

  async "suspense and transitions work"() {
    const setters: ((width: Promise<number> | number) => void)[] = [];
    function Waiting() {
      const [width, setWidth] = useState<Promise<number> | number>(10);
      setters[0] = setWidth;
      return (
        <Suspense fallback={<Box width={5} />}>
          <Box width={width} />
        </Suspense>
      );
    }
    await show(<Waiting />);
    startTransition(() => setters[0]?.(20));
    await frames(4);
    same(ink(), [0, 0, 20, 10]);
    setters[0]?.(frames(3).then(() => 30));
    await frames();
    same(ink(), [0, 0, 5, 10]);
    await frames(20);
    same(ink(), [0, 0, 30, 10]);
  },
});

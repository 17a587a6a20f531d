import { useState } from "react";
import { Pressable, ScrollView, View, ui } from "vela/ui";
import type { PressableProps } from "vela/ui";
import { click, frames, handle, inject, mouse, pad, pixel, rect, same } from "./driver";
import { show, suite, tap } from "./driver";

const log: string[] = [];

async function logged(...expected: string[]): Promise<void> {
  await frames();
  same(log.splice(0), expected);
}

function Button({ name, ...props }: PressableProps & { readonly name: string }) {
  return (
    <Pressable
      style={({ pressed, hovered }) => [
        { width: 40, height: 20 },
        hovered && { backgroundColor: "blue" },
        pressed && { backgroundColor: "red" },
      ]}
      onPress={() => log.push(name)}
      onFocus={() => log.push(`>${name}`)}
      {...props}
    />
  );
}

function Dialog() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button name="a" />
      <Button name="open" autoFocus onPress={() => setOpen(true)} />
      {open && (
        <View modal onCancel={() => setOpen(false)}>
          <Button name="yes" />
          <Button name="no" />
        </View>
      )}
    </>
  );
}

const names = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => String(index));

suite({
  async "a click counts if it ends where it began, and takes no focus from the game"() {
    await show(
      <>
        <Button name="a" />
        <Button name="off" disabled />
      </>,
    );
    mouse(5, 5);
    await logged();
    pixel(20, 10, [0, 0, 255]);
    same(ui.hasPointer, true);
    mouse(5, 5, true);
    await logged();
    pixel(20, 10, [255, 0, 0]);
    mouse(100, 5, false);
    await logged();
    pixel(20, 10, [0, 0, 0]);
    same(ui.hasPointer, false);
    click(5, 5);
    click(5, 25);
    click(39, 19);
    tap("Space");
    tap("Down");
    await logged("a", "a");
  },

  async "a long press replaces the press"() {
    await show(<Button name="a" delayLongPress={100} onLongPress={() => log.push("long")} />);
    mouse(5, 5, true);
    await frames(6);
    mouse(5, 5, false, true, false);
    await logged("long", "a");
  },

  async "the mouse finds what is drawn on top"() {
    const cover = { position: "absolute", width: 20, height: 60, backgroundColor: "gray" } as const;
    await show(
      <>
        <Button name="a" />
        <View style={cover} pointerEvents="none" />
        <View
          style={{ width: 40, transform: [{ translateX: 100 }, { rotate: "90deg" }, { scale: 2 }] }}
        >
          <Button name="turned" />
        </View>
        <View style={{ width: 10, overflow: "hidden" }}>
          <Button name="clipped" />
        </View>
      </>,
    );
    await show(<View style={[cover, { width: 5 }]} />, { order: 1 });
    for (const [x, y] of [
      [2, 5],
      [10, 5],
      [10, 25],
      [120, 65],
      [145, 30],
      [8, 45],
      [15, 45],
    ] as const) {
      click(x, y);
    }
    await logged("a", "turned", "clipped");
  },

  async "keys and gamepads move through a grid"() {
    await show(
      <View style={{ width: 120, flexDirection: "row", flexWrap: "wrap" }}>
        {names(8).map((name) => (
          <Button key={name} name={name} disabled={name === "1"} />
        ))}
      </View>,
    );
    for (const key of ["Tab", "Tab", "Down", "Left", "Down", "Down", "Enter"] as const) tap(key);
    await logged(">0", ">2", ">5", ">4", ">7", "7");
    pixel(60, 40, [0x6c, 0xb4, 0xff]);
    tap("Tab");
    tap("Shift", "Tab");
    pad("Left");
    pad("South");
    await logged(">0", ">7", ">6", "6");
    inject("stick", 0.2, -1, "left");
    await logged(">3");
    await frames(12);
    inject("stick", 0, 0, "left");
    await logged(">0");
    pad("East");
    pad("South");
    await logged();
    same(ui.hasFocus, false);
  },

  async "a slider uses up its arrows"() {
    const slide = (way: string): boolean => way === "right" && log.push(way) > 0;
    await show(
      <>
        <Button name="a" autoFocus onDirection={slide} />
        <Button name="b" />
      </>,
    );
    tap("Right");
    tap("Down");
    await logged(">a", "right", ">b");
  },

  async "a modal view traps the focus and the mouse, and gives them back"() {
    await show(<Dialog />);
    for (const key of ["Space", "Up", "Tab", "Tab"] as const) tap(key);
    click(5, 5);
    await logged(">open", ">yes", ">no", ">yes");
    pad("East");
    click(5, 5);
    await logged(">open", ">a", "a");
  },

  async "a scroll view follows the wheel, its bar, the stick and the focus, with no layout"() {
    const [view, first] = [handle(), handle()];
    const root = await show(
      <ScrollView ref={view} style={{ width: 100, height: 100 }}>
        {names(20).map((name) => (
          <Button key={name} name={name} ref={name === "0" ? first : null} />
        ))}
      </ScrollView>,
    );
    const offsetIs = async (expected: number): Promise<void> => {
      await frames();
      same(0 - (rect(first)[1] ?? NaN), expected);
    };
    mouse(5, 5);
    inject("wheel", 0, -1);
    await offsetIs(48);
    click(5, 5);
    click(5, 105);
    await logged("2");
    mouse(96, 20, true);
    mouse(96, 150, false);
    await offsetIs(300);
    tap("Tab");
    await offsetIs(0);
    for (let count = 0; count < 6; count++) pad("Down");
    await offsetIs(40);
    tap("PageDown");
    await offsetIs(130);
    inject("stick", 0, -1, "right");
    await frames(1);
    inject("stick", 0, 0, "right");
    await offsetIs(40);
    view.current?.scrollToEnd();
    await offsetIs(300);
    same(root.statistics.layouts, 1);
    log.length = 0;
  },
});

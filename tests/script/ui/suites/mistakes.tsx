import { createElement } from "react";
import type { ReactNode } from "react";
import { nativeModule } from "vela";
import { Image, Pressable, Text, View } from "vela/ui";
import { check, clear, click, driver, frames, handle, rect, same, show, suite } from "./driver";

async function reported(...parts: string[]): Promise<void> {
  await frames();
  const logged = driver.log();
  for (const part of parts) check(logged.includes(part), `no "${part}" in ${logged}`);
}

/** Errors cover the picture. */
const probe = handle();
const square = { width: 10, height: 10, backgroundColor: "red" };

function nested(depth: number): ReactNode {
  const style = { overflow: "hidden", opacity: 0.9999 } as const;
  return depth === 1 ? (
    <View ref={probe} style={square} />
  ) : (
    <View style={style}>{nested(depth - 1)}</View>
  );
}

function fail(): never {
  throw new Error("no luck");
}

suite({
  async "a bad style is named, and the rest shows"() {
    const style = {
      ...square,
      margin: "3px",
      colour: "red",
      top: NaN,
      borderColor: "#12",
      flexWrap: 1,
    };
    await show(createElement("View", { style, ref: probe }));
    await reported(
      'margin: "3px"',
      "colour",
      "no such property",
      "top: NaN",
      '"#12"',
      "one of nowrap",
    );
    same(rect(probe), [0, 0, 10, 10]);
  },

  async "a missing or wrong asset is named"() {
    await show(
      <>
        <Image source="/absent.png" />
        <Image source="/note.txt" style={square} />
        <Text style={{ fontFamily: "/flag.png", fontSize: -4 }}>still here</Text>
      </>,
    );
    await frames(30);
    await reported("/absent.png", "/note.txt is not an image", "/flag.png is not a font");
  },

  async "misplaced and endless things are refused"() {
    await show(<View>bare</View>);
    await show(createElement("div"));
    await show(
      <Text>
        <View />
      </Text>,
    );
    await show(<Text>{"é".repeat(600_000)}</Text>);
    await show(nested(101));
    await reported(
      '"bare" must be within',
      "<div> is not",
      "cannot be within <Text>",
      "1048576 bytes",
      "100 deep",
    );
    await clear();
    await show(nested(100));
    same(rect(probe), [0, 0, 10, 10]);
  },

  async "a handler that throws is reported with its line, and the UI goes on"() {
    let presses = 0;
    await show(
      <>
        <Pressable style={square} onPress={fail} />
        <Pressable style={square} onPress={() => presses++} />
      </>,
    );
    click(5, 5);
    click(5, 15);
    await reported("no luck", "/mistakes.tsx:");
    same(presses, 1);
  },

  async "C survives records that are garbage"() {
    const native = nativeModule<{
      open(order: number, width: number, height: number): number;
      close(surface: number): void;
      writeRecords(surface: number, records: Uint32Array, first: number, end: number): void;
    }>("vela-ui");
    const surface = native.open(0, 0, 0);
    let seed = 3;
    const random = (): number => (seed = (seed * 48_271) % 2_147_483_647);
    const word = (): number =>
      [random() % 64, random() % 512, 0, 2 * random(), 0x7f_c0_00_00][random() % 5] ?? 0;
    const round = async (left: number): Promise<void> => {
      native.writeRecords(surface, Uint32Array.from({ length: 64 * 52 }, word), 0, 64);
      await frames(1);
      if (left > 0) await round(left - 1);
    };
    await round(40);
    let refusal = "";
    try {
      native.writeRecords(surface, new Uint32Array(52), 0, 2);
    } catch (error) {
      refusal = String(error);
    }
    native.close(surface);
    check(refusal.includes("no such element"), "it read past the records");
  },
});

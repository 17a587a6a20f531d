import { useState } from "react";
import { Pressable, TextInput, ui } from "vela/ui";
import type { TextInputProps } from "vela/ui";
import { check, click, driver, frames, inject, ink, mouse, same, show, suite } from "./driver";
import { tap, type } from "./driver";

let value = "";

function Field(props: TextInputProps) {
  const style = { width: 100, outlineColor: "transparent" };
  return <TextInput autoFocus style={style} onChangeText={(text) => (value = text)} {...props} />;
}

async function holds(expected: string): Promise<void> {
  await frames();
  same(value, expected);
}

function Digits() {
  const [digits, setDigits] = useState("");
  const change = (text: string): void => setDigits((value = text.replaceAll(/\D/gu, "")));
  return <Field value={digits} onChangeText={change} />;
}

suite({
  async "random edits agree with a list of characters"() {
    await show(<Field />);
    const letters = ["a", " ", "é", "e\u0301", "你", "😀", "👩‍🚀"];
    let [model, caret, anchor, seed] = [[] as string[], 0, 0, 5];
    const below = (limit: number): number => (seed = (seed * 48_271) % 2_147_483_647) % limit;
    const replace = (from: number, to: number, ...pieces: string[]): void => {
      model = model.toSpliced(from, to - from, ...pieces);
      anchor = caret = from + pieces.length;
    };
    const act = (action: number): void => {
      const [start, end] = [Math.min(caret, anchor), Math.max(caret, anchor)];
      const [before, after] = [Math.max(caret - 1, 0), Math.min(caret + 1, model.length)];
      if (action === 0) {
        tap("Backspace");
        replace(start < end ? start : before, end);
      } else if (action === 1) {
        tap("Delete");
        replace(start, start < end ? end : after);
      } else if (action === 2) {
        tap("Left");
        anchor = caret = start < end ? start : before;
      } else if (action < 5) {
        tap("Shift", action === 3 ? "Left" : "Right");
        caret = action === 3 ? before : after;
      } else {
        const letter = letters[below(letters.length)] ?? "";
        type(letter);
        replace(start, end, letter);
      }
    };
    const round = async (left: number): Promise<void> => {
      for (let count = 0; count < 20; count++) act(below(10));
      await holds(model.join(""));
      if (left > 0) await round(left - 1);
    };
    await round(12);
  },

  async "words, the clipboard and undo"() {
    await show(<Field defaultValue="one two" maxLength={14} />);
    tap("Control", "Shift", "Left");
    tap("Control", "X");
    await holds("one ");
    same(driver.clipboard(), "two");
    tap("Home");
    tap("Control", "V");
    type("x");
    type("y");
    await holds("twoxyone ");
    tap("Control", "Z");
    await holds("twoone ");
    tap("Control", "Y");
    inject("clipboard", 0, 0, "1\r\n23😀");
    tap("Control", "V");
    await holds("twoxy1 23one ");
    tap("Control", "A");
    tap("Delete");
    await holds("");
  },

  async "a composition shows, keeps the keys, and changes nothing until it is done"() {
    await show(<Field />);
    value = "";
    inject("composition", 5, 0, "nihao");
    tap("Tab");
    tap("Escape");
    await holds("");
    check((ink()[2] ?? 0) > 35, "the composition is not drawn");
    type("你好");
    await holds("你好");
  },

  async "a controlled field shows only what the game accepts"() {
    await show(<Digits />);
    for (const letter of "1a3") type(letter);
    tap("Left");
    for (const letter of "b2") type(letter);
    await holds("123");
  },

  async "the mouse places the caret and selects"() {
    await show(<Field autoFocus={false} defaultValue="mmm iii" />);
    click(17, 8);
    type("x");
    await holds("mxmm iii");
    mouse(1, 8, true);
    mouse(25, 8, false);
    type("o");
    await holds("omm iii");
    click(12, 8);
    click(12, 8);
    type("w");
    await holds("w iii");
    same(ui.isTyping, true);
    click(200, 100);
    type("lost");
    await holds("w iii");
    same(ui.isTyping, false);
  },

  async "a long text scrolls within its field, and a secret is not copied"() {
    await show(<Field secureTextEntry />);
    inject("clipboard", 0, 0, "kept");
    type("x".repeat(60));
    tap("Control", "A");
    tap("Control", "X");
    await holds("x".repeat(60));
    same(driver.clipboard(), "kept");
    check((ink()[2] ?? 0) <= 102, "it spills");
    click(20, 8);
    type("!");
    await frames();
    check(value.indexOf("!") > 45, "it has not scrolled to the caret");
  },

  async "Enter submits a line, and Down leaves only the last of several"() {
    const log: string[] = [];
    await show(
      <>
        <Field defaultValue="go" onSubmitEditing={(event) => log.push(event.nativeEvent.text)} />
        <Field multiline autoFocus={false} />
        <Pressable style={{ height: 9 }} onFocus={() => log.push("below")} />
      </>,
    );
    tap("Enter");
    tap("Down");
    type("11");
    tap("Enter");
    type("2222");
    tap("Up");
    type("3");
    tap("Down");
    tap("Home");
    type("4");
    tap("Down");
    await holds("113\n42222");
    same(log, ["go", "below"]);
  },
});

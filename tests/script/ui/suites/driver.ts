/** What the suites share: a user's hands and eyes. Input shows after the next frame. */
import type { ReactNode, RefObject } from "react";
import { nativeModule, nextFrame } from "vela";
import { render } from "vela/ui";
import type { Handle, Root, RootOptions } from "vela/ui";

export const driver = nativeModule<{
  inject(what: string, a: number, b: number, text: string): void;
  picture(): Uint8Array;
  clipboard(): string;
  /** Takes what has been logged, which would otherwise fail the suite. */
  log(): string;
  finish(): void;
}>("driver");

export const [WIDTH, HEIGHT] = [240, 160];

const KEYS = {
  ...{ A: 4, C: 6, V: 25, X: 27, Y: 28, Z: 29, Enter: 40, Escape: 41, Backspace: 42, Tab: 43 },
  ...{ Space: 44, Home: 74, Delete: 76, End: 77, PageDown: 78, Right: 79, Left: 80, Down: 81 },
  ...{ Up: 82, Control: 224, Shift: 225 },
};
const BUTTONS = { South: 0, East: 1, Up: 11, Down: 12, Left: 13, Right: 14 };

export function inject(what: string, a = 0, b = 0, text = ""): void {
  driver.inject(what, a, b, text);
}

/** Holds them all down together, and lets go. */
export function tap(...keys: (keyof typeof KEYS)[]): void {
  for (const key of keys) inject("key", KEYS[key], 1);
  for (const key of keys) inject("key", KEYS[key], 0);
}

export function pad(button: keyof typeof BUTTONS, ...states: boolean[]): void {
  for (const down of states.length > 0 ? states : [true, false]) {
    inject("gamepad", BUTTONS[button], Number(down));
  }
}

export function mouse(x: number, y: number, ...states: boolean[]): void {
  inject("motion", x, y);
  for (const down of states) inject("button", 0, Number(down));
}

export function click(x: number, y: number): void {
  mouse(x, y, true, false);
}

export function type(text: string): void {
  inject("text", 0, 0, text);
}

/** By default, long enough for input to arrive and for its result to be drawn. */
export async function frames(count = 2): Promise<void> {
  if (count === 0) return;
  await nextFrame();
  await frames(count - 1);
}

export function check(condition: boolean, message: string): void {
  if (!condition) throw new Error(message);
}

export function same(found: unknown, expected: unknown): void {
  const [a, b] = [JSON.stringify(found), JSON.stringify(expected)];
  check(a === b, `found ${a}, expected ${b}`);
}

export function pixel(x: number, y: number, expected: readonly number[], width = WIDTH): void {
  const found = Array.from(
    driver
      .picture()
      .subarray(4 * (y * width + x))
      .subarray(0, 3),
  );
  const near = found.every((value, channel) => Math.abs(value - (expected[channel] ?? 0)) <= 8);
  check(near, `the pixel at ${x}, ${y} is ${found.join()}, not ${expected.join()}`);
}

/** The left, top, right and bottom of all that is not black. */
export function ink(): number[] {
  const picture = driver.picture();
  let box = [WIDTH, HEIGHT, 0, 0] as [number, number, number, number];
  for (let at = 0; at < WIDTH * HEIGHT; at++) {
    if ((picture[4 * at] ?? 0) + (picture[4 * at + 2] ?? 0) < 60) continue;
    const [x, y] = [at % WIDTH, Math.floor(at / WIDTH)];
    box = [
      Math.min(box[0], x),
      Math.min(box[1], y),
      Math.max(box[2], x + 1),
      Math.max(box[3], y + 1),
    ];
  }
  return box;
}

export function handle(): RefObject<Handle | null> {
  return { current: null };
}

export function rect({ current }: RefObject<Handle | null>): number[] {
  const { x, y, width, height } = current?.measure() ?? { x: NaN, y: NaN, width: 0, height: 0 };
  return [x, y, width, height].map((value) => Math.round(value * 100) / 100);
}

const roots: Root[] = [];

export async function show(tree: ReactNode, options: RootOptions = {}): Promise<Root> {
  const root = render(tree, options);
  roots.push(root);
  await frames();
  return root;
}

export async function clear(): Promise<void> {
  for (const root of roots.splice(0)) root.unmount();
  mouse(WIDTH - 1, HEIGHT - 1, false);
  await frames(1);
}

export function suite(tests: Record<string, () => Promise<void>>): void {
  const failures: unknown[][] = [];
  let chain = frames(1);
  for (const [name, test] of Object.entries(tests)) {
    const note = (error: unknown): void => {
      failures.push([name, error]);
    };
    chain = chain.then(test).catch(note).then(clear);
  }
  void chain.then(() => {
    for (const failure of failures) console.error(...failure);
    driver.finish();
  });
}
